"""Ranking: which words are regional?"""

import time
from collections.abc import Sequence
from math import ceil

import streamlit as st

from geovr_core.library.concepts import Concept
from geovr_core.library.photos import Photo
from geovr_core.workflows import ranking
from geovr_core.workflows.browsing import facets
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.ranking import Row
from geovr_core.workflows.settings import COMMON, Settings
from geovr_ui import address, charts, page
from geovr_ui.background import gathered
from geovr_ui.controls import control_bar
from geovr_ui.readiness import prepare
from geovr_ui.server import library
from geovr_ui.share_panel import report_button

ROWS_PER_PAGE = 20
SORTABLE = (
    "concept", "verdict", "regional_share", "p_value", "visual_regionality", "photos",
    "photographers", "regions", "geographic_entropy", "visual_entropy",
)  # fmt: skip
SORT = address.Parameter(
    "sort", "", address.one_of(*SORTABLE, *(f"-{column}" for column in SORTABLE))
)
"""A column, after a minus for the largest first."""


def ranking_page(concepts: Sequence[Concept]) -> None:
    control_bar()
    settings, started = address.settings(), time.perf_counter()
    cached = ranking.cached_rows(library().store, settings)
    with page.status_bar():
        rows = ranking.finish(cached or _rows_so_far(concepts, settings), settings)
    if not rows:
        return
    milliseconds = 1000 * (time.perf_counter() - started)
    leading = [row for row in rows if row.drawn == rows[0].drawn]
    _headline(rows, leading, settings)
    table, side = st.container(key="ranking").columns([72, 28], gap="small")
    with table.container(key="ranking-table"):
        shown, pages = _table(rows, settings)
    with side:
        _charts(shown, leading, settings)
    page.html(
        "ranking_footer.html",
        settings=settings,
        cached=bool(cached),
        milliseconds=milliseconds,
        page=page.current_page(pages),
        pages=pages,
    )


def _rows_so_far(concepts: Sequence[Concept], settings: Settings) -> list[Row]:
    store = library().store
    if not prepare([Inquiry(store, concept, settings) for concept in concepts]):
        return []
    rows, finished = gathered(settings, lambda: ranking.fresh_rows(store, settings))
    if not finished:
        page.progress("Scoring the words", len(rows), len(concepts))
    return rows


def _headline(rows: Sequence[Row], leading: Sequence[Row], settings: Settings) -> None:
    with st.container(key="ranking-head", horizontal=True, vertical_alignment="center"):
        page.html(
            "ranking_headline.html",
            rows=leading,
            classic=settings.method == "classic",
            common=settings.region_by == COMMON,
        )
        st.download_button(
            "CSV",
            lambda: ranking.ranking_csv(rows).encode("utf-8-sig"),
            "geovr-ranking.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
        report_button(library(), settings)


def _table(rows: Sequence[Row], settings: Settings) -> tuple[list[Row], int]:
    """Returns the rows of the current page, and the number of pages."""
    room = page.budget().room(facets(library().store).services)
    strip = 4 if room >= 4 * ROWS_PER_PAGE else 3
    size = max(1, min(ROWS_PER_PAGE, room // strip))
    pages = ceil(len(rows) / size)
    start = (page.current_page(pages) - 1) * size
    order = SORT.get() or f"-{ranking.score_name(settings)}"
    shown = _sorted(rows, order)[start : start + size]
    page.html(
        "ranking_table.html",
        lines=[(row, _strip(row, strip)) for row in shown],
        places={row.concept: place for place, row in enumerate(rows, 1)},
        order=order,
    )
    return shown, pages


def _sorted(rows: Sequence[Row], order: str) -> list[Row]:
    """Blanks come last either way, and so does the drawn sample."""
    column = order.removeprefix("-")

    def value(row: Row) -> str | float:
        found = getattr(row, column)
        return found.casefold() if isinstance(found, str) else found or 0

    by_value = sorted(rows, key=value, reverse=order != column)
    return sorted(by_value, key=lambda row: (row.drawn, getattr(row, column) is None))


def _strip(row: Row, most: int) -> list[tuple[str, Photo]]:
    regions = {photo_id: region for region, photo_id in row.strip.items()}
    photos = page.budget().take(library().store.photos.get(list(regions)[:most]))
    return [(regions[photo.id], photo) for photo in photos]


def _charts(shown: Sequence[Row], leading: Sequence[Row], settings: Settings) -> None:
    def open_word(word: str) -> None:
        address.go_to("explore", {"word": word, "likely": None})

    score = ranking.score_name(settings)
    scored = [row for row in shown if getattr(row, score) is not None]
    scored = [row for row in scored if row.drawn == scored[0].drawn]
    if scored:
        title = "Visual regionality" if settings.method == "classic" else "Regional share"
        with page.panel("scores", title, "with its 95% interval" * (score == "regional_share")):
            charts.show(charts.score_chart(scored, score), "score-chart", open_word)
    if placed := [row for row in leading if row.photos]:
        with page.panel("entropies", "Spread and variety", "geographic and visual entropy"):
            charts.show(charts.entropy_chart(placed), "entropy-chart", open_word)
