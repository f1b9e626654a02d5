"""The words that a library's photos carry, and what the annotator may learn from them."""

import json
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from geovr_core.annotation.vocabulary import FEWEST_PHOTOS, MOST_WORDS, fold, is_word, shared_words
from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import DRAWN_SUFFIX
from geovr_core.library.store import Store
from geovr_core.sources.record import SAMPLE

FEWEST_WORDS = 2
_ENOUGH_WITHOUT_FOLDERS = 5


class TooFewTags(GeoVRError):
    """The library gives the annotator too little to learn from."""

    advice = (
        f"There are too few tags to learn from: it takes {FEWEST_WORDS} words with {FEWEST_PHOTOS} "
        "photos each, and 100 each work better. Collect some words, or import tagged photos."
    )

    def __init__(self) -> None:
        super().__init__(f"{self.advice} For example: `geovr collect house street beach`.")


@dataclass(frozen=True, slots=True)
class Labelled:
    id: int
    picture: int
    owner: str | None
    taken: str | None
    tags: frozenset[str]
    concepts: frozenset[str]
    """Without those that it was only predicted to belong to."""


class Labels:
    """The user's photos, or the drawn ones, less those that the user has excluded."""

    def __init__(self, photos: list[Labelled], saved: set[str], drawn: bool, revision: int) -> None:
        self.photos, self.drawn, self.revision = photos, drawn, revision
        self.saved = saved
        """The concepts that came from a search."""
        self.ids = np.array([photo.id for photo in photos], int)
        self.pictures = np.array([photo.picture for photo in photos], int)
        self.carriers: dict[str, list[int]] = {}
        """For each tag and concept, the positions in `photos` of those that carry it."""
        for position, photo in enumerate(photos):
            for word in photo.tags | photo.concepts:
                self.carriers.setdefault(word, []).append(position)
        self.concepts = {concept for photo in photos for concept in photo.concepts}

    @cached_property
    def words(self) -> list[str]:
        """The words to learn. Concepts are the last to be dropped when there are too many."""
        carried = [{*filter(is_word, photo.tags), *photo.concepts} for photo in self.photos]
        words = shared_words(carried, [photo.owner for photo in self.photos])
        words = [word for word in words if not self._echoes_a_search(word)]
        folders = set(filter(self._names_a_folder, self.concepts.intersection(words)))
        if len(words) - len(folders) >= np.clip(
            len(folders), FEWEST_WORDS, _ENOUGH_WITHOUT_FOLDERS
        ):
            words = [word for word in words if word not in folders]
        if len(words) < FEWEST_WORDS:
            raise TooFewTags
        return sorted(sorted(words, key=lambda word: word not in self.concepts)[:MOST_WORDS])

    @cached_property
    def lessons(self) -> dict[int, tuple[set[str], str]]:
        """By picture: its words, and the group that it is held out with."""
        known = set(self.words)
        owners = [photo.owner for photo in self.photos]
        crowd = len(set(owners)) >= 10
        lessons: dict[int, tuple[set[str], str]] = {}
        for photo in self.photos:
            if words := known & (photo.tags | photo.concepts):
                hour = photo.taken and photo.taken[: len("YYYY-MM-DDTHH")]
                group = (crowd and photo.owner) or hour or str(photo.picture)
                lessons.setdefault(photo.picture, (set(), group))[0].update(words)
        return lessons

    def _echoes_a_search(self, word: str) -> bool:
        """A saved search under a new name, which would only repeat the word that was sought."""
        if word not in self.saved:
            return False
        members = [self.photos[position] for position in self.carriers[word]]
        shared = frozenset.intersection(*(photo.tags | photo.concepts for photo in members))
        return len(shared) > 1 and not any(word in photo.tags for photo in members)

    def _names_a_folder(self, concept: str) -> bool:
        """One person's untagged photos, as in "Holiday". To learn such a concept would teach that
        its photos show no other word, and hide them from every search."""
        members = [self.photos[position] for position in self.carriers[concept]]
        tagged = sum(bool(photo.tags) for photo in members)
        return 2 * tagged < len(members) and len({photo.owner for photo in members}) == 1


def concept_word(name: str) -> str:
    return fold(fold(name).removesuffix(DRAWN_SUFFIX))


def library_labels(store: Store, drawn: bool | None = None) -> Labels:
    """By default those of the user's photos, or of the drawn sample while it is all there is."""
    if drawn is None:
        own = "SELECT 1 FROM photos WHERE service < ?1 OR service > ?1 LIMIT 1"
        drawn = not store.catalogue.value(own, [SAMPLE])
    return _read(store, store.revision, drawn)


@lru_cache(maxsize=2)
def _read(store: Store, revision: int, drawn: bool) -> Labels:
    rows = store.catalogue.query(
        """SELECT id, picture_id, owner, taken, tags, (
            SELECT json_group_array(name) FROM members JOIN concepts ON concepts.id = concept_id
            WHERE photo_id = photos.id AND NOT predicted)
        FROM photos WHERE (service = ?) = ? AND standing != 'excluded'
        AND owner IN excluded_owners IS NOT TRUE
        AND (SELECT bytes FROM pictures WHERE pictures.id = picture_id) > 0 ORDER BY id""",
        [SAMPLE, drawn],
    )
    folded = cache(concept_word)

    @cache
    def words(listed: str) -> frozenset[str]:
        return frozenset(map(folded, json.loads(listed)))

    photos = [
        Labelled(photo, picture, owner, taken, words(tags), words(concepts))
        for photo, picture, owner, taken, tags, concepts in rows
    ]
    saved = store.catalogue.query(
        "SELECT name FROM concepts WHERE id IN (SELECT concept_id FROM members WHERE predicted)"
    )
    return Labels(photos, {concept_word(name) for (name,) in saved}, drawn, revision)
