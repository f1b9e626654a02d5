"""Visual regionality, the score of Kawakubo and Yanai."""

from collections.abc import Sequence

import numpy as np

from geovr_core.analysis.entropy import entropy


def visual_regionality(topics: np.ndarray, tops: Sequence[np.ndarray]) -> float | None:
    """The largest mean Jensen-Shannon divergence, in nats, from one region's topics to the rest.

    `tops` holds each region's representatives. None unless two regions have some.
    """
    sums = [topics[top].sum(axis=0, dtype=float) for top in tops]
    mixes = np.array([mix / mix.sum() for mix in sums if mix.any()])
    if len(mixes) < 2:
        return None
    own = entropy(mixes)
    totals = [
        (entropy((mix + mixes) / 2) - (alone + own) / 2).sum()
        for mix, alone in zip(mixes, own, strict=True)
    ]
    return max(float(max(totals)), 0.0) / (len(mixes) - 1)
