import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geovr_core.features.hlac import color_hlac, patterns, scene_hlac


def noise(seed, height, width):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def naive(picture, order):
    height, width, _ = picture.shape
    inside = [(y, x) for y in range(1, height - 1) for x in range(1, width - 1)]
    values = picture.tolist()
    return [
        sum(np.prod([values[y + dy][x + dx][c] for dy, dx, c in factors]) for y, x in inside)
        for factors in patterns(order)
    ]


def on_black(*placed):
    canvas = np.zeros((90, 70, 3), np.uint8)
    for thing, top, left in placed:
        canvas[top : top + thing.shape[0], left : left + thing.shape[1]] = thing
    return canvas


@pytest.mark.parametrize(("order", "count", "grey_count"), [(1, 45, 6), (2, 739, 35)])
def test_counts_are_the_published_ones(order, count, grey_count):
    assert len(color_hlac(noise(0, 5, 5), order)) == count
    assert sum(all(c == 0 for *_, c in factors) for factors in patterns(order)) == grey_count


def test_no_feature_repeats_another():
    picture = on_black((np.random.default_rng(0).integers(0, 256, (6, 6, 3)), 9, 9))
    assert len(np.unique(color_hlac(picture))) == 739


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("shape", [(1, 1), (2, 9), (9, 2), (3, 3), (6, 11)])
def test_equals_a_naive_sum(order, shape):
    picture = noise(1, *shape)
    np.testing.assert_allclose(color_hlac(picture, order), naive(picture, order), rtol=1e-6)


@given(st.integers(0, 99), st.integers(2, 68), st.integers(2, 53))
def test_a_thing_counts_the_same_anywhere(seed, top, left):
    thing = noise(seed, 20, 15)
    np.testing.assert_allclose(
        color_hlac(on_black((thing, top, left))), color_hlac(on_black((thing, 2, 2))), rtol=1e-5
    )


@given(st.integers(0, 99), st.integers(24, 50))
def test_things_apart_add_up(seed, top):
    one, other = (noise(seed, 20, 30), 2, 5), (noise(seed + 1, 35, 40), top, 20)
    np.testing.assert_allclose(
        color_hlac(on_black(one, other)),
        color_hlac(on_black(one)) + color_hlac(on_black(other)),
        rtol=1e-5,
    )


def test_other_orders_are_refused():
    with pytest.raises(ValueError, match="order 1 or 2"):
        color_hlac(noise(0, 4, 4), 3)


@pytest.mark.parametrize("shape", [(1, 1), (7, 300)])
def test_a_flat_scene_has_no_edges(shape):
    features = scene_hlac(np.full((*shape, 3), 255, np.uint8))
    assert features.shape == (6 * 739,)
    assert np.isfinite(features).all()
    assert features[3 * 739 :].max() < 0.1
