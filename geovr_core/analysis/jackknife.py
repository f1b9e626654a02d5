"""How sure the contrasts are, from their values with each source left out in turn."""

import numpy as np

from geovr_core.analysis.visits import Visits, contrasts, stack_size

Z_95 = 1.96


class Jackknife:
    def __init__(self, visits: Visits) -> None:
        self._visits = visits
        self._shares, self._by_region = leave_one_out(visits)

    def interval(self, chance_variance: float = 0) -> tuple[float, float]:
        """The share's 95% interval.

        The jackknife counts the noise of a mean over pairs twice (Efron and Stein). That noise is
        the variance of the shuffled shares, so where it is known it is taken out once.
        """
        whole = float(_variance(self._shares))
        margin = Z_95 * min(whole, max(whole - chance_variance, chance_variance)) ** 0.5
        share = self._visits.share
        return share - margin, min(share + margin, max(share, 1.0))

    def clear_leader(self) -> int | None:
        """Of three or more regions, one whose contrast exceeds each other's beyond its error."""
        values = self._visits.region_contrasts
        best = int(values.argmax())
        errors = np.sqrt(_variance(self._by_region[:, [best]] - self._by_region))
        outdone = np.count_nonzero(values[best] - values > Z_95 * errors)
        return best if len(values) >= 3 and outdone == len(values) - 1 else None


def leave_one_out(visits: Visits) -> tuple[np.ndarray, np.ndarray]:
    """The share, (sources,), and the regions' contrasts, (sources, k), without each source."""
    k, sources = len(visits.scored), visits.source.max() + 1
    first, second, products = visits.kin
    # Each visit's dot products with the visits of other sources, by region, and their count.
    # A matrix product would wake the BLAS threads, which costs more than the whole step.
    links = np.stack(
        [
            np.vecdot(visits.vectors[:, None], visits.sums.astype(np.float32)),
            np.broadcast_to(visits.sizes, (len(visits.region), k)),
        ]
    )
    apart = first != second
    own = np.stack([products, np.ones(len(products))])
    links[:, first, visits.region[second]] -= own
    links[:, second[apart], visits.region[first[apart]]] -= own[:, apart]

    found = []
    batch = stack_size(k)
    for start in range(0, sources, batch):
        leaving = np.flatnonzero((visits.source >= start) & (visits.source < start + batch))
        source, region = visits.source[leaving] - start, visits.region[leaving]
        lost = np.zeros((2, min(batch, sources - start), k, k))
        lost[:, source, region] = links[:, leaving]
        totals, pairs = np.array(visits.totals)[:, None] - lost - lost.swapaxes(2, 3)
        sizes = np.tile(visits.sizes, (len(totals), 1))
        sizes[source, region] -= 1
        found.append(contrasts(totals / pairs, sizes))
    shares, by_region = zip(*found, strict=True)
    return np.concatenate(shares), np.concatenate(by_region)


def _variance(left_out: np.ndarray) -> np.ndarray:
    return (len(left_out) - 1) * left_out.var(axis=0)
