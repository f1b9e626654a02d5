"""A search by photo: its words, its look-alikes, and the regions that it resembles."""

import base64
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import Concept
from geovr_core.library.photos import Photo
from geovr_core.library.pictures import picture_bytes
from geovr_core.sources import pixels
from geovr_core.workflows import annotate
from geovr_core.workflows.annotator import Trained
from geovr_core.workflows.labels import Labels, concept_word
from geovr_core.workflows.result import Region
from geovr_ui import address, page
from geovr_ui.photo_dialog import open_photo
from geovr_ui.readiness import ready_inquiry
from geovr_ui.scene import Scene
from geovr_ui.search_address import AMONG, LIKE, UPLOAD, fresh
from geovr_ui.search_stage import stage
from geovr_ui.server import library

WORDS, REGIONS, SIMILAR_PHOTOS = 6, 6, 24
LARGEST_UPLOAD_MB = 100


@dataclass(frozen=True)
class Example:
    name: str
    jpeg: bytes
    photo: Photo | None = None
    """Where it is one of the library's."""


def upload_box() -> None:
    """It empties after each photo, so that it is always ready for the next."""
    uploads = st.session_state.setdefault("search-uploads", {})
    key = f"search-file-{len(uploads)}"

    def keep() -> None:
        if file := st.session_state[key]:
            try:
                jpeg = pixels.encode(pixels.decode(file.getvalue()))
                uploads[file.file_id] = Example(file.name, jpeg)
            except pixels.UnreadablePicture as error:
                uploads[file.file_id] = f"“{file.name}” cannot be used: {error}."
            UPLOAD.set(file.file_id)

    st.file_uploader(
        "Search by a photo",
        key=key,
        on_change=keep,
        max_upload_size=LARGEST_UPLOAD_MB,
        label_visibility="collapsed",
        width=290,
    )


def chosen_example() -> Example:
    store = library().store
    if upload := UPLOAD.get():
        gone = "An uploaded photo is not kept with the address. Upload it again."
        example = st.session_state["search-uploads"].get(upload, gone)
        if isinstance(example, str):
            raise GeoVRError(example)
        return example
    for photo in store.photos.get([LIKE.get() or 0]):
        jpeg = picture_bytes(store.pictures.path(photo.picture))
        return Example(photo.title or "Untitled", jpeg, photo)
    raise GeoVRError("This photo is no longer in the library.")


def example_view(
    example: Example, labels: Labels, model: Trained | None, bar: DeltaGenerator
) -> None:
    open_photo()
    own, budget = example.photo, page.budget()
    if own:
        budget.admit(own)
    look, content = _described(example.jpeg)
    words = annotate.words_of(model, content[None], WORDS)[0] if model else {}
    alike = annotate.similar_photos(library().store, labels, look, SIMILAR_PHOTOS + bool(own))
    similar = [(photo, cosine) for photo, cosine in alike if photo != own and budget.admit(photo)]
    with bar:
        concept = _chosen_concept(labels, words, [photo for photo, _ in similar])
    with st.container():
        regions = _regions(concept, look) if concept else []
        page.html(
            "search_example_headline.html",
            example=example,
            words=words,
            concept=concept,
            regions=regions,
            drawn=labels.drawn,
        )
    placed = [photo for photo, _ in similar if photo.lat is not None]
    lat, lon = np.array([(photo.lat, photo.lon) for photo in placed]).reshape(-1, 2).T
    dots = Scene(lat, lon, ids=[photo.id for photo in placed])
    name = f"example-{UPLOAD.get() or LIKE.get()}"
    with stage(name, dots, [(photo, 0) for photo in placed]), st.container(key=name):
        page.html(
            "search_example.html",
            example=example,
            picture=f"data:image/jpeg;base64,{base64.b64encode(example.jpeg).decode()}",
            words=words,
            concept=concept,
            regions=regions[:REGIONS],
            similar=similar,
            focus=address.FOCUS.get(),
            fresh=fresh,
        )


@lru_cache(maxsize=32)
def _described(jpeg: bytes) -> tuple[np.ndarray, np.ndarray]:
    picture = np.asarray(pixels.decode(jpeg))
    return annotate.look_of(picture), annotate.content_of(picture)


def _chosen_concept(
    labels: Labels, words: dict[str, float], similar: list[Photo]
) -> Concept | None:
    """By default the concept among the photo's words, or else that of its nearest look-alikes."""
    all_concepts = library().store.concepts
    concepts = {c.name: c for c in all_concepts.all() if c.drawn == labels.drawn and c.photos}
    if not concepts:
        return None
    near = [concept.name for photo in similar[:5] for concept in all_concepts.of_photo(photo.id)]
    name = AMONG.get()
    if name not in concepts:
        name = max(concepts, key=lambda name: (words.get(concept_word(name), 0), near.count(name)))
    st.selectbox(
        "Compare with the regions of",
        list(concepts),
        format_func="Regions of “{}”".format,
        label_visibility="collapsed",
        width=260,
        **AMONG.bound(name),
    )
    return concepts[name]


def _regions(concept: Concept, look: np.ndarray) -> list[tuple[Region, float]]:
    inquiry = ready_inquiry(concept, replace(address.settings(), features=annotate.LOOK))
    return annotate.resembled_regions(inquiry, look) if inquiry else []
