"""Photos in a folder and its subfolders."""

import os
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from pathlib import Path

from geovr_core.errors import GeoVRError
from geovr_core.sources.files import Files
from geovr_core.sources.metadata import Metadata
from geovr_core.sources.pixels import SUFFIXES
from geovr_core.sources.record import Listing, PhotoRecord, Skipped
from geovr_core.sources.sidecars import read_metadata

MAX_FILES = 500_000

_RAW = {".arw", ".cr2", ".cr3", ".crw", ".dng", ".nef", ".orf", ".pef", ".raf", ".rw2", ".srw"}
_VIDEO = {".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".mts", ".webm", ".wmv"}
_UNSUPPORTED = (
    dict.fromkeys(_RAW, "raw files are not read; export it as JPEG")
    | dict.fromkeys((".jxl", ".jp2", ".psd"), "this format is not read; export it as JPEG")
    | dict.fromkeys(_VIDEO, "videos are not imported")
)
_SYSTEM_FOLDERS = {"__macosx", "@eadir", "$recycle.bin", "#recycle", "system volume information"}
_WRAPPERS = {"takeout", "google photos", "google fotos", "dcim"}


class ConceptsFrom(StrEnum):
    SUBFOLDERS = "subfolders"
    """The topmost subfolder's name, or for a photo in none, the folder's own."""
    KEYWORDS = "keywords"


def read_folder(
    path: Path,
    *,
    concept: str | None = None,
    concepts_from: ConceptsFrom = ConceptsFrom.SUBFOLDERS,
    owner: str | None = None,
    ignore: Path | None = None,
) -> Listing:
    """One record for each picture under the folder, or for a single picture, in name order.

    `concept` and `owner` apply to every photo, whatever its metadata says. The subfolder `ignore`
    is left out.
    """
    root = path.resolve() if path.is_dir() else path.parent.resolve()
    listed = photo_files(root, {ignore}) if path.is_dir() else [root / path.name]
    entries = list(islice(listed, MAX_FILES + 1))
    if len(entries) > MAX_FILES:
        raise GeoVRError(f"{path} holds over {MAX_FILES:,} photos. Import it in parts.")
    if not entries:
        raise GeoVRError(f"{path} holds no JPEG, PNG, WebP, TIFF or HEIC files.")
    files = Files()

    def record(photo: Path) -> PhotoRecord:
        found = read_metadata(photo, files)
        concepts = (concept,) if concept else _concepts(photo, root, found, concepts_from)
        return record_of(photo, found, concepts, owner)

    records = (entry if isinstance(entry, Skipped) else record(entry) for entry in entries)
    return Listing(records, len(entries))


def record_of(
    photo: Path, found: Metadata, concepts: tuple[str, ...], owner: str | None
) -> PhotoRecord:
    lat, lon = found.position or (None, None)
    return PhotoRecord(
        path=str(photo),
        lat=lat,
        lon=lon,
        concepts=concepts,
        owner=owner or found.author,
        author=found.author if owner and owner != found.author else None,
        taken=found.taken,
        title=found.title,
        tags=found.keywords,
        note=f"no location: {found.problem}" if found.problem and not found.position else None,
    )


def photo_files(folder: Path, seen: set[Path | None]) -> Iterator[Path | Skipped]:
    """The pictures under a folder, and the files that someone could take for pictures."""
    if folder in seen:  # A link leads back to it.
        return
    seen.add(folder)
    try:
        with os.scandir(folder) as listing:
            entries = sorted((entry.name, entry.is_dir(), entry.is_file()) for entry in listing)
    except OSError as error:
        yield Skipped(str(folder), f"the folder cannot be read: {error.strerror}")
        return
    for name, is_folder, is_file in entries:
        path = folder / name
        suffix = path.suffix.lower()
        if is_folder:
            if not name.startswith(".") and name.lower() not in _SYSTEM_FOLDERS:
                yield from photo_files(path.resolve(), seen)
        elif suffix in _UNSUPPORTED:
            yield Skipped(str(path), _UNSUPPORTED[suffix])
        elif suffix in SUFFIXES:
            if name.startswith("._"):
                yield Skipped(str(path), "a macOS resource file, not a picture")
            else:
                yield path if is_file else Skipped(str(path), "a broken link, or not a file")


def _concepts(photo: Path, root: Path, found: Metadata, source: ConceptsFrom) -> tuple[str, ...]:
    if source == ConceptsFrom.KEYWORDS:
        return found.keywords
    # A linked subfolder lies outside the root, and only its own name is known.
    below = (
        photo.parent.relative_to(root).parts if photo.is_relative_to(root) else photo.parts[-2:-1]
    )
    subfolders = tuple(name for name in below if name.lower() not in _WRAPPERS)
    return subfolders[:1] or (root.name or "photos",)  # A drive or a network share has no name.
