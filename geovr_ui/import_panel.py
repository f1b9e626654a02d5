"""Importing the user's own photos: the form's verdict, and a preview on the map."""

from pathlib import PurePath

import streamlit as st

from geovr_core.errors import GeoVRError
from geovr_core.library.store import Store
from geovr_core.workflows.importing import ImportRequest, Preview, preview, submit_import
from geovr_core.workflows.wording import counted
from geovr_ui import page
from geovr_ui.import_source import clear_form, import_form, version_of
from geovr_ui.map_view import show_map
from geovr_ui.scene import Bounds, Scene, bounds

PREVIEW_ROWS = 6
_MAP_HEIGHT = "max(220px, calc(100vh - 326px))"


def import_panel(store: Store) -> Preview | None:
    """Returns what the form would import, once it names something readable."""
    with st.container(key="import-form"):
        try:
            if (request := import_form(store)) is None:
                page.html("import_guide.html")
                return None
            found = _remembered_preview(store, request)
        except (GeoVRError, OSError) as error:
            page.notice(str(error), "warning")
            return None
        row = st.container(horizontal=True)
        row.button(
            f"Import {counted(found.total - len(found.skipped), 'photo')}",
            "import-start",
            on_click=_start,
            args=(store, request),
            type="primary",
            disabled=len(found.skipped) == found.total,
        )
        row.button("Cancel", on_click=clear_form, args=(store,))
    return found


def show_preview(found: Preview) -> None:
    lat = [record.lat for record in found.records if record.lat is not None]
    lon = [record.lon for record in found.records if record.lon is not None]
    box = bounds(lat, lon)
    with st.container(key="import-preview", gap="xsmall"):
        page.html(
            "import_counts.html",
            found=found,
            placed=len(lat),
            concepts={name.casefold() for record in found.records for name in record.concepts},
        )
        scene = Scene(lat, lon, flight=(str(box), _with_surroundings(box)))
        show_map(scene, "import", _MAP_HEIGHT)
        page.html(
            "import_rows.html",
            found=found,
            rows=PREVIEW_ROWS,
            name=lambda path: PurePath(path).name,
        )


def _remembered_preview(store: Store, request: ImportRequest) -> Preview:
    key = request, version_of(request.source), version_of(request.vectors)
    if st.session_state.get("import-found", [None])[0] != key:
        with st.spinner("Reading positions"):
            st.session_state["import-found"] = key, preview(store, request)
    return st.session_state["import-found"][1]


def _start(store: Store, request: ImportRequest) -> None:
    submit_import(store, request)
    del st.session_state["import-found"]
    clear_form(store, keep_upload=True)


def _with_surroundings(box: Bounds | None) -> Bounds | None:
    """Wide enough to show coasts, so that a wrong place looks wrong."""
    if box is None:
        return None
    (south, west), (north, east) = box
    return [[max(south - 4, -85), west - 4], [min(north + 4, 85), east + 4]]
