"""A library's annotator: trained on demand, stored, and applied once to every picture."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from geovr_core.annotation.vocabulary import label_matrix
from geovr_core.features import feature_kind
from geovr_core.library.features import Model
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.indexing import index
from geovr_core.workflows.labels import Labels, library_labels
from geovr_core.workflows.task import Task

if TYPE_CHECKING:
    from geovr_core.annotation.stacked import StackedAnnotator

FEATURES = "content"
VERSION = 1
"""Raise it when a stored annotator would differ: libraries then train theirs again."""
WORDS_KEPT = 50
"""A picture's likeliest words are stored. The others count as 0."""
RETRAIN_SHARE = 0.1
_BATCH = 2048


@dataclass(frozen=True)
class Trained:
    """A stored annotator, and what it says of the library's photos as they are now."""

    store: Store
    labels: Labels
    model: Model
    scored: int
    """How many pictures it has been applied to."""

    @cached_property
    def words(self) -> list[str]:
        return _arrays(self.store, self.model)["words"].tolist()

    @property
    def annotator(self) -> "StackedAnnotator":
        return _annotator(self.store, self.model)

    def confidences(self, word: str) -> np.ndarray:
        """For each of `labels.photos`. A photo's own tags have no part in its confidence."""
        columns, values = self._stored
        photos, places = np.nonzero(columns == self.words.index(word))
        found = np.zeros(len(columns))
        found[photos] = values[photos, places]
        return found

    @property
    def seen(self) -> np.ndarray:
        """Which of `labels.photos` it has been applied to."""
        return self._stored[1].sum(axis=1) > 0

    def surest_words(self, among: np.ndarray | slice = slice(None)) -> list[str]:
        """The words that it finds often and surely in these of `labels.photos`, and seldom else."""
        merits = self._mass(among) ** 2 / self._whole_mass.clip(1e-9)
        words = (self.words[at] for at in np.argsort(-merits, kind="stable") if merits[at])
        return [word for word in words if word in self.labels.carriers]

    def _mass(self, among: np.ndarray | slice) -> np.ndarray:
        columns, values = (part[among].ravel() for part in self._stored)
        return np.bincount(columns.astype(int), values**2, len(self.words))

    @cached_property
    def _whole_mass(self) -> np.ndarray:
        return self._mass(slice(None))

    @cached_property
    def _stored(self) -> list[np.ndarray]:
        return np.hsplit(load_rows(self.store, self.model.rows_name, self.labels.pictures), 2)


def trained(
    store: Store,
    drawn: bool | None = None,
    progress: Progress = silent,
    scheduler: str | None = None,
) -> Trained:
    """The annotator, after whatever features, training and scoring the library has made due."""
    if found := ready(store, drawn):
        return found
    with store.lock("annotator"):
        labels = library_labels(store, drawn)
        features = _feature_set(labels)
        model = _current_model(store, labels)
        index(store, features, progress=progress, scheduler=scheduler, topics=False)
        model = model or _train(store, labels, progress)
        _score_rest(store, labels, model, progress)
    return _view(store, labels, model)


def ready(store: Store, drawn: bool | None = None) -> Trained | None:
    """The annotator if no work is due, else None. Raises TooFewTags if no work would help."""
    labels = library_labels(store, drawn)
    model = store.models.find(_name(labels))
    marker = ("annotated", labels.revision, model)
    if not (model and store.results.get(marker)):
        model = _current_model(store, labels)
        if model is None or _unscored(store, labels, model):
            return None
        store.results.put(marker, True)
    return _view(store, labels, model)


def latest(store: Store, drawn: bool | None = None) -> Trained | None:
    """The stored annotator, if any, even where it has yet to see the newest photos and tags."""
    labels = library_labels(store, drawn)
    model = store.models.find(_name(labels))
    return _view(store, labels, model) if model else None


def annotator_job(task: Task, drawn: bool | None = None) -> dict[str, str]:
    found = trained(task.store, drawn, task.progress)
    return {"summary": f"Learned {len(found.words):,} words from {found.model.photos:,} photos."}


def load_rows(store: Store, name: str, pictures: np.ndarray) -> np.ndarray:
    """Zeros for a picture that has no row. Loaded in batches, so that they are held only once."""
    rows = np.zeros((len(pictures), 0), np.float32)
    for start in range(0, len(pictures), _BATCH):
        loaded, found = store.features.load(name, pictures[start : start + _BATCH])
        if loaded.shape[1] > rows.shape[1]:
            rows = np.zeros((len(pictures), loaded.shape[1]), np.float32)
        rows[start + np.flatnonzero(found), : loaded.shape[1]] = loaded
    return rows


def _feature_set(labels: Labels) -> FeatureSet:
    return FeatureSet(feature_kind(FEATURES), labels.drawn)


def _content(store: Store, labels: Labels, pictures: Sequence[int]) -> np.ndarray:
    return load_rows(store, str(_feature_set(labels).rows_name(store)), np.array(pictures))


def _name(labels: Labels) -> str:
    return f"annotator/v{VERSION}/{_feature_set(labels).encoder_name}"


def _pairs(labels: Labels) -> np.ndarray:
    """A number for each picture and word that belong together."""
    codes = {word: zlib.crc32(word.encode()) for word in labels.words}
    lessons = labels.lessons.items()
    return np.array([picture << 32 | codes[word] for picture, (own, _) in lessons for word in own])


def _current_model(store: Store, labels: Labels) -> Model | None:
    """The stored model, unless a word has gone, a concept is new, or many labels have changed."""
    wanted = set(labels.words)
    if (model := store.models.find(_name(labels))) is None:
        return None
    stored = _arrays(store, model)
    known, pairs = set(stored["words"].tolist()), stored["pairs"]
    # A saved search is no news to the annotator that made it.
    concepts = wanted & labels.concepts - labels.saved
    if not concepts <= known <= labels.carriers.keys():
        return None
    changed = np.setxor1d(pairs, _pairs(labels), assume_unique=True)
    return model if len(changed) <= RETRAIN_SHARE * len(pairs) else None


def _train(store: Store, labels: Labels, progress: Progress) -> Model:
    from geovr_core.annotation.stacked import StackedAnnotator

    pictures = list(labels.lessons)
    carried, groups = zip(*labels.lessons.values(), strict=True)
    annotator = StackedAnnotator().fit(
        _content(store, labels, pictures),
        label_matrix(carried, labels.words),
        np.unique(groups, return_inverse=True)[1],
        progress,
    )
    file = BytesIO()
    arrays = annotator.to_arrays() | {"words": np.array(labels.words), "pairs": _pairs(labels)}
    np.savez(file, allow_pickle=False, **arrays)
    rows = list(map(_likeliest, annotator.held_out_))
    with store.catalogue.transaction():
        packed = np.frombuffer(file.getbuffer(), np.uint8)
        model = store.models.save(_name(labels), packed, len(pictures))
        store.features.add(model.rows_name, zip(pictures, rows, strict=True))
    return model


def _score_rest(store: Store, labels: Labels, model: Model, progress: Progress) -> None:
    pictures = _unscored(store, labels, model)
    for start in range(0, len(pictures), _BATCH):
        batch = pictures[start : start + _BATCH]
        found = _annotator(store, model).predict_proba(_content(store, labels, batch))
        store.features.add(model.rows_name, zip(batch, map(_likeliest, found), strict=True))
        progress("Finding words in photos", start + len(batch), len(pictures))


def _unscored(store: Store, labels: Labels, model: Model) -> list[int]:
    pictures = set(labels.pictures.tolist())
    return sorted(pictures - store.features.having(model.rows_name, pictures))


def _likeliest(probabilities: np.ndarray) -> np.ndarray:
    """The row to store: columns of words, and then their probabilities."""
    columns = np.argsort(-probabilities)[:WORDS_KEPT]
    return np.concatenate([columns, probabilities[columns]], dtype=np.float32)


def _view(store: Store, labels: Labels, model: Model) -> Trained:
    return _kept(store, labels, model, store.features.count(model.rows_name))


_kept = lru_cache(maxsize=2)(Trained)


def _arrays(store: Store, model: Model) -> Mapping[str, np.ndarray]:
    return np.load(BytesIO(store.models.load(model).data), allow_pickle=False)


@lru_cache(maxsize=2)
def _annotator(store: Store, model: Model) -> "StackedAnnotator":
    from geovr_core.annotation.stacked import StackedAnnotator

    return StackedAnnotator.from_arrays(_arrays(store, model))
