import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from geovr_core.features.topics import fit_topics, fold_in
from tests import reference


@pytest.fixture(scope="module")
def histograms():
    random = np.random.default_rng(0)
    planted = random.dirichlet(np.full(20, 0.2), 300) @ random.dirichlet(np.full(500, 0.05), 20)
    return random.multinomial(400, planted) / 400


@pytest.fixture(scope="module")
def words(histograms):
    return fit_topics(histograms)


def test_fitted_topics_are_the_references(histograms, words):
    assert words.dtype == np.float32
    assert np.abs(words - reference.fit_topics(histograms)).max() < 0.005


def test_fold_in_is_the_references(histograms, words):
    mixes = fold_in(histograms, words)
    assert mixes.dtype == np.float32
    assert np.allclose(mixes, reference.fold_in(histograms, words.astype(float)), 1e-4, 1e-8)


def test_no_share_is_small_enough_to_slow_the_processor(histograms, words):
    mixes = fold_in(histograms, words)
    assert float(words.min()) * float(mixes[mixes > 0].min()) > np.finfo(np.float32).tiny


def test_a_mix_does_not_depend_on_other_photos(histograms, words):
    assert np.allclose(fold_in(histograms[-1:], words), fold_in(histograms, words)[-1], 1e-4, 1e-8)


@given(arrays(int, st.tuples(st.integers(0, 4), st.just(6)), elements=st.integers(0, 3)))
def test_tiny_libraries_give_mixes_or_zeros(counts):
    histograms = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    words = fit_topics(histograms)
    mixes = fold_in(histograms, words)
    assert mixes.sum(axis=1) == pytest.approx(histograms.sum(axis=1), abs=1e-4)
    assert mixes @ words == pytest.approx(histograms, abs=0.02)
