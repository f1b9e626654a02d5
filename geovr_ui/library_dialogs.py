"""The questions that come before a concept is renamed, merged or deleted."""

from collections.abc import Callable

import streamlit as st

from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import LONGEST_NAME, Concept
from geovr_core.workflows.sample import remove_sample
from geovr_core.workflows.wording import counted
from geovr_ui import address, page
from geovr_ui.server import library

CONCEPT = address.text("concept", clears=(address.DIALOG.name,))


def open_dialog() -> None:
    asked = address.DIALOG.get()
    dialogs = {"rename": _rename, "merge": _merge, "delete": _delete}
    if asked == "sample":
        _remove_sample()
    elif asked in dialogs and (concept := library().store.concepts.find(CONCEPT.get() or "")):
        dialogs[asked](concept)


@page.dialog("Rename a concept", CONCEPT, "small")
def _rename(concept: Concept) -> None:
    with st.form(f"rename-{concept.id}", border=False):
        name = st.text_input("New name", concept.name, max_chars=LONGEST_NAME)
        _confirm("Rename", lambda: library().rename(concept.name, name))


@page.dialog("Merge concepts", CONCEPT, "small")
def _merge(concept: Concept) -> None:
    others = [
        each.name for each in library().concepts() if each.id != concept.id and not each.drawn
    ]
    with st.form(f"merge-{concept.id}", border=False):
        page.html("library_question.html", text=f"Make one concept of “{concept.name}” and others.")
        chosen = st.multiselect("Merge with", others, placeholder="Choose concepts")
        name = st.text_input("Name of the result", concept.name, max_chars=LONGEST_NAME)
        st.caption("No photo is lost, but the concepts cannot be separated again.")

        def merge() -> None:
            taken = library().store.concepts.find(name)
            if taken and taken.name not in (concept.name, *chosen):
                raise GeoVRError(f"“{taken.name}” is another concept. Add it above, or rename.")
            library().merge(concept.name, *chosen, into=name)

        _confirm("Merge", merge)


@page.dialog("Delete a concept", CONCEPT, "small")
def _delete(concept: Concept) -> None:
    with st.form(f"delete-{concept.id}", border=False):
        question = f"Delete “{concept.name}”, with its {counted(concept.photos, 'photo')}?"
        page.html("library_question.html", text=question)
        st.caption(
            "This cannot be undone. Photos that are in another concept, or were imported without "
            "one, stay in the library. Your original files are never touched."
        )
        _confirm("Delete", lambda: library().delete(concept.name))


@page.dialog("Remove the drawn sample", address.DIALOG, "small")
def _remove_sample() -> None:
    with st.form("remove-sample", border=False):
        st.caption("Your own concepts stay as they are. You can restore the sample at any time.")
        _confirm("Remove", lambda: remove_sample(library().store))


def _confirm(label: str, act: Callable[[], object]) -> None:
    row = st.container(horizontal=True)
    confirmed = row.form_submit_button(label, type="primary")
    if not (row.form_submit_button("Cancel") or confirmed):
        return
    try:
        if confirmed:
            act()
    except GeoVRError as error:
        page.notice(str(error), "warning")
    else:
        CONCEPT.set(None)
        st.rerun()
