"""The plotly charts. Plotly reads text as HTML, so users' words go through `_label`."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import streamlit as st

from geovr_core.workflows.evidence import GridPoint
from geovr_core.workflows.ranking import Row
from geovr_core.workflows.wording import decimal, p_phrase, percent, span, town

Figure = dict[str, Any]
GREEN, GREY, AMBER, BLUE = "#14956b", "#8a93a3", "#c28400", "#2f6fde"
VERDICT_COLOURS = {"regional": GREEN, "untested": AMBER, "one place": BLUE}
LABEL_SIZE = (0.24, 0.16)
"""As parts of the entropy chart's width and height."""
_SHARE_AXIS = {"tickformat": ".0%", "zerolinecolor": GREY, "zeroline": True}


def show(figure: Figure, key: str, on_click: Callable[[str], None] | None = None) -> None:
    """It fills its container. `on_click` gets the clicked point's custom data."""

    def clicked() -> None:
        if on_click and (points := st.session_state[key]["selection"]["points"]):
            on_click(points[0]["customdata"])

    st.plotly_chart(
        figure,
        key=key,
        height="stretch",
        config={"displayModeBar": False},
        on_select=clicked if on_click else "ignore",
        selection_mode="points",
    )


def score_chart(rows: Sequence[Row], score: str) -> Figure:
    """A bar for each row, top to bottom. The regional share has its interval."""
    share, places = score == "regional_share", list(range(len(rows)))
    bars = _of_rows(rows) | {
        "type": "bar",
        "orientation": "h",
        "x": [getattr(row, score) for row in rows],
        "y": places,
        "error_x": _intervals(rows) if share else None,
    }
    names = {
        "tickfont": {"size": 11},
        "tickvals": places,
        "ticktext": [_label(row.concept, 18) for row in rows],
    }
    return _figure(
        [bars],
        _SHARE_AXIS | {"showgrid": True} if share else {"showgrid": True},
        names | {"range": [len(rows) - 0.4, -0.6], "showgrid": False, "zeroline": False},
    )


def entropy_chart(rows: Sequence[Row]) -> Figure:
    spots = np.array([(row.geographic_entropy, row.visual_entropy) for row in rows])
    named = _with_room(spots)
    dots: dict[str, Any] = _of_rows(rows) | {
        "type": "scatter",
        "mode": "markers+text",
        "x": spots[:, 0].tolist(),
        "y": spots[:, 1].tolist(),
        "text": [_label(row.concept, 14) * (place in named) for place, row in enumerate(rows)],
        "textposition": "top center",
        "cliponaxis": False,
    }
    dots["marker"]["size"] = 9 if len(rows) < 60 else 6
    return _figure(
        [dots],
        {"title": _title("One place → everywhere"), "zeroline": False},
        {"title": _title("One look → many"), "zeroline": False},
    )


def shuffle_chart(shuffled: Sequence[float], observed: float) -> Figure:
    counts, edges = np.histogram(shuffled, 20)
    bars = {
        "type": "bar",
        "x": ((edges[1:] + edges[:-1]) / 2).tolist(),
        "y": counts.tolist(),
        "marker": {"color": GREY, "line": {"width": 0}},
        "hovertemplate": "%{y} shuffles near %{x:.1%}<extra></extra>",
    }
    height = 1.05 * counts.max()
    line = {
        "type": "scatter",
        "mode": "lines+text",
        "x": [observed, observed],
        "y": [0, height],
        "text": ["", f"<b>Observed {percent(observed)}</b>"],
        "textposition": "top left" if observed > edges[10] else "top right",
        "line": {"color": BLUE, "width": 3},
        "hoverinfo": "skip",
        "cliponaxis": False,
    }
    figure = _figure([bars, line], {"tickformat": ".1~%"}, {"visible": False})
    figure["layout"]["bargap"] = 0.05
    return figure


def radius_chart(points: Sequence[GridPoint]) -> Figure:
    """The regional share at each point's radius."""
    bars = {
        "type": "bar",
        "x": [f"{p.radius_km:,g} km<br>{_label(town(p.odd_region or ''), 14)}" for p in points],
        "y": [point.regional_share for point in points],
        "customdata": [f"{point.radius_km:g}" for point in points],
        "error_y": _intervals(points),
        "marker": {"color": [VERDICT_COLOURS.get(point.verdict, GREY) for point in points]},
        "hovertext": [_summary(point) for point in points],
        "hoverinfo": "text",
        "width": 0.55,
    }
    return _figure([bars], {"type": "category", "tickangle": 0}, _SHARE_AXIS)


def _figure(traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any]) -> Figure:
    still = {"fixedrange": True, "automargin": True}
    margin = {"l": 4, "r": 16, "t": 14, "b": 4, "pad": 3}
    layout = {"xaxis": x | still, "yaxis": y | still, "margin": margin, "showlegend": False}
    return {"data": traces, "layout": layout | {"hovermode": "closest", "height": 200}}


def _of_rows(rows: Sequence[Row]) -> dict[str, Any]:
    return {
        "customdata": [row.concept for row in rows],
        "marker": {"color": [VERDICT_COLOURS.get(row.verdict, GREY) for row in rows]},
        "hovertext": [f"<b>{_label(row.concept, 60)}</b><br>{_summary(row)}" for row in rows],
        "hoverinfo": "text",
    }


def _summary(scored: Row | GridPoint) -> str:
    lines = [scored.verdict.capitalize()]
    if scored.regional_share is not None:
        lines.append(f"Regional share {percent(scored.regional_share)} ({span(scored.interval)})")
        lines.append(f"Visual regionality {decimal(scored.visual_regionality)}")
    if scored.p_value is not None:
        lines[0] += f", {html.escape(p_phrase(scored.p_value))}"
    return "<br>".join(lines)


def _intervals(scored: Sequence[Row | GridPoint]) -> dict[str, Any]:
    shares = np.array([each.regional_share or 0 for each in scored])
    ends = np.array([each.interval or [each.regional_share or 0] * 2 for each in scored])
    return {
        "array": (ends[:, 1] - shares).tolist(),
        "arrayminus": (shares - ends[:, 0]).tolist(),
        "symmetric": False,
        "color": "#59637a" if st.context.theme.type != "dark" else "#b9c2d4",
        "thickness": 1.25,
        "width": 0,
    }


def _with_room(spots: np.ndarray) -> list[int]:
    """The first points whose label, above them, would cover neither a point nor another label."""
    scaled = spots / np.maximum(np.ptp(spots, axis=0), 1e-9) / LABEL_SIZE
    chosen: list[int] = []
    for place, spot in enumerate(scaled):
        across, up = (scaled - spot).T
        covered = (np.abs(across) < 0.55) & (up > 0.2) & (up < 1.4)
        crowded = (np.abs(across[chosen]) < 1) & (np.abs(up[chosen]) < 1)
        if not (covered.any() or crowded.any()):
            chosen.append(place)
    return chosen


def _title(text: str) -> dict[str, Any]:
    return {"text": text, "font": {"size": 12}, "standoff": 4}


def _label(text: str, longest: int) -> str:
    return html.escape(text if len(text) <= longest else f"{text[: longest - 1]}…", quote=False)
