import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import pairwise_distances_argmin_min

from geovr_core.features.sift import KIND
from tests import reference
from tests.features.pictures import scene


@pytest.fixture(scope="module")
def descriptions():
    return [KIND.describe(scene(seed)) for seed in range(20)]


@pytest.fixture(scope="module")
def reference_codebook(descriptions):
    return reference.fit_codebook([found.astype(np.float32) for found in descriptions])


def test_descriptors_are_the_references(tmp_path):
    grey = Image.fromarray(scene(0)).convert("L")
    grey.save(tmp_path / "grey.png")
    expected = reference.sift_descriptors(tmp_path / "grey.png")
    assert len(expected) > 100
    assert np.array_equal(KIND.describe(np.asarray(grey.convert("RGB"))), expected)


def test_bags_are_the_references(descriptions, reference_codebook):
    for found in descriptions[:3]:
        expected = reference.bag_of_features(found.astype(np.float32), reference_codebook)
        bag = KIND.encode(found, reference_codebook.cluster_centers_)
        assert bag == pytest.approx(expected, abs=1e-6)


def test_the_codebook_repeats_and_fits_about_as_well(descriptions, reference_codebook):
    def error(codebook):
        return np.square(pairwise_distances_argmin_min(unseen, codebook)[1]).mean()

    unseen = np.vstack([KIND.describe(scene(seed)) for seed in range(20, 24)])
    codebook = KIND.fit(descriptions)
    assert np.array_equal(codebook, KIND.fit(descriptions))
    assert error(codebook) < 1.1 * error(reference_codebook.cluster_centers_)


@pytest.mark.parametrize("shape", [(256, 256), (1, 1), (1, 500), (3, 2)])
def test_a_flat_picture_has_no_features_even_alone(shape):
    found = KIND.describe(np.full((*shape, 3), 128, np.uint8))
    rows = KIND.encode(found, KIND.fit([found]))[None]
    assert found.shape == (0, 128) and rows.shape == (1, 500)
    assert not KIND.vectors(rows).any() and not KIND.histograms(rows).any()


@pytest.mark.parametrize("count", [1, 7, 500, 501])
def test_a_library_of_few_descriptors(descriptions, count):
    found = np.vstack(descriptions)[:count]
    rows = KIND.encode(found, KIND.fit([found]))[None]
    assert rows.sum() == pytest.approx(1)
    assert np.linalg.norm(KIND.vectors(rows)) == pytest.approx(1)


def test_vectors_are_centred_roots_and_pass_over_featureless_rows():
    bags = np.random.default_rng(0).dirichlet(np.ones(500), 6).astype(np.float32)
    vectors = KIND.vectors(np.vstack([bags, np.zeros_like(bags[0])]))
    expected = reference.normalize(np.sqrt(bags) - np.sqrt(bags).mean(axis=0))
    assert vectors[:-1] == pytest.approx(expected, abs=1e-5)
    assert not vectors[-1].any()


def test_identical_bags_keep_their_features():
    bags = np.tile(np.random.default_rng(0).dirichlet(np.ones(500)).astype(np.float32), (3, 1))
    assert np.linalg.norm(KIND.vectors(bags), axis=1) == pytest.approx([1, 1, 1])
