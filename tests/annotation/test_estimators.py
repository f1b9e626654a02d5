from io import BytesIO

import numpy as np
import pytest
from scipy import linalg, sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from geovr_core.annotation.cca import CcaAnnotator
from geovr_core.annotation.metrics import measure
from geovr_core.annotation.ridge import FoldedRidge
from geovr_core.annotation.stacked import StackedAnnotator

TRAIN, TEST = slice(400), slice(400, None)
both = pytest.mark.parametrize("kind", [CcaAnnotator, StackedAnnotator])


def planted(noise=1.5):
    """Each word adds its own direction to a photo's features."""
    random = np.random.default_rng(0)
    y = random.random((1000, 12)) < np.linspace(0.08, 0.3, 12)
    return y @ random.normal(size=(12, 30)) + noise * random.normal(size=(1000, 30)), y


X, Y = planted()


@pytest.fixture(scope="module")
def stacked():
    return StackedAnnotator(landmarks=300).fit(X[TRAIN], sparse.csr_array(Y[TRAIN]))


def test_cca_solves_the_textbook_eigenproblem():
    model = CcaAnnotator(n_components=4, ridge=0).fit(X, Y)
    joint = np.cov(X.T, Y.T, bias=True)
    xx, xy, yy = joint[:30, :30], joint[:30, 30:], joint[30:, 30:]
    values, vectors = linalg.eigh(xy @ linalg.solve(yy, xy.T), xx)
    np.testing.assert_allclose(model.correlations_**2, values[::-1][:4], rtol=1e-6)
    expected = (X - X.mean(axis=0)) @ vectors[:, ::-1][:, :4]
    np.testing.assert_allclose(abs(model.transform(X)), abs(expected), atol=1e-5)


@pytest.mark.parametrize("words", [[3], [0, 7, 11]])
def test_cca_annotates_and_retrieves_by_the_published_sums(words):
    beta, mu, y = 0.7, 0.9, Y[:60]
    model = CcaAnnotator(n_components=5, beta=beta, mu=mu).fit(X[:60], y)
    emits = mu * y + (1 - mu) * y.sum(axis=0) / y.sum()
    for x in X[-5:, None]:
        near = np.exp(-((model.transform(x) - model.transform(X[:60])) ** 2).sum(1) / (2 * beta))
        np.testing.assert_allclose(model.predict_proba(x)[0], near @ emits / near.sum(), rtol=1e-6)
        expected = np.log(near @ emits[:, words].prod(axis=1) / near.sum())
        assert model.retrieve(x, words)[0] == pytest.approx(expected)


def test_cca_survives_far_photos_constant_features_and_unused_words():
    features, labels = np.c_[X, X, np.ones(len(X))], np.c_[Y, np.zeros(len(Y))]
    model = CcaAnnotator().fit(features[TRAIN], labels[TRAIN])
    assert np.isfinite(model.retrieve(1e4 * features[TEST], [0, 1])).all()
    assert (model.predict_proba(features[TEST])[:, -1] == 0).all()


@pytest.mark.parametrize("without", [None, 1])
def test_folded_ridge_is_kernel_ridge_on_the_other_folds(without):
    x, y = X[:90], Y[:90].astype(np.float32)
    kernel = rbf_kernel(x, gamma=0.01).astype(np.float32)
    ridge = FoldedRidge(kernel.copy(), 0.5)
    for rows in np.split(np.arange(90), 3):
        ridge.add_fold((kernel[half], sparse.csr_array(y[half])) for half in np.split(rows, 2))
    kept = np.arange(90) // 30 != without
    expected = KernelRidge(alpha=0.5, kernel="rbf", gamma=0.01).fit(x[kept], y[kept])
    found = rbf_kernel(X[TEST], x, gamma=0.01) @ ridge.weights(without)
    np.testing.assert_allclose(found, expected.predict(X[TEST]), atol=2e-3)


def test_both_find_planted_words(stacked):
    for model in (stacked, make_pipeline(StandardScaler(), CcaAnnotator()).fit(X[TRAIN], Y[TRAIN])):
        given = model.predict(X[TEST])
        assert (given.sum(axis=1) == 5).all()
        assert measure(Y[TEST], given, model.predict_proba(X[TEST])).map > 0.7


def test_confidences_come_true_as_often_as_they_say(stacked):
    chances = stacked.predict_proba(X[TEST])
    for low, high in ((0, 0.1), (0.1, 0.4), (0.4, 0.8), (0.8, 1)):
        among = (low < chances) & (chances <= high)
        assert Y[TEST][among].mean() == pytest.approx(chances[among].mean(), abs=0.08)


def test_rare_words_win_when_likely_and_lose_when_not(stacked):
    # The words grow commoner from the first to the last.
    assert stacked.choose(np.full((1, 12), 0.9))[0, [0, 11]].tolist() == [True, False]
    one_likely = np.r_[np.full(5, 0.01), 0.9, np.full(6, 0.01)]
    assert stacked.choose(one_likely[None])[0, [0, 5, 11]].tolist() == [False, True, True]


def test_several_words_must_all_show(stacked):
    best = np.argsort(-stacked.retrieve(X[TEST], [10, 11]))[:20]
    assert Y[TEST][best, 10:].all(axis=1).mean() >= 0.9


def test_a_photographers_own_habit_gives_no_confidence():
    # Three near-copies from each photographer, whose words have nothing to do with the look.
    random, groups = np.random.default_rng(0), np.repeat(np.arange(300), 3)
    x = random.normal(size=(300, 40))[groups] + 0.05 * random.normal(size=(900, 40))
    y = (random.random((300, 12)) < 0.3)[groups]
    held_out = StackedAnnotator().fit(x, y, groups).held_out_
    assert held_out[y].mean() - held_out[~y].mean() < 0.2


def test_plain_arrays_restore_it_exactly(stacked):
    file = BytesIO()
    np.savez(file, allow_pickle=False, **stacked.to_arrays())
    restored = StackedAnnotator.from_arrays(np.load(BytesIO(file.getvalue()), allow_pickle=False))
    assert restored.get_params() == stacked.get_params()
    np.testing.assert_array_equal(restored.predict_proba(X), stacked.predict_proba(X))


def test_a_clone_learns_the_same_from_dense_labels_and_leaves_its_input_alone(stacked):
    x = X[TRAIN].copy()
    again = clone(stacked).fit(x, Y[TRAIN])
    np.testing.assert_array_equal(x, X[TRAIN])
    np.testing.assert_allclose(again.predict_proba(X), stacked.predict_proba(X), atol=1e-4)


@both
def test_follows_scikit_learn_conventions(kind):
    estimator_checks.check_no_attributes_set_in_init(kind.__name__, kind())
    estimator_checks.check_parameters_default_constructible(kind.__name__, kind())
    estimator_checks.check_set_params(kind.__name__, kind())
    with pytest.raises(NotFittedError):
        kind().predict(X)
    with pytest.raises(NotFittedError):
        kind().retrieve(X, [0])


@both
@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [(X, Y[1:], "rows of labels"), (X, 0 * Y, "No photo has a word"), (X * np.nan, Y, "NaN")],
)
def test_refuses_bad_training_sets(kind, x, y, cause):
    with pytest.raises(ValueError, match=cause):
        kind().fit(x, y)


def test_refuses_other_features(stacked):
    with pytest.raises(ValueError, match="30 features"):
        stacked.predict(X[:, 1:])
