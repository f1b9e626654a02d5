"""Harada, Nakayama, Kuniyoshi and Otsu's annotator: neighbours in the space that CCA finds."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import linalg, special
from scipy.spatial.distance import cdist
from sklearn.utils import gen_batches

from geovr_core.annotation.base import Annotator, Labels

_PAIRS_AT_ONCE = 4_000_000


class CcaAnnotator(Annotator):
    """Each training photo is a Gaussian at its canonical variates, which emits that photo's words.

    `n_components` (M) is the number of variates and `beta` the Gaussians' variance. `mu` weighs a
    photo's own words against all words' frequencies. `ridge` is added to the diagonal of the
    features' correlation matrix, which is singular for Color-HLAC. Any features will do.

    Fitting costs photos × features² + features³; a query costs training photos × M.
    """

    def __init__(
        self, n_components: int = 50, beta: float = 1.5, mu: float = 0.99, ridge: float = 1e-4
    ) -> None:
        self.n_components = n_components
        self.beta = beta
        self.mu = mu
        self.ridge = ridge

    def fit(self, X: np.ndarray, y: Labels) -> "CcaAnnotator":
        X, self.labels_ = self._training_set(X, y)
        self.mean_ = X.mean(axis=0, dtype=float)
        spread = X.std(axis=0, dtype=float)
        spread[spread == 0] = 1
        standard = (X - self.mean_) / spread
        directions, self.correlations_ = self._canonical(standard)
        self.points_ = standard @ directions
        self.projection_ = directions / spread[:, None]
        self.frequencies_ = self.labels_.sum(axis=0, dtype=float) / self.labels_.nnz
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """The image-side canonical variates, of shape (photos, at most `n_components`)."""
        return (self._queries(X) - self.mean_) @ self.projection_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        own = np.vstack([np.exp(weights) @ self.labels_ for weights in self._log_weights(X)])
        return self.mu * own + (1 - self.mu) * self.frequencies_

    def retrieve(self, X: np.ndarray, words: Sequence[int]) -> np.ndarray:
        batches = self._log_weights(X)
        own = self.labels_[:, list(words)].toarray().astype(float)
        with np.errstate(divide="ignore"):
            emission = np.log(self.mu * own + (1 - self.mu) * self.frequencies_[list(words)])
        return np.concatenate(
            [special.logsumexp(weights + emission.sum(axis=1), axis=1) for weights in batches]
        )

    def _canonical(self, standard: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The canonical directions of the features, and their correlations with the words."""
        count, width = standard.shape
        labels = self.labels_.astype(float)
        rates = labels.mean(axis=0)
        variances, axes = linalg.eigh(
            (labels.T @ labels).toarray() / count - np.outer(rates, rates)
        )
        varies = variances > 1e-10
        whiten_words = axes[:, varies] / np.sqrt(variances[varies])
        root = linalg.cholesky(standard.T @ standard / count + self.ridge * np.eye(width))
        cross = linalg.solve_triangular(root, standard.T @ labels @ whiten_words / count, trans="T")
        left, correlations, _ = linalg.svd(cross, full_matrices=False)
        kept = slice(self.n_components)
        return linalg.solve_triangular(root, left[:, kept]), correlations[kept]

    def _log_weights(self, X: np.ndarray) -> Iterator[np.ndarray]:
        """log of p(x | s_i) / Σ p(x | s_i), for a batch of photos at a time."""
        points = self.transform(X)
        return (
            special.log_softmax(
                cdist(points[batch], self.points_, "sqeuclidean") / (-2 * self.beta), axis=1
            )
            for batch in gen_batches(len(points), max(1, _PAIRS_AT_ONCE // len(self.points_)))
        )
