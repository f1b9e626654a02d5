"""Slow work that a page shows piece by piece, while its controls stay usable."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any, TypeVar

import streamlit as st

Item = TypeVar("Item")

PATIENCE_SECONDS = 0.6
"""Work that ends this soon is drawn once, whole."""
REDRAW_SECONDS = 1.0
ABANDONED_SECONDS = 10
_KEY = "gathering"


class _Gathering:
    def __init__(self, key: object, items: Callable[[], Iterator[Any]]) -> None:
        self.key = key
        self.items: list[Any] = []
        self.wanted_until = time.monotonic() + ABANDONED_SECONDS
        self.ended: Future[bool] = Future()
        """Its result is whether all the items came."""
        threading.Thread(target=self._gather, args=(items,), daemon=True).start()

    def _gather(self, items: Callable[[], Iterator[Any]]) -> None:
        try:
            for item in items():
                self.items.append(item)
                if time.monotonic() > self.wanted_until:
                    return self.ended.set_result(False)
        except Exception as error:
            return self.ended.set_exception(error)
        return self.ended.set_result(True)


def gathered(key: object, items: Callable[[], Iterator[Item]]) -> tuple[list[Item], bool]:
    """The items so far, and whether that is all. Until it is, the page redraws by itself.

    A tab gathers one thing at a time, and stops soon after it no longer asks.
    """
    work: _Gathering | None = st.session_state.pop(_KEY, None)
    if work and work.key != key:
        work.wanted_until, work = 0, None
    fresh = work is None
    st.session_state[_KEY] = work = work or _Gathering(key, items)
    work.wanted_until = time.monotonic() + ABANDONED_SECONDS
    if wait([work.ended], PATIENCE_SECONDS * fresh).done:
        del st.session_state[_KEY]
        if work.ended.result():
            return work.items, True
    _redraw_after(time.monotonic() + REDRAW_SECONDS / 2)
    return list(work.items), False


@st.fragment(run_every=REDRAW_SECONDS)
def _redraw_after(moment: float) -> None:
    if time.monotonic() > moment:
        st.rerun()
