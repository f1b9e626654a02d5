"""Many words tested at once. Importing `scipy.stats` for this would slow every cached ranking."""

from collections.abc import Sequence

import numpy as np


def q_values(p_values: Sequence[float | None]) -> list[float | None]:
    """Benjamini-Hochberg q-values. A missing p-value stays missing and does not count."""
    p = np.array(p_values, float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[order] * len(order) / np.arange(1, len(order) + 1)
    p[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return [None if np.isnan(q) else q for q in p.tolist()]
