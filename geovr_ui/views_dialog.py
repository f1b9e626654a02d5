"""Views saved by name."""

from urllib.parse import urlencode

import streamlit as st

from geovr_core.library.concepts import tidy_name
from geovr_core.workflows.browsing import save_view, saved_views
from geovr_ui import address, page, tab
from geovr_ui.server import can_edit, library


@page.dialog("Saved views", address.DIALOG, "small")
def views_dialog(path: str) -> None:
    store = library().store
    if can_edit():
        with st.form("save-view", clear_on_submit=True, border=False):
            row = st.container(horizontal=True, vertical_alignment="bottom")
            name = tidy_name(row.text_input("Name this view", max_chars=100))
            if row.form_submit_button("Save", type="primary") and name:
                here = tab.current()
                query = urlencode(address.merged(here.parts, {"dialog": None}))
                save_view(store, name, f"./{path}?{query}#{here.cameras}")
    for number, (name, view) in enumerate(saved_views(store).items()):
        with st.container(horizontal=True, vertical_alignment="center"):
            page.html("view.html", name=name, view=view)
            if can_edit():
                st.button(
                    "Forget", f"forget-{number}", on_click=save_view, args=(store, name, None),
                    type="tertiary",
                )  # fmt: skip
    st.caption("A view is its page, settings and map. Copying the browser’s address keeps it too.")
