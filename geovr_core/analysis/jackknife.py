"""The contrasts with each source left out in turn."""

import numpy as np

from geovr_core.analysis.visits import Visits, contrasts, stack_size


def leave_one_out(visits: Visits) -> tuple[np.ndarray, np.ndarray]:
    """The share, (sources,), and the regions' contrasts, (sources, k), without each source."""
    k, sources = len(visits.scored), visits.source.max() + 1
    first, second, products = visits.kin
    # Each visit's dot products with the visits of other sources, by region, and their count.
    links = np.stack(
        [
            visits.vectors @ visits.sums.T.astype(np.float32),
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


def variance(left_out: np.ndarray) -> float:
    """The jackknife's estimate, from a statistic's values with each source left out."""
    return float((len(left_out) - 1) * left_out.var())
