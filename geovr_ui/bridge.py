"""Clicks on the page's own HTML and maps come in here (see static/bridge.js)."""

from collections.abc import Container

import streamlit as st

from geovr_ui import address
from geovr_ui.markup import static_text
from geovr_ui.tab import Tab

_KEY = "bridge"
_mount = st.components.v2.component("geovr_bridge", js=static_text("bridge.js"))


def apply_clicks(tab: Tab, pages: Container[str]) -> None:
    """The browser sends each with every request, until it hears that it was applied."""
    for click in st.session_state.get(_KEY, {}).get("clicks") or ():
        if click["number"] <= tab.last_click:
            continue
        parts, page = click["set"], click.get("page")
        if not page:
            address.change({"page": None} | parts if "region" in parts else parts)
        elif page in pages:
            address.go_to(page, parts)
        tab.cameras, tab.last_click = click["cameras"], click["number"]
        tab.flights += bool(parts.get("focus") or parts.get("region"))


def listen(tab: Tab) -> None:
    # With the address in it, the script runs at each change, and puts the cameras back after it.
    data = {"page": tab.page, "address": tab.parts, "applied": tab.last_click}
    _mount(key=_KEY, data=data, on_clicks_change=lambda: None)
