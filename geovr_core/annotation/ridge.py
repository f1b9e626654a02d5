"""Kernel ridge regression on a fixed set of landmark photos (Nyström), with held-out folds."""

from collections.abc import Iterable

import numpy as np
from scipy import linalg, sparse

_JITTER = 1e-3  # keeps the kernel of duplicate landmarks invertible in float32


class FoldedRidge:
    """Sums the normal equations fold by fold, so that memory does not grow with the photos.

    With every photo a landmark it is exact kernel ridge regression.
    """

    def __init__(self, landmark_kernel: np.ndarray, ridge: float) -> None:
        self._root = _cholesky(landmark_kernel, _JITTER)
        self._ridge = ridge
        self._grams: list[np.ndarray] = []
        self._targets: list[np.ndarray] = []

    def add_fold(self, batches: Iterable[tuple[np.ndarray, sparse.csr_array]]) -> None:
        """Each batch is a kernel of shape (photos, landmarks), and those photos' labels."""
        gram, targets = np.zeros_like(self._root, order="F"), np.float32(0)
        for kernel, labels in batches:
            whitened = linalg.solve_triangular(self._root, kernel.T, trans="T", check_finite=False)
            gram = linalg.blas.ssyrk(1, whitened, beta=1, c=gram, overwrite_c=True)
            targets = targets + (labels.T @ whitened.T).T
        self._grams.append(gram)
        self._targets.append(np.asarray(targets))

    def weights(self, without: int | None = None) -> np.ndarray:
        """Of shape (landmarks, words): a kernel times these gives the words' scores."""
        kept = [fold for fold in range(len(self._grams)) if fold != without]
        gram = np.zeros_like(self._root, order="F")
        for fold in kept:
            gram += self._grams[fold]
        targets = sum(self._targets[fold] for fold in kept)
        solved = linalg.cho_solve(
            (_cholesky(gram, self._ridge), False), targets, check_finite=False
        )
        return linalg.solve_triangular(self._root, solved, check_finite=False)


def _cholesky(matrix: np.ndarray, ridge: float) -> np.ndarray:
    """The upper factor of `matrix` + `ridge` I, from its upper triangle. It is overwritten."""
    matrix[np.diag_indices_from(matrix)] += ridge
    return linalg.cholesky(matrix, overwrite_a=True, check_finite=False)
