"""Rows of features by picture, and the models that were fitted to make them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO

import numpy as np

from geovr_core.library.catalogue import Catalogue, id_list

OWN = "own"
"""The user's own vectors. They are stored under `own/WIDTH`."""


class Features:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def add(self, name: str, rows: Iterable[tuple[int, np.ndarray]]) -> None:
        """Rows by picture id. A picture that was deleted meanwhile is passed over."""
        values = [(name, row.astype("<f4").tobytes(), picture_id) for picture_id, row in rows]
        with self._catalogue.transaction() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO features SELECT ?, id, ? FROM pictures WHERE id = ?", values
            )

    def count(self, name: str) -> int:
        return self._catalogue.value("SELECT count(*) FROM features WHERE name = ?", [name])

    def having(self, name: str, picture_ids: Iterable[int]) -> set[int]:
        rows = self._catalogue.query(
            """SELECT picture_id FROM features
            WHERE name = ? AND picture_id IN (SELECT value FROM json_each(?))""",
            [name, id_list(picture_ids)],
        )
        return {picture_id for (picture_id,) in rows}

    def load(self, name: str, picture_ids: Iterable[int]) -> tuple[np.ndarray, np.ndarray]:
        """The rows that exist, in the order of `picture_ids`, and a mask of those that do."""
        wanted = [int(picture_id) for picture_id in picture_ids]
        stored = dict(
            map(
                tuple,
                self._catalogue.query(
                    """SELECT picture_id, row FROM features
                    WHERE name = ? AND picture_id IN (SELECT value FROM json_each(?))""",
                    [name, id_list(wanted)],
                ),
            )
        )
        found = np.array([picture_id in stored for picture_id in wanted], bool)
        joined = bytearray().join(stored[picture] for picture in wanted if picture in stored)
        return np.frombuffer(joined, "<f4").reshape(found.sum(), -1 if stored else 0), found

    def put_own(self, picture_id: int, vector: np.ndarray) -> bool:
        """Store the user's vector in place of any earlier one. Returns whether it changed."""
        name = f"{OWN}/{len(vector)}"
        if np.array_equal(self.load(name, [picture_id])[0], [vector.astype("<f4")]):
            return False
        with self._catalogue.transaction() as connection:
            connection.execute(
                "DELETE FROM features WHERE picture_id = ? AND +name GLOB ?",
                [picture_id, f"{OWN}/*"],
            )
            self.add(name, [(picture_id, vector)])
            connection.execute("UPDATE photos SET path = path WHERE picture_id = ?", [picture_id])
        return True


@dataclass(frozen=True)
class Model:
    name: str
    digest: str
    photos: int
    """How many it learned from."""

    @property
    def rows_name(self) -> str:
        """The name of the features that this model makes."""
        return f"{self.name}@{self.digest}"


class Models:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def find(self, name: str) -> Model | None:
        rows = self._catalogue.query(
            "SELECT name, digest, photos FROM models WHERE name = ?", [name]
        )
        return Model(*rows[0]) if rows else None

    def digests(self) -> tuple[str, ...]:
        rows = self._catalogue.query("SELECT digest FROM models ORDER BY name")
        return tuple(digest for (digest,) in rows)

    def load(self, model: Model) -> np.ndarray:
        stored = self._catalogue.value("SELECT array FROM models WHERE name = ?", [model.name])
        return np.load(BytesIO(stored), allow_pickle=False)

    def save(self, name: str, array: np.ndarray, photos: int) -> Model:
        """Replaces the model of that name, with all that was made from it."""
        file = BytesIO()
        np.save(file, array, allow_pickle=False)
        model = Model(name, hashlib.sha256(file.getbuffer()).hexdigest()[:12], photos)
        with self._catalogue.transaction() as connection:
            for table in ("features", "models"):
                connection.execute(
                    f"DELETE FROM {table} WHERE name > ? AND name < ?", [f"{name}@", f"{name}A"]
                )
            connection.execute(
                "INSERT OR REPLACE INTO models VALUES (?, ?, ?, ?)",
                [name, model.digest, photos, file.getvalue()],
            )
        return model
