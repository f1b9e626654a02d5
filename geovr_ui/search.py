"""Search: photos by words, and words and places by a photo."""

import streamlit as st

from geovr_core.workflows.labels import TooFewTags, library_labels
from geovr_core.workflows.search import showcase
from geovr_ui import page
from geovr_ui.search_address import DRAWN, LIKE, QUERY, UPLOAD, fresh
from geovr_ui.search_example import chosen_example, example_view, upload_box
from geovr_ui.search_readiness import ready_annotator
from geovr_ui.search_words import words_view
from geovr_ui.server import library

SHOWCASE_WORDS = 24


def search_page() -> None:
    store = library().store
    has_sample = any(concept.drawn for concept in store.concepts.all())
    labels = library_labels(store, (DRAWN.get() and has_sample) or None)
    bar = st.container(key="search-bar", horizontal=True, vertical_alignment="center")
    with bar:
        st.text_input(
            "Words to search for",
            placeholder="Words, such as: house, snow",
            icon=":material/search:",
            label_visibility="collapsed",
            **QUERY.bound_value(QUERY.get() or ""),
        )
        upload_box()

    with page.status_bar():
        if DRAWN.get() and has_sample and not library_labels(store).drawn:
            back = ("Search my photos", fresh() | DRAWN.changed_to(False), None)
            page.notice("You are searching the drawn sample.", actions=[back])
        try:
            model, learning = ready_annotator(labels.drawn), True
        except TooFewTags as error:
            model, learning = None, False
            sample = [("Try the drawn sample", DRAWN.changed_to(True), None)]
            actions = [("Open the Library", {}, "library"), *sample * has_sample]
            page.notice(error.advice, "warning", actions)

    if UPLOAD.get() or LIKE.get():
        example_view(chosen_example(), labels, model, bar)
    elif model is None:
        page.html("search_empty.html", learning=learning)
    elif (query := QUERY.get()) and query.strip():
        words_view(model, query)
    else:
        ids = showcase(model, SHOWCASE_WORDS)
        photos = {photo.id: photo for photo in page.budget().take(store.photos.get(ids.values()))}
        tiles = {word: photos[photo] for word, photo in ids.items() if photo in photos}
        page.html("search_start.html", model=model, tiles=tiles, fresh=fresh)
