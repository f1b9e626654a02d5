"""The page to beat: one bare folium marker for each photo, with no thumbnail, tooltip or popup.

`?analysis=reference` computes with the reference. Otherwise it borrows GeoVR's analysis.
"""

import folium
import streamlit as st

from benchmarks.libraries import WORD
from benchmarks.sliders import Plain
from geovr_core.workflows.identity import COLOURS
from geovr_ui import server
from geovr_ui.controls import RADII


@st.cache_resource
def reference_study() -> Plain:
    return Plain(server.library().inquiry(WORD).study.selection.arrays, "robust")


def page() -> None:
    from streamlit_folium import st_folium  # A component registers only while a page runs.

    radius = st.select_slider("Region radius", RADII, 500)
    inquiry = server.library().inquiry(WORD, radius_km=radius)
    if st.query_params.get("analysis") == "reference":
        (study := reference_study()).radius(radius)
        labels = study.labels
        tops = [inquiry.store.photos.get(inquiry.study.ids[top]) for top in study.rank()]
    else:
        labels, tops = inquiry.labels(), [each.representatives for each in inquiry.result().regions]

    world = folium.Map((25, 10), zoom_start=2, tiles=None)
    world.default_js = [("leaflet", server.file_address("leaflet", "leaflet.js"))]
    world.default_css = [("leaflet", server.file_address("leaflet", "leaflet.css"))]
    for photo, label in zip(inquiry.study.selection.counted, labels, strict=True):
        place = photo["lat"], photo["lon"]
        folium.CircleMarker(place, 3, color=COLOURS[label], className=f"km{radius}").add_to(world)
    st_folium(world, returned_objects=[])
    for top in tops:
        st.image(
            [inquiry.store.pictures.path(each.picture).read_bytes() for each in top], width=100
        )


app = st.App(page, routes=server.ROUTES)
