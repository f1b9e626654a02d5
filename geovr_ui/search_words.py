"""Photos by words, and a search saved as a concept."""

import numpy as np
import streamlit as st

from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import LONGEST_NAME
from geovr_core.workflows.annotator import Trained
from geovr_core.workflows.labels import concept_word
from geovr_core.workflows.search import (
    Found,
    UnknownWord,
    related_words,
    save_search,
    search,
    whereabouts,
)
from geovr_core.workflows.wording import counted
from geovr_ui import address, page
from geovr_ui.budget import Budget
from geovr_ui.photo_dialog import open_photo
from geovr_ui.scene import Scene
from geovr_ui.search_address import UNTAGGED, fresh
from geovr_ui.search_stage import COLOURS, stage
from geovr_ui.server import can_edit, library

PAGE_PHOTOS = 36
RELATED_WORDS = 6


def words_view(model: Trained, query: str) -> None:
    store = library().store
    try:
        found = search(model, [query])
    except UnknownWord as error:
        page.html("search_unknown.html", error=error, fresh=fresh, can_edit=can_edit())
        return
    if address.DIALOG.get() == "save" and can_edit() and found.likely:
        _save_dialog(found)
    open_photo()

    lat, lon, services = whereabouts(store, found.ids)
    places = found.places(UNTAGGED.get())
    size = Budget(PAGE_PHOTOS).room(services)
    pages = -(-len(places) // size)
    number = page.current_page(pages)
    listed = places[(number - 1) * size : number * size]
    hits = [hit for hit in found.hits(store, listed) if page.budget().admit(hit.photo)]

    # Weaker matches would mislead on the map, until the list has nothing else or one is asked for.
    likely = sum(place < found.likely for place in listed)
    pinned = [
        hit
        for rank, hit in enumerate(hits)
        if rank < likely or not likely or hit.photo.id == address.FOCUS.get()
    ]
    mapped = np.array([place for place in places if place < found.likely], int)
    mapped = np.union1d(
        mapped, np.flatnonzero(np.isin(found.ids, [hit.photo.id for hit in pinned]))
    )
    mapped = mapped[np.isfinite(lat[mapped])]
    page.html(
        "search_headline.html",
        found=found,
        tagged=int(found.tagged.sum()),
        unplaced=int(np.isnan(lat[: found.likely]).sum()),
        colours=COLOURS,
        can_edit=can_edit(),
    )
    dots = Scene(lat[mapped], lon[mapped], ~found.tagged[mapped], ids=found.ids[mapped])
    with stage(
        f"{query} {UNTAGGED.get()}", dots, [(hit.photo, int(not hit.tagged)) for hit in pinned]
    ):
        page.html(
            "search_tools.html",
            untagged=UNTAGGED.get(),
            related={
                word: fresh(q=", ".join([*found.words, word]))
                for word in related_words(model, found)[:RELATED_WORDS]
            },
            page=number,
            pages=pages,
        )
        # Under a new key, another page starts at its top.
        with st.container(key=f"found-{hash((query, UNTAGGED.get(), number))}"):
            page.html(
                "search_hits.html",
                hits=hits,
                likely=likely,
                colours=COLOURS,
                focus=address.FOCUS.get(),
                fresh=fresh,
            )


@page.dialog("Save as a concept", address.DIALOG, "small")
def _save_dialog(found: Found) -> None:
    store = library().store
    suggested = " ".join(found.words)
    if suggested in {concept_word(concept.name) for concept in store.concepts.all()}:
        suggested += " by look"
    name = st.text_input("Name", suggested[:LONGEST_NAME], max_chars=LONGEST_NAME)
    count = st.number_input(
        "How many of the best photos",
        1,
        len(found.ids),
        found.likely,
        step=10,
        help="The number offered keeps the most right photos for the fewest wrong ones.",
    )
    predicted = count - int(found.tagged[:count].sum())
    st.caption(
        f"{counted(predicted, 'photo')} will be marked as predicted. "
        "Words are never learned from those."
    )
    if st.button("Save and explore", type="primary", width="stretch"):
        try:
            concept = save_search(store, found, name, count)
        except GeoVRError as error:
            page.notice(str(error), "warning")
        else:
            address.go_to("explore", address.WORD.changed_to(concept.name))
            st.rerun()
