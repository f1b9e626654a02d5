"""Jobs: long work that outlives the page or the process that asked for it."""

import json
import time
import zlib
from dataclasses import dataclass
from typing import Any, Literal

from geovr_core.errors import GeoVRError
from geovr_core.library.catalogue import Catalogue

State = Literal["waiting", "running", "cancelling", "done", "failed", "cancelled"]

RESUMABLE_SECONDS = 7 * 86400
"""How long after it ended a job is listed, and its notes are trusted."""

_ACTIVE_STATES = ("waiting", "running", "cancelling")
_ACTIVE = f"state IN {_ACTIVE_STATES}"


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    title: str
    parameters: dict[str, Any]
    state: State
    """A job whose process was killed stays `running` until a worker takes it up again."""
    starts: int
    step: str
    done: int
    total: int
    seconds_left: float | None
    result: Any
    error: str | None
    updated: float

    @property
    def active(self) -> bool:
        return self.state in _ACTIVE_STATES


class Notes:
    """A job's JSON values by key. Each is committed at once."""

    def __init__(self, catalogue: Catalogue, job_id: int) -> None:
        self._catalogue, self._job_id = catalogue, job_id

    def get(self, key: str) -> Any:
        packed = self._catalogue.value(
            "SELECT value FROM job_notes WHERE job_id = ? AND key = ?", [self._job_id, key]
        )
        return packed and json.loads(zlib.decompress(packed))

    def __setitem__(self, key: str, value: Any) -> None:
        packed = zlib.compress(json.dumps(value).encode(), 1)
        self._catalogue.query(
            "INSERT OR REPLACE INTO job_notes VALUES (?, ?, ?)", [self._job_id, key, packed]
        )

    def forget(self, prefix: str = "") -> None:
        self._catalogue.query(
            "DELETE FROM job_notes WHERE job_id = ? AND substr(key, 1, ?) = ?",
            [self._job_id, len(prefix), prefix],
        )


class Jobs:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def all(self) -> list[Job]:
        """The active ones in their order, then the ended ones, latest first."""
        return self.active() + self._select(f"WHERE NOT {_ACTIVE} ORDER BY updated DESC")

    def active(self, kind: str | None = None) -> list[Job]:
        return self._select(f"WHERE {_ACTIVE} AND kind = coalesce(?, kind) ORDER BY id", kind)

    def get(self, job_id: int) -> Job:
        for job in self._select("WHERE id = ?", job_id):
            return job
        raise GeoVRError(f"There is no job {job_id}. `geovr jobs` lists them.")

    def notes(self, job_id: int) -> Notes:
        return Notes(self._catalogue, job_id)

    def add(self, kind: str, title: str, parameters: dict[str, Any]) -> Job:
        """Queue a job. If the same one is unfinished, that one goes on instead."""
        text = json.dumps(parameters, sort_keys=True)
        with self._catalogue.transaction() as connection:
            connection.execute(
                f"DELETE FROM jobs WHERE NOT {_ACTIVE} AND updated < ?",
                [time.time() - RESUMABLE_SECONDS],
            )
            job_id = self._catalogue.value(
                "SELECT id FROM jobs WHERE kind = ? AND parameters = ? AND state != 'done'",
                [kind, text],
            ) or self._catalogue.value(
                """INSERT INTO jobs (kind, title, parameters, updated) VALUES (?, ?, ?, ?)
                RETURNING id""",
                [kind, title, text, time.time()],
            )
            return self.requeue(job_id)

    def requeue(self, job_id: int) -> Job:
        self._catalogue.query(
            """UPDATE jobs SET state = 'waiting', starts = 0, error = NULL
            WHERE id = ? AND state IN ('failed', 'cancelled', 'cancelling')""",
            [job_id],
        )
        return self.get(job_id)

    def start(self, job_id: int) -> Job | None:
        """The job, unless it has ended or been cancelled. The caller holds its kind's lock."""
        with self._catalogue.transaction():
            self.end(job_id, "cancelled", only_if="cancelling")
            started = self._catalogue.value(
                f"""UPDATE jobs SET state = 'running', starts = starts + 1, seconds_left = NULL
                WHERE id = ? AND {_ACTIVE} RETURNING id""",
                [job_id],
            )
            return self.get(job_id) if started else None

    def advance(self, job_id: int, step: str, done: int, total: int, left: float | None) -> bool:
        """Record progress. Returns whether the job should go on."""
        state = self._catalogue.value(
            """UPDATE jobs SET step = ?, done = ?, total = ?, seconds_left = ?, updated = ?
            WHERE id = ? RETURNING state""",
            [step, int(done), int(total), left, time.time(), job_id],
        )
        return state in ("running", "waiting")

    def set_result(self, job_id: int, result: Any) -> None:
        self._catalogue.query(
            "UPDATE jobs SET result = ? WHERE id = ?", [json.dumps(result), job_id]
        )

    def end(
        self, job_id: int, state: State, error: str | None = None, only_if: State | None = None
    ) -> None:
        with self._catalogue.transaction():
            self._catalogue.query(
                """UPDATE jobs SET state = ?, error = ?, seconds_left = NULL, updated = ?
                WHERE id = ? AND state = coalesce(?, state)""",
                [state, error, time.time(), job_id, only_if],
            )
            if state == "done":
                self.notes(job_id).forget()

    def cancel(self, job_id: int) -> None:
        """A running job stops at its next report of progress, and keeps what it has done."""
        with self._catalogue.transaction():
            self.end(job_id, "cancelled", only_if="waiting")
            self.end(job_id, "cancelling", only_if="running")

    def dismiss(self, job_id: int) -> None:
        """Forget a job that has ended."""
        self._catalogue.query(f"DELETE FROM jobs WHERE id = ? AND NOT {_ACTIVE}", [job_id])

    def _select(self, clause: str, *parameters: str | int | None) -> list[Job]:
        rows = self._catalogue.query(f"SELECT * FROM jobs {clause}", parameters)
        return [
            Job(**{**row, **{name: json.loads(row[name]) for name in ("parameters", "result")}})
            for row in rows
        ]
