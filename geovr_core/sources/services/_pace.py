"""Rate limits and back-off, shared by all threads that talk to one host."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

from geovr_core.sources.services._errors import ServiceError, Throttled

T = TypeVar("T")

Waiting = Callable[[float], None]
"""Called again and again during a pause, with the seconds left. It may raise to cancel."""

LONGEST_RETRY_AFTER = 900
MINUTE, HOUR, DAY = 60, 3600, 86400


@dataclass(frozen=True)
class Rate:
    """At most `amount` calls or bytes in any stretch of `seconds`."""

    amount: float
    seconds: float


@dataclass(frozen=True)
class Rules:
    """What a service asks of its callers."""

    at_once: int = 1
    calls: tuple[Rate, ...] = ()
    volume: tuple[Rate, ...] = ()
    slow_call: float = math.inf
    rest_after_slow_call: float = 0


class _Window:
    """What has been spent of one rate."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._spent: deque[tuple[float, int]] = deque()
        self._total = 0

    def spend(self, amount: int, now: float) -> float:
        """Returns the time from which there is room for more."""
        self._spent.append((now + self._rate.seconds, amount))
        self._total += amount
        free_at = now
        while self._spent and (self._total >= self._rate.amount or self._spent[0][0] <= now):
            free_at, freed = self._spent.popleft()
            self._total -= freed
        return free_at


class Pace:
    """Runs requests under a service's rules, and tries again after temporary trouble."""

    def __init__(self, label: str, rules: Rules) -> None:
        self._label, self._rules = label, rules
        self._calls = [_Window(rate) for rate in rules.calls]
        self._volume = [_Window(rate) for rate in rules.volume]
        self._slots = threading.Semaphore(rules.at_once)
        self._lock = threading.RLock()
        self._free_at = self._barred_until = -math.inf

    def run(self, request: Callable[[], T], waiting: Waiting, *, dispensable: bool = False) -> T:
        """A dispensable request gets only a second try, unless the service asks for patience."""
        with self._slots:
            for tried in count(1):
                self._wait(waiting)
                try:
                    return self._metered(request)
                except ServiceError as error:
                    if dispensable and not isinstance(error, Throttled):
                        error.tries = min(error.tries, 2)
                    self._back_off(error, tried)
                    if tried >= error.tries:
                        raise
        raise AssertionError

    def received(self, size: int) -> None:
        self._spend(self._volume, size)

    def _metered(self, request: Callable[[], T]) -> T:
        started = time.monotonic()
        try:
            return request()
        finally:
            self._spend(self._calls, 1)
            if time.monotonic() - started > self._rules.slow_call:
                self._hold(time.monotonic() + self._rules.rest_after_slow_call)

    def _back_off(self, error: ServiceError, tried: int) -> None:
        now = time.monotonic()
        if error.retry_after is None:
            if tried < error.tries or isinstance(error, Throttled):
                self._hold(now + error.first_pause * 2 ** (tried - 1))
        elif error.retry_after > LONGEST_RETRY_AFTER:
            self._barred_until = now + error.retry_after
        else:
            self._hold(now + error.retry_after)

    def _wait(self, waiting: Waiting) -> None:
        while (left := self._free_at - time.monotonic()) > 0:
            waiting(left)
            time.sleep(min(left, 0.25))
        if (left := self._barred_until - time.monotonic()) > 0:
            minutes = math.ceil(left / MINUTE)
            raise Throttled(f"{self._label} asks for a pause of {minutes} min. Try again after it.")

    def _spend(self, windows: list[_Window], amount: int) -> None:
        with self._lock:
            for window in windows:
                self._hold(window.spend(amount, time.monotonic()))

    def _hold(self, until: float) -> None:
        with self._lock:
            self._free_at = max(self._free_at, until)
