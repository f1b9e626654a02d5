"""A region's name and colour, which stay with its place while sliders move."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from geovr_core.analysis.sphere import EARTH_KM, lat_lon
from geovr_core.gazetteer import place_name
from geovr_core.workflows.settings import Settings

if TYPE_CHECKING:
    from geovr_core.analysis.regions import Regions

# Each bears white numerals, and shows on both the light and the dark map.
COLOURS = (
    "#2f6fde", "#e0561f", "#14956b", "#b840c0", "#c28400", "#0b93b5",
    "#d6336c", "#6f55e0", "#69901a", "#9c5f3a", "#50708f", "#b8292f",
)  # fmt: skip
VOTERS = 96
"""How many of a region's photos decide where its busiest spot is."""


def region_names(
    regions: "Regions",
    given: list[str | None],
    points: np.ndarray,
    sources: np.ndarray,
    settings: Settings,
) -> list[str]:
    """A pin is named for its point, and a found region for its busiest spot."""
    spots = regions.centres.copy()
    for region in range(len(settings.pins), len(spots)):
        inside = np.flatnonzero(regions.labels == region)
        if len(inside) and given[region] is None:
            spots[region] = _busiest(points[inside], sources[inside], settings.radius_km)
    names, seen = [], Counter[str]()
    for name, lat, lon in zip(given, *lat_lon(spots), strict=True):
        name = name or spot_name(float(lat), float(lon), settings.radius_km)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def spot_name(lat: float, lon: float, radius_km: float) -> str:
    return place_name(lat, lon, float(np.clip(radius_km / 4, 0.5, 30)))


def region_colours(centres: np.ndarray, homes: np.ndarray) -> list[str]:
    """Each colour has a home on the map, and goes to the nearest region that has none yet."""
    closeness = np.full((len(centres), len(COLOURS)), -2.0)
    closeness[:, : len(homes)] = centres @ homes.T
    colours = [""] * len(centres)
    for _ in colours:
        region, colour = np.unravel_index(closeness.argmax(), closeness.shape)
        colours[region] = COLOURS[colour]
        closeness[region] = -np.inf
        closeness[:, colour] -= 4  # It comes again only when every colour is taken.
    return colours


def _busiest(points: np.ndarray, sources: np.ndarray, radius_km: float) -> np.ndarray:
    """The photo with the most sources close by."""
    _, source, counts = np.unique(sources, return_inverse=True, return_counts=True)
    voters = np.lexsort(points.T)[:: 1 + len(points) // VOTERS]
    spread = min(radius_km / 4, 60) / EARTH_KM
    near = np.exp(np.maximum((points[voters] @ points[voters].T - 1) / spread**2, -30))
    return points[voters[(near @ (1 / counts[source[voters]])).argmax()]]
