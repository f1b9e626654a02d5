"""Looking around a concept beyond its regions' representatives."""

import json
from dataclasses import dataclass

import numpy as np

from geovr_core.analysis.sphere import unit_vectors
from geovr_core.errors import GeoVRError
from geovr_core.library.photos import Photo
from geovr_core.library.store import Store
from geovr_core.sources.record import LOCAL, SAMPLE
from geovr_core.sources.services import services
from geovr_core.workflows.identity import spot_name
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Region
from geovr_core.workflows.settings import COLUMN, Settings, check_point


@dataclass(frozen=True)
class Surroundings:
    """A point's photos, ranked as if it were a region's centre."""

    name: str
    photos: int
    sources: int
    representatives: list[Photo]


@dataclass(frozen=True)
class Standing:
    """Where a photo stands in a concept."""

    region: Region | None
    rank: int | None
    ranked: int
    """How many photos that rank is among."""
    look_alikes: list[tuple[Region, Photo]]
    """The most similar photo of each other region, the closest first."""


@dataclass(frozen=True)
class Facets:
    """What a library's photos can be filtered or grouped by."""

    years: list[int]
    services: list[str]
    columns: list[str]


def around(inquiry: Inquiry, lat: float, lon: float) -> Surroundings:
    study, settings = inquiry.study, inquiry.settings
    check_point(lat, lon)
    region = study.study.regions_around(unit_vectors([lat], [lon]), settings.radius_km)
    (order,) = study.study.rank(region, settings.alpha, settings.distinctive)
    return Surroundings(
        spot_name(lat, lon, settings.radius_km),
        int((region.labels == 0).sum()),
        int(region.sources[0]),
        inquiry.store.photos.get(study.ids[order[: settings.top]]),
    )


def typical_of_world(inquiry: Inquiry) -> list[Photo]:
    """The top photos by plain VisualRank."""
    study, settings = inquiry.study, inquiry.settings
    order = study.study.rank_world(settings.alpha)
    return inquiry.store.photos.get(study.ids[order[: settings.top]])


def region_ids(inquiry: Inquiry, region: Region) -> np.ndarray:
    """The representatives, and then all the region's other photos, best first."""
    study, index = inquiry.study, region.number - 1
    order, members = study.orders(inquiry.resolved())[index], study.ids[inquiry.labels() == index]
    listed = np.isin(order, members) | (np.arange(len(order)) < inquiry.settings.top)
    return np.concatenate([order[listed], np.setdiff1d(members, order)])


def standing(inquiry: Inquiry, regions: list[Region], photo_id: int) -> Standing | None:
    """None if the photo is not one that counts."""
    study, labels = inquiry.study, inquiry.labels()
    if not (found := np.flatnonzero(study.ids == photo_id)).size:
        return None
    label, vectors = int(labels[found[0]]), study.selection.arrays.vectors
    likeness = vectors @ vectors[found[0]]
    closest = [
        members[likeness[members].argmax()]
        for other in range(len(regions))
        if other != label and (members := np.flatnonzero(labels == other)).size
    ]
    closest.sort(key=lambda index: -likeness[index])
    look_alikes = [
        (regions[labels[index]], photo)
        for index in closest
        for photo in inquiry.store.photos.get([study.ids[index]])
    ]
    if label < 0:
        return Standing(None, None, 0, look_alikes)
    order = region_ids(inquiry, regions[label]).tolist()
    return Standing(regions[label], order.index(photo_id) + 1, len(order), look_alikes)


def facets(store: Store) -> Facets:
    def find() -> list[list[object]]:
        queries = (
            "SELECT DISTINCT CAST(substr(taken, 1, 4) AS INT) FROM photos WHERE taken NOTNULL",
            "SELECT DISTINCT service FROM photos",
            "SELECT DISTINCT key FROM photos, json_each(columns)",
        )
        return [sorted(value for (value,) in store.catalogue.query(sql)) for sql in queries]

    return Facets(*store.results.remember(("facets", store.revision), find))


def check_choices(store: Store, settings: Settings) -> None:
    """A mistyped service or column would only look like a word with too few photos."""
    if settings.service and settings.service not in (known := [LOCAL, SAMPLE, *services()]):
        raise GeoVRError(f"There is no service {settings.service!r}. Use {', '.join(known)}.")
    column = settings.region_by.removeprefix(COLUMN)
    if column != settings.region_by and column not in (known := facets(store).columns):
        rest = f"Use {', '.join(known)}." if known else "Import a table that has it."
        raise GeoVRError(f"No photo has the column {column!r}. {rest}")


def saved_views(store: Store) -> dict[str, str]:
    """Addresses by name."""
    return json.loads(store.catalogue.meta("views") or "{}")


def save_view(store: Store, name: str, address: str | None) -> None:
    """With no address, forget the view."""
    with store.catalogue.transaction():
        views = saved_views(store) | {name: address}
        store.catalogue.set_meta("views", json.dumps({k: v for k, v in views.items() if v}))
