"""What every annotator offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from geovr_core.annotation.metrics import top_words

Labels: TypeAlias = np.ndarray | sparse.sparray


class Annotator(BaseEstimator, ABC):
    """Learns words from features `X` (photos, features) and 0/1 labels `y` (photos, words)."""

    @abstractmethod
    def fit(self, X: np.ndarray, y: Labels) -> "Annotator":
        """Learn from tagged photos. The labels may be sparse."""

    @abstractmethod
    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The probability of each word for each photo, of shape (photos, words)."""

    @abstractmethod
    def retrieve(self, X: np.ndarray, words: Sequence[int]) -> np.ndarray:
        """For each photo, the log probability of all these columns of the labels together."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Labels that mark each photo's five best words."""
        return self.choose(self.predict_proba(X))

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """The labels of `predict`, from the output of `predict_proba`."""
        return top_words(probabilities)

    def _training_set(self, X: np.ndarray, y: Labels) -> tuple[np.ndarray, sparse.csr_array]:
        X = validate_data(self, X, dtype=[np.float64, np.float32], ensure_min_samples=2)
        labels = sparse.csr_array(check_array(y, accept_sparse="csr", dtype=np.float32))
        if labels.shape[0] != len(X):
            raise ValueError(f"There are {len(X)} photos but {labels.shape[0]} rows of labels.")
        labels = (labels != 0).astype(np.float32)
        if not labels.nnz:
            raise ValueError("No photo has a word.")
        return X, labels

    def _queries(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=[np.float64, np.float32], reset=False)
