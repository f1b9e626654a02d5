"""Dropping collected photos that their owners have withdrawn."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any

from geovr_core.errors import GeoVRError
from geovr_core.library.jobs import Job
from geovr_core.library.photos import Photo
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.sources.services import Service, ServiceError, services
from geovr_core.workflows import jobs
from geovr_core.workflows.task import Task


@dataclass
class Refreshed:
    checked: int = 0
    dropped: int = 0


def start_refreshing(store: Store, concepts: Sequence[str] = ()) -> Job:
    return jobs.resume(store, _queue(store, concepts).id)


def refresh(store: Store, concepts: Sequence[str] = (), progress: Progress = silent) -> Refreshed:
    """Drop the collected photos, of some concepts or of all, that are no longer public."""
    job = jobs.run_here(store, _queue(store, concepts), progress)
    if job.state != "done":
        raise GeoVRError(job.error or "The refresh was cancelled. Run it again to go on.")
    return Refreshed(**job.result)


def refresh_job(task: Task, concepts: list[str]) -> dict[str, Any]:
    store = task.store
    groups = [store.photos.all(store.concepts.get(name)) for name in concepts]
    photos = {photo.id: photo for group in groups or [store.photos.all()] for photo in group}
    tally = Refreshed(**task.notes.get("tally") or {})
    due: dict[type[Service], list[Photo]] = {}
    for name, service in services().items():
        reached = task.notes.get(name) or 0
        due[service] = [
            p for _, p in sorted(photos.items()) if p.service == name and p.id > reached
        ]
    total = tally.checked + sum(map(len, due.values()))
    errors = []
    try:
        for service in filter(due.get, due):
            try:
                _check(task, service, due[service], tally, total)
            except ServiceError as error:
                errors.append(error)
    finally:
        store.pictures.free_unused()
    if errors:
        raise errors[0]
    return asdict(tally)


def _queue(store: Store, concepts: Sequence[str]) -> Job:
    names = [store.concepts.get(name).name for name in concepts]
    return store.jobs.add("refresh", "Check that collected photos are public", {"concepts": names})


def _check(
    task: Task, service: type[Service], photos: list[Photo], tally: Refreshed, total: int
) -> None:
    def pulse(seconds: float = 0) -> None:
        task.progress(f"Asking {service.label}", tally.checked, total)

    with closing(service(pulse)) as client:
        verdicts = client.withdrawn([photo.path for photo in photos])
        for photo, (_, withdrawn) in zip(photos, verdicts, strict=True):
            with task.store.catalogue.transaction():
                if withdrawn:
                    task.store.photos.remove([photo.id])
                tally.checked += 1
                tally.dropped += withdrawn
                task.notes[service.name], task.notes["tally"] = photo.id, asdict(tally)
            pulse()
