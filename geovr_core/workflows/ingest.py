"""Photo records into the library."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from geovr_core.errors import GeoVRError
from geovr_core.executor import open_executor, run_all
from geovr_core.features.fingerprint import fingerprint
from geovr_core.library.concepts import checked_name
from geovr_core.library.pictures import NewPicture
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.sources import pixels
from geovr_core.sources.record import SAMPLE, PhotoRecord, Skipped

PHOTOS_PER_COMMIT = 64
_LARGE_FILE_BYTES = 1_000_000


@dataclass
class Ingested:
    added: int = 0
    updated: int = 0
    """Known photos whose picture, description or concepts changed."""
    present: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    unplaced: int = 0
    """Photos that were kept and have no position."""
    notes: list[Skipped] = field(default_factory=list)
    """Photos that were kept without a value that could not be used."""
    concepts: set[str] = field(default_factory=set)

    @property
    def kept(self) -> int:
        return self.added + self.updated + self.present


@dataclass(frozen=True)
class _Read:
    record: PhotoRecord
    digest: str
    picture: NewPicture | None
    """None where the library has it already."""


def ingest(
    store: Store,
    records: Iterable[PhotoRecord | Skipped],
    progress: Progress = silent,
    total: int = 0,
) -> Ingested:
    """Store the records, of which there are about `total`. All that is reported is committed."""
    writer, done = _Writer(store), 0
    with open_executor() as executor:
        reads = run_all(executor, partial(_read, store), records)
        while batch := list(islice(reads, PHOTOS_PER_COMMIT)):
            with store.catalogue.transaction():
                for read in batch:
                    writer.write(read)
            done += len(batch)
            progress("Storing photos", done, max(done, total))
    if writer.tally.updated:
        store.pictures.free_unused()
    return writer.tally


def restore_picture(store: Store, digest: str) -> bool:
    """Make a stored picture again, if one of its originals is still there and unchanged."""
    originals = store.catalogue.query(
        "SELECT path FROM photos WHERE picture_id = (SELECT id FROM pictures WHERE digest = ?)",
        [digest],
    )
    for (path,) in originals:
        try:
            content = pixels.read_file(Path(path))
        except pixels.UnreadablePicture:
            continue
        if _digest(content) == digest:
            store.pictures.add(digest, _shrink(content))
            return True
    return False


def _read(store: Store, record: PhotoRecord | Skipped) -> _Read | Skipped:
    legible = record.path.encode(errors="replace").decode()
    if isinstance(record, Skipped):
        return Skipped(legible, record.reason)
    if legible != record.path:
        return Skipped(legible, "its name is not in this system's encoding; rename it")
    try:
        for name in record.concepts:
            checked_name(name, drawn=record.service == SAMPLE)
        return _read_picture(store, record)
    except OSError as error:
        return Skipped(record.path, f"cannot be read: {error.strerror}")
    except GeoVRError as error:
        return Skipped(record.path, str(error))


def _read_picture(store: Store, record: PhotoRecord) -> _Read:
    stamp = _stamp(Path(record.path)) if record.content is None else None
    if stamp and (digest := store.results.get(stamp)) and store.pictures.find(digest):
        return _Read(record, digest, None)
    content = pixels.read_file(Path(record.path)) if record.content is None else record.content
    digest = _digest(content)
    if stamp:
        store.results.put(stamp, digest)
    return _Read(record, digest, None if store.pictures.find(digest) else _shrink(content))


def _stamp(path: Path) -> tuple[object, ...] | None:
    """Changes whenever a large file does, so that importing again need not read it whole."""
    status = path.stat()
    times = status.st_mtime_ns, status.st_ctime_ns
    stamp = "digest of", str(path), status.st_ino, status.st_size, *times
    return stamp if status.st_size > _LARGE_FILE_BYTES else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _shrink(content: bytes) -> NewPicture:
    picture = pixels.decode(content)
    signature = fingerprint(np.asarray(picture)).tobytes()
    return NewPicture(pixels.encode(picture), picture.width, picture.height, signature)


class _Writer:
    def __init__(self, store: Store) -> None:
        self.store, self.tally = store, Ingested()
        self._vectors: dict[str, int] = {}

    def write(self, read: _Read | Skipped) -> None:
        if isinstance(read, Skipped):
            self.tally.skipped.append(read)
        elif self._vector_differs(read):
            reason = "an earlier row has the very same picture with a different vector"
            self.write(Skipped(read.record.path, reason))
        elif picture_id := self.store.pictures.find(read.digest):
            self._put(read.record, picture_id)
        elif read.picture:
            self._put(read.record, self.store.pictures.add(read.digest, read.picture))
        else:  # The picture was deleted after it was found.
            self.write(_read(self.store, read.record))

    def _vector_differs(self, read: _Read) -> bool:
        """A vector belongs to a picture, so a second one would replace the first unseen."""
        if read.record.vector is None:
            return False
        vector = hash(read.record.vector.tobytes())
        return self._vectors.setdefault(read.digest, vector) != vector

    def _put(self, record: PhotoRecord, picture_id: int) -> None:
        store = self.store
        photo_id, outcome = store.photos.put(record, picture_id)
        (photo,) = store.photos.get([photo_id])
        changes = sum(
            store.concepts.add_members(name, [photo_id], drawn=record.service == SAMPLE)
            for name in record.concepts
        )
        if outcome == "added" and not record.concepts:
            store.catalogue.query("INSERT OR IGNORE INTO loose_photos VALUES (?)", [photo_id])
        if record.vector is not None:
            changes += store.features.put_own(picture_id, record.vector)
        if photo.path != record.path and record.content is None and not os.path.exists(photo.path):  # noqa: PTH110
            store.photos.move(photo_id, record.path)
            changes += 1
        self._count(record, "updated" if changes and outcome == "present" else outcome)
        self.tally.unplaced += photo.lat is None

    def _count(self, record: PhotoRecord, outcome: str) -> None:
        setattr(self.tally, outcome, getattr(self.tally, outcome) + 1)
        self.tally.concepts.update(record.concepts)
        if record.note:
            self.tally.notes.append(Skipped(record.path, record.note))
