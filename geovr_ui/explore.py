"""Explore: what does this word look like, where?"""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from geovr_core.library.concepts import Concept
from geovr_core.workflows import wording
from geovr_ui import address, bridge, page
from geovr_ui.controls import chosen_concept, control_bar, service_label
from geovr_ui.map_view import show_map
from geovr_ui.photo_dialog import photo_dialog
from geovr_ui.readiness import ready_inquiry
from geovr_ui.review_dialog import review_dialog
from geovr_ui.scene import Bounds, Scene, bounds, concept_scene, outline
from geovr_ui.server import library
from geovr_ui.shelves import Side, fill_shelves

FOCUS_KM = 120
"""How much of a photo's surroundings to show, at most, when it is found on the map."""


def explore(concepts: Sequence[Concept]) -> None:
    concept = chosen_concept(concepts)
    control_bar(concepts, concept, lambda: _more_options(concepts, concept))
    started = time.perf_counter()
    shown = [concept, *(c for c in concepts if c.name == address.VERSUS.get() and c != concept)]
    sides = [Side(found, found.result()) for found in map(ready_inquiry, shown) if found]
    if not sides:
        return
    milliseconds = 1000 * (time.perf_counter() - started)
    _dialogs(sides)
    pages = fill_shelves(sides)
    if len(sides) == 1:
        _one_word(sides[0], pages)
    else:
        _two_words(sides, pages)
    page.html(
        "explore_footer.html",
        results=[side.result for side in sides],
        milliseconds=milliseconds,
    )


def side_scene(side: Side) -> Scene:
    """The map of one word, with the thumbnails of its shelves and of what else the budget allows."""
    result, selected = side.result, side.selected
    scene = concept_scene(side.inquiry, result)
    scene.selected = selected.number - 1 if selected else None
    for region in result.regions:
        listed = [shelf.photos for shelf in side.shelves if shelf.region is selected is region]
        photos = listed[0] if listed else page.budget().take(region.representatives)
        scene.add_thumbnails(photos, page.src, region.number - 1, region.number)
    for shelf in side.shelves:
        if shelf.icon == "my_location":
            scene.add_thumbnails(shelf.photos, page.src, label=-1)
    if point := address.POINT.get():
        scene.probe = outline(*point, result.settings.radius_km)
    asked = (result.concept, address.REGION.get(), bridge.flights())
    scene.flight = repr(asked), _focus(side, scene) or _whole_view(side, scene)
    return scene


def _focus(side: Side, scene: Scene) -> Bounds | None:
    """Marks the photo that was clicked in a grid, and returns its surroundings."""
    wanted = address.FOCUS.get()
    for shelf in side.shelves:
        for photo in shelf.photos:
            if photo.id == wanted and photo.lat is not None and photo.lon is not None:
                scene.focus = photo.id
                if all(thumbnail["id"] != photo.id for thumbnail in scene.thumbnails):
                    scene.add_thumbnails([photo], page.src, label=-1)
                reach = min(FOCUS_KM, side.result.settings.radius_km)
                return bounds(*np.transpose(outline(photo.lat, photo.lon, reach)))
    return None


def _whole_view(side: Side, scene: Scene) -> Bounds | None:
    lat, lon = np.asarray(scene.lat), np.asarray(scene.lon)
    if (region := side.selected) is None:
        return bounds(lat, lon)
    if region.round:
        return bounds(*np.transpose(scene.regions[region.number - 1]["outline"]))
    inside = np.asarray(scene.labels) == region.number - 1
    return bounds(lat[inside], lon[inside])


def _one_word(side: Side, pages: int) -> None:
    _headline(side, alone=True)
    left, right = st.container(key="stage").columns([7, 5], gap="small")
    with left:
        show_map(replace(side_scene(side), asks_points=True))
    with right:
        _tools(side, pages)
        _shelves(side, "shelves")


def _two_words(sides: Sequence[Side], pages: int) -> None:
    stage = st.container(key="pair")
    with stage:
        _tools(sides[0], pages, pair=True)
    for side, column, name in zip(sides, stage.columns(2), ("map", "second"), strict=True):
        with column:
            _headline(side, alone=False)
            show_map(replace(side_scene(side), asks_points=True), name, "var(--gv-half-stage)")
            _shelves(side, f"shelves-{name}")


def _headline(side: Side, alone: bool) -> None:
    result = side.result
    writers = (wording.score_sentence, wording.background_sentence)
    page.html(
        "headline.html",
        result=result,
        notes=[sentence for write in writers if (sentence := write(result))],
        alone=alone,
        region=address.REGION.get(),
    )


def _tools(side: Side, pages: int, pair: bool = False) -> None:
    years, season, service = address.YEARS.get(), address.SEASON.get(), address.SERVICE.get()
    filters = {
        "years": years and f"{years[0]}–{years[1]}",
        "season": season and season.capitalize(),
        "service": service and service_label(service),
        "likely": address.HIDE_UNLIKELY.get() and "Likely photos",
        "versus": pair and "Side by side",
    }
    page.html(
        "explore_tools.html",
        distinctive=address.DISTINCTIVE.get(),
        world=address.WORLD.get(),
        selected=address.REGION.get() if pair else side.selected,
        filters={name: label for name, label in filters.items() if label},
        page=page.current_page(pages),
        pages=pages,
    )


def _shelves(side: Side, key: str) -> None:
    predicted = library().store.concepts.predicted_members(side.inquiry.concept)
    with st.container(key=key):
        page.html(
            "shelves.html",
            shelves=side.shelves,
            result=side.result,
            focus=address.FOCUS.get(),
            predicted=predicted,
        )


def _dialogs(sides: Sequence[Side]) -> None:
    dialog, first = address.DIALOG.get(), sides[0]
    if dialog == "review":
        review_dialog(first.inquiry)
    elif dialog == "share":
        _share_dialog(first)
    elif not dialog and (photo_id := address.PHOTO.get()):
        holding = [side for side in sides if photo_id in side.inquiry.study.ids]
        side = (holding or sides)[0]
        photo_dialog(photo_id, side.inquiry, side.result)


@page.dialog("Share", address.DIALOG, "medium")
def _share_dialog(side: Side) -> None:
    from geovr_ui.share_panel import share_panel

    share_panel(library(), side.result)


def _more_options(concepts: Sequence[Concept], concept: Concept) -> None:
    left, right = st.container(width=560).columns(2, gap="medium", vertical_alignment="bottom")
    others = [each.name for each in concepts if each != concept]
    versus = address.VERSUS.get()
    left.selectbox(
        "Side by side with",
        others,
        index=None,
        placeholder="No other word",
        **address.VERSUS.bound(versus if versus in others else None),
    )
    right.toggle(
        "Hide unlikely photos",
        help="Leaves out photos that probably do not show the word, judged by the library’s tags.",
        **address.HIDE_UNLIKELY.bound(),
    )
    right.toggle(
        "Street map",
        help="Loads tiles from OpenStreetMap, which then sees where you look.",
        **address.STREETS.bound(),
    )
