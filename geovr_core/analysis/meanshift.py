"""Mean-Shift with a flat kernel, on unit vectors."""

import numpy as np
from numba import njit

from geovr_core.analysis.groups import group_codes, one_of_each

# Coordinates on this grid (1.5 mm) add up without rounding, so equal neighbourhoods give
# equal means whatever the order of the photos, and paths that meet can be followed once.
GRID = 2.0**32
MAX_STEPS = 300
SETTLED = 1e-3
ALL_SEEDS_UP_TO = 5_000
SEEDS_PER_RADIUS = 8
_FINGERPRINT = np.array([0.7548776662466927, 0.5698402909980532, 1.0])


def mean_shift(points: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """The modes, densest first, and each point's nearest mode within the chord `reach`, or -1."""
    if not len(points):
        return np.empty((0, 3)), np.empty(0, np.intp)
    points = np.rint(points * GRID) / GRID
    place = group_codes(*points.T[::-1])
    places = points[one_of_each(place)]  # Sorted by height, so a ball lies in one run of them.
    columns = np.ascontiguousarray(places.T)
    ends, density = _climb(_seeds(places, reach), columns, np.bincount(place).astype(float), reach)

    by_height = np.argsort(ends[:, 2])
    ends, density = ends[by_height], density[by_height]
    densest = np.lexsort((*ends.T[::-1], density))[::-1].copy()
    modes = ends[densest[_separate(ends, densest, _band(ends[:, 2], ends, reach), reach)]]
    return modes, nearest_within(places, modes, reach)[place]


def nearest_within(points: np.ndarray, centres: np.ndarray, reach: float) -> np.ndarray:
    """Each point's nearest centre within the chord `reach`, or -1."""
    order = np.argsort(points[:, 2], kind="stable")
    points = points[order]
    labels = np.full(len(points), -1, np.intp)
    _claim(points, np.array(centres, float), _band(points[:, 2], centres, reach), reach, labels)
    return labels[np.argsort(order)]


def _seeds(places: np.ndarray, reach: float) -> np.ndarray:
    """Every place; of very many, one for each small cell, since neighbours climb alike."""
    if len(places) <= ALL_SEEDS_UP_TO:
        return places
    return places[one_of_each(group_codes(*np.floor(places.T * SEEDS_PER_RADIUS / reach)))]


def _band(heights: np.ndarray, centres: np.ndarray, reach: float) -> np.ndarray:
    """For each centre, the start and end of the sorted heights that are within reach."""
    return np.searchsorted(heights, centres[:, 2:] + [-reach, reach])


def _climb(
    means: np.ndarray, columns: np.ndarray, weights: np.ndarray, reach: float
) -> tuple[np.ndarray, np.ndarray]:
    """Where the paths from the seeds end, and how many photos are within reach there."""
    ends = []
    for step in range(MAX_STEPS + 1):
        moved = np.empty((len(means), 5))
        _shift(means, columns, weights, _band(columns[2], means, reach), reach, moved)
        settled = (moved[:, 4] <= (SETTLED * reach) ** 2) | (step == MAX_STEPS)
        ends.append(moved[settled])
        means = moved[~settled, :3]
        if not len(means):
            break
        means = means[np.unique((means * _FINGERPRINT).sum(axis=1), return_index=True)[1]]
    found = np.concatenate(ends)
    return found[:, :3], found[:, 3]


@njit(cache=True, nogil=True, fastmath={"reassoc", "nsz"}, error_model="numpy")
def _shift(
    means: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    bands: np.ndarray,
    reach: float,
    moved: np.ndarray,
) -> None:
    """Fill each row of `moved`: the new mean, the photos within reach, the squared step."""
    for i in range(len(means)):
        x, y, z = means[i, 0], means[i, 1], means[i, 2]
        sum_x = sum_y = sum_z = total = 0.0
        # Unsigned indices need no check for wrapping, which lets the loop run in vector lanes.
        for j in range(np.uint64(bands[i, 0]), np.uint64(bands[i, 1])):
            a, b, c = columns[0, j], columns[1, j], columns[2, j]
            gap = (a - x) * (a - x) + (b - y) * (b - y) + (c - z) * (c - z)
            weight = weights[j] * (gap <= reach * reach)
            sum_x += weight * a
            sum_y += weight * b
            sum_z += weight * c
            total += weight
        a, b, c = sum_x / total, sum_y / total, sum_z / total
        moved[i, 0], moved[i, 1], moved[i, 2], moved[i, 3] = a, b, c, total
        moved[i, 4] = (a - x) * (a - x) + (b - y) * (b - y) + (c - z) * (c - z)


@njit(cache=True, nogil=True)
def _squared_gap(a: np.ndarray, i: int, b: np.ndarray, j: int) -> float:
    x, y, z = a[i, 0] - b[j, 0], a[i, 1] - b[j, 1], a[i, 2] - b[j, 2]
    return x * x + y * y + z * z


@njit(cache=True, nogil=True)
def _separate(ends: np.ndarray, order: np.ndarray, bands: np.ndarray, reach: float) -> np.ndarray:
    """Which ends, taken in `order`, have no earlier survivor within reach."""
    absorbed = np.zeros(len(ends), np.bool_)
    survives = np.zeros(len(ends), np.bool_)
    for turn in range(len(order)):
        i = order[turn]
        if not absorbed[i]:
            survives[turn] = True
            for j in range(bands[i, 0], bands[i, 1]):
                absorbed[j] |= _squared_gap(ends, i, ends, j) <= reach * reach
    return survives


@njit(cache=True, nogil=True)
def _claim(
    points: np.ndarray, centres: np.ndarray, bands: np.ndarray, reach: float, labels: np.ndarray
) -> None:
    for i in range(len(centres)):
        for j in range(bands[i, 0], bands[i, 1]):
            gap = _squared_gap(centres, i, points, j)
            if gap <= reach * reach and (
                labels[j] < 0 or gap < _squared_gap(centres, labels[j], points, j)
            ):
                labels[j] = i
