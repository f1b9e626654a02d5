"""Photos: a picture with its place, date, photographer and credit."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Literal

from geovr_core.library.catalogue import Catalogue, id_list
from geovr_core.library.concepts import Concept
from geovr_core.sources.record import SAMPLE, PhotoRecord

Standing = Literal["counted", "excluded", "distinct"]
"""What the user decided. A distinct photo is never merged as a near-duplicate."""

_DESCRIBED = (
    "service", "lat", "lon", "owner", "author", "taken", "title", "license", "license_url", "url",
    "note",
)  # fmt: skip


@dataclass(frozen=True)
class Photo:
    """A stored photo. Its fields are those of `PhotoRecord`, and the ones described here."""

    id: int
    path: str
    service: str
    lat: float | None
    lon: float | None
    owner: str | None
    author: str | None
    taken: str | None
    title: str | None
    license: str | None
    license_url: str | None
    url: str | None
    note: str | None
    standing: Standing
    picture_id: int
    picture: str
    """The digest that names the stored picture."""
    width: int
    height: int
    tags: tuple[str, ...]

    @property
    def credit(self) -> str | None:
        return self.author or self.owner

    @property
    def drawn(self) -> bool:
        return self.service == SAMPLE

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "tags": list(self.tags)}


_COLUMNS = ", ".join(
    {"id": "photos.id", "picture": "digest"}.get(field.name, field.name) for field in fields(Photo)
)


class Photos:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def get(self, ids: Iterable[int]) -> list[Photo]:
        """In the order of `ids`, without any that are gone."""
        wanted = [int(photo_id) for photo_id in ids]
        rows = self._select("WHERE photos.id IN (SELECT value FROM json_each(?))", id_list(wanted))
        by_id = {photo.id: photo for photo in rows}
        return [by_id[photo_id] for photo_id in wanted if photo_id in by_id]

    def find(self, path: str) -> Photo | None:
        return next(iter(self._select("WHERE path = ?", path)), None)

    def all(self, concept: Concept | None = None) -> list[Photo]:
        if concept is None:
            return self._select("ORDER BY photos.id")
        return self._select(
            "JOIN members ON photo_id = photos.id WHERE concept_id = ? ORDER BY photos.id",
            concept.id,
        )

    def count(self) -> int:
        return self._catalogue.value("SELECT count(*) FROM photos")

    def put(
        self, record: PhotoRecord, picture_id: int
    ) -> tuple[int, Literal["added", "updated", "present"]]:
        """Store a record. The same picture, place and photographer under a new path is not new."""
        values = {name: getattr(record, name) for name in _DESCRIBED} | {
            "picture_id": picture_id,
            "tags": json.dumps(record.tags, ensure_ascii=False),
            "columns": json.dumps(dict(record.columns), ensure_ascii=False),
        }
        if known := self._catalogue.query("SELECT * FROM photos WHERE path = ?", [record.path]):
            return known[0]["id"], "updated" if self._update(known[0], values) else "present"
        if twin := self._catalogue.value(
            """SELECT id FROM photos INDEXED BY photos_by_picture WHERE picture_id = :picture_id
            AND lat IS :lat AND lon IS :lon AND owner IS :owner AND service = :service""",
            values,
        ):
            return twin, "present"
        values["path"] = record.path
        return self._catalogue.value(
            f"""INSERT INTO photos ({", ".join(values)})
            VALUES ({", ".join(f":{name}" for name in values)}) RETURNING id""",
            values,
        ), "added"

    def move(self, photo_id: int, path: str) -> None:
        self._catalogue.query("UPDATE photos SET path = ? WHERE id = ?", [path, photo_id])

    def remove(self, ids: Iterable[int]) -> None:
        self._catalogue.query(
            "DELETE FROM photos WHERE id IN (SELECT value FROM json_each(?))", [id_list(ids)]
        )

    def set_standing(self, photo_id: int, standing: Standing) -> None:
        self._catalogue.query("UPDATE photos SET standing = ? WHERE id = ?", [standing, photo_id])

    def marked(self, concept: Concept) -> dict[int, str]:
        """The standing of each of the concept's photos that the user decided on."""
        rows = self._catalogue.query(
            """SELECT id, standing FROM members JOIN photos ON id = photo_id
            WHERE concept_id = ? AND standing != 'counted'""",
            [concept.id],
        )
        return dict(map(tuple, rows))

    def excluded_owners(self) -> list[str]:
        return [owner for (owner,) in self._catalogue.query("SELECT owner FROM excluded_owners")]

    def exclude_owner(self, owner: str) -> None:
        self._catalogue.query("INSERT OR IGNORE INTO excluded_owners VALUES (?)", [owner])

    def restore_owner(self, owner: str) -> None:
        self._catalogue.query("DELETE FROM excluded_owners WHERE owner = ?", [owner])

    def _update(self, known: sqlite3.Row, values: dict[str, Any]) -> bool:
        """What a source does not say is kept, unless the picture itself was replaced."""
        same_picture = known["picture_id"] == values["picture_id"]
        changed = {
            name: value
            for name, value in values.items()
            if value != known[name]
            and (name == "note" or not same_picture or value not in (None, "[]", "{}"))
        }
        if changed:
            self._catalogue.query(
                f"UPDATE photos SET {', '.join(f'{name} = ?' for name in changed)} WHERE id = ?",
                [*changed.values(), known["id"]],
            )
        return bool(changed)

    def _select(self, clause: str, *parameters: str | int) -> list[Photo]:
        sql = f"SELECT {_COLUMNS} FROM photos JOIN pictures ON pictures.id = picture_id {clause}"
        rows = self._catalogue.query(sql, parameters)
        return [Photo(*row[:-1], tuple(json.loads(row[-1]))) for row in rows]  # type: ignore[call-arg]
