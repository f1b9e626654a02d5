"""Which of a concept's photos count, loaded as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np

from geovr_core.analysis.duplicates import find_duplicates
from geovr_core.analysis.groups import turns
from geovr_core.analysis.sources import find_sources
from geovr_core.analysis.sphere import unit_vectors
from geovr_core.analysis.study import PhotoArrays
from geovr_core.features.topics import fold_in
from geovr_core.library.concepts import Concept
from geovr_core.library.features import Model
from geovr_core.library.store import Store
from geovr_core.sources.record import SAMPLE
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.settings import Season, Settings

CLASSIC_PHOTOS_EACH = 20

_COLUMNS = """SELECT photos.id, picture_id AS picture, lat, lon, coalesce(owner, '') AS owner,
    taken, service, columns, standing = 'distinct' AS "distinct",
    standing = 'excluded' OR owner IN excluded_owners IS TRUE AS excluded FROM photos"""
_TYPES = {
    "id": int, "picture": int, "lat": float, "lon": float, "owner": object,
    "taken": "datetime64[s]", "service": object, "columns": object, "distinct": bool,
    "excluded": bool,
}  # fmt: skip


@dataclass(frozen=True)
class Selection:
    """All that analysis needs of a concept. It holds no library, so it can go to a worker."""

    shown: np.ndarray
    """A record for each photo on the map, with the fields of `_TYPES`. Counted ones are first."""
    arrays: PhotoArrays
    """The counted photos."""
    left_out: dict[str, int]
    """How many photos do not count, by cause."""
    duplicates: list[list[int]]
    """Groups of photo ids. The first of each stands for the rest."""

    @cached_property
    def services(self) -> set[str]:
        return set(self.shown["service"])

    @property
    def counted(self) -> np.ndarray:
        return self.shown[: len(self.arrays.points)]


def select_concept(
    store: Store, concept: Concept, features: FeatureSet, settings: Settings
) -> Selection:
    clause = "JOIN members ON photo_id = id WHERE concept_id = ? AND lat NOTNULL ORDER BY id"
    table = _table(store, clause, concept.id)
    return _select(store, table, features, settings, unplaced=concept.photos - len(table))


def select_others(
    store: Store, concept: Concept, features: FeatureSet, settings: Settings, most: int
) -> Selection:
    """A random set of the photos outside the concept."""
    clause = """JOIN pictures ON pictures.id = picture_id
        WHERE lat NOTNULL AND (service = ?) = ?
        AND NOT EXISTS (SELECT 1 FROM members WHERE concept_id = ? AND photo_id = photos.id)
        AND EXISTS (SELECT 1 FROM features WHERE name = ? AND picture_id = pictures.id)
        ORDER BY digest LIMIT ?"""
    table = _table(
        store, clause, SAMPLE, concept.drawn, concept.id, features.rows_name(store), most
    )
    return _select(store, table, features, settings, unplaced=0)


def random_places(store: Store, drawn: bool, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The points and sources of a random set of the library's photos."""
    clause = """JOIN pictures ON pictures.id = picture_id
        WHERE lat NOTNULL AND (service = ?) = ? ORDER BY digest LIMIT ?"""
    table = _table(store, clause, SAMPLE, drawn, most)
    table = table[~table["excluded"]]
    points = _points(table)
    return points, find_sources(points, _codes(table["owner"]), table["taken"])[0]


def _table(store: Store, clause: str, *parameters: object) -> np.ndarray:
    rows = store.catalogue.query(f"{_COLUMNS} {clause}", parameters)
    return np.array(list(map(tuple, rows)), list(_TYPES.items()))


def _select(
    store: Store, table: np.ndarray, features: FeatureSet, settings: Settings, unplaced: int
) -> Selection:
    left_out = {"unplaced": unplaced, "excluded": int(table["excluded"].sum())}
    table = table[~table["excluded"]]
    wanted = _passes_filters(table, settings)
    rows, ready = store.features.load(str(features.rows_name(store)), table["picture"][wanted])
    table = table[wanted][ready]
    left_out |= {"filtered": int((~wanted).sum()), "pending": int((~ready).sum())}

    classic = settings.method == "classic"
    if classic:
        groups, owners = [], _codes(table["owner"])
        counts = (owners < 0) | (turns(owners + 1) < CLASSIC_PHOTOS_EACH)
    else:
        groups = _duplicate_groups(store, table, rows, features)
        counts = ~np.isin(table["id"], [photo for group in groups for photo in group[1:]])
    left_out["over_quota" if classic else "duplicates"] = int((~counts).sum())

    counted, rows = table[counts], rows[counts]
    arrays = PhotoArrays(
        points=_points(counted),
        owners=_codes(counted["owner"]),
        taken=counted["taken"],
        services=_codes(counted["service"]),
        vectors=features.kind.vectors(rows),
        topics=_topics(store, features, counted["picture"], rows),
        histograms=features.kind.histograms(rows) if classic else None,
    )
    left_out = {cause: count for cause, count in left_out.items() if count}
    return Selection(np.concatenate([counted, table[~counts]]), arrays, left_out, groups)


def _passes_filters(table: np.ndarray, settings: Settings) -> np.ndarray:
    passes = ~np.isin(table["id"], settings.hidden)
    months = table["taken"].astype("datetime64[M]").astype(int)
    if settings.years or settings.season:
        passes &= ~np.isnat(table["taken"])
    if settings.years:
        year = 1970 + months // 12
        passes &= (settings.years[0] <= year) & (year <= settings.years[1])
    if settings.season:
        since_spring = (months % 12 - 2 + 6 * (table["lat"] < 0)) % 12
        passes &= since_spring // 3 == get_args(Season).index(settings.season)
    if settings.service:
        passes &= table["service"] == settings.service
    return passes


def _duplicate_groups(
    store: Store, table: np.ndarray, rows: np.ndarray, features: FeatureSet
) -> list[list[int]]:
    """Each group starts with its earliest photo, which is the likeliest original."""
    order = np.argsort(table["taken"], kind="stable")
    order = order[~table["distinct"][order]]
    if len(order) < 2:
        return []
    table = table[order]
    labels = find_duplicates(
        features.kind.vectors(rows)[order],
        store.pictures.fingerprints(table["picture"]),
        _codes(table["owner"]),
        _points(table),
        table["taken"],
        features.kind.name,
    )
    groups: dict[int, list[int]] = {}
    for position in np.flatnonzero(np.bincount(labels)[labels] > 1):
        groups.setdefault(labels[position], []).append(int(table["id"][position]))
    return sorted(groups.values(), key=len, reverse=True)


def _topics(
    store: Store, features: FeatureSet, pictures: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """Stored mixes, and fresh ones for photos that indexing has yet to reach."""
    model: Model | None = features.topics(store)
    if model is None or not len(pictures):
        return np.zeros((len(pictures), 1), np.float32)
    stored, found = store.features.load(model.rows_name, pictures)
    if found.all():
        return stored
    fresh = fold_in(features.kind.histograms(rows[~found]), store.models.load(model))
    mixes = np.empty((len(pictures), fresh.shape[1]), np.float32)
    mixes[found], mixes[~found] = stored.reshape(-1, fresh.shape[1]), fresh
    return mixes


def _points(table: np.ndarray) -> np.ndarray:
    return unit_vectors(table["lat"], table["lon"])


def _codes(names: np.ndarray) -> np.ndarray:
    """A number for each name, whatever their order, and -1 for the empty name."""
    numbers = {name: number for number, name in enumerate(sorted(set(names) - {""}))}
    return np.array([numbers.get(name, -1) for name in names], int)
