"""The presentation view: the verdict first, then each region."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, sqrt

import numpy as np
import streamlit as st

from geovr_core.library.concepts import Concept
from geovr_core.library.photos import Photo
from geovr_core.workflows.result import Region
from geovr_ui import page
from geovr_ui.controls import chosen_concept
from geovr_ui.map_view import show_map
from geovr_ui.readiness import ready_inquiry
from geovr_ui.shelves import Side
from geovr_ui.word_map import side_scene

MOST_PICTURES = 12


def present(concepts: Sequence[Concept]) -> None:
    if not (inquiry := ready_inquiry(chosen_concept(concepts))):
        return
    side = Side(inquiry, inquiry.result())
    page.html("present_head.html", result=side.result, region=side.selected)
    left, right = st.container(key="slide").columns([2, 3], gap="small")
    with right:
        page.html("present_pictures.html", rows=_rows(_pictures(side)))
    with left:
        show_map(side_scene(side), height="var(--gv-slide)")
    page.html("present_steps.html", regions=side.result.regions, current=side.selected)


def _pictures(side: Side) -> list[tuple[Region | None, Photo]]:
    """A region's representatives, or else each region's best with its region."""
    pictures: list[tuple[Region | None, Photo]]
    if side.selected:
        pictures = [(None, photo) for photo in side.selected.representatives]
    else:
        pictures = [(r, photo) for r in side.result.regions for photo in r.representatives[:1]]
    return [picture for picture in pictures[:MOST_PICTURES] if page.budget().admit(picture[1])]


def _rows(pictures: list[tuple[Region | None, Photo]]) -> list[list[tuple[Region | None, Photo]]]:
    """The shorter rows first, so that the best pictures are the largest."""
    count = max(1, ceil(sqrt(len(pictures)) - 0.5))
    ends = np.linspace(0, len(pictures), count + 1).astype(int)
    return [pictures[start:end] for start, end in pairwise(ends)]
