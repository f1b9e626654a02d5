"""What every page draws with."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from geovr_core.library.photos import Photo
from geovr_ui import address
from geovr_ui.address import Parameter
from geovr_ui.budget import Budget
from geovr_ui.markup import render
from geovr_ui.server import PICTURES


def budget() -> Budget:
    """This page's. A dialog must draw on it before the page behind it does."""
    return st.session_state["budget"]


def src(photo: Photo) -> str:
    return f"{PICTURES}{photo.picture_id}"


def html(template: str, **values: object) -> None:
    st.html(render(template, src=src, **values))


def notice(
    text: str,
    tone: Literal["info", "warning", "good"] = "info",
    actions: Sequence[tuple[str, dict[str, Any], str | None]] = (),
) -> None:
    """A message that may hold users' text. An action is a label, a change of address and a page."""
    html("notice.html", text=text, tone=tone, actions=actions)


def current_page(count: int) -> int:
    """From 1."""
    return min(address.PAGE.get(), max(count, 1))


def dialog(
    title: str, opened_by: Parameter[Any], width: Literal["small", "medium", "large"] = "large"
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """A dialog that is open while the address has the parameter."""
    return st.dialog(title, width=width, on_dismiss=lambda: opened_by.set(None))


def status_bar() -> DeltaGenerator:
    """Room for progress. It is always there: what came and went above a map would rebuild it."""
    return st.container()


def progress(title: str, done: int, total: int, status: str = "", refresh: bool = False) -> None:
    """With `refresh`, it offers to show what has come so far."""
    status = status or f"{done:,} of {total:,}"
    html("progress.html", title=title, status=status, done=done, total=total, refresh=refresh)


@contextmanager
def panel(name: str, title: str, detail: str = "") -> Iterator[None]:
    """A titled box. Style sheets size it as `.st-key-panel-NAME`."""
    with st.container(key=f"panel-{name}", gap=None, height=300, border=True):
        html("panel_title.html", title=title, detail=detail)
        yield
