"""The SQLite file that says what a library holds."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from geovr_core.errors import GeoVRError

FORMAT_VERSION = 1
BUSY_SECONDS = 120
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

Parameters = Sequence[Any] | Mapping[str, Any]


def id_list(ids: Iterable[int]) -> str:
    """Any number of ids as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps([int(number) for number in ids])


class Catalogue:
    """Safe in many threads and processes: readers never wait, and writers take turns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        if not path.exists():
            self._create()
        (version,) = self.query("PRAGMA user_version")[0]
        if version > FORMAT_VERSION:
            self.close()
            raise GeoVRError(
                f"The library {path.parent} has format {version}, from a newer GeoVR than this "
                f"one (format {FORMAT_VERSION}). Upgrade GeoVR to open it."
            )
        if version < 1:
            raise GeoVRError(f"{path} is not a GeoVR catalogue. Choose another --library folder.")

    def query(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        with self._plain_errors():
            return self._connection().execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first value of the first row, or None."""
        rows = self.query(sql, parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All of it happens or none, and it sees one state. An inner one joins the outer."""
        with self._plain_errors():
            connection = self._connection()
            if connection.in_transaction:
                yield connection
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection

    def meta(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", [key])

    def set_meta(self, key: str, value: str | int) -> None:
        self.query("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, value])

    def close(self) -> None:
        """This thread's connection. Other threads' close when those end."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    def damaged(self) -> GeoVRError:
        return GeoVRError(
            f"The catalogue {self.path} is damaged. Put back a copy of it, or import the originals "
            "into a new --library folder."
        )

    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            self._local.connection = connection
        return self._local.connection

    def _create(self) -> None:
        """Built aside and renamed, so that no kill leaves half a schema."""
        draft = self.path.with_suffix(".draft")
        schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        with FileLock(self.path.with_suffix(".lock")), self._plain_errors():
            if self.path.exists():
                return
            draft.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript(
                    f"""PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL;
                    PRAGMA journal_mode = OFF; BEGIN; {schema} COMMIT;
                    PRAGMA user_version = {FORMAT_VERSION}; PRAGMA journal_mode = WAL;"""
                )
            draft.replace(self.path)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                raise self.damaged() from error
            raise GeoVRError(
                f"The library {self.path.parent} cannot be used: {error}. Check that its disk has "
                "room and can be written to, then run `geovr check`."
            ) from error
