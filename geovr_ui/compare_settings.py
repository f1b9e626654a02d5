"""A word at the 144 published settings: how stable its scores, rank and photos are."""

from collections.abc import Callable, Sequence

import streamlit as st

from geovr_core.workflows import evidence, wording
from geovr_core.workflows.evidence import GridPoint
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.ranking import published_grid
from geovr_core.workflows.result import Result
from geovr_core.workflows.settings import PUBLISHED_ALPHAS, PUBLISHED_RADII, PUBLISHED_TOPS
from geovr_ui import address, charts, page
from geovr_ui.background import gathered

Cell = tuple[float, str, str]
"""How strong its colour is, from 0 to 1, the text on it, and its hint."""


def other_settings(inquiry: Inquiry, result: Result) -> None:
    points = evidence.stability(inquiry)
    left, right = st.container(key="compare").columns(2, gap="small")
    with left:
        _share(result, points)
        _classic_score(inquiry, points)
    with right:
        _representatives(inquiry, points)
        _rank(inquiry, points)


def _share(result: Result, points: Sequence[GridPoint]) -> None:
    radii = list({point.radius_km: point for point in points}.values())
    regional = sum(point.verdict == "regional" for point in radii)
    title = f"Regional at {regional} of {len(radii)} radii"
    detail = "the share, its interval, and any region that stands out"
    if not any(region.round for region in result.regions):
        title, detail = "The radius does not change these regions", ""
    with page.panel("share", title, detail):
        figure = charts.radius_chart(radii)
        charts.show(figure, "radius-chart", lambda radius: address.RADIUS.set(float(radius)))


def _classic_score(inquiry: Inquiry, points: Sequence[GridPoint]) -> None:
    scores = [point.visual_regionality for point in points if point.visual_regionality]
    ends = (
        f"from {wording.decimal(min(scores))} to {wording.decimal(max(scores))}" if scores else ""
    )

    def cell(point: GridPoint) -> Cell:
        score = point.visual_regionality
        if not score:
            return 0, "", "no score"
        return (score / max(scores)) ** 2, f"{score:.2f}"[1:], wording.decimal(score)

    with page.panel("classic", f"Visual regionality {ends}", "the classic score"):
        _grid(inquiry, points, cell)


def _representatives(inquiry: Inquiry, points: Sequence[GridPoint]) -> None:
    def cell(point: GridPoint) -> Cell:
        return point.kept or 0, f"{100 * (point.kept or 0):.0f}", wording.percent(point.kept)

    detail = "% of them that each setting picks too; click one to use it"
    with page.panel("kept", "Your top photos", detail):
        _grid(inquiry, points, cell)


def _rank(inquiry: Inquiry, points: Sequence[GridPoint]) -> None:
    rivals = len(evidence.rivals(inquiry))
    with page.panel(
        "rank", "Its place in the ranking", f"of {wording.counted(rivals + 1, 'word')}"
    ):
        key = inquiry.concept.id, published_grid(inquiry.settings)[0]
        scores, finished = gathered(key, lambda: evidence.rival_scores(inquiry))
        if not finished:
            page.progress("Scoring the other words", len(scores), rivals)
            return

        def cell(point: GridPoint) -> Cell:
            if point.rank is None:
                return 0, "", "no score"
            return 1 - (point.rank - 1) / (rivals + 1), str(point.rank), f"place {point.rank}"

        _grid(inquiry, evidence.with_ranks(inquiry, points, scores), cell)


def _grid(inquiry: Inquiry, points: Sequence[GridPoint], cell: Callable[[GridPoint], Cell]) -> None:
    settings = inquiry.settings
    page.html(
        "compare_grid.html",
        cells={(point.radius_km, point.alpha, point.top): cell(point) for point in points},
        chosen=(settings.radius_km, settings.alpha, settings.top),
        radii=PUBLISHED_RADII,
        alphas=PUBLISHED_ALPHAS,
        tops=PUBLISHED_TOPS,
    )
