"""The robust and the classic representatives of the same regions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from geovr_core.analysis.sphere import distance_km, unit_vectors
from geovr_core.library.photos import Photo
from geovr_core.workflows import evidence
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Region, Result
from geovr_ui import page
from geovr_ui.readiness import ready_inquiry

Marked = list[tuple[Photo, str | None]]


def two_methods(inquiry: Inquiry, result: Result) -> None:
    if not result.regions:
        page.notice("There are no regions to show.")
        return
    if not (other := ready_inquiry(inquiry.concept, evidence.other_method(result))):
        return
    most = max(1, page.budget().room(inquiry.study.selection.services) // 2)
    theirs = other.result().regions
    if not all(region.round for region in result.regions):
        by_name = {region.name: region for region in theirs}
        theirs = [by_name.get(r.name) or replace(r, representatives=[]) for r in result.regions]
    lines = []
    for ours, twin in zip(result.regions, theirs, strict=True):
        sides = (ours, twin) if result.settings.method == "robust" else (twin, ours)
        radius = result.settings.radius_km
        lines.append((ours, [_marked(side.representatives[:most], ours, radius) for side in sides]))

    def photos_of(line: tuple[Region, list[Marked]]) -> list[Photo]:
        return [photo for side in line[1] for photo, _ in side]

    pages = page.budget().pages(lines, photos_of)
    current = page.current_page(len(pages))
    page.budget().take(photo for line in pages[current - 1] for photo in photos_of(line))
    with st.container(key="compare-methods"):
        page.html("compare_methods.html", lines=pages[current - 1], page=current, pages=len(pages))


def _marked(photos: Sequence[Photo], region: Region, radius_km: float) -> Marked:
    """Each photo with its fault as a representative, if it has one."""
    marked: Marked = []
    for place, photo in enumerate(photos):
        km = distance_km(*unit_vectors(*np.array([(at.lat, at.lon) for at in (region, photo)]).T))
        if region.round and km > 1.01 * radius_km:
            marked.append((photo, f"{km:,.0f} km away"))
        else:
            repeated = photo.owner and photo.owner in {each.owner for each in photos[:place]}
            marked.append((photo, "Same person" if repeated else None))
    return marked
