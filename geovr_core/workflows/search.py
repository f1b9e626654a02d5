"""Photos by words, and what follows from that for concepts."""

import difflib
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from geovr_core.errors import GeoVRError
from geovr_core.library.catalogue import id_list
from geovr_core.library.concepts import DRAWN_SUFFIX, Concept, checked_name, tidy_name
from geovr_core.library.photos import Photo
from geovr_core.library.store import Store
from geovr_core.workflows.annotator import Trained, trained
from geovr_core.workflows.labels import concept_word

MOST_QUERY_WORDS = 20
LEAST_CONFIDENCE = 0.01
"""Of the geometric mean over the query's words. Below it a photo is no result at all."""
_PLAUSIBLE = 0.05
_TAG_WORTH = 0.5


class UnknownWord(GeoVRError):
    """No photo carries the word, so there is nothing to learn it from."""

    def __init__(self, word: str, near: list[str]) -> None:
        self.word, self.near = word, near
        super().__init__(
            f"No photo has the word {word!r} to learn it from. Collect or import some that do, "
            f"or try: {', '.join(near)}."
        )


@dataclass(frozen=True)
class Hit:
    photo: Photo
    confidence: float | None
    """By its look alone, that it would be given all the words. None if no word was learned."""
    tagged: bool
    """Whether it carries all the words already."""

    def to_json(self) -> dict[str, Any]:
        return self.photo.to_json() | {"confidence": self.confidence, "tagged": self.tagged}


@dataclass(frozen=True)
class Found:
    """A search's photos, best first. The arrays are as in `Hit`."""

    words: list[str]
    unlearned: list[str]
    """Words that the annotator could not learn, so that only photos that carry them match."""
    drawn: bool
    ids: np.ndarray
    confidences: np.ndarray
    tagged: np.ndarray
    likely: int
    """How many of the first make the best set, by expected F1. It holds all the tagged ones."""

    def places(self, untagged: bool = False) -> list[int]:
        """All places in the order, or those of the photos that lack the words."""
        return np.flatnonzero(~(self.tagged & untagged)).tolist()

    def hits(self, store: Store, places: Sequence[int]) -> list[Hit]:
        """The results at these places in the order."""
        photos = {photo.id: photo for photo in store.photos.get(self.ids[list(places)])}
        judged = self.words != self.unlearned
        return [
            Hit(photo, float(self.confidences[at]) if judged else None, bool(self.tagged[at]))
            for at in places
            if (photo := photos.get(self.ids[at]))
        ]


def search(model: Trained, query: Sequence[str]) -> Found:
    """Every photo that may show all the words, tagged or not, placed or not.

    Photos are ordered by the product of their words' confidences, in which a word that the photo
    carries counts as an even chance at least.
    """
    labels = model.labels
    words = _query_words(model, query)
    carried = np.zeros((len(words), len(labels.ids)), bool)
    looks = np.ones(carried.shape)
    for row, word in enumerate(words):
        carried[row, labels.carriers[word]] = True
        looks[row] = model.confidences(word) if word in model.words else carried[row]
    chances = np.maximum(looks, _TAG_WORTH * carried)
    scores, plausible = chances.prod(axis=0), chances.min(axis=0) >= _PLAUSIBLE
    confidences = looks.prod(axis=0)
    order = np.lexsort((-confidences, -scores))
    order = order[scores[order] >= LEAST_CONFIDENCE ** len(words)]
    tagged = carried[:, order].sum(axis=0) == len(words)
    return Found(
        words=words,
        unlearned=[word for word in words if word not in model.words],
        drawn=labels.drawn,
        ids=labels.ids[order],
        confidences=confidences[order],
        tagged=tagged,
        likely=_best_cut((scores * plausible)[order], tagged),
    )


def related_words(model: Trained, found: Found) -> list[str]:
    """Words that would narrow a search, the most fruitful first."""
    among = np.searchsorted(model.labels.ids, found.ids[: found.likely])
    return [word for word in model.surest_words(among) if word not in found.words]


@lru_cache(maxsize=2)
def showcase(model: Trained, count: int) -> dict[str, int]:
    """Concepts, then the words that it finds best, each with the id of a photo that shows it."""
    chosen: dict[str, int] = {}
    words = sorted(model.surest_words(), key=lambda word: word not in model.labels.concepts)
    for word in words[:count]:
        best = search(model, [word]).ids[: count + 1].tolist()
        chosen[word] = next((photo for photo in best if photo not in chosen.values()), best[0])
    return chosen


def whereabouts(store: Store, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray, set[str]]:
    """The photos' latitudes and longitudes, NaN where unknown, and their services."""
    rows = store.catalogue.query(
        """SELECT lat, lon, service FROM json_each(?) LEFT JOIN photos ON photos.id = value
        ORDER BY key""",
        [id_list(ids)],
    )
    lat, lon = np.array([row[:2] for row in rows], float).reshape(-1, 2).T
    return lat, lon, {row["service"] for row in rows}


def save_search(store: Store, found: Found, name: str, count: int | None = None) -> Concept:
    """A new concept of the first `count` photos, or of the likely ones.

    Those that do not carry the words are marked as predicted, and never become training labels.
    """
    name = tidy_name(name)
    if found.drawn and name and not name.casefold().endswith(DRAWN_SUFFIX):
        name = f"{name} {DRAWN_SUFFIX}"
    name = checked_name(name, drawn=found.drawn)
    kept = slice(found.likely if count is None else count)
    with store.catalogue.transaction():
        if store.concepts.find(name):
            raise GeoVRError(f"There is a concept {name!r} already. Choose another name.")
        present = [photo.id for photo in store.photos.get(found.ids[kept])]
        if not present:
            raise GeoVRError("The search found no photo to save. Try other words.")
        store.concepts.add_members(name, present, drawn=found.drawn, predicted=True)
        carriers = np.intersect1d(found.ids[found.tagged], present)
        store.concepts.add_members(name, carriers, drawn=found.drawn)
    return store.concepts.get(name)


def unlikely_members(store: Store, concept: Concept) -> set[int]:
    """The concept's `doubted_members`, after any training that is due."""
    return doubted_members(trained(store, concept.drawn), concept)


def doubted_members(model: Trained, concept: Concept) -> set[int]:
    """Ids of the photos that look less like the concept's word than a random photo does.

    They are judged by a model that saw nothing of their photographer.
    """
    labels, word = model.labels, concept_word(concept.name)
    if word not in model.words or word not in labels.carriers:
        raise GeoVRError(
            f"{concept.name!r} was not learned as a word, so its photos cannot be judged. "
            "That takes photos of it by several photographers, or tagged ones."
        )
    rate = len(labels.carriers[word]) / max(len(labels.lessons), 1)
    doubted = labels.ids[model.seen & (model.confidences(word) < min(rate, _TAG_WORTH))]
    members = model.store.catalogue.query(
        "SELECT photo_id FROM members WHERE concept_id = ?", [concept.id]
    )
    return set(doubted.tolist()) & {photo_id for (photo_id,) in members}


def _query_words(model: Trained, query: Sequence[str]) -> list[str]:
    known = model.labels.carriers
    phrases = filter(None, map(concept_word, query))
    words = list(dict.fromkeys(word for phrase in phrases for word in _spelled(phrase, known)))
    if not 0 < len(words) <= MOST_QUERY_WORDS:
        raise GeoVRError(f"Give 1 to {MOST_QUERY_WORDS} words to search for.")
    for word in words:
        if word not in known:
            learned = [other for other in model.words if other in known]
            raise UnknownWord(word[:100], difflib.get_close_matches(word[:100], learned, 5, 0))
    return words


def _spelled(phrase: str, known: Container[str]) -> list[str]:
    """One word if the library has it so, run together or in the other number. Else its parts."""
    for form in (phrase, phrase.replace(" ", ""), phrase.removesuffix("s"), f"{phrase}s"):
        if form in known:
            return [form]
    parts = re.split("[,;]" if re.search("[,;]", phrase) else " ", phrase)
    if len(parts) == 1:
        return parts
    return [word for part in map(str.strip, parts) if part for word in _spelled(part, known)]


def _best_cut(scores: np.ndarray, tagged: np.ndarray) -> int:
    if not scores.any():
        return 0
    expected_f1 = np.cumsum(scores) / (np.arange(1, len(scores) + 1) + scores.sum())
    return int(max([expected_f1.argmax(), *np.flatnonzero(tagged)[-1:]])) + 1
