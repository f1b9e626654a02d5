"""Clocks and memory gauges."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from typing import Any

import psutil
from playwright.sync_api import Page, Playwright

from tests import dashboard


def timed_page(playwright: Playwright) -> Page:
    """Unlike the tests' tab it intercepts no requests, which slows each and turns the cache off."""
    page = dashboard.launch(playwright).new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(dashboard.PATIENCE_MS)
    return page


def seconds(work: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def cpu_seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


@contextmanager
def child_memory() -> Iterator[list[float]]:
    """A list whose one item ends as the most megabytes that any Python child process held."""
    peak, done = [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            for child in psutil.Process().children():
                with suppress(psutil.Error):
                    if "node" not in child.name():  # Playwright's driver.
                        peak[0] = max(peak[0], child.memory_info().rss / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def apart(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """What `work` returns in a new process, and that process's peak megabytes."""
    with child_memory() as peak, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        result = pool.submit(work, *arguments).result()
    return result, peak[0]
