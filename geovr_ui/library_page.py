"""Library: photos come in on the left, and are looked after on the right."""

import streamlit as st

from geovr_core.workflows import jobs
from geovr_ui import address, page
from geovr_ui.import_panel import import_panel, show_preview
from geovr_ui.library_collect import collect_form, invitation
from geovr_ui.library_concepts import concept_list
from geovr_ui.library_dialogs import open_dialog
from geovr_ui.library_jobs import job_list
from geovr_ui.server import can_edit, library

BUSY_POLL_SECONDS, IDLE_POLL_SECONDS = 1, 4
TABS = {"collect": "Collect from the web", "import": "Import your own"}
TAB = address.Parameter("tab", "collect", address.one_of(*TABS))


def library_page() -> None:
    # A visitor's run makes no widget that changes anything, so no message can trigger one.
    if not can_edit():
        with st.container(key="library-visitor"):
            page.notice("You can look around. Only the library’s owner can change it.")
            _holdings()
        return
    left, right = st.container(key="library").columns([5, 7], gap="large")
    found = None
    with left:
        page.html("library_tabs.html", tabs=TABS, tab=TAB)
        if TAB.get() == "import":
            found = import_panel(library().store)
        else:
            collect_form()
    with right:
        if found:
            show_preview(found)
        else:
            _holdings()
    open_dialog()


def _holdings() -> None:
    """Jobs and concepts, redrawn by themselves so that the forms are left alone."""
    store = library().store
    busy = bool(store.jobs.active())

    @st.fragment(run_every=BUSY_POLL_SECONDS if busy else IDLE_POLL_SECONDS)
    def live() -> None:
        if bool(jobs.keep_going(store)) != busy:
            st.rerun()
        with st.container(key="holdings"):
            with st.container(key="jobs", gap="xsmall"):
                if can_edit() and TAB.get() == "collect":
                    invitation()
                job_list()
            concept_list()

    live()
