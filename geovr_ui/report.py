"""One HTML file that holds everything, for one concept or many."""

import base64
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import partial
from importlib.metadata import version
from io import BytesIO
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from geovr_core.errors import GeoVRError
from geovr_core.executor import open_executor, run_all
from geovr_core.library.concepts import Concept
from geovr_core.library.photos import Photo
from geovr_core.library.pictures import picture_bytes
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.workflows import ranking
from geovr_core.workflows.inquiry import open_inquiry
from geovr_core.workflows.result import Result
from geovr_core.workflows.settings import COLUMN, COMMON, COUNTRIES, PINS, Settings
from geovr_core.workflows.terms import best_to_share, notices
from geovr_core.workflows.wording import counted
from geovr_ui import still_map
from geovr_ui.budget import Budget
from geovr_ui.markup import render, static_text

MOST_PICTURES = 3000
"""About 60 MB. Past it, regions show fewer photos each."""
PICTURE_SIDE = 320


@dataclass(frozen=True)
class Report:
    html: str
    concepts: int
    pictures: int
    linked: int
    """How many photos appear as links only."""

    @property
    def warning(self) -> str | None:
        cause = "for want of an open licence or by their service’s limit"
        return f"Photos that are only links, {cause}: {self.linked:,}." if self.linked else None


class _Section(NamedTuple):
    result: Result
    map: still_map.StillMap
    shelves: list[dict[Photo, int]]
    """Each region's photos to show, with their ranks."""


def report_concepts(store: Store, names: Sequence[str] = ()) -> list[Concept]:
    """With none named: all the user's own, or the drawn ones if there are no others."""
    if names:
        return list(dict.fromkeys(map(store.concepts.get, names)))
    concepts = store.concepts.all()
    return [concept for concept in concepts if not concept.drawn] or concepts


def make_report(
    store: Store,
    names: Sequence[str],
    settings: Settings,
    any_licence: bool = False,
    progress: Progress = silent,
) -> Report:
    """On the photos whose features are ready, as the pages are. No names mean all concepts."""
    concepts = report_concepts(store, names)
    if not concepts:
        raise GeoVRError("The library is empty. Add photos with `geovr import` or `collect`.")
    if not (rows := ranking.rank_only(store, concepts, settings, progress)):
        raise GeoVRError("The photos are still being prepared. Try again when that has ended.")
    if names:  # A q-value would flatter a choice of the best.
        rows = [replace(row, q_value=None) for row in rows]
    depth = min(settings.top, max(1, MOST_PICTURES // max(sum(row.regions for row in rows), 1)))
    sections = []
    for row in rows:
        inquiry = open_inquiry(store, row.concept, settings)
        shelves = best_to_share(inquiry, depth, any_licence)
        sections.append(_Section(inquiry.result(), still_map.still_map(inquiry), shelves))
        progress("Drawing maps", len(sections), len(rows))

    embedded = _thumbnails(store, [shelf for section in sections for shelf in section.shelves])
    regions = [region for section in sections for region in section.result.regions]
    linked = {p for region in regions for p in region.representatives[:depth]} - embedded.keys()
    frames = list(dict.fromkeys(section.map.frame for section in sections))
    ends = [end for row in rows for end in row.interval or [row.regional_share or 0]]
    html = render(
        "report.html",
        rows=rows,
        sections=sections,
        unready=len(concepts) - len(rows),
        depth=depth,
        embedded=embedded,
        linked=linked,
        src=embedded.get,
        frames=frames,
        lands=[_data_address(frame.land(2), "WEBP") for frame in frames],
        still_map=still_map,
        ring_path=partial(_path, then="L"),
        dots_path=partial(_path, then="h0M"),
        along=along_axis([0, 0.05, *ends]),
        settings=settings_phrase(settings),
        recipe=json.dumps(asdict(settings), ensure_ascii=False),
        notices=notices({photo.service for photo in (*embedded, *linked)}),
        styles=static_text("geovr.css") + static_text("report.css"),
        made=f"{date.today().isoformat()} with GeoVR {version('geovr')}",
    )
    return Report(html, len(rows), len(embedded), len(linked))


def settings_phrase(settings: Settings) -> str:
    """The main settings, and those of the rest that differ from the defaults."""
    kinds = {COMMON: "common regions", COUNTRIES: "by country", PINS: "pinned regions only"}
    column = settings.region_by.removeprefix(COLUMN)
    parts = (
        f"{settings.method.capitalize()} method",
        settings.features and f"{settings.features} features",
        f"radius {settings.radius_km:,g} km",
        f"α {settings.alpha:g}",
        kinds.get(column) if column == settings.region_by else f"by the column “{column}”",
        settings.pins and counted(len(settings.pins), "pin"),
        settings.distinctive and "distinctive photos first",
        settings.years and "years {} to {}".format(*settings.years),
        settings.season and f"{settings.season} only",
        settings.service and f"{settings.service} photos only",
        settings.hidden and f"{counted(len(settings.hidden), 'photo')} hidden",
    )
    return ", ".join(str(part) for part in parts if part)


def along_axis(values: Sequence[float]) -> partial[np.ndarray]:
    """Gives a value's position, in percent, on an axis that just holds these."""
    return partial(np.interp, xp=(min(values), max(values)), fp=(3, 97))


def open_picture(stored: Path) -> Image.Image:
    return Image.open(BytesIO(picture_bytes(stored))).convert("RGB")


def _thumbnails(store: Store, shelves: Sequence[Iterable[Photo]]) -> dict[Photo, str]:
    """Those that one page may show, taking each region's best before any second."""
    in_turns = (photo for turn in zip_longest(*shelves) for photo in turn if photo)
    shown = Budget(MOST_PICTURES).take(dict.fromkeys(in_turns))
    paths = [store.pictures.path(photo.picture) for photo in shown]
    with open_executor() as executor:
        return dict(zip(shown, run_all(executor, _thumbnail, paths), strict=True))


def _thumbnail(stored: Path) -> str:
    picture = open_picture(stored)
    picture.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    return _data_address(picture, "JPEG")


def _data_address(picture: Image.Image, kind: str) -> str:
    file = BytesIO()
    picture.save(file, kind, quality=82)
    return f"data:image/{kind.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"


def _path(points: np.ndarray, then: str) -> str:
    return "M" + then.join(f"{x:g} {y:g}" for x, y in points.round(1).tolist()) + "h0"
