"""How alike photos are, under either method."""

import numpy as np
from numba import njit

Four = tuple[np.float32, np.float32, np.float32, np.float32]


def squared_cosines(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """max(cosine, 0)² between the unit rows of `a` and of `b`."""
    cosines = a @ b.T
    return np.square(np.maximum(cosines, 0, out=cosines), out=cosines)


def intersections(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Histogram intersection between the rows of `a` and of `b`."""
    out = np.empty((len(a), len(b)), np.float32)
    _intersect(a, b, a is b, out)
    return out


@njit(cache=True, nogil=True, fastmath=True)
def _add_minima(t: Four, x: np.float32, four: Four) -> Four:
    a, b, c, d = four
    return t[0] + min(x, a), t[1] + min(x, b), t[2] + min(x, c), t[3] + min(x, d)


@njit(cache=True, nogil=True, fastmath=True)
def _intersect(a: np.ndarray, b: np.ndarray, symmetric: bool, out: np.ndarray) -> None:
    """In tiles of 4 × 2 pairs, whose sums stay in registers. Edge tiles repeat the last row."""
    zero, last = np.float32(0), len(a) - 1
    for i in range(0, len(a), 4):
        rows = i, min(i + 1, last), min(i + 2, last), min(i + 3, last)
        for j in range(i if symmetric else 0, len(b), 2):
            k = min(j + 1, len(b) - 1)
            with_j = with_k = zero, zero, zero, zero
            for h in range(a.shape[1]):
                four = a[rows[0], h], a[rows[1], h], a[rows[2], h], a[rows[3], h]
                with_j = _add_minima(with_j, b[j, h], four)
                with_k = _add_minima(with_k, b[k, h], four)
            for n in range(4):
                out[rows[n], j], out[rows[n], k] = with_j[n], with_k[n]
                if symmetric:
                    out[j, rows[n]], out[k, rows[n]] = with_j[n], with_k[n]
