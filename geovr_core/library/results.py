"""Cached results. All of them can be computed again, so no fault here reaches the user."""

import hashlib
import json
import sqlite3
import threading
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

MOST_BYTES = 512 * 2**20


@cache
def code_version() -> str:
    """A digest of the core's source, so that no change of code can meet an older result."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


class Results:
    """JSON values under keys that name all their inputs. The oldest go first when it is full."""

    def __init__(self, path: Path, most_bytes: int = MOST_BYTES) -> None:
        self.path = path
        self._most_bytes = most_bytes
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def get(self, key: object) -> Any:
        """The value, or None. zlib's checksum tells a damaged one."""
        for (packed,) in self._run("SELECT value FROM results WHERE key = ?", _digest(key)):
            with suppress(zlib.error, TypeError):
                return json.loads(zlib.decompress(packed))
        return None

    def put(self, key: object, value: Any) -> None:
        self.put_all({key: value})

    def put_all(self, entries: Mapping[object, Any]) -> None:
        fields = [
            field
            for key, value in entries.items()
            for field in (_digest(key), zlib.compress(json.dumps(value).encode(), 1))
        ]
        slots = ", ".join(["(?, ?)"] * len(entries))
        self._run(f"INSERT OR REPLACE INTO results VALUES {slots}", *fields)
        self._run(
            """DELETE FROM results WHERE rowid <= (
                SELECT first + (last - first) / 4
                FROM (SELECT min(rowid) AS first FROM results),
                    (SELECT max(rowid) AS last FROM results),
                    pragma_page_count, pragma_freelist_count, pragma_page_size
                WHERE (page_count - freelist_count) * page_size > ?)""",
            self._most_bytes,
        )

    def remember(self, key: object, compute: Callable[[], Any]) -> Any:
        """The cached value, or else the computed one, which is then cached."""
        if (found := self.get(key)) is None:
            found = [compute()]
            self.put(key, found)
        return found[0]

    def clear(self) -> None:
        self._run("DELETE FROM results")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _run(self, sql: str, *parameters: Any) -> list[Any]:
        with self._lock:
            try:
                return self._connect().execute(sql, parameters).fetchall()
            except sqlite3.OperationalError:  # Busy, full or read-only: do without.
                return []
            except sqlite3.DatabaseError:
                self._discard()
                return []

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            connection = sqlite3.connect(
                self.path, timeout=2, isolation_level=None, check_same_thread=False
            )
            connection.executescript(
                """PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
                CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, value BLOB);"""
            )
            self._connection = connection
        return self._connection

    def _discard(self) -> None:
        self.close()
        for ending in ("", "-wal", "-shm"):
            with suppress(OSError):
                Path(f"{self.path}{ending}").unlink()


def _digest(key: object) -> bytes:
    return hashlib.sha256(f"{code_version()}{key!r}".encode()).digest()[:16]
