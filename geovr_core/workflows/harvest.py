"""Filling one concept: which search results to take, and getting their pictures stored."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace

from geovr_core.library.jobs import Notes
from geovr_core.library.store import Store
from geovr_core.sources.record import Skipped
from geovr_core.sources.services import Hit, Query, Service, ServiceError, Temporary, Throttled
from geovr_core.workflows.ingest import ingest

_QUEUED_DOWNLOADS = 16
_FAILURES_IN_A_ROW = 8


@dataclass
class Collected:
    """How one concept fared."""

    concept: str
    words: list[str]
    photos: int = 0
    """In the concept now."""
    added: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    """Search results that were left out, by reason."""
    notes: list[str] = field(default_factory=list)
    error: str | None = None


@dataclass(frozen=True)
class Limits:
    per_word: int
    per_photographer: int


class _ConceptNotes:
    """The part of a job's notes that can go once a concept is complete."""

    def __init__(self, notes: Notes, concept: str) -> None:
        self._notes, self._prefix = notes, f"of {concept}\n"

    def get(self, key: str) -> object:
        return self._notes.get(self._prefix + key)

    def __setitem__(self, key: str, value: object) -> None:
        self._notes[self._prefix + key] = value

    def forget(self) -> None:
        self._notes.forget(self._prefix)


class Harvest:
    """Run again after a stop, it replays the kept replies and passes over the stored photos."""

    def __init__(self, store: Store, notes: Notes, concept: str, limits: Limits) -> None:
        self._store, self._concept, self._limits = store, concept, limits
        self.kept_notes = _ConceptNotes(notes, concept)
        existing = store.concepts.find(concept)
        photos = store.photos.all(existing) if existing else []
        self._members = {photo.path for photo in photos}
        self._owners = Counter(photo.owner for photo in photos)
        self._seen: set[str] = set()
        self._pending: dict[Future[str | None], tuple[Service, Hit]] = {}
        self._failures_in_a_row: Counter[Service] = Counter()
        self.dropped: Counter[str] = Counter()
        self.taken = 0
        """Photos of the current word that are in the concept."""
        self.failures: dict[Service, ServiceError] = {}
        """Services that gave out during the current word."""
        self.stopping = False
        """Tells downloads that are sitting out a pause to give up."""

    def gather(self, query: Query, services: Sequence[Service], pulse: Callable[[], None]) -> None:
        """Take a word's photos from the services in turn. `pulse` runs often, and may raise."""
        self.taken, self.failures, self._failures_in_a_row = 0, {}, Counter()
        results = self._interleaved(query, services)
        pools = {each: ThreadPoolExecutor(each.image_rules.at_once) for each in services}
        try:
            while True:
                if self._has_room() and (result := next(results, None)):
                    service, hit = result
                    if self._admit(hit):
                        self._pending[pools[service].submit(self._fetch, service, hit)] = result
                elif self._pending:
                    for download in wait(self._pending, 0.25, FIRST_COMPLETED).done:
                        self._settle(download)
                else:
                    return
                pulse()
        finally:
            self.stopping = bool(self._pending)
            for download in self._pending:
                download.cancel()
            for pool in pools.values():
                pool.shutdown()

    def _has_room(self) -> bool:
        return len(self._pending) < min(_QUEUED_DOWNLOADS, self._limits.per_word - self.taken)

    def _interleaved(
        self, query: Query, services: Sequence[Service]
    ) -> Iterator[tuple[Service, Hit]]:
        searches = deque((each, each.search(query, self.kept_notes)) for each in services)
        while searches:
            service, search = searches.popleft()
            try:
                result = None if service in self.failures else next(search, None)
            except ServiceError as error:
                self.failures[service] = error
                continue
            if result is None:
                continue
            searches.append((service, search))
            path = result.path if isinstance(result, Skipped) else result.record.path
            if path in self._seen:
                continue
            self._seen.add(path)
            if isinstance(result, Skipped):
                self.dropped[result.reason] += 1
            else:
                yield service, result

    def _admit(self, hit: Hit) -> bool:
        """Settles what needs no download, and returns whether this hit does."""
        path, owner = hit.record.path, hit.record.owner
        if path in self._members:
            self.taken += 1
        elif reason := self.kept_notes.get(path):
            self.dropped[str(reason)] += 1
        elif owner and self._owners[owner] >= self._limits.per_photographer:
            self.dropped["over the limit for one photographer"] += 1
        else:
            self._owners[owner] += 1
            if not (stored := self._store.photos.find(path)):
                return True
            self._store.concepts.add_members(self._concept, [stored.id])
            self.taken += 1
        return False

    def _fetch(self, service: Service, hit: Hit) -> str | None:
        """Returns why the photo is of no use, if so. Storing it at once leaves a kill little."""
        if service in self.failures:
            raise self.failures[service]
        try:
            record = replace(service.download(hit), concepts=(self._concept,))
        except Throttled as error:
            self.failures[service] = error
            raise
        except Temporary:
            raise
        except ServiceError as error:
            reason = f"download refused ({str(error).rstrip('.')})"
        else:
            if ingest(self._store, [record]).skipped:
                reason = "not a readable picture"
            elif self._store.photos.find(record.path) is None:
                reason = "copy of another photo"
            else:
                return None
        self.kept_notes[hit.record.path] = reason
        return reason

    def _settle(self, download: Future[str | None]) -> None:
        service, hit = self._pending.pop(download)
        try:
            reason = download.result()
            self._failures_in_a_row[service] = 0
        except ServiceError as error:
            reason = "download failed"
            self._failures_in_a_row[service] += 1
            if self._failures_in_a_row[service] == _FAILURES_IN_A_ROW:
                self.failures.setdefault(service, error)
        if reason:
            self.dropped[reason] += 1
            self._owners[hit.record.owner] -= 1
        else:
            self.taken += 1
