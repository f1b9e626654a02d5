"""The user's own folders and tables into the library."""

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import checked_name
from geovr_core.library.jobs import Job
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.sources.folder import ConceptsFrom, read_folder
from geovr_core.sources.pixels import SUFFIXES
from geovr_core.sources.record import Listing, PhotoRecord, Skipped
from geovr_core.sources.text import tidy
from geovr_core.spreadsheet import to_csv
from geovr_core.workflows import jobs, uploads
from geovr_core.workflows.ingest import Ingested, ingest
from geovr_core.workflows.task import Task
from geovr_core.workflows.wording import counted

PREVIEW_ENTRIES = 5000
PREVIEW_SECONDS = 2
LISTED = 10
"""How many skipped files are shown. The CSV file has them all."""


@dataclass(frozen=True)
class ImportRequest:
    """What to import. Paths are text, so that a job can store the request."""

    source: str
    concept: str | None = None
    concept_column: str | None = None
    concepts_from: str = ConceptsFrom.SUBFOLDERS
    owner: str | None = None
    columns: Mapping[str, str | None] = field(default_factory=dict)
    photos: str | None = None
    vectors: str | None = None

    @property
    def is_table(self) -> bool:
        path = typed_path(self.source)
        return not path.is_dir() and path.suffix.lower() not in SUFFIXES


def typed_path(text: str | Path) -> Path:
    """A path as typed or pasted: Windows and macOS copy it in quotes."""
    path = Path(re.sub(r"^'(.*)'$", r"\1", str(text).strip().strip('"')))
    return (path.expanduser() if path.parts[:1] == ("~",) else path).absolute()


def read_source(store: Store, request: ImportRequest) -> Listing:
    """The records that the request would import. A fault of the whole source raises at once."""
    source = typed_path(request.source)
    if not request.source.strip() or not source.exists():
        raise GeoVRError(f"There is no folder or file “{request.source}”. Check the path.")
    if source.suffix.lower() == ".zip" and source.is_file():
        raise GeoVRError(f"{source.name} is an archive. Unpack it, and import the folder.")
    concept = None if request.concept is None else checked_name(request.concept)
    owner = tidy(request.owner or "") or None
    if request.concepts_from not in tuple(ConceptsFrom):
        raise GeoVRError(f"Concepts come from one of: {', '.join(ConceptsFrom)}.")
    if request.is_table:
        return _read_table(source, request, concept, owner)
    if request.concept_column or request.columns or request.photos or request.vectors:
        raise GeoVRError(f"Columns, vectors and a photos folder go with a table; {source} is none.")
    return read_folder(
        source,
        concept=concept,
        concepts_from=ConceptsFrom(request.concepts_from),
        owner=owner,
        ignore=store.pictures.folder,
    )


def _read_table(
    source: Path, request: ImportRequest, concept: str | None, owner: str | None
) -> Listing:
    from geovr_core.sources.table import read_table  # pandas is slow to load.

    if request.concepts_from != ConceptsFrom.SUBFOLDERS:
        raise GeoVRError("A table's concepts come from a column. Name it with --concept-column.")
    return read_table(
        source,
        concept=concept,
        concept_column=request.concept_column,
        owner=owner,
        columns=request.columns,
        photos=typed_path(request.photos) if request.photos else None,
        vectors=typed_path(request.vectors) if request.vectors else None,
    )


def import_photos(store: Store, request: ImportRequest, progress: Progress = silent) -> Ingested:
    """Store what is new or changed. Stopped anywhere, it can simply be run again."""
    listing = read_source(store, request)
    records = (uploads.detached(store, entry) for entry in listing)
    imported = ingest(store, records, progress, listing.total)
    store.pictures.free_unused()  # An earlier run may have been stopped just before it did.
    return imported


@dataclass(frozen=True)
class Preview:
    """The start of a source, read without decoding any picture."""

    total: int
    records: list[PhotoRecord]
    skipped: list[Skipped]

    @property
    def seen(self) -> int:
        return len(self.records) + len(self.skipped)


def preview(store: Store, request: ImportRequest) -> Preview:
    listing = read_source(store, request)
    found = Preview(listing.total, [], [])
    deadline = None
    for entry in islice(listing, PREVIEW_ENTRIES):
        if isinstance(entry, Skipped):
            found.skipped.append(entry)
        else:
            found.records.append(entry)
        deadline = deadline or time.monotonic() + PREVIEW_SECONDS
        if time.monotonic() > deadline:
            break
    return found


def summary(imported: Ingested) -> str:
    return (
        f"{imported.added:,} added, {imported.updated:,} updated, "
        f"{imported.present:,} already present, {len(imported.skipped):,} skipped."
    )


def details(imported: Ingested, shown: Callable[[str], str] = str) -> list[str]:
    """What follows the summary, with each path as it is to be `shown`."""
    lines = []
    if names := sorted(imported.concepts, key=str.casefold):
        more = f" and {len(names) - LISTED:,} more" if len(names) > LISTED else ""
        lines.append(f"{counted(len(names), 'concept')}: {', '.join(names[:LISTED])}{more}.")
    if imported.unplaced:
        photos = counted(imported.unplaced, "photo")
        lines.append(f"{photos} with no position: kept for search, and left off the map.")
    for label, entries in (("Skipped", imported.skipped), ("Kept", imported.notes)):
        lines += [f"{label} {shown(entry.path)}: {entry.reason}" for entry in entries[:LISTED]]
        if len(entries) > LISTED:
            lines.append(f"… and {len(entries) - LISTED:,} more.")
    return lines


def to_json(imported: Ingested) -> dict[str, Any]:
    return {
        **{name: getattr(imported, name) for name in ("added", "updated", "present", "unplaced")},
        "skipped": len(imported.skipped),
        "concepts": sorted(imported.concepts),
        "skipped_files": [vars(entry) for entry in imported.skipped],
        "notes": [vars(entry) for entry in imported.notes],
    }


def write_skipped(imported: Ingested, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = to_csv(map(vars, imported.skipped), ("path", "reason"))
    path.write_bytes(text.encode("utf-8-sig", errors="replace"))


def skipped_file(store: Store, job_id: int | None = None) -> Path:
    """Where a job's list of the skipped is kept, or the command line's latest."""
    return store.folder / "skipped" / f"{job_id or 'latest'}.csv"


def submit_import(store: Store, request: ImportRequest) -> Job:
    title = f"Import {typed_path(request.source).name or request.source}"
    return jobs.submit(store, "import", title, **vars(request))


def import_job(task: Task, **parameters: Any) -> dict[str, Any]:
    store, request = task.store, ImportRequest(**parameters)
    if (result := task.notes.get("result")) is None:
        imported = import_photos(store, request, task.progress)
        if imported.skipped:
            write_skipped(imported, skipped_file(store, task.job_id))
        if imported.kept and not request.vectors:
            jobs.submit(store, "index", "Prepare the imported photos")
        result = {
            "summary": summary(imported),
            "details": details(imported, lambda path: PurePath(path).name),
            "concepts": sorted(imported.concepts, key=str.casefold)[:LISTED],
            "skipped": len(imported.skipped),
        }
        task.notes["result"] = result  # The upload cannot be read again once it is discarded.
    uploads.discard(store, typed_path(request.source))
    return result
