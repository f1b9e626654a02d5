"""How alike photos are, under either method."""

import numpy as np
from numba import njit


def squared_cosines(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """max(cosine, 0)² between the unit rows of `a` and of `b`."""
    cosines = a @ b.T
    return np.square(np.maximum(cosines, 0, out=cosines), out=cosines)


def intersections(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Histogram intersection between the rows of `a` and of `b`."""
    out = np.empty((len(a), len(b)), np.float32)
    _intersect(a, b, out)
    return out


@njit(cache=True, nogil=True, fastmath=True)
def _intersect(a: np.ndarray, b: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(a)):
        for j in range(len(b)):
            total = np.float32(0)
            for h in range(a.shape[1]):
                total += min(a[i, h], b[j, h])
            out[i, j] = total
