"""The folium map on a page."""

import json
import os
from typing import Any

import folium
import streamlit as st
from folium.template import Template
from streamlit_folium import st_folium

from geovr_ui import address, page
from geovr_ui.coasts import DEEPEST_TILE_ZOOM, TILE
from geovr_ui.scene import Scene
from geovr_ui.server import LAND_TILES, PICTURES, file_address

STREET_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"


class _Live(folium.MacroElement):
    _template = Template(
        """{% macro script(this, kwargs) %}
        liveMap({{ this._parent.get_name() }}, ...{{ this.arguments }});
        {% endmacro %}"""
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__()
        self.arguments = json.dumps(arguments)


def show_map(scene: Scene, name: str = "map", height: str = "var(--gv-stage)") -> None:
    """The folium map never changes, so its frame and its view last. Only the scene is sent again.

    That also keeps users' text away from folium, which would run it as a template.
    """
    with st.container(key=f"map-{name}", gap=None):
        st.html(f"<style>.st-key-map-{name} iframe {{ height: {height} }}</style>")
        st_folium(
            _base_map(name), f"folium-{name}", returned_objects=[], use_container_width=True,
            render=False,
        )  # fmt: skip
        page.html("scene.html", scene=scene.to_json() | {"streets": address.STREETS.get()})


def _base_map(name: str) -> folium.Map:
    base = folium.Map(
        (25, 10),
        zoom_start=2,
        tiles=None,
        zoom_snap=0.25,
        world_copy_jump=True,
        fade_animation=False,
    )
    base.options |= {"minZoom": 1, "maxZoom": 18}
    base.default_js = [
        (script, file_address(folder, script))
        for folder, script in (
            ("leaflet", "leaflet.js"),
            ("static", "map.js"),
            ("static", "live-map.js"),
        )
    ]
    base.default_css = [
        (sheet, file_address(folder, sheet))
        for folder, sheet in (("leaflet", "leaflet.css"), ("static", "map.css"))
    ]
    folium.TileLayer(
        LAND_TILES,
        attr="Coasts: GSHHG · Places: GeoNames",
        max_native_zoom=DEEPEST_TILE_ZOOM + 1,
        tile_size=TILE,
        zoom_offset=-1,
        class_name="land",
    ).add_to(base)
    streets = os.environ.get("GEOVR_TILES_URL", STREET_TILES)
    _Live(name, {"pictures": PICTURES, "streets": streets}).add_to(base)
    return base
