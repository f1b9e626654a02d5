"""One very large concept: time, peak memory, and how near the approximation comes.

python -m benchmarks.scale

Positions and photographers are real, repeated with a few km of jitter past 25,600 photos. Each
photo's features blend those of two real photos.
"""

import time
import tracemalloc
from functools import partial
from typing import Literal
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks import flickr3k
from geovr_core.analysis import ranking
from geovr_core.analysis.sphere import unit_vectors
from geovr_core.analysis.study import PhotoArrays, Study
from geovr_core.features.dinov2 import KIND
from geovr_core.features.kind import unit_length

Method = Literal["robust", "classic"]
SMALL, LARGE = 10_000, 100_000
always_sketched = partial(patch.object, ranking, "EXACT_UP_TO", 0)


def concept(count: int, lone_photographers: bool = False) -> PhotoArrays:
    random = np.random.default_rng(0)
    places = pd.read_csv(flickr3k.FOLDER.parent / "flickr-points.csv")
    drawn = random.permutation(max(count, len(places)))[:count]
    repeat, row = np.divmod(drawn, len(places))
    jitter = random.normal(0, 0.03, (2, count)) * (repeat > 0)
    points = unit_vectors(
        places.lat.to_numpy()[row] + jitter[0], places.lon.to_numpy()[row] + jitter[1]
    )
    owners = places.owner.factorize()[0][row] + repeat * len(places)

    real = flickr3k.load()[1]
    vectors = real[random.integers(len(real), size=count)]
    vectors += 0.7 * real[random.integers(len(real), size=count)]
    vectors += 0.025 * random.standard_normal(vectors.shape, np.float32)
    vectors += 0.015 * np.sin(points @ random.normal(0, 4, (3, real.shape[1])))  # Regional looks.
    vectors = unit_length(vectors)
    topics = random.random((count, 300), np.float32)
    return PhotoArrays(
        points=points,
        owners=np.arange(count) if lone_photographers else owners,
        taken=np.datetime64("2015-01-01", "s") + random.integers(10**8, size=count),
        services=np.zeros(count, int),
        vectors=vectors,
        topics=topics / topics.sum(axis=1, keepdims=True),
        histograms=KIND.histograms(vectors),
    )


def analyse(study: Study, radius_km: float, alpha: float = 0.85) -> float:
    """The processor seconds of everything that one result needs."""
    start = time.process_time()
    regions = study.find_regions(radius_km)
    study.visual_regionality([order[:5] for order in study.rank(regions, alpha)])
    study.share(regions), study.confounds(regions), study.entropies()
    return time.process_time() - start


def measure(method: Method, lone_photographers: bool) -> dict[str, float]:
    """Times of a first result, and the peak of memory with the photos' own arrays."""
    small = concept(SMALL, lone_photographers)
    with always_sketched():
        analyse(Study(small, method), 500)  # Compiles.
        sketched = analyse(Study(small, method), 500)
    exact = analyse(Study(small, method), 500)
    tracemalloc.start()
    large = concept(LARGE, lone_photographers)
    tracemalloc.reset_peak()
    study = Study(large, method)
    first = analyse(study, 500)
    return {
        "10,000 s": exact,
        "10,000 sketched s": sketched,
        "100,000 s": first,
        "growth": first / min(exact, sketched),
        "alpha move s": analyse(study, 500, 0.8),
        "slowest radius move s": max(analyse(study, radius) for radius in (1, 50, 1000, 3000)),
        "peak GB": tracemalloc.get_traced_memory()[1] / 1e9,
    }


def agreement(method: Method) -> dict[str, float]:
    """How many of each region's exact top 10 the sketch keeps, at 10,000 photos."""
    photos = concept(SMALL)
    exact = Study(photos, method)
    with always_sketched():
        sketched = Study(photos, method)
    kept = [
        len(np.intersect1d(true[:10], near[:10]))
        for regions in map(exact.find_regions, (50, 500, 3000))
        for true, near in zip(exact.rank(regions, 0.85), sketched.rank(regions, 0.85), strict=True)
        if len(true) >= 10
    ]
    return {"regions": len(kept), "mean of top 10": float(np.mean(kept)), "worst": min(kept)}


def main() -> None:
    methods: tuple[Method, ...] = ("robust", "classic")
    times = {
        "robust": measure("robust", False),
        "classic": measure("classic", False),
        "robust, one photo each": measure("robust", True),
    }
    print(pd.DataFrame(times).round(2).to_string(), end="\n\n")
    print(pd.DataFrame({method: agreement(method) for method in methods}).round(1).to_string())


if __name__ == "__main__":
    main()
