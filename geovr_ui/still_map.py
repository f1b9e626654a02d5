"""A concept's map as plain shapes, for the report and the poster to draw."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from geovr_core.analysis.sphere import EARTH_KM
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Region
from geovr_ui.coasts import land_mask, mercator
from geovr_ui.scene import outline

WIDTH, HEIGHT = 1000, 480
BADGE = 11
"""The radius of a region's numbered badge."""
NO_REGION = "#8a93a3"
EQUATOR_KM = 2 * np.pi * EARTH_KM


@dataclass(frozen=True)
class Frame:
    """A view of the Mercator map: its middle, on a world from 0 to 1, and the world's width."""

    x: float = 0.53
    y: float = 0.448
    zoom: float = WIDTH

    def place(self, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
        """Degrees to x and y, with y downwards, on the nearer side of the date line."""
        away = mercator(lat, lon) - (self.x, self.y)
        away[:, 0] -= away[:, 0].round()
        return away * self.zoom + (WIDTH / 2, HEIGHT / 2)

    def ring(self, region: Region, radius_km: float) -> np.ndarray:
        """A region's circle, in one piece."""
        around = mercator(*np.transpose(outline(region.lat, region.lon, radius_km)))
        centre = self.place(np.array([region.lat]), np.array([region.lon]))
        return (around - mercator(region.lat, region.lon)) * self.zoom + centre

    @property
    def km_per_unit(self) -> float:
        return EQUATOR_KM / np.cosh(2 * np.pi * (0.5 - self.y)) / self.zoom

    @property
    def scale_bar(self) -> tuple[float, str] | None:
        """A length and its label. A map of much of the world has no one scale."""
        km = float(f"{100 * self.km_per_unit:.1g}")
        return (km / self.km_per_unit, f"{km:,g} km") if km < 1000 else None

    def land(self, sharpness: float) -> Image.Image:
        """White land on a black sea. Very close up the coasts are too rough to show."""
        size = round(WIDTH * sharpness), round(HEIGHT * sharpness)
        if self.km_per_unit < 0.1:
            return Image.new("L", size, 160)
        left, top = self.x - WIDTH / 2 / self.zoom, self.y - HEIGHT / 2 / self.zoom
        return Image.fromarray(land_mask(left, top, self.zoom * sharpness, size))


class Badge(NamedTuple):
    region: Region
    anchor: np.ndarray
    """A circle's centre. The middle of another region may be empty, so it is the nearest photo."""
    spot: np.ndarray
    """The free place beside it where the region's number goes."""


@dataclass(frozen=True)
class StillMap:
    frame: Frame
    dots: list[tuple[str, np.ndarray]]
    """The photos' spots, by colour."""
    circles: list[tuple[str, np.ndarray]]
    badges: list[Badge]


def still_map(inquiry: Inquiry) -> StillMap:
    result = inquiry.result()
    photos, labels = inquiry.study.selection.counted, inquiry.labels()
    regions, radius_km = result.regions, result.settings.radius_km
    lon, lat = np.array([(region.lon, region.lat) for region in regions]).reshape(-1, 2).T
    inside = photos[labels >= 0]
    frame = _frame(np.r_[lat, inside["lat"]], np.r_[lon, inside["lon"]], radius_km)
    spots = frame.place(photos["lat"], photos["lon"]).round()
    visible = ((spots > 0) & (spots < (WIDTH, HEIGHT))).all(axis=1)
    colours = [NO_REGION, *(region.colour for region in regions)]
    dots = [
        (colour, np.unique(spots[visible & (labels == label)], axis=0))
        for label, colour in enumerate(colours, -1)
    ]
    circles = [(region.colour, frame.ring(region, radius_km)) for region in regions if region.round]
    anchors = frame.place(lat, lon)
    for region, anchor, (_, own) in zip(regions, anchors, dots[1:], strict=True):
        if len(own) and not region.round:
            anchor[:] = own[np.linalg.norm(own - anchor, axis=1).argmin()]
    reaches = radius_km / EQUATOR_KM * frame.zoom / np.cos(np.radians(lat.clip(-85, 85)))
    free = _badge_spots(anchors, reaches * [region.round for region in regions])
    return StillMap(frame, dots, circles, list(map(Badge, regions, anchors, free)))


def _frame(lat: np.ndarray, lon: np.ndarray, radius_km: float) -> Frame:
    """The whole world, unless the places fit into a good deal less or lie near a pole."""
    world = Frame()
    if not len(lon):
        return world
    x, y = mercator(lat, lon).T
    x = np.sort(x)
    gaps = np.diff(x, append=x[0] + 1)
    across, middle = 1 - gaps.max(), float(y.min() + y.max()) / 2
    margin = 2.4 * radius_km / EQUATOR_KM * np.cosh(2 * np.pi * (0.5 - middle))
    zoom = float(min(WIDTH / (1.2 * across + margin), HEIGHT / (1.2 * np.ptp(y) + margin)))
    if zoom > 1.5 * WIDTH:
        return Frame(float(x[gaps.argmax()] - across / 2) % 1, middle, zoom)
    if np.abs(y - world.y).max() * WIDTH < HEIGHT / 2:
        return world
    return Frame(world.x, middle, min(WIDTH, 0.95 * HEIGHT / max(float(np.ptp(y)), 0.01)))


def _badge_spots(centres: np.ndarray, reaches: np.ndarray) -> list[np.ndarray]:
    """Just outside each circle, where the other circles and badges leave the most room."""
    angles = np.radians(np.arange(-45, 315, 30))
    around = np.column_stack([np.cos(angles), np.sin(angles)])
    spots: list[np.ndarray] = []
    for centre, reach in zip(centres, reaches, strict=True):
        steps = [around * (np.clip(reach, 4, 200) + BADGE * step) for step in (1.1, 3, 5)]
        options = (centre + np.vstack(steps)).clip(BADGE + 2, np.array([WIDTH, HEIGHT]) - BADGE - 2)
        apart = np.linalg.norm(options[:, None] - np.vstack([centres, *spots]), axis=2)
        apart[:, : len(centres)] += BADGE - reaches.clip(4, 3 * BADGE)
        apart[:, len(spots)] = np.inf
        spots.append(options[np.minimum(apart.min(axis=1), 2.4 * BADGE).argmax()])
    return spots
