"""Which photos count as one voice, and which voices are independent enough to test."""

from typing import Literal

import numpy as np

from geovr_core.analysis.groups import group_codes
from geovr_core.analysis.sphere import lat_lon

Unit = Literal["photographer", "trip"]

MIN_PHOTOGRAPHERS = 10
PLACE_DEGREES = 0.01  # About 1 km.
TRIP_GAP = np.timedelta64(7, "D")


def find_sources(
    points: np.ndarray, owners: np.ndarray, taken: np.ndarray
) -> tuple[np.ndarray, str]:
    """Each photo's source, numbered from 0, and the grouping in plain words."""
    named = owners >= 0
    if len(np.unique(owners[named])) < MIN_PHOTOGRAPHERS:
        named[:] = False
    lat, lon = lat_lon(points)
    row = np.rint(lat / PLACE_DEGREES)
    column = np.rint(lon * np.cos(np.radians(row * PLACE_DEGREES)) / PLACE_DEGREES)
    day = taken.astype("datetime64[D]").astype(np.int64)
    occasion = (np.where(named, 0, part) for part in (day, row, column))
    codes = group_codes(np.where(named, owners, -1), *occasion)

    fallback = "place" if np.isnat(taken[~named]).all() else "day and place"
    if not named.any():
        return codes, fallback
    return codes, "photographer" if named.all() else f"photographer, or else {fallback}"


def independent_units(owners: np.ndarray, taken: np.ndarray) -> tuple[np.ndarray, Unit | None]:
    """Each photo's unit in the test, or -1: its photographer, or its trip if there is only one."""
    photographers = len(np.unique(owners[owners >= 0]))
    if photographers != 1:
        return owners, "photographer" if photographers else None
    dated = np.flatnonzero((owners >= 0) & ~np.isnat(taken))
    dated = dated[np.argsort(taken[dated])]
    trips = np.full(len(owners), -1)
    trips[dated] = np.cumsum(np.diff(taken[dated], prepend=taken[dated[:1]]) >= TRIP_GAP)
    return trips, "trip"
