"""The similarity graph, as something that rows of mass can be multiplied by."""

from collections.abc import Callable

import numpy as np

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Graph:
    """Symmetric links S between photos. With `sources`, photos of one source are not linked."""

    def __init__(self, features: np.ndarray, kernel: Kernel, sources: np.ndarray | None) -> None:
        features = np.ascontiguousarray(features, np.float32)
        self._links = kernel(features, features)
        if sources is not None:
            self._links *= sources[:, None] != sources
        self.degrees = self._links.sum(axis=1).astype(float)

    def spread(self, rows: np.ndarray) -> np.ndarray:
        """rows @ S, for rows of shape (k, n)."""
        return rows.astype(np.float32) @ self._links


def graph_bytes(photos: int) -> int:
    return 4 * photos * photos
