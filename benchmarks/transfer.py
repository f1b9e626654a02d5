"""How often the answer on regional training data errs, on words made of random real photos.

python -m benchmarks.transfer

Such a word has no look of its own anywhere, so the true gain is zero.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from benchmarks.flickr3k import load
from geovr_core.analysis.transfer import HELPS, Gain, regional_gains
from tests import reference

WORDS, RADIUS_KM = 100, 500


def main() -> None:
    photos, vectors = load()
    sources = photos.owner.factorize()[0]
    points = reference.unit_vectors(photos.lat.to_numpy(), photos.lon.to_numpy())
    _, labels = reference.regions(points, RADIUS_KM, sources, binned=True)
    regions = [labels == region for region in range(labels.max() + 1)]
    rng = np.random.default_rng(0)
    found = [
        regional_gains(vectors, rng.random(len(photos)) < 0.1, sources, regions)
        for _ in range(WORDS)
    ]
    tests: dict[str, Sequence[Gain]] = {
        "Words": [word for word, _ in found if word],
        "Regions": [region for _, each in found for region in each],
    }
    rates = {
        f"{name} ({len(gains):,})": {
            "Interval holds 0": np.mean([g.interval[0] <= 0 <= g.interval[1] for g in gains]),
            "Called helpful": np.mean([gain.verdict == HELPS for gain in gains]),
        }
        for name, gains in tests.items()
    }
    print(pd.DataFrame(rates).T.to_markdown(floatfmt=".1%"))


if __name__ == "__main__":
    main()
