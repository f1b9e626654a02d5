"""The permutation test: visits trade regions with visits of like size."""

from dataclasses import dataclass
from math import lgamma

import numpy as np
from numba import njit

from geovr_core.analysis.groups import group_codes, turns
from geovr_core.analysis.visits import Visits, contrasts, pair_contrasts

ROUND = 1_000
# One word alone among 350 needs p ≤ 0.05 / 350 for its q-value to stay under 0.05.
MAX_SHUFFLES = 9_999
ENOUGH_BEATEN = 30
MAX_VISITS = 2_500
TABLE_CELLS = 2**20
_TIE = 1e-6


@dataclass(frozen=True)
class Test:
    """One-sided, against the null that a visit's look does not depend on its region."""

    p_value: float
    shuffled: np.ndarray  # The share after each shuffle.
    region_p: np.ndarray  # (k,) adjusted by the maximum over regions
    pair_p: np.ndarray  # The same over pairs, in the order of `pair_contrasts`.


def permutation_test(visits: Visits, max_shuffles: int = MAX_SHUFFLES) -> Test:
    """Shuffle in rounds, until chance has matched the share often enough to fix its p-value."""
    dealer = _Dealer(_affordable(visits))
    shares, by_region, by_pair = dealer.deal(min(ROUND, max_shuffles + 1), by_part=True)
    while len(shares) <= max_shuffles and _matched(shares) <= ENOUGH_BEATEN:
        more = dealer.deal(min(ROUND, max_shuffles + 1 - len(shares)), by_part=False)[0]
        shares = np.concatenate([shares, more])
    return Test(_matched(shares) / len(shares), shares[1:], _max_p(by_region), _max_p(by_pair))


def smallest_p(visits: Visits) -> float:
    """One over the number of ways to deal the visits that can give different shares."""
    counts = np.zeros((visits.size_class.max() + 1, len(visits.scored)), int)
    np.add.at(counts, (visits.size_class, visits.region), 1)
    interchangeable = np.bincount(group_codes(*counts))
    ways = sum(lgamma(n + 1) for n in counts.sum(axis=1)) - sum(
        lgamma(n + 1) for n in (*counts.flat, *interchangeable)
    )
    return float(np.exp(-ways))


def _matched(shares: np.ndarray) -> int:
    """How many deals reach the first, which is the observed one and counts itself."""
    return int(np.count_nonzero(shares >= shares[0] - _TIE))


def _max_p(values: np.ndarray) -> np.ndarray:
    """Westfall-Young p-values of the first row. Scaling keeps small regions from ruling the max."""
    values = np.nan_to_num(values, copy=False)
    values -= values.mean(axis=0)
    values /= np.maximum(values.std(axis=0), _TIE)
    return (values.max(axis=1)[:, None] >= values[0] - 1e-4).mean(axis=0)


def _affordable(visits: Visits) -> Visits:
    """Of very many visits, a random sample in which small regions stay whole."""
    if len(visits.region) <= MAX_VISITS:
        return visits
    order = np.random.default_rng(0).permutation(len(visits.region))
    order = order[np.argsort(turns(visits.region[order]), kind="stable")]
    return visits.take(np.sort(order[: max(MAX_VISITS, 3 * len(visits.scored))]))


class _Dealer:
    """Deals visits to regions, the observed way first and then at random, always alike."""

    def __init__(self, visits: Visits) -> None:
        self._visits = visits
        self._vectors = _compact(visits.vectors)
        self._region = visits.region.copy()
        self._class_start = np.searchsorted(visits.size_class, visits.size_class)
        self._random = np.random.default_rng(0)

    def deal(self, count: int, by_part: bool) -> list[np.ndarray]:
        """The share of the next `count` deals; if `by_part`, the regions' and pairs' too."""
        sizes = self._visits.sizes
        batch = max(1, TABLE_CELLS // len(sizes) ** 2)
        found = []
        for done in range(0, count, batch):
            alike = np.empty((min(batch, count - done), len(sizes), len(sizes)))
            seed = self._random.integers(2**63, dtype=np.uint64)
            _deal(
                self._vectors, self._visits.kin, self._region, self._class_start, sizes, seed, alike
            )
            parts = contrasts(alike, np.broadcast_to(sizes, alike.shape[:2]))
            found.append((*parts, pair_contrasts(alike).astype(np.float32)) if by_part else parts)
        return [np.concatenate(part) for part in zip(*found, strict=True)]


def _compact(vectors: np.ndarray) -> np.ndarray:
    """Rows with the same dot products, in no more columns than there are rows."""
    if len(vectors) >= vectors.shape[1]:
        return vectors
    exact = vectors.astype(float)
    return np.linalg.cholesky(exact @ exact.T + 1e-10 * np.eye(len(exact))).astype(np.float32)


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")
def _deal(
    vectors: np.ndarray,
    kin: tuple[np.ndarray, np.ndarray, np.ndarray],
    region: np.ndarray,
    class_start: np.ndarray,
    sizes: np.ndarray,
    state: np.uint64,
    alike: np.ndarray,
) -> None:
    """Fill each table of `alike` from `region`, which is shuffled in place after each."""
    first, second, products = kin
    k, width = len(sizes), vectors.shape[1]
    for table in alike:
        sums = np.zeros((k, width), np.float32)
        for i in range(len(vectors)):
            a = region[i]
            for j in range(width):
                sums[a, j] += vectors[i, j]
        own = np.zeros((k, k, 2))
        for pair in range(len(first)):
            a, b = region[first[pair]], region[second[pair]]
            weight = 0.5 if first[pair] == second[pair] else 1.0
            own[a, b, 0] += weight * products[pair]
            own[a, b, 1] += weight
        for a in range(k):
            for b in range(a + 1):
                total = np.float32(0)
                for j in range(width):
                    total += sums[a, j] * sums[b, j]
                pairs = sizes[a] * sizes[b] - own[a, b, 1] - own[b, a, 1]
                mean = (total - own[a, b, 0] - own[b, a, 0]) / pairs if pairs > 0 else np.nan
                table[a, b] = table[b, a] = mean
        for i in range(len(region)):
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            draw = np.int64(state >> np.uint64(33))
            j = class_start[i] + (draw * (i + 1 - class_start[i]) >> 31)
            region[i], region[j] = region[j], region[i]
