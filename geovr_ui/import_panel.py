"""Importing the user's own photos: a form, a preview on the map, and the outcome."""

from pathlib import PurePath

import streamlit as st

from geovr_core.api import Library
from geovr_core.errors import GeoVRError
from geovr_core.library.jobs import Job
from geovr_core.library.store import Store
from geovr_core.workflows import jobs
from geovr_core.workflows.importing import (
    ImportRequest,
    Preview,
    preview,
    skipped_file,
    submit_import,
)
from geovr_core.workflows.task import status_line
from geovr_core.workflows.wording import counted
from geovr_ui import address, page
from geovr_ui.import_source import clear_form, import_form, version_of
from geovr_ui.map_view import show_map
from geovr_ui.readiness import POLL_SECONDS
from geovr_ui.scene import Bounds, Scene, bounds
from geovr_ui.server import can_edit

PREVIEW_ROWS = 4
_MAP_HEIGHT = "max(220px, calc(100vh - 400px))"


def import_panel(library: Library) -> None:
    if not can_edit():
        page.notice("Visitors cannot import photos.")
        return
    store = library.store
    form, view = st.columns([4, 5], gap="medium")
    with form, st.container(key="import-form"):
        request, found = _form(store)
        st.button(
            f"Import {counted(found.total, 'photo')}" if found else "Import",
            type="primary",
            disabled=not found or (not found.records and found.seen == found.total),
            on_click=_start,
            args=(store, request),
            key="import-start",
        )
        job = next((job for job in store.jobs.all() if job.kind == "import"), None)
        if job and not request:
            _outcome(store, job)
    with view:
        _preview(found)


def _form(store: Store) -> tuple[ImportRequest | None, Preview | None]:
    try:
        request = import_form(store)
        return request, _remembered_preview(store, request) if request else None
    except (GeoVRError, OSError) as error:
        page.notice(str(error), "warning")
        return None, None


def _remembered_preview(store: Store, request: ImportRequest) -> Preview:
    key = request, version_of(request.source), version_of(request.vectors)
    if st.session_state.get("import-preview", [None])[0] != key:
        with st.spinner("Reading positions"):
            st.session_state["import-preview"] = key, preview(store, request)
    return st.session_state["import-preview"][1]


def _start(store: Store, request: ImportRequest) -> None:
    submit_import(store, request)
    clear_form()


def _preview(found: Preview | None) -> None:
    records = found.records if found else []
    lat = [record.lat for record in records if record.lat is not None]
    lon = [record.lon for record in records if record.lon is not None]
    box = bounds(lat, lon)
    show_map(Scene(lat, lon, flight=(str(box), _with_surroundings(box))), "import", _MAP_HEIGHT)
    page.html(
        "import_preview.html",
        found=found,
        placed=len(lat),
        words={word.casefold() for record in records for word in record.concepts},
        rows=PREVIEW_ROWS,
        name=lambda path: PurePath(path).name,
    )


def _with_surroundings(box: Bounds | None) -> Bounds | None:
    """Wide enough to show coasts, so that a wrong place looks wrong."""
    if box is None:
        return None
    (south, west), (north, east) = box
    return [[max(south - 4, -85), west - 4], [min(north + 4, 85), east + 4]]


def _outcome(store: Store, job: Job) -> None:
    """The import under way, or the latest one."""
    if job.active:
        _follow(store, job.id)
    elif job.state != "done":
        page.notice(f"{job.title}: {status_line(job)}", "warning")
    else:
        words = job.result["concepts"]
        page.html(
            "import_outcome.html",
            job=job,
            explore=address.WORD.changed_to(words[0]) if words else None,
        )
        listed = skipped_file(store, job.id)
        if job.result["skipped"] and listed.exists():
            st.download_button(
                "Download the list of skipped files",
                listed.read_bytes,
                "skipped.csv",
                "text/csv",
                icon=":material/download:",
                on_click="ignore",
            )


@st.fragment(run_every=POLL_SECONDS)
def _follow(store: Store, job_id: int) -> None:
    job = next((job for job in jobs.keep_going(store) if job.id == job_id), None)
    if job is None:
        st.rerun()
    page.html("progress.html", job=job, status=status_line(job), refresh=False)
