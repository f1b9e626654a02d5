"""Deals visits to regions at random, thousands of times in a few milliseconds.

Each deal is one of a growing list of random permutations, followed by one of `HAND` fixed ones.
Both lists start with the identity, so the first deal is the observed one. Any two deals are
independent and all are exchangeable, which keeps the test exact.

The vectors are centred and rounded to 8 bits, the observed deal's too. That moves a share by about
2% of its spread under chance.
"""

from dataclasses import replace

import numpy as np
from numba import njit

from geovr_core.analysis.visits import NO_SPREAD, Visits

HAND = 100
CREW = 8  # Visits that are added up at once.
LANES = 64
LARGEST_SUM = 30_000  # Leaves room in 16 bits for the rounding.


class Dealer:
    """Counts of deals must be multiples of `HAND`."""

    def __init__(self, visits: Visits) -> None:
        count, width = visits.vectors.shape
        mean = visits.vectors.mean(axis=0)
        centred = visits.vectors - mean
        extent = np.abs(centred)
        scale = 1 / max(extent.max() / 127, extent.sum(axis=0).max() / 2 / LARGEST_SUM, 1e-5)
        rounded = replace(visits, vectors=np.rint(centred * scale))
        self._scale, self._spread = float(scale) ** 2, 1 - float(mean @ mean)
        self._sizes, self._all = visits.sizes, [table.sum() for table in rounded.totals]

        # One more visit, of zeros, fills up the crews.
        vectors = np.zeros((count + 1, width + -width % LANES), np.int8)
        vectors[:count, :width] = rounded.vectors
        first, second, products = rounded.kin
        apart = first != second
        self._cards = vectors, np.bincount(first[~apart], products[~apart], count + 1)
        self._kin = first[apart].astype(np.uint32), second[apart].astype(np.uint32), products[apart]

        self._class_ends = np.cumsum(np.bincount(visits.size_class))
        self._random, self._fresh = np.random.default_rng(0), True
        crews, crew_region = _crews(visits)
        self._hand = self._permutations(HAND).take(crews, axis=1), crew_region

    def shares(self, count: int) -> np.ndarray:
        """The share after each of the next `count` deals.

        It needs only the sums within regions, since those between them are what is left.
        """
        totals, pairs = (table[..., 0] for table in self._deal(count, 1))
        weights = self._sizes * (self._sizes.sum() - self._sizes)
        within = totals / np.maximum(pairs, 1) @ (weights / weights.sum())
        ones = np.ones(len(weights))
        between = (self._all[0] - totals @ ones) / (self._all[1] - pairs @ ones)
        return (
            (within - between)
            / self._scale
            / np.maximum(self._spread - between / self._scale, NO_SPREAD)
        )

    def tables(self, count: int) -> np.ndarray:
        """`Visits.alike` after each of the next `count` deals."""
        totals, pairs = self._deal(count, len(self._sizes))
        return totals / np.where(pairs > 0, pairs * self._scale, np.nan) + (1 - self._spread)

    def _deal(self, count: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
        """`Visits.totals` after each deal; with one column, only their diagonals."""
        full = np.outer(self._sizes, self._sizes) - np.diag(self._sizes)
        pairs = np.tile(full if columns > 1 else np.diag(full)[:, None], (count, 1, 1))
        totals = np.zeros_like(pairs)
        _deal(self._cards, self._kin, self._permutations(count // HAND), self._hand, totals, pairs)
        self._fresh = False
        return totals, pairs

    def _permutations(self, count: int) -> np.ndarray:
        """Rows that shuffle the visits within their size classes, and leave the blank in place."""
        rows = np.tile(np.arange(self._class_ends[-1] + 1), (count, 1))
        for block in np.split(rows[int(self._fresh) :], self._class_ends, axis=1):
            self._random.permuted(block, axis=1, out=block)
        return rows.astype(np.uint32)


def _crews(visits: Visits) -> tuple[np.ndarray, np.ndarray]:
    """The visits in rows of `CREW` from one region, and each row's region."""
    sizes = visits.sizes.astype(int)
    spare = -sizes % CREW
    crews = np.full((sizes + spare).sum(), len(visits.region))
    order = np.argsort(visits.region, kind="stable")
    crews[np.arange(len(order)) + (np.cumsum(spare) - spare)[visits.region[order]]] = order
    return crews.reshape(-1, CREW), np.repeat(np.arange(len(sizes)), (sizes + spare) // CREW)


@njit(cache=True, nogil=True, fastmath=True)
def _deal(
    cards: tuple[np.ndarray, np.ndarray],
    kin: tuple[np.ndarray, np.ndarray, np.ndarray],
    permutations: np.ndarray,
    hand: tuple[np.ndarray, np.ndarray],
    totals: np.ndarray,
    pairs: np.ndarray,
) -> None:
    """Add up each deal's dot products in `totals`; take those of one source out of both tables."""
    (vectors, lengths), (first, second, products), (crews, crew_region) = cards, kin, hand
    k, width, whole = totals.shape[1], vectors.shape[1], totals.shape[2] > 1
    sums = np.empty((k, width), np.int16)
    region, members = np.empty(len(vectors), np.int64), np.empty(CREW, np.uint32)
    for deal in range(len(totals)):
        outer, inner = deal // HAND, deal % HAND
        sums.fill(0)
        for crew in range(len(crew_region)):
            a, own = crew_region[crew], 0.0
            for seat in range(CREW):
                members[seat] = visit = permutations[outer, crews[inner, crew, seat]]
                region[visit] = a
                own += lengths[visit]
            totals[deal, a, a * whole] -= own
            p, q, r, s = members[0], members[1], members[2], members[3]
            t, u, v, w = members[4], members[5], members[6], members[7]
            for j in range(width):
                half = vectors[p, j] + vectors[q, j] + vectors[r, j] + vectors[s, j]
                sums[a, j] += half + vectors[t, j] + vectors[u, j] + vectors[v, j] + vectors[w, j]
        for a in range(k):
            for b in range(0 if whole else a, k if whole else a + 1):
                total = np.float32(0)
                for j in range(width):
                    total += np.float32(sums[a, j]) * np.float32(sums[b, j])
                totals[deal, a, b * whole] += total
        for pair in range(len(first)):
            a, b = region[first[pair]], region[second[pair]]
            if whole or a == b:
                totals[deal, a, b * whole] -= products[pair]
                totals[deal, b, a * whole] -= products[pair]
                pairs[deal, a, b * whole] -= 1
                pairs[deal, b, a * whole] -= 1
