"""The permutation test: visits trade regions with visits of like size."""

from math import lgamma
from typing import NamedTuple

import numpy as np

from geovr_core.analysis.dealer import HAND, Dealer
from geovr_core.analysis.groups import group_codes, turns
from geovr_core.analysis.visits import Visits, contrasts, pair_contrasts, stack_size

ROUND = 1_000
# One word alone among 350 needs p ≤ 0.05 / 350 for its q-value to stay under 0.05.
MAX_SHUFFLES = 7_999
ENOUGH_MATCHES = 30
PART_SHUFFLES = 499
MAX_VISITS = 2_500
_TIE = 1e-6


class Shuffled(NamedTuple):
    p_value: float
    observed: float
    shares: np.ndarray  # The share after each shuffle.


def shuffle_share(visits: Visits, max_shuffles: int = MAX_SHUFFLES) -> Shuffled:
    """Test the share.

    One-sided, against the null that a visit's look does not depend on its region. It stops once
    chance has matched the share often enough to fix the p-value.
    """
    dealer = Dealer(_affordable(visits))
    shares, matches = np.empty(0), 0
    while len(shares) <= max_shuffles and matches <= ENOUGH_MATCHES:
        shares = np.append(shares, dealer.shares(min(ROUND, max_shuffles + 1 - len(shares))))
        matches = int(np.count_nonzero(shares >= shares[0] - _TIE))  # The observed one counts.
    return Shuffled(matches / len(shares), float(shares[0]), shares[1:])


def shuffle_parts(visits: Visits) -> tuple[np.ndarray, np.ndarray]:
    """P-values of the regions' contrasts and of `pair_contrasts`, each adjusted by its maximum."""
    visits = _affordable(visits)
    dealer, stack = Dealer(visits), HAND * max(1, stack_size(len(visits.scored)) // HAND)
    by_region, by_pair = [], []
    for done in range(0, PART_SHUFFLES + 1, stack):
        alike = dealer.tables(min(stack, PART_SHUFFLES + 1 - done))
        by_region.append(contrasts(alike, np.broadcast_to(visits.sizes, alike.shape[:2]))[1])
        by_pair.append(pair_contrasts(alike))
    return _max_p(np.concatenate(by_region)), _max_p(np.concatenate(by_pair))


def smallest_p(visits: Visits) -> float:
    """One over the number of ways to deal the visits that can give different shares."""
    counts = np.zeros((visits.size_class.max() + 1, len(visits.scored)), int)
    np.add.at(counts, (visits.size_class, visits.region), 1)
    interchangeable = np.bincount(group_codes(*counts))
    ways = sum(lgamma(n + 1) for n in counts.sum(axis=1)) - sum(
        lgamma(n + 1) for n in (*counts.flat, *interchangeable)
    )
    return float(np.exp(-ways))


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
