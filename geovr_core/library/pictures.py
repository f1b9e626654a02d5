"""Stored pictures: one small JPEG for each distinct original."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from geovr_core.errors import GeoVRError
from geovr_core.library.catalogue import Catalogue, id_list


@dataclass(frozen=True)
class NewPicture:
    jpeg: bytes
    width: int
    height: int
    fingerprint: bytes


def picture_bytes(stored: Path) -> bytes:
    try:
        return stored.read_bytes()
    except OSError as error:
        raise GeoVRError("A stored picture is missing. Run `geovr check`.") from error


class Pictures:
    def __init__(self, catalogue: Catalogue, folder: Path) -> None:
        self._catalogue = catalogue
        self.folder = folder

    def path(self, digest: str) -> Path:
        return self.folder / digest[:2] / f"{digest}.jpg"

    def digest(self, picture_id: int) -> str | None:
        return self._catalogue.value("SELECT digest FROM pictures WHERE id = ?", [picture_id])

    def find(self, digest: str) -> int | None:
        """The picture's id, if it is stored and its file is whole."""
        path = self.path(digest)
        size = path.stat().st_size if path.is_file() else None
        return self._catalogue.value(
            "SELECT id FROM pictures WHERE digest = ? AND bytes = ?", [digest, size]
        )

    def fingerprints(self, picture_ids: Iterable[int]) -> np.ndarray:
        """A row of bytes for each of one or more pictures."""
        rows = self._catalogue.query(
            "SELECT fingerprint FROM json_each(?) CROSS JOIN pictures ON pictures.id = value",
            [id_list(picture_ids)],
        )
        joined = bytearray().join(fingerprint for (fingerprint,) in rows)
        return np.frombuffer(joined, np.uint8).reshape(len(rows), -1)

    def add(self, digest: str, picture: NewPicture) -> int:
        """The file is in place before its row is, so that a row always has its file."""
        path = self.path(digest)
        with self._catalogue.transaction():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = self.folder / "draft"
            draft.write_bytes(picture.jpeg)
            draft.replace(path)
            return self._catalogue.value(
                """INSERT INTO pictures (digest, width, height, bytes, fingerprint)
                VALUES (?, ?, ?, ?, ?)
                ON CONFLICT (digest) DO UPDATE SET bytes = excluded.bytes RETURNING id""",
                [digest, picture.width, picture.height, len(picture.jpeg), picture.fingerprint],
            )

    def free_unused(self) -> None:
        """Delete the pictures, with their features, that no photo shows. Call it after a commit."""
        unused = self._catalogue.query(
            "DELETE FROM pictures WHERE id NOT IN (SELECT picture_id FROM photos) RETURNING digest"
        )
        with self._catalogue.transaction():
            for (digest,) in unused:
                # Another process may have stored it again since.
                if self.find(digest) is None:
                    with suppress(OSError):  # Windows keeps a file that is being read.
                        self.path(digest).unlink()
