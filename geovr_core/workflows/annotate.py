"""What a picture from outside the library shows, and what in the library it looks like."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from geovr_core.errors import GeoVRError
from geovr_core.executor import open_executor, run_all
from geovr_core.features import feature_kind
from geovr_core.features.kind import unit_length
from geovr_core.library.photos import Photo
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.sources import pixels
from geovr_core.workflows.annotator import FEATURES, Trained, load_rows
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.indexing import index
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.labels import Labels
from geovr_core.workflows.result import Region

Describe = Callable[[np.ndarray], np.ndarray]

LOOK = "dinov2"
"""Likeness is measured as in the default analysis, and so needs no tags."""


@dataclass(frozen=True)
class Annotation:
    words: dict[str, float]
    """With the chance that the library's photographers would give each, the likeliest first."""
    similar: list[tuple[Photo, float]]
    """With their cosines."""
    regions: list[tuple[Region, float]]
    """Of the concept that was asked for, with the cosine to each one's mean photo."""

    def to_json(self) -> dict[str, Any]:
        return {
            "words": [{"word": word, "confidence": value} for word, value in self.words.items()],
            "similar": [photo.to_json() | {"similarity": value} for photo, value in self.similar],
            "regions": [
                {name: getattr(region, name) for name in ("number", "name", "lat", "lon")}
                | {"similarity": value}
                for region, value in self.regions
            ],
        }


def checked_files(images: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Refuses a mistyped name or a file that is no picture before any long work starts."""
    files = [Path(images)] if isinstance(images, str | os.PathLike) else list(map(Path, images))
    if not files:
        raise GeoVRError("Name one or more image files.")
    for file in files:
        if not file.is_file():
            raise GeoVRError(f"{file} is not a file. Name one or more image files.")
        with _named(file), pixels.opened(file):
            pass
    return files


def annotate_files(
    model: Trained, files: list[Path], top: int, inquiry: Inquiry | None, progress: Progress
) -> list[Annotation]:
    store, labels = model.store, model.labels
    index(store, FeatureSet(feature_kind(LOOK), labels.drawn), progress=progress, topics=False)

    def both(picture: np.ndarray) -> np.ndarray:
        return np.concatenate([look_of(picture), content_of(picture)])

    looks, contents = np.hsplit(
        describe_files(files, both, progress), [-model.annotator.n_features_in_]
    )
    return [
        Annotation(
            words,
            similar_photos(store, labels, look, top),
            resembled_regions(inquiry, look) if inquiry else [],
        )
        for words, look in zip(words_of(model, contents, top), looks, strict=True)
    ]


def describe_files(
    files: list[Path], describe: Describe, progress: Progress = silent
) -> np.ndarray:
    def row_of(file: Path) -> np.ndarray:
        with _named(file):
            return describe(np.asarray(pixels.decode(pixels.read_file(file))))

    rows = []
    with open_executor() as executor:
        for row in run_all(executor, row_of, files):
            rows.append(row)
            progress("Looking at photos", len(rows), len(files))
    return np.array(rows)


def content_of(picture: np.ndarray) -> np.ndarray:
    return feature_kind(FEATURES).describe(picture)


def words_of(model: Trained, contents: np.ndarray, count: int) -> list[dict[str, float]]:
    """For each row of `content_of`, words with their confidences, the likeliest first.

    The five that the annotator chooses, which `evaluate` measures, go before any others.
    """
    confidences = model.annotator.predict_proba(contents)
    orders = np.lexsort((-confidences, ~model.annotator.choose(confidences)))[:, :count]
    return [
        {model.words[at]: float(row[at]) for at in order[np.argsort(-row[order], kind="stable")]}
        for row, order in zip(confidences, orders, strict=True)
    ]


def look_of(picture: np.ndarray) -> np.ndarray:
    kind = feature_kind(LOOK)
    return kind.vectors(kind.describe(picture)[None])[0]


def similar_photos(
    store: Store, labels: Labels, look: np.ndarray, count: int
) -> list[tuple[Photo, float]]:
    """Among the photos whose features are ready, the most similar first."""
    name = str(FeatureSet(feature_kind(LOOK)).rows_name(store))
    looks = _looks(store, labels, name, store.features.count(name))
    if not looks.size:
        return []
    cosines = looks @ look
    best = np.argsort(-cosines, kind="stable")[:count]
    by_id = {labels.ids[at]: min(float(cosines[at]), 1) for at in best if looks[at].any()}
    return [(photo, by_id[photo.id]) for photo in store.photos.get(by_id)]


def resembled_regions(inquiry: Inquiry, look: np.ndarray) -> list[tuple[Region, float]]:
    """The most alike first. Each source weighs the same. The inquiry is on the `LOOK` features."""
    vectors, sources = inquiry.study.selection.arrays.vectors, inquiry.study.study.sources
    labels = inquiry.labels()
    found = []
    for region in inquiry.result().regions:
        inside = labels == region.number - 1
        if inside.any():
            _, source, sizes = np.unique(sources[inside], return_inverse=True, return_counts=True)
            found.append((region, float(unit_length(1 / sizes[source] @ vectors[inside]) @ look)))
    return sorted(found, key=lambda pair: -pair[1])


@lru_cache(maxsize=1)
def _looks(store: Store, labels: Labels, name: str, rows_stored: int) -> np.ndarray:
    return feature_kind(LOOK).vectors(load_rows(store, name, labels.pictures))


@contextmanager
def _named(file: Path) -> Iterator[None]:
    try:
        yield
    except pixels.UnreadablePicture as error:
        raise GeoVRError(f"{file} cannot be used: {error}.") from error
