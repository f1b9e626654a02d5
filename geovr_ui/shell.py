"""What surrounds every page."""

from functools import cache
from urllib.parse import urlencode

import streamlit as st

from geovr_core.errors import GeoVRError
from geovr_ui import address, bridge, page, tab
from geovr_ui.budget import Budget
from geovr_ui.markup import STATIC, static_text
from geovr_ui.serve_command import dashboard_folder
from geovr_ui.server import can_edit
from geovr_ui.views_dialog import views_dialog

MENU = ("explore", "ranking", "compare", "search", "library")
PRESENT = "present"


def main() -> None:
    st.set_page_config(page_icon=static_text("logo.svg"), layout="wide")
    pages = {
        name: st.Page(
            dashboard_folder() / "pages" / f"{name}.py",
            title=f"{name.capitalize()} · GeoVR",
            url_path=name,
            default=name == MENU[0],
        )
        for name in (*MENU, PRESENT)
    }
    current = st.navigation(list(pages.values()), position="hidden")
    name = current.url_path or MENU[0]
    here = tab.catch_up(name)
    bridge.apply_clicks(here, pages)
    if here.page != name:
        st.switch_page(pages[here.page], query_params=here.parts)
    tab.show_address(here)

    st.session_state.update(budget=Budget(), explained=set())
    st.html(_styles())
    bridge.listen(here)
    tab.show_revision(here)
    if name != PRESENT:
        query = urlencode(address.shared_parts())
        page.html("header.html", menu=MENU, current=name, query=query, can_edit=can_edit())
    try:
        if address.DIALOG.get() == "views":
            views_dialog(current.url_path)
        current.run()
    except GeoVRError as error:
        page.notice(str(error), "warning")
    if notices := page.budget().notices:
        page.html("terms.html", notices=notices)


@cache
def _styles() -> str:
    sheets = (STATIC / "geovr.css", *sorted(STATIC.glob("page*.css")))
    return f"<style>{''.join(static_text(sheet.name) for sheet in sheets)}</style>"
