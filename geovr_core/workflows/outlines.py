"""Regions as GeoJSON."""

from typing import Any

import numpy as np

from geovr_core.analysis.sphere import EARTH_KM
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Region, Result

MERIDIANS = 61
_PROPERTIES = ("number", "name", "colour", "lat", "lon", "photos", "sources", "contrast", "p_value")


def regions_geojson(inquiry: Inquiry, result: Result) -> dict[str, Any]:
    """A circle is a polygon. A country or a column's value is the points of its photos."""
    photos, labels, radius = (
        inquiry.study.selection.counted,
        inquiry.labels(),
        result.settings.radius_km,
    )

    def feature(region: Region) -> dict[str, Any]:
        properties = {name: getattr(region, name) for name in _PROPERTIES}
        properties["radius_km"] = radius if region.round else None
        if region.round:
            rings = circle_rings(region.lat, region.lon, radius)
            kind, parts = "MultiPolygon", [[ring.round(6).tolist()] for ring in rings]
        else:
            kind, parts = "MultiPoint", photos[labels == region.number - 1][["lon", "lat"]].tolist()
        geometry = {"type": kind, "coordinates": parts}
        return {"type": "Feature", "geometry": geometry, "properties": properties}

    return {"type": "FeatureCollection", "features": list(map(feature, result.regions))}


def circle_rings(lat: float, lon: float, radius_km: float) -> list[np.ndarray]:
    """A circle on the globe as closed anticlockwise rings of (lon, lat), cut at the date line."""
    north, radius = np.radians(lat), radius_km / EARTH_KM
    polar = abs(north) + radius >= np.pi / 2
    reach = 180 if polar else np.degrees(np.arcsin(np.sin(radius) / np.cos(north)))
    rings = []
    for centre in (0,) if polar else (lon - 360, lon, lon + 360):
        west, east = max(centre - reach, -180), min(centre + reach, 180)
        if west >= east:
            continue
        # Meridians crowd towards both ends, where the outline bends most.
        lons = west + (east - west) * (1 - np.cos(np.linspace(0, np.pi, MERIDIANS))) / 2
        across = np.cos(north) * np.cos(np.radians(lons - lon))
        middle = np.arctan2(np.sin(north), across)
        half = np.arccos(np.minimum(np.cos(radius) / np.hypot(np.sin(north), across), 1))
        low, high = (np.degrees(middle + side * half).clip(-90, 90) for side in (-1, 1))
        rings.append(np.vstack([np.c_[lons, low], np.c_[lons, high][::-1], [[lons[0], low[0]]]]))
    return rings
