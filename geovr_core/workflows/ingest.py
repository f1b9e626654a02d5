"""Photo records into the library."""

import hashlib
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


@dataclass
class Ingested:
    added: int = 0
    updated: int = 0
    """Known photos whose picture, description or concepts changed."""
    present: int = 0
    skipped: list[Skipped] = field(default_factory=list)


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
    tally, done = Ingested(), 0
    with open_executor() as executor:
        reads = run_all(executor, partial(_read, store), records)
        while batch := list(islice(reads, PHOTOS_PER_COMMIT)):
            with store.catalogue.transaction():
                for read in batch:
                    _store(store, read, tally)
            done += len(batch)
            progress("Storing photos", done, max(done, total))
    if tally.updated:
        store.pictures.free_unused()
    return tally


def _read(store: Store, record: PhotoRecord | Skipped) -> _Read | Skipped:
    if isinstance(record, Skipped):
        return record
    try:
        for name in record.concepts:
            checked_name(name, drawn=record.service == SAMPLE)
        content = Path(record.path).read_bytes() if record.content is None else record.content
        digest = hashlib.sha256(content).hexdigest()[:32]
        known = store.pictures.find(digest) is not None
        return _Read(record, digest, None if known else _shrink(content))
    except OSError as error:
        return Skipped(record.path, error.strerror or str(error))
    except GeoVRError as error:
        return Skipped(record.path, str(error))


def _shrink(content: bytes) -> NewPicture:
    picture = pixels.decode(content)
    signature = fingerprint(np.asarray(picture)).tobytes()
    return NewPicture(pixels.encode(picture), picture.width, picture.height, signature)


def _store(store: Store, read: _Read | Skipped, tally: Ingested) -> None:
    if isinstance(read, Skipped):
        tally.skipped.append(read)
        return
    record = read.record
    picture_id = store.pictures.find(read.digest)
    if picture_id is None:
        if read.picture is None:  # It was deleted after it was found.
            _store(store, _read(store, record), tally)
            return
        picture_id = store.pictures.add(read.digest, read.picture)
    photo_id, outcome = store.photos.put(record, picture_id)
    changes = sum(
        store.concepts.add_members(name, [photo_id], drawn=record.service == SAMPLE)
        for name in record.concepts
    )
    if record.vector is not None:
        changes += store.features.put_own(picture_id, record.vector)
    if outcome == "added":
        tally.added += 1
    elif outcome == "updated" or changes:
        tally.updated += 1
    else:
        tally.present += 1
