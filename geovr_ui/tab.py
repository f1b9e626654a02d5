"""Where one browser tab is: its page and its address.

Every request brings the browser's address along. One that left before the last change arrived would
undo that change, so the server keeps the address too, and numbers its changes.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

_SEEN = "revision"
"""A hidden widget, by which each request tells which change the browser had seen."""


@dataclass
class _Widget:
    key: str
    value: Any
    on_change: Callable[[Any], None]


@dataclass
class Tab:
    page: str
    parts: dict[str, str]
    revision: int = 0
    widgets: dict[tuple[str, str], _Widget] = field(default_factory=dict)
    widgets_made: int = 0
    last_click: int = field(default_factory=lambda: time.time_ns() // 10**6)
    """Its number. It starts above any that the browser still holds from before a reconnection."""
    cameras: str = ""
    """Where the maps looked at the last click, as the address has it after its #."""
    flights: int = 0
    """How many clicks have asked a map to go somewhere. Asking twice must move it twice."""

    def move(self, page: str, parts: dict[str, str]) -> None:
        if (page, parts) != (self.page, self.parts):
            self.page, self.parts, self.revision = page, parts, self.revision + 1

    def widget_key(self, name: str, value: Any, on_change: Callable[[Any], None]) -> str:
        """For a widget that shows `value`. `on_change` gets the user's, before the next run draws.

        A value from elsewhere makes a new widget: requests under way still carry the old one's.
        """
        # By page too: a key shared between pages would leave the new page's widget unset.
        known = self.widgets.get((self.page, name))
        if known and known.value == value and known.key in st.session_state:
            key = known.key
        else:
            self.widgets_made += 1
            key = f"address-{name}-{self.widgets_made}"
            st.session_state[key] = value
        self.widgets[self.page, name] = _Widget(key, value, on_change)
        return key


def current() -> Tab:
    return st.session_state["tab"]


def catch_up(page: str) -> Tab:
    """Takes in what a request for the page brings: Back or Forward, and the widgets' values."""
    parts = st.query_params.to_dict()
    tab: Tab = st.session_state.setdefault("tab", Tab(page, parts))
    if st.session_state.get(_SEEN) == str(tab.revision):
        tab.page, tab.parts = page, parts
    # Not as callbacks: those are dropped when the next request cuts their run short.
    for widget in list(tab.widgets.values()):
        if (value := st.session_state.get(widget.key, widget.value)) != widget.value:
            widget.on_change(value)
            widget.value = value
    return tab


def show_address(tab: Tab) -> None:
    """One step in the browser's history."""
    if tab.parts != st.query_params.to_dict():
        st.query_params.from_dict(tab.parts)


def show_revision(tab: Tab) -> None:
    """Once in a run, after the address."""
    if st.session_state.get(_SEEN) != str(tab.revision):
        st.session_state[_SEEN] = str(tab.revision)
    st.text_input("Revision", str(tab.revision), key=_SEEN, label_visibility="collapsed", width=1)
