"""How often the answer on regional training data errs, on words made of random real photos.

Such a word has no look of its own anywhere, so the true gain is zero.
"""

import numpy as np

from benchmarks.flickr3k import load
from geovr_core.analysis.transfer import HELPS, regional_gains
from tests import reference

WORDS, RADIUS_KM = 200, 500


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
    for name, gains in (
        ("words", [word for word, _ in found if word]),
        ("regions", [region for _, each in found for region in each]),
    ):
        covered = np.mean([gain.interval[0] <= 0 <= gain.interval[1] for gain in gains])
        alarms = np.mean([gain.verdict == HELPS for gain in gains])
        print(f"{len(gains)} {name}: interval holds 0 in {covered:.1%}, 'helps' in {alarms:.1%}")


if __name__ == "__main__":
    main()
