"""Features for photos that are still coming in."""

from concurrent.futures import Future, ThreadPoolExecutor, wait

from geovr_core.errors import GeoVRError
from geovr_core.workflows.indexing import index
from geovr_core.workflows.task import Cancelled, Task

_PHOTOS_PER_INDEXING = 32


class BackgroundIndexer:
    """Computes features in a thread of its own while the downloads go on."""

    def __init__(self, task: Task, enabled: bool) -> None:
        self._task, self._enabled = task, enabled
        self._thread = ThreadPoolExecutor(1)
        self._latest: Future[None] | None = None
        self._asked_at = 0
        self._state = ("Looking at photos", 0, 0)
        self._trouble: str | None = None
        self._closed = False

    def grew(self, concept: str, count: int) -> None:
        idle = self._latest is None or self._latest.done()
        if idle and count - self._asked_at >= _PHOTOS_PER_INDEXING:
            self._asked_at = count
            self.complete(concept)

    def complete(self, concept: str) -> None:
        self._latest = self._thread.submit(self._index, concept)

    def finish(self) -> str | None:
        """Waits for the rest. Returns what kept the features from being computed, if anything."""
        if self._latest:
            while wait([self._latest], 0.1).not_done:
                self._task.progress(*self._state)
            self._latest.result()
        return self._trouble

    def close(self) -> None:
        self._closed = True
        self._thread.shutdown(cancel_futures=True)

    def _index(self, name: str) -> None:
        store = self._task.store
        if self._enabled and not self._trouble and (concept := store.concepts.find(name)):
            try:
                index(store, concept=concept, progress=self._progress)
            except GeoVRError as error:
                self._trouble = str(error)

    def _progress(self, step: str, done: int, total: int) -> None:
        self._state = step, done, total
        if self._closed:
            raise Cancelled
