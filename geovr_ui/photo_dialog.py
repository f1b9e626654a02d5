"""One photo, large."""

import streamlit as st

from geovr_core.workflows import browsing
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Result
from geovr_ui import address, page
from geovr_ui.server import can_edit, library

MOST_LOOK_ALIKES = 6


def open_photo(inquiry: Inquiry | None = None, result: Result | None = None) -> None:
    """The photo in the address, unless another dialog is open."""
    if not address.DIALOG.get() and (photo_id := address.PHOTO.get()):
        _photo_dialog(photo_id, inquiry, result)


@page.dialog("Photo", address.PHOTO)
def _photo_dialog(photo_id: int, inquiry: Inquiry | None, result: Result | None) -> None:
    """With a concept's inquiry and result, it adds the photo's rank and look-alikes there."""
    store = library().store
    if not (found := page.budget().take(store.photos.get([photo_id]))):
        page.notice("This photo is no longer in the library.")
        return
    (photo,) = found
    standing = browsing.standing(inquiry, result.regions, photo.id) if inquiry and result else None
    look_alikes = standing.look_alikes[:MOST_LOOK_ALIKES] if standing else []
    page.html(
        "photo.html",
        photo=photo,
        standing=standing,
        counted=standing is not None or result is None,
        look_alikes=[
            (region, alike) for region, alike in look_alikes if page.budget().admit(alike)
        ],
        concepts=store.concepts.of_photo(photo.id),
    )
    if can_edit():
        row = st.container(horizontal=True, horizontal_alignment="right")
        hint = "Leaves it out of every result. “Review photos” brings it back."
        if row.button("Exclude this photo", icon=":material/hide_image:", help=hint):
            library().exclude(photo=photo.id)
            _close()
        if photo.owner and row.button("Exclude this photographer", icon=":material/person_off:"):
            library().exclude(owner=photo.owner)
            _close()


def _close() -> None:
    address.PHOTO.set(None)
    st.rerun()
