"""Solve R = α S R + (1 - α) P for several biases P and every α at once.

R is a power series in α whose terms, S^t P, do not depend on α. The Lanczos process keeps an
orthogonal basis of those terms, and needs far fewer of them than the plain series. It works on
A = D^-½ S D^-½, the symmetric twin of the column-normalised S, with D the photos' degrees.
"""

from typing import NamedTuple

import numpy as np

from geovr_core.analysis.graph import Graph

MAX_ALPHA = 0.99
TOLERANCE = 2e-5
ROUNDING = 1e-6
MAX_TERMS = 200
_TINY = 1e-30


class Flow(NamedTuple):
    ranks: np.ndarray  # R, which sums to 1
    arrivals: np.ndarray  # S R, the mass that arrives over links


class Walk:
    """The random walks that restart at each row of `biases`, of shape (k, n)."""

    def __init__(self, graph: Graph, biases: np.ndarray) -> None:
        linked = graph.degrees > 0
        self.biases = biases / np.maximum(biases.sum(axis=1, keepdims=True), _TINY)
        self._root = np.sqrt(np.where(linked, graph.degrees, 0))
        inverse_root = linked / np.maximum(self._root, _TINY)

        # Where an endless walk settles is known, so only the rest needs a series.
        settled = self._root / max(np.linalg.norm(self._root), _TINY)
        start = self.biases * inverse_root
        self._settled = np.outer(start @ settled, settled)
        self._expand(graph, start - self._settled, inverse_root, settled)

    def _expand(
        self, graph: Graph, rest: np.ndarray, inverse_root: np.ndarray, settled: np.ndarray
    ) -> None:
        """Add terms until the error is negligible at the largest α."""
        self._length = coupling = np.linalg.norm(rest, axis=1)
        wanted = TOLERANCE * np.linalg.norm(rest + self._settled, axis=1)
        inverse_root, settled = inverse_root.astype(np.float32), settled.astype(np.float32)
        term = (rest / np.maximum(coupling, _TINY)[:, None]).astype(np.float32)
        previous = np.zeros_like(term)
        error, pivot = self._length, np.full(len(rest), np.inf)
        images: list[np.ndarray] = []
        diagonal, couplings = [], []
        while not images or ((error > wanted).any() and len(images) < MAX_TERMS):
            image = graph.spread(term * inverse_root) * inverse_root
            image -= np.outer(image @ settled, settled)
            own = np.vecdot(image, term)
            fresh = image - own[:, None] * term - coupling.astype(np.float32)[:, None] * previous
            pivot = 1 - MAX_ALPHA * own - (MAX_ALPHA * coupling) ** 2 / pivot
            coupling = np.sqrt(np.vecdot(fresh, fresh))
            coupling[coupling < ROUNDING] = 0  # The series has ended: the rest is rounding.
            error = error * MAX_ALPHA * coupling / np.abs(pivot)
            previous, term = term, fresh / np.where(coupling > 0, coupling, np.inf)[:, None]
            images.append(image)
            diagonal.append(own)
            couplings.append(coupling)
        self._images = np.stack(images, axis=1)  # (k, terms, n): A times each basis vector
        steps = np.arange(len(images))
        self._projected = np.zeros((len(rest), len(steps), len(steps)))  # A within the basis
        self._projected[:, steps, steps] = np.transpose(diagonal)
        beside = np.transpose(couplings)[:, :-1]
        self._projected[:, steps[1:], steps[:-1]] = beside
        self._projected[:, steps[:-1], steps[1:]] = beside

    def solve(self, alpha: float) -> Flow:
        """One row for each bias."""
        identity = np.eye(self._projected.shape[1])
        mix = np.linalg.solve(identity - alpha * self._projected, identity[0])
        mix = (mix * self._length[:, None]).astype(np.float32)
        arrivals = (mix[:, None] @ self._images)[:, 0] + self._settled / (1 - alpha)
        arrivals = np.maximum(arrivals * self._root, 0)
        ranks = self.biases + alpha * arrivals
        # Mass at a photo without links returns to P, which only changes the scale.
        total = np.maximum(ranks.sum(axis=1, keepdims=True), _TINY)
        return Flow(ranks / total, arrivals / total)
