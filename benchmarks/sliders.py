"""Slider moves on 2,000 real photos, through `Library.analyze` and through the reference.

Both sides start with their similarity matrix made, and every move is to a setting not met before.
"""

from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.libraries import WORD, real_library
from benchmarks.timing import apart, seconds
from geovr_core import Library
from geovr_core.analysis.study import PhotoArrays
from geovr_core.workflows.settings import PUBLISHED_ALPHAS, PUBLISHED_RADII, PUBLISHED_TOPS
from tests import reference

RADII, ALPHAS, TOPS = (150, 300, 450, 600, 1250), (0.6, 0.72, 0.88, 0.93, 0.97), (3, 8, 12, 30, 45)


def with_geovr(folder: Path, method: str) -> dict[str, float]:
    library = Library(folder)
    library.analyze(WORD, method=method)

    def move(name: str, values: tuple[float, ...]) -> float:
        return median(seconds(library.analyze, WORD, method=method, **{name: v}) for v in values)

    moves = {"α": move("alpha", ALPHAS), "top-N": move("top", TOPS)}
    moves["radius"] = moves["radius, binned seeds"] = move("radius_km", RADII)
    library.store.results.clear()
    return moves | {"144 settings": seconds(library.stability, WORD, method=method)}


class Plain:
    """The reference, keeping all that a move leaves alone."""

    def __init__(self, photos: PhotoArrays, method: str) -> None:
        # In single precision it would convert its matrix at every step, and lose unfairly.
        arrays = {name: getattr(photos, name) for name in ("vectors", "topics", "histograms")}
        photos = replace(photos, **{name: np.float64(array) for name, array in arrays.items()})
        self.photos, self.robust = photos, method == "robust"
        self.similarity = (
            reference.robust_similarity(photos.vectors, photos.owners)
            if self.robust
            else reference.histogram_intersection(photos.histograms)
        )

    def radius(self, km: float, binned: bool = False) -> None:
        photos = self.photos
        voices = photos.owners if self.robust else np.arange(len(photos.points))
        self.centres, self.labels = reference.regions(photos.points, km, voices, binned=binned)
        reference.regional_share(photos.vectors, self.labels, photos.owners)

    def rank(self, alpha: float = 0.85, top: int = 5) -> list[np.ndarray]:
        photos = self.photos
        if self.robust:
            tops = reference.robust_top(self.similarity, self.labels, photos.owners, alpha, top)
        else:
            tops = reference.classic_top(self.similarity, photos.points, self.centres, alpha, top)
        reference.visual_regionality(photos.topics, tops)
        return list(tops)

    def radius_move(self, km: float, binned: bool = False) -> None:
        self.radius(km, binned)
        self.rank()

    def grid(self) -> None:
        for km in PUBLISHED_RADII:
            self.radius(km)
            for alpha, top in product(PUBLISHED_ALPHAS, PUBLISHED_TOPS):
                self.rank(alpha, top)


def with_reference(photos: PhotoArrays, method: str) -> dict[str, float]:
    np.seterr(invalid="ignore")  # SciPy's divergence of a mix from itself can dip below 0.
    plain = Plain(photos, method)
    plain.radius_move(500)
    return {
        "α": median(seconds(plain.rank, alpha=alpha) for alpha in ALPHAS),
        "top-N": median(seconds(plain.rank, top=top) for top in TOPS),
        "radius": median(seconds(plain.radius_move, km) for km in RADII),
        "radius, binned seeds": median(seconds(plain.radius_move, km, True) for km in RADII),
        "144 settings": seconds(plain.grid),
    }


def main() -> None:
    library = real_library()
    for method in ("robust", "classic"):
        photos = library.inquiry(WORD, method=method).study.selection.arrays
        ours, our_peak = apart(with_geovr, library.store.folder, method)
        theirs, their_peak = apart(with_reference, photos, method)
        table = 1000 * pd.DataFrame({"GeoVR ms": ours, "reference ms": theirs})
        table["ratio"] = table["reference ms"] / table["GeoVR ms"]
        print(f"{method}, {len(photos.points):,} photos count")
        print(table.to_markdown(floatfmt=".1f"))
        print(f"Peak: GeoVR {our_peak:.0f} MB, reference {their_peak:.0f} MB\n")


if __name__ == "__main__":
    main()
