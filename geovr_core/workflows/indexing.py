"""Stored pictures to stored features and topics. Stopped anywhere, it goes on where it was."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import compress
from typing import Any, TypeVar

import numpy as np
from PIL import Image

from geovr_core.errors import GeoVRError
from geovr_core.executor import open_executor, run_all
from geovr_core.features import feature_kind
from geovr_core.features.topics import fit_topics, fold_in
from geovr_core.library.concepts import Concept
from geovr_core.library.features import Model
from geovr_core.library.pictures import picture_bytes
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.sources.record import SAMPLE
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.ingest import restore_picture
from geovr_core.workflows.task import Task

FIT_PHOTOS = 5000
PICTURES_PER_TASK = 16
ROWS_PER_FOLD_IN = 256

Item = TypeVar("Item")


def index(
    store: Store,
    features: FeatureSet | None = None,
    *,
    concept: Concept | None = None,
    progress: Progress = silent,
    scheduler: str | None = None,
    topics: bool = True,
) -> None:
    """Compute what is missing, for one concept or all. By default: DINOv2, of the user's photos."""
    features = features or FeatureSet(feature_kind("dinov2"))
    lock = store.lock(f"index-{features.encoder_name.replace('/', '-')}")
    with lock, open_executor(scheduler) as executor:
        pictures = _pictures(store, features)
        if not pictures:
            return
        run = _Run(store, features, pictures, executor, progress)
        wanted = list(_pictures(store, features, concept) if concept else pictures)
        if features.kind.learns and run.outgrown(store.models.find(features.encoder_name)):
            run.fit_encoder()
        refit_topics = topics and run.outgrown(features.topics(store))
        run.extract(sorted({*wanted, *(run.fit_sample if refit_topics else [])}))
        if refit_topics:
            run.fit_topics()
        if topics:
            run.fold_in(wanted)


def index_job(
    task: Task, features: str = "dinov2", concept: str | None = None, **scope: Any
) -> None:
    """`scope` holds the other fields of a `FeatureSet`."""
    chosen = task.store.concepts.get(concept) if concept else None
    feature_set = FeatureSet(feature_kind(features), **scope)
    index(task.store, feature_set, concept=chosen, progress=task.progress)


def _pictures(store: Store, features: FeatureSet, concept: Concept | None = None) -> dict[int, str]:
    """Digests by picture id. They come in the digests' order, which is random yet repeatable."""
    if concept:
        photos = "SELECT picture_id FROM members JOIN photos ON id = photo_id WHERE concept_id = ?"
        parameters: list[object] = [concept.id]
    elif features.own_width:
        photos = "SELECT picture_id FROM features WHERE name = ?"
        parameters = [features.rows_name(store)]
    else:
        photos = "SELECT picture_id FROM photos WHERE (service = ?) = ?"
        parameters = [SAMPLE, features.drawn]
    rows = store.catalogue.query(
        f"SELECT id, digest FROM pictures WHERE id IN ({photos}) AND bytes > 0 ORDER BY digest",
        parameters,
    )
    return dict(map(tuple, rows))


@dataclass
class _Run:
    store: Store
    features: FeatureSet
    digests: dict[int, str]
    executor: Executor
    progress: Progress

    @property
    def fit_sample(self) -> list[int]:
        return list(self.digests)[:FIT_PHOTOS]

    @property
    def rows_name(self) -> str:
        return str(self.features.rows_name(self.store))

    def outgrown(self, model: Model | None) -> bool:
        return model is None or (
            model.photos < FIT_PHOTOS and len(self.digests) >= 2 * model.photos
        )

    def fit_encoder(self) -> None:
        kind, sample = self.features.kind, self.fit_sample
        described = [
            description
            for _, descriptions in self._on_pictures(partial(_describe, kind.name), sample)
            for description in descriptions
        ]
        self.progress(f"Learning {kind.label} words", 0, 1)
        encoder = kind.fit(described)
        with open_executor() as threads:
            rows = list(run_all(threads, partial(kind.encode, model=encoder), described))
        with self.store.catalogue.transaction():
            model = self.store.models.save(self.features.encoder_name, encoder, len(sample))
            self.store.features.add(model.rows_name, zip(sample, rows, strict=True))

    def extract(self, pictures: Sequence[int]) -> None:
        name, model = self.rows_name, self.store.models.find(self.features.encoder_name)
        encoder = self.store.models.load(model) if model else np.empty(0)
        task = partial(_extract, self.features.kind.name, encoder)
        for batch, rows in self._on_pictures(task, self._without(name, pictures)):
            self.store.features.add(name, zip(batch, rows, strict=True))

    def fit_topics(self) -> None:
        pictures, histograms = self._histograms(self.fit_sample)
        words = fit_topics(histograms, self.progress)
        self.store.models.save(self.features.topics_name(self.store), words, len(pictures))

    def fold_in(self, pictures: Sequence[int]) -> None:
        model = self.features.topics(self.store)
        if model is None or not (missing := self._without(model.rows_name, pictures)):
            return
        batches = _batches(missing, ROWS_PER_FOLD_IN)
        task = partial(_mixes, self.store.models.load(model))
        for done, mixes in enumerate(run_all(self.executor, task, map(self._histograms, batches))):
            self.store.features.add(model.rows_name, mixes)
            self.progress("Finding topics", done + 1, len(batches))

    def _histograms(self, pictures: Sequence[int]) -> tuple[list[int], np.ndarray]:
        """Those of the pictures that still exist, and their histograms."""
        rows, found = self.store.features.load(self.rows_name, pictures)
        return list(compress(pictures, found)), self.features.kind.histograms(rows)

    def _without(self, name: str, pictures: Sequence[int]) -> list[int]:
        done = self.store.features.having(name, pictures)
        return [picture for picture in pictures if picture not in done and picture in self.digests]

    def _on_pictures(
        self, task: Callable[[list[bytes]], list[np.ndarray]], pictures: Sequence[int]
    ) -> Iterator[tuple[Sequence[int], list[np.ndarray]]]:
        if not pictures:
            return
        self.features.kind.prepare()
        step, done = f"Looking at photos ({self.features.kind.label})", 0
        batches = _batches(pictures, PICTURES_PER_TASK)
        files = ([self._read(picture) for picture in batch] for batch in batches)
        for batch, rows in zip(batches, run_all(self.executor, task, files), strict=True):
            yield batch, rows
            done += len(batch)
            self.progress(step, done, len(pictures))

    def _read(self, picture: int) -> bytes:
        if self.store.pictures.find(self.digests[picture]) is None:
            restore_picture(self.store, self.digests[picture])
        return picture_bytes(self.store.pictures.path(self.digests[picture]))


def _batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _describe(kind_name: str, files: list[bytes]) -> list[np.ndarray]:
    kind = feature_kind(kind_name)
    try:
        pictures = [np.asarray(Image.open(BytesIO(file))) for file in files]
    except OSError as error:
        raise GeoVRError("A stored picture is damaged. Run `geovr check`.") from error
    return [kind.describe(picture) for picture in pictures]


def _extract(kind_name: str, encoder: np.ndarray, files: list[bytes]) -> list[np.ndarray]:
    kind = feature_kind(kind_name)
    return [kind.encode(description, encoder) for description in _describe(kind_name, files)]


def _mixes(words: np.ndarray, batch: tuple[list[int], np.ndarray]) -> list[tuple[int, np.ndarray]]:
    pictures, histograms = batch
    return list(zip(pictures, fold_in(histograms, words), strict=True))
