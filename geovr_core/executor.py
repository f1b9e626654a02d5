"""Where long work runs: on this machine's cores, or on a Dask cluster."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Lock
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from geovr_core.errors import GeoVRError

if TYPE_CHECKING:
    from distributed import Client

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 5
WORKER_WAIT_SECONDS = 30
TASKS_PER_THREAD = 4
"""Enough in flight that one slow task leaves no thread idle."""

_cluster_threads: WeakKeyDictionary[Executor, int] = WeakKeyDictionary()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def open_executor(scheduler: str | None = None) -> Iterator[Executor]:
    """Threads on every usable core, or the workers of the Dask scheduler at an address."""
    with _cluster(scheduler) if scheduler else _threads() as executor:
        yield executor


def run_all(
    executor: Executor, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """`function` of each item, in order. Few items are held at once, however many there are.

    What has not started is cancelled when a task fails or the consumer stops.
    """
    limit = TASKS_PER_THREAD * _cluster_threads.get(executor, usable_cores())
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(function, item))
            if len(pending) >= limit:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


class _SerialLibraries:
    """Keeps BLAS and OpenCV to the calling thread until the last of overlapping pools closes."""

    def __init__(self) -> None:
        self._lock, self._pools, self._undo = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        import cv2
        from threadpoolctl import threadpool_limits

        with self._lock:
            if not self._pools:
                self._undo.enter_context(threadpool_limits(1, "blas"))
                self._undo.callback(cv2.setNumThreads, cv2.getNumThreads())
                cv2.setNumThreads(0)
            self._pools += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._pools -= 1
            if not self._pools:
                self._undo.close()


_serial_libraries = _SerialLibraries()


@contextmanager
def _threads() -> Iterator[Executor]:
    with _serial_libraries:
        pool = ThreadPoolExecutor(usable_cores(), "geovr")
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(scheduler: str) -> Iterator[Executor]:
    client = _connect(scheduler)
    from distributed import KilledWorker

    try:
        _wait_for_a_worker(client, scheduler)
        executor = client.get_executor(pure=False)
        _cluster_threads[executor] = max(1, sum(client.nthreads().values()))
        yield executor
    except KilledWorker as error:
        raise GeoVRError(
            "A task ended every worker that ran it. Give the workers more memory, and run again."
        ) from error
    except Exception as error:
        if client.status == "running":
            raise
        raise GeoVRError(
            f"The scheduler at {scheduler} was lost. Finished work is kept: run again to go on."
        ) from error
    finally:
        client.close()


def _connect(scheduler: str) -> "Client":
    try:
        from distributed import Client
    except ImportError as error:
        raise GeoVRError(
            "A scheduler needs Dask. Install it with: pip install 'dask[distributed]'"
        ) from error
    # Tasks carry their photos on purpose, so that workers need no access to the library.
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GeoVRError(
            f"No Dask scheduler answers at {scheduler}. "
            "Start one with `dask scheduler`, and give its address as tcp://HOST:PORT."
        ) from error


def _wait_for_a_worker(client: "Client", scheduler: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
    except TimeoutError as error:
        raise GeoVRError(
            f"The scheduler has no workers. Start some with `dask worker {scheduler}`."
        ) from error
