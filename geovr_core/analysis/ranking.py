"""GeoVisualRank: the biases of both methods, and the order of photos by their scores."""

import numpy as np

from geovr_core.analysis.groups import equal_voice, group_codes, turns
from geovr_core.analysis.regions import Regions


def distance_biases(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Classic: exp(-distance in radians) from each centre, of shape (k, n)."""
    return np.exp(-np.arccos(np.clip(centres @ points.T, -1, 1)))


def source_biases(regions: Regions, sources: np.ndarray) -> np.ndarray:
    """Robust: equal mass for each source of each region, of shape (k, n)."""
    inside = np.flatnonzero(regions.labels >= 0)
    labels = regions.labels[inside]
    biases = np.zeros((len(regions.centres), len(sources)))
    biases[labels, inside] = equal_voice(group_codes(labels, sources[inside]))
    return biases


def best_first(scores: np.ndarray, eligible: np.ndarray, sources: np.ndarray | None) -> np.ndarray:
    """The eligible photos by falling score. With `sources`, those take turns."""
    photos = np.flatnonzero(eligible)
    photos = photos[np.argsort(-scores[photos], kind="stable")]
    if sources is None:
        return photos
    return photos[np.argsort(turns(sources[photos]), kind="stable")]
