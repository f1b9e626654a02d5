"""The photos that do not count, and ways to change that."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from geovr_core.workflows.inquiry import Inquiry
from geovr_ui import address, page
from geovr_ui.server import can_edit, library

PHOTOS_PER_PAGE = 12
ACROSS = 6


@page.dialog("Review photos", address.DIALOG)
def review_dialog(inquiry: Inquiry) -> None:
    store = library().store
    groups = inquiry.study.selection.duplicates
    marked, owners = store.photos.marked(inquiry.concept), store.photos.excluded_owners()
    merged_tab, marked_tab, owners_tab = st.tabs(
        [
            f"Near-duplicates ({len(groups)})",
            f"Your choices ({len(marked)})",
            f"Excluded photographers ({len(owners)})",
        ],
        key="review-tab",
        on_change="rerun",
    )
    # Turning a page reruns the dialog alone, so it keeps room for a full page whatever it shows.
    page.budget().reserve(PHOTOS_PER_PAGE, inquiry.study.selection.services)
    if merged_tab.open:
        with merged_tab:
            _duplicates(groups, inquiry.settings.method == "classic")
    if marked_tab.open:
        with marked_tab:
            _marked(marked)
    with owners_tab:
        _owners(owners)


def _duplicates(groups: list[list[int]], classic: bool) -> None:
    if not groups:
        none = "The classic method merges none." if classic else "This word has none."
        st.caption(f"Copies and bursts of one scene count as one photo. {none}")
        return
    st.caption("Copies and bursts of one scene count as one photo: the earliest of each group.")
    entries = [
        (photo, f"Group {number}" + (", counted" if photo == group[0] else ""), photo != group[0])
        for number, group in enumerate(groups, 1)
        for photo in group
    ]
    _cards(entries, "merged", "Count it too", partial(library().restore, distinct=True))


def _marked(marked: dict[int, str]) -> None:
    st.caption("Photos that you excluded, or kept from merging. Open any photo to exclude it.")
    labels = {"excluded": "Excluded", "distinct": "Never merged"}
    entries = [(photo, labels[standing], True) for photo, standing in marked.items()]
    _cards(entries, "marked", "Restore", library().restore)


def _owners(owners: list[str]) -> None:
    st.caption(
        "None of their photos count, for any word. Open a photo to exclude its photographer."
    )
    for owner in owners:
        row = st.container(horizontal=True, vertical_alignment="center")
        row.text(owner)
        if can_edit() and row.button("Restore", f"restore-{owner}"):
            library().store.photos.restore_owner(owner)
            st.rerun()


def _cards(
    entries: list[tuple[int, str, bool]], key: str, label: str, action: Callable[..., None]
) -> None:
    """Entries are a photo's id, its mark, and whether the action applies to it."""
    grid, pages = st.container(), -(-len(entries) // PHOTOS_PER_PAGE)
    start = (st.pagination(pages, key=f"{key}-page") - 1 if pages > 1 else 0) * PHOTOS_PER_PAGE
    columns = grid.columns(ACROSS)
    for place, (photo_id, mark, applies) in enumerate(entries[start : start + PHOTOS_PER_PAGE]):
        if place == ACROSS:
            columns = grid.columns(ACROSS)
        with columns[place % ACROSS]:
            for photo in library().store.photos.get([photo_id]):
                page.html("card.html", photo=photo, mark=mark)
            if applies and can_edit() and st.button(label, f"{key}-{photo_id}", width="stretch"):
                action(photo=photo_id)
                st.rerun()
