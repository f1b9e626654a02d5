import socket
import time
from itertools import count, islice

import cv2
import pytest

from geovr_core import executor as executors
from geovr_core.errors import GeoVRError
from geovr_core.executor import TASKS_PER_THREAD, open_executor, run_all, usable_cores


def test_results_keep_the_order_of_the_items():
    def early_ones_slowly(number):
        time.sleep(0.02 * (number % 7 == 0))
        return number**2

    with open_executor() as executor:
        assert list(run_all(executor, early_ones_slowly, range(40))) == [n**2 for n in range(40)]
        assert list(run_all(executor, abs, [])) == []


def test_endless_items_are_drawn_only_as_needed():
    numbers = count()
    with open_executor() as executor:
        assert list(islice(run_all(executor, abs, numbers), 3)) == [0, 1, 2]
    assert next(numbers) <= 3 + TASKS_PER_THREAD * usable_cores()


def test_a_failure_reaches_the_caller_and_cancels_the_rest():
    started = []

    def fail_first(number):
        started.append(number)
        if number == 0:
            raise GeoVRError("no")
        time.sleep(0.3)

    with pytest.raises(GeoVRError, match="no"), open_executor() as executor:
        list(run_all(executor, fail_first, range(10_000)))
    assert len(started) < TASKS_PER_THREAD * usable_cores()


def test_overlapping_executors_give_the_threads_back():
    before = cv2.getNumThreads()
    first, second = open_executor(), open_executor()
    first.__enter__(), second.__enter__()
    first.__exit__(None, None, None)
    assert cv2.getNumThreads() == 1
    second.__exit__(None, None, None)
    assert cv2.getNumThreads() == before


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{}", "ftp://127.0.0.1:{}", "127.0.0.1:port"])
def test_an_unreachable_scheduler_is_named(address, monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = address.format(reserved.getsockname()[1])
        with pytest.raises(GeoVRError, match=address), open_executor(address):
            pass
