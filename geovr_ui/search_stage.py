"""A search's photos: on the map, and in a grid beside it."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from geovr_core.library.photos import Photo
from geovr_ui import address, page, tab
from geovr_ui.map_view import show_map
from geovr_ui.scene import ACCENT, Scene, bounds, surroundings

COLOURS = (ACCENT, "#e0561f")
"""Of photos that carry the words, and of those that were found by their look."""


def stage(name: str, dots: Scene, photos: Sequence[tuple[Photo, int]]) -> DeltaGenerator:
    """Draws the map, with these photos in their `COLOURS`. Returns the column beside it.

    The map flies to the dots whenever the `name` changes.
    """
    view = bounds(dots.lat, dots.lon)
    for rank, (photo, label) in enumerate(photos):
        if photo.lat is None or photo.lon is None:
            continue
        dots.add_thumbnails([photo], page.src, label)
        dots.thumbnails[-1]["rank"] = rank
        if photo.id == address.FOCUS.get():
            dots.focus = photo.id
            view = surroundings(photo.lat, photo.lon)
    dots.colours, dots.flight = COLOURS, (repr((name, tab.current().flights)), view)
    left, right = st.container(key="stage").columns([5, 7], gap="small")
    with left:
        show_map(dots)
    return right
