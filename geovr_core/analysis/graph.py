"""The similarity graph S, as something that rows of mass can be multiplied by."""

from collections.abc import Callable

import numpy as np
from numba import njit

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]
Five = tuple[np.float32, np.float32, np.float32, np.float32, np.float32]


class Graph:
    """Symmetric links between photos. With `sources`, photos of one source are not linked."""

    def __init__(self, features: np.ndarray, kernel: Kernel, sources: np.ndarray | None) -> None:
        self._features = np.ascontiguousarray(features, np.float32)
        self._kernel, self._sources = kernel, sources
        self._build()
        self.degrees = self._degrees()

    def spread(self, rows: np.ndarray) -> np.ndarray:
        """rows @ S, for rows of shape (k, n)."""
        out = np.empty(rows.shape, np.float32)
        _multiply(np.ascontiguousarray(rows, np.float32), self._links, out)
        return out

    def _degrees(self) -> np.ndarray:
        return self.spread(np.ones((1, len(self._features))))[0].astype(float)

    def _build(self) -> None:
        self._links = self._kernel(self._features, self._features)
        if self._sources is not None:
            self._links *= self._sources[:, None] != self._sources


@njit(cache=True, nogil=True, fastmath=True)
def _add_products(t: Five, x: np.float32, five: Five) -> Five:
    a, b, c, d, e = five
    return t[0] + x * a, t[1] + x * b, t[2] + x * c, t[3] + x * d, t[4] + x * e


@njit(cache=True, nogil=True, fastmath=True)
def _multiply(rows: np.ndarray, links: np.ndarray, out: np.ndarray) -> None:
    """rows @ links.T in tiles of 5 × 3. For so few rows, BLAS spends most of its time copying."""
    zero, last = np.float32(0), len(rows) - 1
    for a in range(0, len(links), 3):
        b, c = min(a + 1, len(links) - 1), min(a + 2, len(links) - 1)
        for i in range(0, len(rows), 5):
            r = i, min(i + 1, last), min(i + 2, last), min(i + 3, last), min(i + 4, last)
            to_a = to_b = to_c = zero, zero, zero, zero, zero
            for j in range(rows.shape[1]):
                five = rows[r[0], j], rows[r[1], j], rows[r[2], j], rows[r[3], j], rows[r[4], j]
                to_a = _add_products(to_a, links[a, j], five)
                to_b = _add_products(to_b, links[b, j], five)
                to_c = _add_products(to_c, links[c, j], five)
            for n in range(5):
                out[r[n], a], out[r[n], b], out[r[n], c] = to_a[n], to_b[n], to_c[n]
