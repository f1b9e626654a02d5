"""Verifying a library, and making again whatever can be."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from sqlite3 import Row

import numpy as np

from geovr_core.executor import open_executor, run_all
from geovr_core.features.fingerprint import fingerprint
from geovr_core.library.catalogue import id_list
from geovr_core.library.features import OWN
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.sources import pixels
from geovr_core.workflows.ingest import restore_picture
from geovr_core.workflows.wording import counted

# Storing a picture as JPEG moves no grey level of its fingerprint this far, unless it is tiny.
_FINGERPRINT_TOLERANCE, _SMALLEST_COMPARED = 16, 100
_ROWS_PER_QUERY = 2000


@dataclass
class Checked:
    photos: int = 0
    repaired: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    """Paths of the photos whose stored picture is damaged and whose original is gone."""


def check(store: Store, progress: Progress = silent, *, forget_lost: bool = False) -> Checked:
    """Safe while others use the library. Only `forget_lost` removes anything of the user's."""
    _check_catalogue(store)
    found = Checked()
    _check_pictures(store, found, progress)
    _check_models(store, found)
    _check_features(store, found, progress)
    if forget_lost and found.lost:
        photos = filter(None, map(store.photos.find, found.lost))
        store.photos.remove([photo.id for photo in photos])
        found.repaired.append(f"Removed {counted(len(found.lost), 'photo')} with no picture.")
        found.lost = []
    if found.repaired:
        store.results.clear()  # They may rest on what was damaged.
    store.pictures.free_unused()
    _remove_leftovers(store)
    found.photos = store.photos.count()
    return found


def _check_catalogue(store: Store) -> None:
    verdict = store.catalogue.value("PRAGMA integrity_check(1)")
    if verdict != "ok" or store.catalogue.query("PRAGMA foreign_key_check"):
        raise store.catalogue.damaged()


def _check_pictures(store: Store, found: Checked, progress: Progress) -> None:
    pictures = store.catalogue.query("SELECT id, digest FROM pictures")
    restored = 0
    with open_executor() as executor:
        verdicts = run_all(executor, partial(_is_whole, store), pictures)
        for done, (picture, whole) in enumerate(zip(pictures, verdicts, strict=True), 1):
            progress("Checking pictures", done, len(pictures))
            if whole:
                continue
            if restore_picture(store, picture["digest"]):
                _drop_features(store, picture["id"])
                restored += 1
            else:
                # A size that no file has makes the next import of the original store it again.
                store.catalogue.query(
                    "UPDATE pictures SET bytes = -1 WHERE id = ?", [picture["id"]]
                )
                rows = store.catalogue.query(
                    "SELECT path FROM photos WHERE picture_id = ?", [picture["id"]]
                )
                found.lost += [path for (path,) in rows]
    if restored:
        found.repaired.append(f"Made {counted(restored, 'picture')} again from the originals.")


def _is_whole(store: Store, picture: Row) -> bool:
    try:
        decoded = pixels.decode(pixels.read_file(store.pictures.path(picture["digest"])))
    except pixels.UnreadablePicture:
        return False
    stored = store.catalogue.value("SELECT fingerprint FROM pictures WHERE id = ?", [picture["id"]])
    if stored is None or min(decoded.size) < _SMALLEST_COMPARED:
        return True
    change = fingerprint(np.asarray(decoded)).astype(int) - np.frombuffer(stored, np.uint8)
    return bool(np.abs(change).max() < _FINGERPRINT_TOLERANCE)


def _drop_features(store: Store, picture_id: int) -> None:
    """They may have been computed from the damaged picture. The user's own vectors were not."""
    store.catalogue.query(
        "DELETE FROM features WHERE picture_id = ? AND name NOT GLOB ?", [picture_id, f"{OWN}/*"]
    )


def _check_models(store: Store, found: Checked) -> None:
    for name, digest, array in store.catalogue.query("SELECT name, digest, array FROM models"):
        if not hashlib.sha256(array).hexdigest().startswith(digest):
            store.catalogue.query("DELETE FROM models WHERE name = ?", [name])
            found.repaired.append(f"Dropped the damaged model {name}; it will be learned again.")


def _check_features(store: Store, found: Checked, progress: Progress) -> None:
    rows = store.catalogue.query("SELECT rowid, name, length(row) FROM features")
    sizes = Counter((name, size) for _, name, size in rows)
    usual = {name: size for (name, size), _ in reversed(sizes.most_common())}
    damaged = []
    for start in range(0, len(rows), _ROWS_PER_QUERY):
        progress("Checking features", start, len(rows))
        for rowid, name, row in store.catalogue.query(
            "SELECT rowid, name, row FROM features WHERE rowid IN (SELECT value FROM json_each(?))",
            [id_list(row[0] for row in rows[start : start + _ROWS_PER_QUERY])],
        ):
            whole = len(row) == usual.get(name, len(row)) and len(row) % 4 == 0
            if not (whole and np.isfinite(np.frombuffer(row, "<f4")).all()):
                damaged.append(rowid)
    if damaged:
        store.catalogue.query(
            "DELETE FROM features WHERE rowid IN (SELECT value FROM json_each(?))",
            [id_list(damaged)],
        )
        found.repaired.append(
            f"Dropped {counted(len(damaged), 'damaged row')} of features. They will be computed "
            "again; vectors of your own need importing again."
        )


def _remove_leftovers(store: Store) -> None:
    """A stopped import leaves files that it had not yet entered in the catalogue."""
    with store.catalogue.transaction():  # Pictures are written only under this lock.
        known = {digest for (digest,) in store.catalogue.query("SELECT digest FROM pictures")}
        # With no picture known, the catalogue itself may be what is missing.
        for path in store.pictures.folder.glob("??/*.jpg") if known else ():
            if re.fullmatch(r"[0-9a-f]{32}", path.stem) and path.stem not in known:
                path.unlink()
