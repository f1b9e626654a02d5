"""The fast analysis gives the numbers of the plain one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from geovr_core.analysis.graph import Graph
from geovr_core.analysis.jackknife import leave_one_out
from geovr_core.analysis.similarity import intersections, squared_cosines
from geovr_core.analysis.sphere import distance_km, unit_vectors
from geovr_core.analysis.visits import find_visits
from geovr_core.analysis.walk import Walk
from tests import reference
from tests.analysis.concepts import WIDTH, arrays, concept, looks, residents, studied


def travellers(effect, seed=0):
    random = np.random.default_rng(seed)
    return concept(random.integers(6, size=300), random.integers(40, size=300), effect, seed)


@pytest.fixture(scope="module")
def real_places(shared_data):
    table = pd.read_csv(shared_data / "flickr-points.csv").sample(700, random_state=1)
    owners = table.owner.factorize()[0]
    return arrays(unit_vectors(table.lat, table.lon), looks(owners), owners)


def assert_same_regions(photos, method, radius_km):
    _, regions = studied(photos, method, radius_km)
    voices = photos.owners if method == "robust" else np.arange(len(photos.owners))
    centres, labels = reference.regions(photos.points, radius_km, voices)
    assert adjusted_rand_score(labels, regions.labels) >= 0.98
    assert distance_km(centres, regions.centres).max() < radius_km / 100


@pytest.mark.parametrize(
    ("method", "radius_km"), [("robust", 20), ("robust", 500), ("classic", 250), ("classic", 3000)]
)
def test_regions_of_real_places(real_places, method, radius_km):
    assert_same_regions(real_places, method, radius_km)


@pytest.mark.parametrize("radius_km", [30, 2000])
def test_regions_of_made_up_places(radius_km):
    assert_same_regions(travellers(0), "robust", radius_km)


@given(st.integers(1, 30), st.integers(1, 30), st.integers(1, 70))
def test_histogram_intersection_at_any_shape(rows, others, width):
    both = np.random.default_rng(rows).random((rows + others, width), np.float32)
    a, expected = both[:rows], reference.histogram_intersection(both.astype(float))
    np.testing.assert_allclose(intersections(a, a), expected[:rows, :rows], rtol=1e-5)
    np.testing.assert_allclose(intersections(a, both[rows:]), expected[:rows, rows:], rtol=1e-5)


@given(st.integers(1, 120), st.integers(1, 12), st.sampled_from([3, WIDTH]), st.floats(0.05, 0.99))
def test_ranks_at_any_size_and_alpha(count, biases, width, alpha):
    random = np.random.default_rng(count)
    vectors = normalize(random.normal(size=(count, width))) * (random.random((count, 1)) > 0.1)
    sources = random.integers(count // 3 + 1, size=count)
    bias = random.random((biases, count)) * (random.random((biases, count)) < 0.3)
    bias[:, 0] += 0.1
    similarity = reference.robust_similarity(vectors, sources)
    expected = reference.visual_rank(similarity, bias, alpha)
    flow = Walk(Graph(vectors, squared_cosines, sources), bias).solve(alpha)
    np.testing.assert_allclose(flow.ranks, expected, rtol=1e-4, atol=1e-6)
    arrivals = expected @ normalize(similarity, "l1", axis=0).T
    np.testing.assert_allclose(flow.arrivals, arrivals, rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("alpha", [0.05, 0.85, 0.99])
def test_ranks_on_a_graph_in_several_pieces(alpha):
    random = np.random.default_rng(0)
    piece = random.integers(6, size=200)
    vectors = normalize(random.random((200, WIDTH)) ** 4 * (np.arange(WIDTH) % 6 == piece[:, None]))
    bias = random.random((3, 200)) ** 8
    expected = reference.visual_rank(np.maximum(vectors @ vectors.T, 0) ** 2, bias, alpha)
    ranks, _ = Walk(Graph(vectors, squared_cosines, None), bias).solve(alpha)
    np.testing.assert_allclose(ranks, expected, rtol=1e-4)


@pytest.mark.parametrize("alpha", [0.05, 0.85, 0.95])
@pytest.mark.parametrize("method", ["robust", "classic"])
def test_representatives_and_visual_regionality(real_places, method, alpha):
    photos = real_places
    study, regions = studied(photos, method)
    if method == "robust":
        similarity = reference.robust_similarity(photos.vectors.astype(float), photos.owners)
        expected = reference.robust_top(similarity, regions.labels, photos.owners, alpha, 10)
    else:
        similarity = reference.histogram_intersection(photos.histograms.astype(float))
        expected = reference.classic_top(similarity, photos.points, regions.centres, alpha, 10)
    tops = [order[:10] for order in study.rank(regions, alpha)]
    assert [top.tolist() for top in tops] == [top.tolist() for top in expected]
    assert study.visual_regionality(tops) == pytest.approx(
        reference.visual_regionality(photos.topics, expected), rel=1e-4
    )


def test_plain_visual_rank():
    photos = travellers(0.3)
    similarity = reference.histogram_intersection(photos.histograms.astype(float))
    ranks = reference.visual_rank(similarity, [np.ones(len(similarity))], 0.85)[0]
    order = studied(photos, "classic")[0].rank_world(0.85)
    assert order[:20].tolist() == np.argsort(-ranks)[:20].tolist()


@pytest.mark.parametrize("effect", [0, 0.08, 0.12, 0.5])
@pytest.mark.parametrize("design", ["residents", "travellers"])
def test_share_and_p_value(design, effect):
    photos = travellers(effect, 3) if design == "travellers" else concept(*residents(), effect)
    study, regions = studied(photos)
    vectors = photos.vectors.astype(float)
    share, p = reference.regional_share(vectors, regions.labels, photos.owners, 1999)
    found = study.share(regions)
    assert found.share == study.plain_share(regions) == pytest.approx(share, rel=1e-4)
    error = np.sqrt(p * (1 - p) * (1 / 1999 + 1 / found.shuffles))
    assert found.p_value == pytest.approx(p, abs=3.5 * error)
    assert found.tested_share == pytest.approx(
        share, abs=0.1 * np.std(found.shuffled) + share / 100
    )


def test_thin_regions_are_left_out_of_the_share(real_places):
    study, regions = studied(real_places, radius_km=1)
    _, labels = reference.regions(real_places.points, 1, real_places.owners, min_sources=3)
    expected, _ = reference.regional_share(real_places.vectors, labels, real_places.owners, 0)
    assert regions.thin.any()
    assert study.share(regions).share == pytest.approx(expected, rel=1e-4)


def test_contrasts_are_the_share_of_two_regions_alone():
    photos = travellers(0.3)
    study, regions = studied(photos)
    labels = np.select([regions.labels == 1, regions.labels == 4], [0, 1], -1)
    expected, _ = reference.regional_share(photos.vectors, labels, photos.owners, 0)
    table = study.share(regions).pair_contrasts
    assert table[1][4] == table[4][1] == pytest.approx(expected, rel=1e-4)


def test_the_jackknife_leaves_out_whole_sources():
    photos = travellers(0.3)
    labels = studied(photos)[1].labels
    expected = [
        reference.regional_share(
            photos.vectors, np.where(photos.owners == owner, -1, labels), photos.owners, 0
        )[0]
        for owner in np.unique(photos.owners)
    ]
    shares, _ = leave_one_out(find_visits(photos.vectors, labels, photos.owners))
    np.testing.assert_allclose(shares, expected, rtol=1e-4)
