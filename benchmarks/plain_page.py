"""The page to beat: one folium marker for each photo. Its analysis is GeoVR's own fast one."""

import folium
import streamlit as st
from streamlit_folium import st_folium

from benchmarks.libraries import WORD
from geovr_ui import server
from geovr_ui.controls import RADII


def page() -> None:
    radius = st.select_slider("Region radius", RADII, 500)
    inquiry = server.library().inquiry(WORD, radius_km=radius)
    regions, photos = inquiry.result().regions, inquiry.study.selection.counted
    world = folium.Map((25, 10), zoom_start=2, tiles=None)
    world.default_js = [("leaflet", server.file_address("leaflet", "leaflet.js"))]
    world.default_css = [("leaflet", server.file_address("leaflet", "leaflet.css"))]
    for photo, label in zip(photos, inquiry.labels(), strict=True):
        colour = regions[label].colour if label >= 0 else "grey"
        place = photo["lat"], photo["lon"]
        folium.CircleMarker(place, 3, color=colour, class_name=f"km{radius}").add_to(world)
    st_folium(world, returned_objects=[])
    for region in regions:
        paths = [server.library().store.pictures.path(p.picture) for p in region.representatives]
        st.image([path.read_bytes() for path in paths], width=100)


app = st.App(page, routes=server.ROUTES)
