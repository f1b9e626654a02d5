"""The similarity graph of a large concept, in memory and time that grow in step with its size."""

import numpy as np
from numba import njit

from geovr_core.analysis.graph import Graph

LANDMARKS = 1024
RANK = 512
BLOCK = 2048
LEAST_DEGREE = 0.02  # Of the mean.


class Sketch(Graph):
    """S ≈ F Fᵀ from the links to a sample of landmark photos (Nyström's method)."""

    def spread(self, rows: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(rows, np.float32)
        out = (rows @ self._factors) @ self._factors.T
        if self._sources is not None:
            _unlink(rows, self._factors, self._by_source, self._source_ends, out)
        return out

    def arrivals(self, ranks: np.ndarray, photos: np.ndarray) -> np.ndarray:
        """The mass that arrives at a few photos over their true links."""
        row = ranks / np.where(self.degrees > 0, self.degrees, np.inf)
        out, chosen = np.zeros(len(photos)), self._features[photos]
        for block in _blocks(len(row)):
            links = self._kernel(self._features[block], chosen)
            if self._sources is not None:
                links *= self._sources[block, None] != self._sources[photos]
            out += row[block].astype(np.float32) @ links
        return out

    def _degrees(self) -> np.ndarray:
        """An outlier's degree can come out near or below zero, and would then rule the walk."""
        degrees = super()._degrees()
        return np.where(degrees == 0, 0, np.maximum(degrees, LEAST_DEGREE * np.abs(degrees).mean()))

    def _build(self) -> None:
        features = self._features
        # Drawn from a sorted list, so that the order of the photos does not matter.
        looks = features @ np.sqrt(np.arange(2, features.shape[1] + 2, dtype=np.float32))
        landmarks = features[np.random.default_rng(0).permutation(np.argsort(looks))[:LANDMARKS]]
        values, axes = np.linalg.eigh(self._kernel(landmarks, landmarks).astype(float))
        kept = np.flatnonzero(values > 1e-5 * values[-1])[-RANK:]
        whiten = (axes[:, kept] / np.sqrt(values[kept])).astype(np.float32)
        self._factors = np.empty((len(features), len(kept)), np.float32)
        for block in _blocks(len(features)):
            self._factors[block] = self._kernel(features[block], landmarks) @ whiten
        if self._sources is not None:
            self._by_source = np.argsort(self._sources, kind="stable")
            self._source_ends = np.cumsum(np.bincount(self._sources))


def _blocks(count: int) -> list[slice]:
    return [slice(start, start + BLOCK) for start in range(0, count, BLOCK)]


@njit(cache=True, nogil=True, fastmath=True)
def _unlink(
    rows: np.ndarray, factors: np.ndarray, order: np.ndarray, ends: np.ndarray, out: np.ndarray
) -> None:
    """Take from `out` what passes between the photos of one source."""
    sent = np.empty((len(rows), factors.shape[1]), np.float32)
    start = 0
    for end in ends:
        sent.fill(0)
        for photo in order[start:end]:
            for row in range(len(rows)):
                mass = rows[row, photo]
                for j in range(factors.shape[1]):
                    sent[row, j] += mass * factors[photo, j]
        for photo in order[start:end]:
            for row in range(len(rows)):
                received = np.float32(0)
                for j in range(factors.shape[1]):
                    received += sent[row, j] * factors[photo, j]
                out[row, photo] -= received
        start = end
