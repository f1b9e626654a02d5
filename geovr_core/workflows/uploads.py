"""Uploaded files, which wait in the library only until they are imported."""

import hashlib
import os
import re
import shutil
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from geovr_core.errors import GeoVRError
from geovr_core.library.jobs import RESUMABLE_SECONDS
from geovr_core.library.store import Store
from geovr_core.sources import pixels
from geovr_core.sources.record import PhotoRecord, Skipped

MAX_UNPACKED_BYTES = 4_000_000_000
MAX_ARCHIVE_FILES = 100_000
_NAME = "uploaded photos"
"""Of the folder, and so the concept of the photos that come in no other."""


@dataclass(frozen=True)
class Upload:
    folder: Path
    """Holds the files. Where all came in one folder, it is that one."""
    tables: list[Path]
    vectors: list[Path]
    photos: Path | None
    """The deepest folder that holds all the pictures, if there are any."""


def receive(store: Store, files: Iterable[tuple[str, IO[bytes]]]) -> Upload:
    """Save files under their names, with zip archives unpacked."""
    _sweep(store)
    _root(store).mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=_root(store))) / _NAME
    folder.mkdir()
    try:
        for name, file in files:
            file.seek(0)
            if name.lower().endswith(".zip"):
                _unpack(name, file, folder)
            else:
                _save(name, file, folder)
    except (GeoVRError, OSError) as error:
        discard(store, folder)
        cause = getattr(error, "strerror", None)
        raise GeoVRError(f"The upload cannot be saved: {cause}." if cause else error) from error
    return _described(folder)


def detached(store: Store, entry: PhotoRecord | Skipped) -> PhotoRecord | Skipped:
    """An uploaded photo under a lasting name. Any other entry comes back as it is."""
    path = Path(entry.path)
    if not path.is_relative_to(_root(store)):
        return entry
    name = "/".join(path.relative_to(_root(store)).parts[2:])
    if isinstance(entry, Skipped):
        return Skipped(name, entry.reason)
    try:
        content = pixels.read_file(path)
    except pixels.UnreadablePicture as error:
        return Skipped(name, str(error))
    # Cameras reuse names, so the name alone would let one upload replace another.
    return replace(
        entry, path=f"upload:{hashlib.sha256(content).hexdigest()[:8]}/{name}", content=content
    )


def discard(store: Store, path: Path) -> None:
    """Delete the upload that holds the path, if one does."""
    for folder in path.resolve().parents:
        if folder.parent == _root(store):
            shutil.rmtree(folder, ignore_errors=True)


def _root(store: Store) -> Path:
    return store.folder / "geovr-uploads"


def _sweep(store: Store) -> None:
    for folder in _root(store).glob(f"*/{_NAME}"):
        if folder.stat().st_mtime < time.time() - RESUMABLE_SECONDS:
            discard(store, folder)


def _unpack(name: str, file: IO[bytes], folder: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            size = sum(member.file_size for member in members)
            if size > MAX_UNPACKED_BYTES or len(members) > MAX_ARCHIVE_FILES:
                raise GeoVRError(
                    f"{name} unpacks to over {MAX_UNPACKED_BYTES // 10**9} GB or "
                    f"{MAX_ARCHIVE_FILES:,} files. Unpack it yourself, and give the folder's path."
                )
            # Archives of loose photos stay apart, each in a folder of its name.
            loose = any("/" not in member.filename for member in members)
            prefix = f"{Path(name).stem}/" if loose else ""
            for member in members:
                with archive.open(member) as content:
                    _save(prefix + member.filename, content, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise GeoVRError(f"{name} is damaged or has a password. Make the archive again.") from error


def _save(name: str, file: IO[bytes], folder: Path) -> None:
    """No name can lead out of the folder, and none replaces an earlier file."""
    parts = [part for part in re.split(r"[\\/:\0]", name) if part.strip(". ")]
    if not parts or "__MACOSX" in parts or parts[-1] == ".DS_Store":
        return
    path = folder.joinpath(*parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        raise GeoVRError(f"Two files are named {'/'.join(parts)}. Upload them one after the other.")
    with path.open("wb") as saved:
        shutil.copyfileobj(file, saved)


def _described(folder: Path) -> Upload:
    from geovr_core.sources.table_file import TABLE_SUFFIXES

    entries = list(folder.iterdir())
    top = entries[0] if len(entries) == 1 and entries[0].is_dir() else folder
    files = sorted(path for path in top.rglob("*") if path.is_file())
    pictures = {path.parent for path in files if path.suffix.lower() in pixels.SUFFIXES}
    # Beside pictures, these are sidecars and notes.
    suffixes = TABLE_SUFFIXES - {".json", ".txt"} if pictures else TABLE_SUFFIXES
    return Upload(
        top,
        tables=[path for path in files if path.suffix.lower() in suffixes],
        vectors=[path for path in files if path.suffix.lower() == ".npy"],
        photos=Path(os.path.commonpath(list(pictures))) if pictures else None,
    )
