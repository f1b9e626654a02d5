"""Library: photos come in on the left, and are looked after on the right."""

import streamlit as st

from geovr_core.workflows import jobs
from geovr_ui import page
from geovr_ui.import_panel import import_panel
from geovr_ui.library_collect import collect_form, invitation
from geovr_ui.library_concepts import concept_list
from geovr_ui.library_dialogs import open_dialog
from geovr_ui.library_jobs import job_list
from geovr_ui.server import can_edit, library

BUSY_POLL_SECONDS, IDLE_POLL_SECONDS = 1, 4


def library_page() -> None:
    if not can_edit():
        page.notice("You are a visitor here. Only the library’s owner can change it.")
        _holdings()
        return
    with st.container():
        invitation()
    left, right = st.container(key="library").columns([5, 7], gap="large")
    with left:
        collecting, importing = st.tabs(["Collect from the web", "Import your own"])
        with collecting:
            collect_form()
        with importing:
            import_panel(library())
    with right:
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
        with st.container(key="jobs", gap="xsmall"):
            job_list()
        concept_list()

    live()
