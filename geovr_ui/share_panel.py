"""The Share dialog: a report, a poster and a dataset, each built when it is clicked."""

from collections.abc import Callable
from dataclasses import asdict

import streamlit as st

from geovr_core.api import Library
from geovr_core.workflows.export import PER_REGION, file_name, make_dataset
from geovr_core.workflows.result import Result
from geovr_core.workflows.settings import Settings
from geovr_core.workflows.terms import may_leave
from geovr_core.workflows.transfer import training_answer
from geovr_ui import page
from geovr_ui.report import along_axis, make_report
from geovr_ui.server import can_edit

SIZES = (20, 50, PER_REGION, 500, 2000)


def share_panel(library: Library, result: Result) -> None:
    for column, offer in zip(st.columns(3, border=True), (_report, _poster, _dataset), strict=True):
        with column:
            offer(library, result)
    if not all(may_leave(photo) for region in result.regions for photo in region.representatives):
        page.notice("Collected photos with no open licence stay here. They are shared as links.")
    with st.spinner("Testing whether regional training data would help…"):
        answer = training_answer(library.store, result.concept, result.settings)
    ends = [end for _, gain in answer.regions for end in gain.interval]
    page.html("training.html", answer=answer, along=along_axis([-0.05, 0.05, *ends]))


def report_button(library: Library, settings: Settings) -> None:
    """A report of all words. Visitors get none: it holds more photos than their page shows."""
    if can_edit():
        st.download_button(
            "Report",
            lambda: make_report(library, [], settings).html.encode(),
            "geovr-report.html",
            help="Every word’s map, photos and verdict, in one file that opens offline",
            on_click="ignore",
            icon=":material/download:",
        )


def _report(library: Library, result: Result) -> None:
    _describe("Report", "One file with map, photos and credits. It opens offline and prints.")
    concepts = library.concepts()
    family = [each for each in concepts if not each.drawn] or concepts
    scopes = ["This word"]
    # Hidden photos are unlikely for this word alone.
    if len(family) > 1 and not result.settings.hidden and can_edit():
        scopes.append(f"All {len(family)} words")
    everything = st.selectbox("Words", scopes, label_visibility="collapsed") != scopes[0]
    names = [] if everything else [result.concept]
    _download(
        "Report",
        f"{'geovr' if everything else file_name(result.concept)}-report.html",
        lambda: make_report(library, names, result.settings).html.encode(),
    )


def _poster(library: Library, result: Result) -> None:
    def build() -> bytes:
        from geovr_ui.poster import make_poster

        return make_poster(library.inquiry(result.concept, **asdict(result.settings))).png

    _describe("Poster", "The map with each region’s best photos, as one picture for a slide.")
    st.caption("16:9, 2560 × 1440 pixels")
    _download("Poster", f"{file_name(result.concept)}-poster.png", build, not result.coverage)


def _dataset(library: Library, result: Result) -> None:
    offer = "Each region’s best photos, split into train and test, with licences."
    _describe("Dataset", offer if can_edit() else "Only the library’s owner can download it.")
    size = st.selectbox(
        "Photos a region",
        SIZES,
        SIZES.index(PER_REGION),
        format_func="{:,} photos a region".format,
        label_visibility="collapsed",
    )
    _download(
        "Dataset",
        f"{file_name(result.concept)}-dataset.zip",
        lambda: make_dataset(library.store, result.concept, result.settings, size).zipped(),
        not (result.coverage and can_edit()),
    )


def _describe(title: str, text: str) -> None:
    st.html(f'<div class="gv-offer"><b>{title}</b><p>{text}</p></div>')


def _download(what: str, name: str, build: Callable[[], bytes], disabled: bool = False) -> None:
    st.download_button(
        f"Download {name.rsplit('.')[-1].upper()}",
        build,
        name,
        key=f"download-{what.lower()}",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
        disabled=disabled,
        width="stretch",
    )
