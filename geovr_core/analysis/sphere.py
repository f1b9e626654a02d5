"""Positions as unit vectors, which know no date line and no pole."""

import numpy as np
from numpy.typing import ArrayLike

EARTH_KM = 6371.0088


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
    """Degrees to points of shape (n, 3)."""
    north, east = (np.radians(np.atleast_1d(np.asarray(a, np.float64))) for a in (lat, lon))
    return np.column_stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    )


def lat_lon(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points of shape (..., 3) to degrees."""
    x, y, z = np.moveaxis(points, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def distance_km(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Great-circle distance between points of shape (..., 3), which broadcast."""
    return 2 * EARTH_KM * np.arcsin(np.minimum(np.linalg.norm(a - b, axis=-1) / 2, 1))


def chord(radius_km: float) -> float:
    """The straight distance between two unit vectors that lie `radius_km` apart."""
    return 2 * float(np.sin(min(radius_km / EARTH_KM, np.pi) / 2))
