"""One very large concept: time, peak memory, and how near the approximation comes.

python -m benchmarks.scale

It is measured twice. `Library.analyze` on a generated library is the whole path. The bare arrays
are the harder case for the analysis: every position is distinct, every photo counts, and features
and fingerprints blend those of real photos, so that most photos have near neighbours.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks import flickr3k
from benchmarks.duplicates import real_photos
from benchmarks.synthetic import generated_library
from benchmarks.timing import apart, cpu_seconds
from geovr_core import Library
from geovr_core.analysis import ranking
from geovr_core.analysis.duplicates import find_duplicates
from geovr_core.analysis.sphere import unit_vectors
from geovr_core.analysis.study import PhotoArrays, Study
from geovr_core.features.dinov2 import KIND
from geovr_core.features.kind import unit_length
from geovr_core.workflows.settings import Method

WARM_UP, SMALL, LARGE = 500, 10_000, 100_000
always_sketched = partial(patch.object, ranking, "EXACT_UP_TO", 0)
Analysis = Callable[[float, float], object]
"""Computes the result at a radius and an α."""


def blended_concept(count: int) -> tuple[PhotoArrays, np.ndarray]:
    """Photos and fingerprints. Real positions repeat a few km away, under new photographers."""
    random = np.random.default_rng(0)
    places = pd.read_csv(flickr3k.FOLDER.with_name("flickr-points.csv"))
    repeat, row = np.divmod(random.permutation(max(count, len(places)))[:count], len(places))
    jitter = random.normal(0, 0.03, (count, 2)) * (repeat > 0)[:, None]
    points = unit_vectors(*(places[["lat", "lon"]].to_numpy()[row] + jitter).T)

    real = real_photos()[1]
    first, second = random.integers(len(real.vectors), size=(2, count))
    vectors = real.vectors[first] + 0.7 * real.vectors[second]
    vectors += 0.025 * random.standard_normal(vectors.shape, np.float32)
    vectors += 0.015 * np.sin(points @ random.normal(0, 4, (3, vectors.shape[1])))  # Local looks.
    vectors, topics = unit_length(vectors), random.random((count, 300), np.float32)
    photos = PhotoArrays(
        points=points,
        owners=places.owner.factorize()[0][row] + repeat * len(places),
        taken=np.datetime64("2015-01-01", "s") + random.integers(10**8, size=count),
        services=np.zeros(count, int),
        vectors=vectors,
        topics=topics / topics.sum(axis=1, keepdims=True),
        histograms=KIND.histograms(vectors),
    )
    return photos, real.fingerprints[first] // 2 + real.fingerprints[second] // 2


def on_arrays(method: Method, count: int) -> Analysis:
    photos, fingerprints = blended_concept(count)
    studies: list[Study] = []

    def analyse(radius_km: float, alpha: float) -> None:
        if not studies:
            if method == "robust":
                where_and_when = photos.owners, photos.points, photos.taken
                find_duplicates(photos.vectors, fingerprints, *where_and_when, KIND.name)
            studies.append(Study(photos, method))
        regions = (study := studies[0]).find_regions(radius_km)
        study.visual_regionality([order[:5] for order in study.rank(regions, alpha)])
        study.share(regions), study.confounds(regions), study.entropies()

    return analyse


def on_library(folder: Path, method: Method, count: int) -> Analysis:
    analyze = partial(Library(folder / str(count)).analyze, "word 1", method=method)
    return lambda radius_km, alpha: analyze(features=KIND.name, radius_km=radius_km, alpha=alpha)


def build_libraries(folder: Path) -> None:
    for count in (WARM_UP, SMALL, LARGE):
        generated_library(folder / str(count), 1, count)


def measure(analysis: Callable[[int], Analysis]) -> dict[str, float]:
    with always_sketched():
        analysis(WARM_UP)(500, 0.85)  # Loads the compiled code.
    small = cpu_seconds(analysis(SMALL), 500, 0.85)
    large = cpu_seconds(analyse := analysis(LARGE), 500, 0.85)
    return {
        f"{SMALL:,} photos, CPU s": small,
        f"{LARGE:,} photos, CPU s": large,
        "growth": large / small,
        "α move, CPU s": cpu_seconds(analyse, 500, 0.8),
        "slowest radius move, CPU s": max(cpu_seconds(analyse, km, 0.85) for km in (1, 50, 3000)),
    }


def agreement(method: Method) -> dict[str, float]:
    """How many of each region's exact top 10 the sketch keeps, at 10,000 photos."""
    photos, _ = blended_concept(SMALL)
    exact = Study(photos, method)
    with always_sketched():
        sketched = Study(photos, method)
    kept = [
        len(np.intersect1d(true[:10], near[:10]))
        for regions in map(exact.find_regions, (50, 500, 3000))
        for true, near in zip(exact.rank(regions, 0.85), sketched.rank(regions, 0.85), strict=True)
        if len(true) >= 10
    ]
    return {"regions": len(kept), "mean of the top 10": np.mean(kept), "worst": min(kept)}


def main() -> None:
    with TemporaryDirectory() as folder:
        apart(build_libraries, Path(folder))
        paths = {"library": partial(on_library, Path(folder)), "arrays": on_arrays}
        times = {}
        for (name, path), method in product(paths.items(), get_args(Method)):
            figures, peak = apart(measure, partial(path, method))
            times[f"{method}, {name}"] = figures | {"peak GB": peak / 1000}
    print(pd.DataFrame(times).to_markdown(floatfmt=".2f"), end="\n\n", flush=True)
    kept = {method: agreement(method) for method in get_args(Method)}
    print(pd.DataFrame(kept).to_markdown(floatfmt=".3g"))


if __name__ == "__main__":
    main()
