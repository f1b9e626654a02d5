"""Explore: what does this word look like, where?"""

import time
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from geovr_core.library.concepts import Concept
from geovr_ui import address, page
from geovr_ui.controls import chosen_concept, control_bar, service_label
from geovr_ui.map_view import show_map
from geovr_ui.photo_dialog import open_photo
from geovr_ui.readiness import ready_inquiry
from geovr_ui.review_dialog import review_dialog
from geovr_ui.server import library
from geovr_ui.shelves import Side, fill_shelves
from geovr_ui.word_map import side_scene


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
        "footer.html",
        results=[side.result for side in sides],
        milliseconds=milliseconds,
    )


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
    page.html("headline.html", result=side.result, alone=alone, region=address.REGION.get())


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
    elif photo_id := address.PHOTO.get():
        side = next((side for side in sides if photo_id in side.inquiry.study.ids), first)
        open_photo(side.inquiry, side.result)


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
        "Street map",
        help="Loads tiles from OpenStreetMap, which then sees where you look.",
        **address.STREETS.bound_value(),
    )
