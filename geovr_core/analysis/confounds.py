"""Other things in which regions differ, and which could explain a difference in looks."""

import numpy as np

from geovr_core.analysis.groups import group_codes
from geovr_core.analysis.share import LEVEL
from geovr_core.analysis.shuffling import shuffle_share
from geovr_core.analysis.visits import find_visits

ENOUGH_TO_MATTER = 0.1
SHUFFLES = 499
DAYS_IN_YEAR = 365.2425


def service_vectors(services: np.ndarray) -> np.ndarray:
    """One axis for each service."""
    codes = group_codes(services)
    return np.eye(codes.max(initial=0) + 1, dtype=np.float32)[codes]


def season_vectors(points: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """The time of year on a circle, turned so that summer is one point in both hemispheres."""
    days = taken.astype("datetime64[D]").astype(np.int64)
    angle = 2 * np.pi * (days / DAYS_IN_YEAR % 1) + np.pi * (points[:, 2] < 0)
    return np.column_stack([np.cos(angle), np.sin(angle)]).astype(np.float32)


def regions_differ(vectors: np.ndarray, labels: np.ndarray, sources: np.ndarray) -> bool:
    """Whether the regional share of these vectors is both large and beyond chance."""
    visits = find_visits(vectors, labels, sources)
    if visits is None or visits.share < ENOUGH_TO_MATTER:
        return False
    return shuffle_share(visits, SHUFFLES).p_value <= LEVEL
