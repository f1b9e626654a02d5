"""What the map draws, as plain data for static/map.js."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from geovr_core.analysis.sphere import EARTH_KM
from geovr_core.library.photos import Photo
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Region, Result
from geovr_ui.budget import service_cap
from geovr_ui.markup import credit_line

ACCENT = "#2f6fde"
FOCUS_KM = 120
"""How much of a photo's surroundings to show, at most, when it is found on the map."""
Bounds = list[list[float]]


@dataclass
class Scene:
    lat: ArrayLike
    lon: ArrayLike
    """A dot for each photo."""
    labels: ArrayLike | None = None
    """Each dot's index into `colours`, or -1 for grey. By default all are 0."""
    colours: Sequence[str] = (ACCENT,)
    ids: ArrayLike | None = None
    """With these, a click on a dot opens its photo."""
    pictures: ArrayLike | None = None
    """Picture ids. Zooming in shows those above 0 as thumbnails."""
    regions: list[dict[str, Any]] = field(default_factory=list)
    thumbnails: list[dict[str, Any]] = field(default_factory=list)
    selected: int | None = None
    """The index of the colour that stays bright while the rest dim."""
    focus: int | None = None
    """The id of the thumbnail to mark."""
    probe: list[list[float]] | None = None
    """The outline around a point that the user clicked."""
    asks_points: bool = False
    """Whether a click on no photo asks about that point."""
    flight: tuple[str, Bounds | None] | None = None
    """The map moves to the bounds whenever the name changes. By default it fits the dots once."""

    def add_thumbnails(
        self, photos: Sequence[Photo], src: Callable[[Photo], str], label: int = 0, number: int = 0
    ) -> None:
        """Best first: the further down, the closer one must zoom to see it."""
        self.thumbnails += [
            {
                "id": photo.id,
                "lat": photo.lat,
                "lon": photo.lon,
                "src": src(photo),
                "title": " — ".join(filter(None, (photo.title, credit_line(photo)))),
                "label": label,
                "number": number,
                "rank": rank,
            }
            for rank, photo in enumerate(photos)
            if photo.lat is not None
        ]

    def to_json(self) -> dict[str, Any]:
        count = np.size(self.lat)
        return vars(self) | {
            "lat": _packed(self.lat, "<f4"),
            "lon": _packed(self.lon, "<f4"),
            "labels": _packed(np.zeros(count) if self.labels is None else self.labels, "i1"),
            "ids": _packed(() if self.ids is None else self.ids, "<i4"),
            "pictures": _packed(() if self.pictures is None else self.pictures, "<i4"),
            "colours": list(self.colours),
            "flight": self.flight or ("", bounds(self.lat, self.lon)),
        }


def concept_scene(inquiry: Inquiry, result: Result) -> Scene:
    """Every photo in its region's colour, and the regions. Thumbnails are the caller's to add."""
    shown, counted = inquiry.study.selection.shown, inquiry.labels()
    capped = [service for service in inquiry.study.selection.services if service_cap(service)]
    return Scene(
        shown["lat"],
        shown["lon"],
        labels=np.pad(counted, (0, len(shown) - len(counted)), constant_values=-1),
        colours=[region.colour for region in result.regions],
        ids=shown["id"],
        pictures=np.where(np.isin(shown["service"], capped), 0, shown["picture"]),
        regions=[_region(region, result.settings.radius_km) for region in result.regions],
    )


def outline(lat: float, lon: float, radius_km: float) -> list[list[float]]:
    """A circle on the globe, which is no circle on the map."""
    bearing, arc, north = np.linspace(0, 2 * np.pi, 49), radius_km / EARTH_KM, np.radians(lat)
    height = np.sin(north) * np.cos(arc) + np.cos(north) * np.sin(arc) * np.cos(bearing)
    east = np.arctan2(
        np.sin(bearing) * np.sin(arc) * np.cos(north), np.cos(arc) - np.sin(north) * height
    )
    ring = np.c_[np.degrees(np.arcsin(np.clip(height, -1, 1))), lon + np.degrees(east)]
    return ring.round(5).tolist()


def bounds(lat: ArrayLike, lon: ArrayLike) -> Bounds | None:
    """The box around the places. It crosses 180° where that makes it much narrower."""
    lat, lon = np.asarray(lat, float), np.asarray(lon, float)
    if not lat.size:
        return None
    if np.ptp(lon % 360) < np.ptp(lon) - 120:
        lon = lon % 360
    return [[float(lat.min()), float(lon.min())], [float(lat.max()), float(lon.max())]]


def surroundings(lat: float, lon: float, radius_km: float = FOCUS_KM) -> Bounds | None:
    return bounds(*np.transpose(outline(lat, lon, min(radius_km, FOCUS_KM))))


def _region(region: Region, radius_km: float) -> dict[str, Any]:
    plain = {name: getattr(region, name) for name in ("number", "name", "lat", "lon", "thin")}
    return plain | {"outline": outline(region.lat, region.lon, radius_km) if region.round else None}


def _packed(values: ArrayLike, dtype: str) -> str:
    return base64.b64encode(np.asarray(values).astype(dtype).tobytes()).decode()
