"""Regions of a concept: found by Mean-Shift, drawn around given points, or given outright."""

from dataclasses import dataclass

import numpy as np

from geovr_core.analysis.groups import group_sums
from geovr_core.analysis.meanshift import mean_shift, nearest_within
from geovr_core.analysis.sphere import chord

MIN_SOURCES = 3


@dataclass(frozen=True)
class Regions:
    centres: np.ndarray  # (k, 3) unit vectors
    labels: np.ndarray  # (n,) each photo's region, or -1
    sources: np.ndarray  # (k,) how many sources each region has

    @property
    def thin(self) -> np.ndarray:
        """Which regions have too few sources to be scored."""
        return self.sources < MIN_SOURCES

    @property
    def key(self) -> bytes:
        """Equal for equal regions, so that results can be remembered under it."""
        return self.centres.tobytes() + self.labels.tobytes()


def count_sources(labels: np.ndarray, sources: np.ndarray, count: int) -> np.ndarray:
    """How many distinct sources each of `count` regions has. A -1 in either is left out."""
    inside = (labels >= 0) & (sources >= 0)
    visits = np.sort(sources[inside].astype(np.int64) * count + labels[inside])
    return np.bincount(visits[np.diff(visits, prepend=-1) > 0] % count, minlength=count)


def largest_clusters(
    points: np.ndarray, voices: np.ndarray, radius_km: float, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Centres and labels of the `count` clusters with the most voices. Denser ones win ties."""
    modes, labels = mean_shift(points, chord(radius_km))
    sizes = count_sources(labels, voices, len(modes))
    kept = np.argsort(-sizes, kind="stable")[: min(count, np.count_nonzero(sizes))]
    renumbered = np.full(len(modes) + 1, -1)
    renumbered[kept] = np.arange(len(kept))
    return _on_sphere(modes[kept]), renumbered[labels]


def labels_around(points: np.ndarray, centres: np.ndarray, radius_km: float) -> np.ndarray:
    return nearest_within(points, centres, chord(radius_km))


def centres_of(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return _on_sphere(group_sums(points, labels, labels.max(initial=-1) + 1))


def _on_sphere(vectors: np.ndarray) -> np.ndarray:
    """Scale to unit length. A region with no direction, such as an empty one, gets (0°, 0°)."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    fallback = np.tile([1.0, 0.0, 0.0], (len(vectors), 1))
    return np.divide(vectors, lengths, out=fallback, where=lengths > 0)
