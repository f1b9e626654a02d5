"""Running jobs, in a detached worker or in the caller's process.

Jobs of one kind take turns under that kind's file lock, and kinds run side by side. A kill
releases the lock, so an active job whose lock is free was interrupted, and is run again.
"""

import os
import pkgutil
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from filelock import Timeout

from geovr_core.errors import GeoVRError
from geovr_core.library.jobs import Job
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.workflows.task import Cancelled, Task

KINDS = {
    "annotator": "geovr_core.workflows.annotator:annotator_job",
    "collect": "geovr_core.workflows.collect:collect_job",
    "import": "geovr_core.workflows.importing:import_job",
    "index": "geovr_core.workflows.indexing:index_job",
    "refresh": "geovr_core.workflows.refresh:refresh_job",
    "sample": "geovr_core.workflows.sample:sample_job",
}
"""Each names a function `(task, **parameters) -> JSON result` that is safe to run again."""

MOST_STARTS = 8
_WORKER_START_SECONDS = 10
_spawned: dict[tuple[str, str], float] = {}


def submit(store: Store, kind: str, title: str, **parameters: Any) -> Job:
    """Queue a job for the background. Parameters are stored, so none may be a secret."""
    job = store.jobs.add(kind, title, parameters)
    _wake(store, kind)
    return job


def resume(store: Store, job_id: int) -> Job:
    """Go on, in the background, with a job that failed, was cancelled or was interrupted."""
    job = store.jobs.requeue(job_id)
    _wake(store, job.kind)
    return job


def cancel(store: Store, job_id: int) -> Job:
    job = store.jobs.get(job_id)
    store.jobs.cancel(job_id)
    with _turn(store, job.kind) as nobody_runs_it:
        if nobody_runs_it:
            store.jobs.end(job_id, "cancelled", only_if="cancelling")
    return store.jobs.get(job_id)


def keep_going(store: Store) -> list[Job]:
    """The active jobs, after seeing that each has a worker. Cheap enough to call every second."""
    active = store.jobs.active()
    for kind in {job.kind for job in active}:
        since = time.monotonic() - _spawned.get((str(store.folder), kind), -float("inf"))
        if since > _WORKER_START_SECONDS:
            _wake(store, kind)
    return active


def is_interrupted(store: Store, job: Job) -> bool:
    with _turn(store, job.kind) as free:
        return free and job.state == "running"


def run_here(store: Store, job: Job, progress: Progress = silent) -> Job:
    """Run a queued job in this process, or follow whoever does. Returns it once it has ended."""
    try:
        while job.active:
            with _turn(store, job.kind, patience=0.25) as mine:
                if mine:
                    _perform(store, job, progress)
            job = store.jobs.get(job.id)
            if job.active:
                progress(job.step or "Waiting for an earlier job", job.done, job.total)
    except KeyboardInterrupt:
        store.jobs.cancel(job.id)
        raise
    finally:
        if any(other.state == "waiting" for other in store.jobs.active(job.kind)):
            _wake(store, job.kind)
    return job


def work(store: Store, kind: str) -> None:
    """Run the jobs of a kind until there are none."""
    # Looking again after the lock is released catches a job that came in just before.
    while store.jobs.active(kind):
        with _turn(store, kind, patience=2) as mine:
            if not mine:
                return
            for job in store.jobs.active(kind):
                try:
                    _perform(store, job, silent)
                except Exception:
                    if store.jobs.get(job.id).active:  # It could not even be marked as failed.
                        raise


def _perform(store: Store, queued: Job, watcher: Progress) -> None:
    if (job := store.jobs.start(queued.id)) is None:
        return
    task = Task(store, job.id, watcher)
    try:
        if job.starts > MOST_STARTS:
            raise GeoVRError(
                "It was interrupted again and again. Check for free memory and resume."
            )
        task.report(pkgutil.resolve_name(KINDS[job.kind])(task, **job.parameters))
    except Cancelled:
        store.jobs.end(job.id, "cancelled", only_if="cancelling")
    except KeyboardInterrupt:
        store.jobs.end(job.id, "cancelled")
        raise
    except GeoVRError as error:
        store.jobs.end(job.id, "failed", str(error))
    except Exception as error:
        with (store.folder / "jobs.log").open("a", encoding="utf-8") as log:
            traceback.print_exc(file=log)
        fault = f"GeoVR met an unexpected {type(error).__name__}. See jobs.log in the library."
        store.jobs.end(job.id, "failed", fault)
        raise
    else:
        store.jobs.end(job.id, "done")


@contextmanager
def _turn(store: Store, kind: str, patience: float = 0) -> Iterator[bool]:
    """Holds the kind's lock if it can be had, and says whether it could."""
    lock = store.lock(f"jobs-{kind}")
    with suppress(Timeout):
        lock.acquire(timeout=patience)
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _wake(store: Store, kind: str) -> None:
    """Start a worker unless one is at work. It gets keys and addresses from the environment."""
    with _turn(store, kind) as idle:
        if not idle:
            return
    flags = ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP", "BELOW_NORMAL_PRIORITY_CLASS")
    with (store.folder / "jobs.log").open("ab") as log:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(store.folder), kind],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in flags),
        )
    _spawned[str(store.folder), kind] = time.monotonic()
    threading.Thread(target=worker.wait, daemon=True).start()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    work(Store(sys.argv[1]), sys.argv[2])
