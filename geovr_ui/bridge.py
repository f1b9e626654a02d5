"""Clicks on the page's own HTML and maps come in here (see static/bridge.js)."""

from typing import Any

import streamlit as st

from geovr_ui import address
from geovr_ui.markup import static_text

_KEY = "bridge"
_mount = st.components.v2.component("geovr_bridge", js=static_text("bridge.js"))


def listen(page: str) -> str | None:
    """Applies the last click to the address. Returns the name of a page to go to, if any."""
    data = {"page": page, "address": st.query_params.to_dict()}
    _mount(key=_KEY, data=data, on_event_change=_apply)
    return st.session_state.pop("next_page", None)


def go_to(page: str, parts: dict[str, Any]) -> None:
    """The next run opens the page, with these changes to the shared address."""
    kept = {name: value for name, value in (address.shared_parts() | parts).items() if value}
    st.session_state["next_page"] = page
    st.session_state["next_address"] = kept


def cameras() -> str:
    """Where the maps looked at the last click, as the address has it after its #."""
    return st.session_state.get("cameras", "")


def flights() -> int:
    """How many clicks have asked a map to go somewhere. Asking twice must move it twice."""
    return st.session_state.get("flights", 0)


def _apply() -> None:
    if not (event := st.session_state[_KEY].get("event")):
        return
    parts = event["set"]
    st.session_state["cameras"] = event["cameras"]
    st.session_state["flights"] = flights() + bool(parts.get("focus") or parts.get("region"))
    if page := event.get("page"):
        go_to(page, parts)
    else:
        address.change({"page": None} | parts if "region" in parts else parts)
