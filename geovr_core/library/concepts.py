"""Concepts: named sets of photos."""

import difflib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from geovr_core.errors import GeoVRError
from geovr_core.library.catalogue import Catalogue

DRAWN_SUFFIX = "(drawn)"
LONGEST_NAME = 200
_SELECT = "SELECT id, name, drawn, photos, revision FROM concepts"


@dataclass(frozen=True)
class Concept:
    id: int
    name: str
    drawn: bool
    """Whether it belongs to the drawn sample."""
    photos: int
    revision: int
    """Changes whenever one of its photos does."""


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def checked_name(name: str, *, drawn: bool = False) -> str:
    name = tidy_name(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise GeoVRError(f"A concept's name needs 1 to {LONGEST_NAME} characters.")
    if name.casefold().endswith(DRAWN_SUFFIX) and not drawn:
        raise GeoVRError(f"Names that end in {DRAWN_SUFFIX} are the sample's. Choose another.")
    return name


class Concepts:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def all(self) -> list[Concept]:
        """The user's own first, then the drawn ones, each by name."""
        return self._select("ORDER BY drawn, folded")

    def find(self, name: str) -> Concept | None:
        found = self._select("WHERE folded = ?", tidy_name(name).casefold())
        return found[0] if found else None

    def get(self, name: str) -> Concept:
        if concept := self.find(name):
            return concept
        names = [concept.name for concept in self.all()]
        if not names:
            raise GeoVRError("The library is empty. Add photos with `geovr import` or `collect`.")
        near = difflib.get_close_matches(name, names, n=5, cutoff=0)
        raise GeoVRError(f"There is no concept {name!r}. The nearest are: {', '.join(near)}.")

    def of_photo(self, photo_id: int) -> list[Concept]:
        return self._select(
            "WHERE id IN (SELECT concept_id FROM members WHERE photo_id = ?) ORDER BY folded",
            photo_id,
        )

    def add_members(
        self, name: str, photo_ids: Iterable[int], *, drawn: bool = False, predicted: bool = False
    ) -> int:
        """Creates the concept if it is new. Returns how many photos joined or were confirmed."""
        name = checked_name(name, drawn=drawn)
        with self._catalogue.transaction() as connection:
            concept = self.find(name)
            concept_id = concept.id if concept else self._create(name, drawn)
            return connection.executemany(
                """INSERT INTO members VALUES (?, ?, ?)
                ON CONFLICT DO UPDATE SET predicted = 0 WHERE predicted > excluded.predicted""",
                ((concept_id, int(photo_id), predicted) for photo_id in photo_ids),
            ).rowcount

    def predicted_members(self, concept: Concept) -> set[int]:
        rows = self._catalogue.query(
            "SELECT photo_id FROM members WHERE concept_id = ? AND predicted", [concept.id]
        )
        return {photo_id for (photo_id,) in rows}

    def _create(self, name: str, drawn: bool) -> int:
        return self._catalogue.value(
            "INSERT INTO concepts (name, folded, drawn) VALUES (?, ?, ?) RETURNING id",
            [name, name.casefold(), drawn],
        )

    def _select(self, clause: str, *parameters: str | int) -> list[Concept]:
        rows = self._catalogue.query(f"{_SELECT} {clause}", parameters)
        return [Concept(**{**row, "drawn": bool(row["drawn"])}) for row in rows]
