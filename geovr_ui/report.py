"""One HTML file that holds everything, for one concept or many."""

import base64
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import partial
from importlib.metadata import version
from io import BytesIO
from itertools import zip_longest
from pathlib import Path

import numpy as np
from PIL import Image

from geovr_core.api import Library
from geovr_core.errors import GeoVRError
from geovr_core.executor import open_executor, run_all
from geovr_core.library.photos import Photo
from geovr_core.workflows import ranking
from geovr_core.workflows.export import picture_bytes
from geovr_core.workflows.result import Result
from geovr_core.workflows.settings import COLUMN, COMMON, COUNTRIES, PINS, Settings
from geovr_core.workflows.terms import may_leave, notices
from geovr_core.workflows.wording import counted
from geovr_ui import still_map
from geovr_ui.budget import Budget
from geovr_ui.markup import render, static_text

MOST_PICTURES = 3000
"""About 40 MB. Past it, regions show fewer photos each."""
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


def make_report(
    library: Library, concepts: Sequence[str], settings: Settings, any_licence: bool = False
) -> Report:
    """With no concepts named: all the user's own, or the drawn ones if there are no others."""
    rows = _rows(library, concepts, settings)
    sections = []
    for done, row in enumerate(rows, 1):
        inquiry = library.inquiry(row.concept, **asdict(settings))
        result = inquiry.result()
        sections.append((result, still_map.still_map(inquiry, result)))
        library.progress("Drawing maps", done, len(rows))

    depth, photos = _best_first([result for result, _ in sections])
    shown = Budget(MOST_PICTURES).take(p for p in photos if any_licence or may_leave(p))
    with open_executor() as executor:
        paths = [library.store.pictures.path(photo.picture) for photo in shown]
        embedded = dict(zip(shown, run_all(executor, _thumbnail, paths), strict=True))
    frames = list(dict.fromkeys(drawn.frame for _, drawn in sections))
    ends = [end for row in rows for end in row.interval or [row.regional_share or 0]]
    html = render(
        "report.html",
        rows=rows,
        sections=sections,
        depth=depth,
        embedded=embedded,
        src=embedded.get,
        withheld=lambda photo: not (any_licence or may_leave(photo)),
        frames=frames,
        grounds=[_data_address(frame.ground(2), "WEBP") for frame in frames],
        still_map=still_map,
        ring_path=partial(_path, then="L"),
        dots_path=partial(_path, then="h0M"),
        along=along_axis([0, 0.05, *ends]),
        settings=settings_phrase(settings),
        recipe=json.dumps(asdict(settings), ensure_ascii=False),
        notices=notices(photos),
        styles=static_text("geovr.css") + static_text("report.css"),
        made=f"{date.today().isoformat()} with GeoVR {version('geovr')}",
    )
    return Report(html, len(rows), len(shown), len(photos) - len(shown))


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


def _rows(library: Library, names: Sequence[str], settings: Settings) -> list[ranking.Row]:
    """Chosen concepts get no q-values, which would flatter a choice of the best."""
    concepts = [library.store.concepts.get(name) for name in names]
    if not concepts:
        concepts = [c for c in library.concepts() if not c.drawn] or library.concepts()
    if not concepts:
        raise GeoVRError("The library is empty. Add photos with `geovr import` or `collect`.")
    rows = []
    for done, concept in enumerate(dict.fromkeys(concepts), 1):
        answer, _ = library.inquiry(concept.name, **asdict(settings)).answer()
        rows.append(ranking.make_row(concept, answer))
        library.progress("Analysing concepts", done, len(concepts))
    rows = ranking.finish(rows, settings)
    return [replace(row, q_value=None) for row in rows] if names else rows


def _best_first(results: Sequence[Result]) -> tuple[int, list[Photo]]:
    """How many photos a region gets, and all of them: each region's best before any second."""
    tops = [region.representatives for result in results for region in result.regions]
    depth = max(1, MOST_PICTURES // max(len(tops), 1))
    turns = zip_longest(*(top[:depth] for top in tops))
    return depth, list(dict.fromkeys(photo for turn in turns for photo in turn if photo))


def _thumbnail(stored: Path) -> str:
    picture = Image.open(BytesIO(picture_bytes(stored)))
    picture.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    return _data_address(picture, "JPEG")


def _data_address(picture: Image.Image, kind: str) -> str:
    file = BytesIO()
    picture.save(file, kind, quality=82)
    return f"data:image/{kind.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"


def _path(points: np.ndarray, then: str) -> str:
    return "M" + then.join(f"{x:g} {y:g}" for x, y in points.round(1).tolist()) + "h0"
