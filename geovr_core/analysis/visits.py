"""Visits, the mean vector of one source in one region, and the contrasts between regions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from geovr_core.analysis.groups import group_codes, group_sums, one_of_each
from geovr_core.analysis.regions import MIN_SOURCES, count_sources

SIZE_CLASSES = (2, 4)  # Visits of 1, of 2 or 3, and of 4 or more photos.
# Photos that all look the same have no variation to share out: their contrast is 0, not 0 / 0.
NO_SPREAD = 1e-3


@dataclass(frozen=True)
class Visits:
    """Sorted by size class, region and look, so that the order of the photos leaves no trace."""

    vectors: np.ndarray  # (m, d)
    source: np.ndarray  # (m,) numbered from 0
    region: np.ndarray  # (m,) an index into `scored`
    size_class: np.ndarray  # (m,)
    scored: np.ndarray  # (k,) the labels of the regions that have enough sources

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.region, minlength=len(self.scored)).astype(float)

    @cached_property
    def sums(self) -> np.ndarray:
        return group_sums(self.vectors, self.region, len(self.scored))

    @cached_property
    def kin(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each pair of visits by one source, and its dot product. A visit pairs with itself too."""
        order = np.argsort(self.source, kind="stable")
        source = self.source[order]
        later = np.searchsorted(source, source, "right") - np.arange(len(order))
        first = np.repeat(np.arange(len(order)), later)
        second = first + np.arange(len(first)) - np.repeat(np.cumsum(later) - later, later)
        first, second = order[first], order[second]
        products = np.empty(len(first))
        _dot_rows(self.vectors, first, second, products)
        return first, second, products

    @cached_property
    def totals(self) -> tuple[np.ndarray, np.ndarray]:
        """By pair of regions: the sum and the count of dot products between different sources."""
        first, second, products = self.kin
        cells = self.region[first] * len(self.scored) + self.region[second]

        def table(values: np.ndarray) -> np.ndarray:
            halved = np.where(first == second, values / 2, values)
            half = np.bincount(cells, halved, len(self.scored) ** 2).reshape(len(self.scored), -1)
            return half + half.T

        return (
            self.sums @ self.sums.T - table(products),
            np.outer(self.sizes, self.sizes) - table(np.ones(len(first))),
        )

    @cached_property
    def alike(self) -> np.ndarray:
        """(k, k): the mean dot product of two visits by different sources."""
        return np.divide(*self.totals)

    @cached_property
    def share(self) -> float:
        return float(contrasts(self.alike[None], self.sizes[None])[0][0])

    @cached_property
    def region_contrasts(self) -> np.ndarray:
        return contrasts(self.alike[None], self.sizes[None])[1][0]

    def take(self, kept: np.ndarray) -> "Visits":
        return Visits(
            self.vectors[kept],
            group_codes(self.source[kept]),
            self.region[kept],
            self.size_class[kept],
            self.scored,
        )


def find_visits(vectors: np.ndarray, labels: np.ndarray, sources: np.ndarray) -> Visits | None:
    """The visits to regions with enough sources, or None if fewer than two regions have that.

    Photos whose label or source is -1 are left out.
    """
    sizes = count_sources(labels, sources, labels.max(initial=0) + 1)
    scored = np.flatnonzero(sizes >= MIN_SOURCES)
    if len(scored) < 2:
        return None
    inside = np.flatnonzero(np.isin(labels, scored) & (sources >= 0))
    visit = np.full(len(labels), -1)
    visit[inside] = group_codes(labels[inside], sources[inside])
    photos = np.bincount(visit[inside])
    means = group_sums(vectors, visit, len(photos))
    means /= photos[:, None]
    sample = inside[one_of_each(visit[inside])]
    region, size_class = np.searchsorted(scored, labels[sample]), np.digitize(photos, SIZE_CLASSES)
    look = np.vecdot(means, np.sqrt(np.arange(2, means.shape[1] + 2)))
    order = np.lexsort((look, region, size_class))
    return Visits(
        means.astype(np.float32)[order],
        group_codes(sources[sample[order]]),
        region[order],
        size_class[order],
        scored,
    )


def contrasts(alike: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(W - B) / (1 - B) for a stack of tables: over all pairs of regions, and over each one's.

    `alike` is (b, k, k), with NaN where there is no pair of sources; `sizes` is (b, k).
    """
    overall, by_region = np.empty(len(alike)), np.empty(alike.shape[:2])
    _contrasts(alike, np.array(sizes, float), overall, by_region)
    return overall, by_region


def pair_contrasts(alike: np.ndarray) -> np.ndarray:
    """The same contrast for each pair of regions, in the order of `np.triu_indices(k, 1)`."""
    a, b = np.triu_indices(alike.shape[-1], 1)
    within, between = np.diagonal(alike, axis1=-2, axis2=-1), alike[..., a, b]
    return ((within[..., a] + within[..., b]) / 2 - between) / np.maximum(1 - between, NO_SPREAD)


def stack_size(regions: int) -> int:
    """How many tables to work on at once, so that many regions need no more memory than few."""
    return max(1, 2**20 // regions**2)


@njit(cache=True, nogil=True, error_model="numpy")
def _contrasts(
    alike: np.ndarray, sizes: np.ndarray, overall: np.ndarray, by_region: np.ndarray
) -> None:
    for t in range(len(alike)):
        all_gaps = all_spread = 0.0
        for a in range(alike.shape[1]):
            gaps = spread = 0.0
            for b in range(alike.shape[1]):
                gap = (alike[t, a, a] + alike[t, b, b]) / 2 - alike[t, a, b]
                if a != b and gap == gap:
                    gaps += sizes[t, b] * gap
                    spread += sizes[t, b] * max(1 - alike[t, a, b], NO_SPREAD)
            by_region[t, a] = gaps / spread
            all_gaps += sizes[t, a] * gaps
            all_spread += sizes[t, a] * spread
        overall[t] = all_gaps / all_spread if all_spread > 0 else 0.0


@njit(cache=True, nogil=True, fastmath=True)
def _dot_rows(rows: np.ndarray, first: np.ndarray, second: np.ndarray, out: np.ndarray) -> None:
    for pair in range(len(out)):
        a, b, total = first[pair], second[pair], 0.0
        for j in range(rows.shape[1]):
            total += np.float64(rows[a, j]) * rows[b, j]
        out[pair] = total
