"""A throwaway analysis, so that the first real one finds everything compiled and loaded."""

import numpy as np

from geovr_core.analysis.duplicates import find_duplicates
from geovr_core.analysis.sphere import unit_vectors
from geovr_core.analysis.study import PhotoArrays, Study
from geovr_core.features.fingerprint import fingerprint
from geovr_core.features.kind import unit_length
from geovr_core.gazetteer import place_name

PHOTOS = 60


def rehearse() -> None:
    rng = np.random.default_rng(0)
    points = unit_vectors(30 * rng.integers(3, size=PHOTOS), rng.random(PHOTOS))
    vectors = unit_length(rng.random((PHOTOS, 8), np.float32))
    owners, undated = np.arange(PHOTOS), np.full(PHOTOS, "NaT", "datetime64[s]")
    mixes = vectors / vectors.sum(axis=1, keepdims=True)
    photos = PhotoArrays(points, owners, undated, owners % 2, vectors, mixes, mixes)
    place_name(0, 0, 1)
    for study in (Study(photos, "robust"), Study(photos, "classic")):
        regions = study.find_regions(500)
        study.visual_regionality(study.rank(regions, 0.85))
        study.share(regions)
        study.confounds(regions)
    prints = np.tile(fingerprint(rng.integers(256, size=(32, 32, 3), dtype=np.uint8)), (PHOTOS, 1))
    find_duplicates(vectors, prints, owners, points, undated, "dinov2")
