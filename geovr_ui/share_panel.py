"""The Share dialog: a report, a poster and a training set, each built when it is clicked."""

from collections.abc import Callable

import streamlit as st

from geovr_core.api import Library
from geovr_core.library.store import Store
from geovr_core.workflows.export import PER_REGION, file_name, make_dataset
from geovr_core.workflows.inquiry import open_inquiry
from geovr_core.workflows.result import Result
from geovr_core.workflows.settings import Settings
from geovr_core.workflows.terms import may_leave
from geovr_core.workflows.transfer import training_answer
from geovr_ui import page
from geovr_ui.report import along_axis, make_report, report_concepts
from geovr_ui.server import can_edit

SIZES = (20, 50, PER_REGION, 500, 2000)
MOST_ZIPPED = 10_000
"""Photos. The zip file is held in memory, so larger sets are left to `geovr export`."""


def share_panel(library: Library, result: Result) -> None:
    offers = (_report, _poster, _training_set)
    for column, offer in zip(st.columns(3, border=True), offers, strict=True):
        with column:
            offer(library.store, result)
    if not all(may_leave(photo) for region in result.regions for photo in region.representatives):
        st.caption("Collected photos with no open licence stay here, and are shared as links only.")
    with st.spinner("Testing whether regional training data would help…"):
        answer = training_answer(library.store, result.concept, result.settings)
    ends = [end for _, gain in answer.regions for end in gain.interval]
    page.html("training.html", answer=answer, along=along_axis([-0.05, 0.05, *ends]))


def report_button(library: Library, settings: Settings) -> None:
    """A report of all words. Visitors get none: it holds more photos than their page shows."""
    if can_edit():
        st.download_button(
            "Report",
            lambda: make_report(library.store, [], settings).html.encode(),
            "geovr-report.html",
            help="Every word’s map, photos and verdict, in one file that opens offline",
            on_click="ignore",
            icon=":material/download:",
        )


def _report(store: Store, result: Result) -> None:
    _describe("Report", "One file with map, photos and credits. It opens offline and prints.")
    words, names = len(report_concepts(store)), [result.concept]
    # Hidden photos are unlikely for this word alone.
    if words > 1 and not result.settings.hidden and can_edit():
        scopes = ("This word", f"All {words:,} words")
        if st.selectbox("Words", scopes, label_visibility="collapsed") != scopes[0]:
            names = []
    _download(
        f"{file_name(result.concept) if names else 'geovr'}-report.html",
        lambda: make_report(store, names, result.settings).html.encode(),
        "one-word" if names else "all-words",
    )


def _poster(store: Store, result: Result) -> None:
    def build() -> bytes:
        from geovr_ui.poster import make_poster

        return make_poster(open_inquiry(store, result.concept, result.settings)).png

    _describe("Poster", "The map with each region’s best photos, as one picture for a slide.")
    _download(f"{file_name(result.concept)}-poster.png", build if result.regions else None)


def _training_set(store: Store, result: Result) -> None:
    def build() -> bytes:
        return make_dataset(store, result.concept, result.settings, size).zipped()

    name = f"{file_name(result.concept)}-training-set.zip"
    if not can_edit():
        _describe("Training set", "Only the library’s owner can download it.")
        _download(name, None)
        return
    _describe("Training set", "Each region’s best photos, split for train and test, with licences.")
    sizes = [n for n in SIZES if sum(min(n, r.photos) for r in result.regions) <= MOST_ZIPPED]
    size = st.selectbox(
        "Photos a region",
        sizes,
        sizes.index(PER_REGION),
        format_func="Up to {:,} a region".format,
        label_visibility="collapsed",
    )
    _download(name, build if result.coverage else None, f"{size}-a-region")


def _describe(title: str, text: str) -> None:
    page.html("share_offer.html", title=title, text=text)


def _download(name: str, build: Callable[[], bytes] | None, choice: str = "") -> None:
    """With nothing to build it is disabled, and the server holds no file to ask for."""
    kind = name.rsplit(".")[-1]
    st.download_button(
        f"Download {kind.upper()}",
        build or b"",
        name,
        key=f"download-{kind}-{choice}",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
        disabled=not build,
        width="stretch",
    )
