"""Made-up concepts with a known truth."""

import numpy as np
from sklearn.preprocessing import normalize

from geovr_core.analysis.sphere import unit_vectors
from geovr_core.analysis.study import PhotoArrays, Study

CITIES = np.array([(35, 136), (42, 12), (40, -74), (-34, 151), (-23, -43), (60, 25)], float)
WIDTH = 48


def arrays(points, vectors, owners=None, taken=None, services=None):
    count = len(points)
    histograms = np.hstack([np.maximum(vectors, 0), np.maximum(-vectors, 0)])
    histograms /= np.maximum(histograms.sum(axis=1, keepdims=True), 1e-12)
    return PhotoArrays(
        points=points,
        owners=np.full(count, -1) if owners is None else np.asarray(owners),
        taken=np.full(count, "NaT", "datetime64[s]") if taken is None else taken,
        services=np.zeros(count, int) if services is None else services,
        vectors=vectors.astype(np.float32),
        topics=histograms.astype(np.float32),
        histograms=histograms.astype(np.float32),
    )


def looks(owners, seed=0, moves=0):
    """Unit vectors with a part that all share, a style for each owner, and noise."""
    random = np.random.default_rng(seed)
    styles = random.normal(size=(np.max(owners) + 1, WIDTH))
    return normalize(0.5 + 0.6 * styles[owners] + random.normal(size=(len(owners), WIDTH)) + moves)


def concept(cities, owners, effects=0.0, seed=0, **columns):
    """Photos around the given cities. `effects` moves each city's looks in its own direction."""
    random = np.random.default_rng([seed, 1])
    directions = random.normal(size=(len(CITIES), WIDTH)) * np.reshape(effects, (-1, 1))
    points = unit_vectors(*(CITIES[cities] + random.normal(0, 0.3, (len(cities), 2))).T)
    return arrays(points, looks(owners, seed, directions[cities]), owners, **columns)


def residents(cities=4, each=12, seed=0):
    """Each photo's city and owner, for `each` owners a city with one to five photos."""
    sizes = np.random.default_rng(seed).integers(1, 6, cities * each)
    owners = np.repeat(np.arange(cities * each), sizes)
    return owners % cities, owners


def take(photos, rows):
    return PhotoArrays(**{name: column[rows] for name, column in vars(photos).items()})


def days(numbers):
    return np.datetime64("2020-01-01T12", "s") + np.asarray(numbers).astype("timedelta64[D]")


def studied(photos, method="robust", radius_km=500):
    study = Study(photos, method)
    return study, study.find_regions(radius_km)


def share_of(photos):
    study, regions = studied(photos)
    return study.share(regions)


def region_at(regions, city):
    return int((regions.centres @ unit_vectors(*CITIES[city])[0]).argmax())
