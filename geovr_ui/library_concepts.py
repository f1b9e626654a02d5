"""The Library page's list of concepts."""

from operator import attrgetter

import streamlit as st

from geovr_core.sources.record import LOCAL, SAMPLE
from geovr_core.sources.services import services
from geovr_core.workflows import jobs
from geovr_core.workflows.concepts import ConceptUse, disk_use, size_text
from geovr_core.workflows.refresh import start_refreshing
from geovr_ui import address, page
from geovr_ui.readiness import SAMPLE_TITLE
from geovr_ui.server import can_edit, library

FILTER_FROM = 12
SORT = address.Parameter(
    "sort", "concept", address.one_of("concept", "photos", "located", "photographers", "bytes")
)


def concept_list() -> None:
    store, uses = library().store, library().concept_uses()
    if (order := SORT.get()) != SORT.default:
        uses.sort(key=attrgetter(order), reverse=True)
    with st.container(key="totals", horizontal=True, vertical_alignment="center"):
        page.html(
            "library_totals.html",
            concepts=len(uses),
            photos=store.photos.count(),
            size=size_text(disk_use(store)),
        )
        wanted = _filter() if len(uses) >= FILTER_FROM else ""
    with st.container(key="concepts"):
        page.html(
            "library_concepts.html",
            uses=[use for use in uses if wanted in use.concept.casefold()],
            sort=SORT,
            filtered=bool(wanted),
            most=max((use.photos for use in uses), default=0) or 1,
            origins={LOCAL: "Imported", SAMPLE: "Drawn"}
            | {name: service.label for name, service in services().items()},
            size_text=size_text,
            can_edit=can_edit(),
        )
    if can_edit():
        _upkeep(uses)


def _filter() -> str:
    typed = st.text_input(
        "Find a concept",
        placeholder="Find a concept",
        label_visibility="collapsed",
        icon=":material/search:",
        width=200,
    )
    return typed.strip().casefold()


def _upkeep(uses: list[ConceptUse]) -> None:
    store = library().store
    row = st.container(key="upkeep", horizontal=True, gap="medium")
    collected = any(name in services() for use in uses for name in use.services)
    if collected and row.button(
        "Drop photos that have gone private",
        help="Asks the services whether each collected photo is still public.",
        type="tertiary",
        icon=":material/sync:",
    ):
        start_refreshing(store)
        st.rerun()
    if store.jobs.active("sample"):
        return
    if any(use.drawn for use in uses):
        if row.button("Remove the drawn sample", type="tertiary", icon=":material/ink_eraser:"):
            address.DIALOG.set("sample")
            st.rerun()
    elif row.button("Restore the drawn sample", type="tertiary", icon=":material/brush:"):
        jobs.submit(store, "sample", SAMPLE_TITLE)
        st.rerun()
