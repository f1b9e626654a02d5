"""A job as the code that does its work sees it."""

import math
import threading
import time
from typing import Any

from geovr_core.library.jobs import Job
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent

_SECONDS_BETWEEN_WRITES = 0.3
_SECONDS_BEFORE_ESTIMATE = 2


class Cancelled(Exception):
    """Raised by `Task.progress`. It is no GeoVRError, so that no skip of a bad item absorbs it."""


class Task:
    def __init__(self, store: Store, job_id: int, watcher: Progress = silent) -> None:
        self.store, self.job_id = store, job_id
        self.notes = store.jobs.notes(job_id)
        self._watcher = watcher
        self._forecast = Forecast()
        self._lock = threading.Lock()
        self._written = ("", 0.0)
        self._wanted = True

    def progress(self, step: str, done: int, total: int) -> None:
        """A `Progress` for any thread. Raises Cancelled once the job is no longer wanted."""
        with self._lock:
            now = time.monotonic()
            left = self._forecast.seconds_left(done, total, now)
            last_step, last_time = self._written
            if self._wanted and (step != last_step or now - last_time > _SECONDS_BETWEEN_WRITES):
                self._written = step, now
                self._wanted = self.store.jobs.advance(self.job_id, step, done, total, left)
            if not self._wanted:
                raise Cancelled
            self._watcher(step, done, total)

    def report(self, result: Any) -> None:
        """Publish the result so far. It stays if the job then fails or is cancelled."""
        self.store.jobs.set_result(self.job_id, result)


class Forecast:
    """Time left, from the pace of the later half or so: a resumed job races through its start."""

    def __init__(self) -> None:
        self._done, self._began = math.inf, 0.0
        self._older = self._newer = (0.0, 0)

    def seconds_left(self, done: int, total: int, now: float) -> float | None:
        if done < self._done:  # Another step has begun.
            self._began = now
            self._older = self._newer = (now, done)
        self._done = done
        if now - self._newer[0] > max(self._newer[0] - self._began, _SECONDS_BEFORE_ESTIMATE):
            self._older, self._newer = self._newer, (now, done)
        seconds, items = now - self._older[0], done - self._older[1]
        if seconds < _SECONDS_BEFORE_ESTIMATE or items <= 0 or done >= total:
            return None
        return (total - done) * seconds / items


def status_line(job: Job) -> str:
    """Where a job stands, in words."""
    if job.state != "running":
        return job.error or {"waiting": "Waiting to start"}.get(job.state, job.state.capitalize())
    counts = f"{job.done:,} of {job.total:,}" if job.done < job.total > 1 else ""
    left = _time_left(job.seconds_left) if job.seconds_left else ""
    return " · ".join(filter(None, (job.step or "Starting", counts, left)))


def _time_left(seconds: float) -> str:
    if seconds < 60:
        return f"about {max(5, 5 * round(seconds / 5))} s left"
    if seconds < 5400:
        return f"about {round(seconds / 60)} min left"
    return f"about {round(seconds / 3600)} h left"
