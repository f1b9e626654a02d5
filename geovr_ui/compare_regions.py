"""Two regions side by side, among all pairs, and the word against chance."""

from itertools import permutations

import streamlit as st

from geovr_core.workflows import evidence
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Region, Result
from geovr_ui import address, charts, page

FIRST, SECOND = address.text("first"), address.text("second")
PHOTOS_EACH = 9
LEVEL = 0.05
"""Of the adjusted p-values that are marked as more than chance."""


def two_regions(inquiry: Inquiry, result: Result) -> None:
    if len(result.regions) < 2:
        hint = "A smaller radius may find more." if result.regions else "Check the Options."
        page.notice(f"There are not two regions to compare. {hint}")
        return
    pair = _chosen_pair(result)
    comparison = evidence.compare(inquiry, pair[0].number, pair[1].number)
    left, right = st.container(key="compare").columns([64, 36], gap="small")
    with left, st.container(key="compare-pair"):
        columns = st.columns(2, gap="small")
        for column, side, parameter, other in zip(
            columns, comparison.sides, (FIRST, SECOND), pair[::-1], strict=True
        ):
            with column:
                _side(result, side, parameter, other)
        page.html("compare_pair.html", comparison=comparison, level=LEVEL)
    with right:
        _matrix(result, pair)
        _against_chance(result)


def _chosen_pair(result: Result) -> tuple[Region, Region]:
    """What the address leaves open is filled with the pair that differs most surely."""
    first, second = FIRST.get(), SECOND.get()

    def preference(pair: tuple[Region, Region]) -> tuple[bool, bool, float, float]:
        a, b = (region.number - 1 for region in pair)
        return (
            pair[0].name == first,
            pair[1].name == second,
            -(result.pair_p_values[a][b] or 1),
            -1 if (contrast := result.pair_contrasts[a][b]) is None else contrast,
        )

    return max(permutations(result.regions, 2), key=preference)


def _side(
    result: Result, side: evidence.Side, parameter: address.Parameter[str | None], other: Region
) -> None:
    labels = {r.name: f"{r.number}. {r.name}" for r in result.regions if r.name != other.name}
    partner = SECOND if parameter is FIRST else FIRST

    def choose(name: str) -> None:
        address.change({parameter.name: name, partner.name: other.name})

    st.selectbox(
        f"{parameter.name.capitalize()} region",
        list(labels),
        list(labels).index(side.region.name),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        **parameter.bound(side.region.name, choose),
    )
    photos = page.budget().take(side.photos[:PHOTOS_EACH])
    page.html("compare_side.html", side=side, photos=photos, result=result)


def _matrix(result: Result, pair: tuple[Region, Region]) -> None:
    contrasts = [contrast or 0 for row in result.pair_contrasts for contrast in row]
    with page.panel("matrix", "Every pair", "regional share in %; * is more than chance"):
        page.html(
            "compare_matrix.html",
            result=result,
            regions=[region for region in result.regions if not region.thin],
            pair=[region.number for region in pair],
            largest=max(0.1, *contrasts),
            level=LEVEL,
        )


def _against_chance(result: Result) -> None:
    if result.tested_share is None or not result.shuffled_shares:
        with page.panel("chance", "Against chance"):
            st.text(result.reason or "There is no score to test.")
        return
    detail = f"grey: {result.test_unit}s dealt to regions at random"
    with page.panel("chance", "Against chance", detail):
        charts.show(charts.shuffle_chart(result.shuffled_shares, result.tested_share), "shuffles")
