"""What lies behind a verdict: two regions compared, other settings, and merged photos."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import Concept
from geovr_core.library.photos import Photo
from geovr_core.library.store import Store
from geovr_core.workflows.inquiry import Answer, Inquiry, headline
from geovr_core.workflows.ranking import published_grid, score_name, solve
from geovr_core.workflows.result import Region, Result
from geovr_core.workflows.settings import PINS, Method, Settings


@dataclass(frozen=True)
class TellingTag:
    tag: str
    here: int
    """Sources that use it in this region."""
    there: int


@dataclass(frozen=True)
class Side:
    region: Region
    photos: list[Photo]
    """Those that most set the region apart from the other, best first."""
    tags: list[TellingTag]


@dataclass(frozen=True)
class Comparison:
    concept: str
    sides: tuple[Side, Side]
    contrast: float | None
    p_value: float | None
    """Adjusted for the number of pairs."""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "sides": [
                {
                    "number": side.region.number,
                    "name": side.region.name,
                    "photos": [photo.to_json() for photo in side.photos],
                    "tags": [vars(tag) for tag in side.tags],
                }
                for side in self.sides
            ]
        }


@dataclass(frozen=True)
class GridPoint:
    """A concept at one of the 144 published settings."""

    radius_km: float
    alpha: float
    top: int
    verdict: str
    regional_share: float | None
    interval: tuple[float, float] | None
    p_value: float | None
    visual_regionality: float | None
    odd_region: str | None
    """The name of the region that stands out, if one does."""
    kept: float | None
    """The share of the chosen settings' representatives that are representatives here too."""
    rank: int | None = None
    """Its place among the library's concepts, where asked for."""


def compare(inquiry: Inquiry, first: int, second: int, most: int = 12) -> Comparison:
    """Two regions, by their numbers, and the `most` photos and tags that set each apart."""
    from geovr_core.analysis.study import telling_tags

    result, study = inquiry.result(), inquiry.study
    count = len(result.regions)
    if first == second or not (1 <= first <= count and 1 <= second <= count):
        raise GeoVRError(f"Give two different regions. {result.concept!r} has {count} of them.")
    a, b = first - 1, second - 1
    regions = study.regions(inquiry.resolved())
    inside = np.flatnonzero(np.isin(regions.labels, [a, b]))
    tags = {
        photo.id: [tag.casefold() for tag in photo.tags if any(map(str.isalnum, tag))]
        for photo in inquiry.store.photos.get(study.ids[inside])
    }
    counts = telling_tags(
        [tags.get(photo_id, ()) for photo_id in study.ids[inside]],
        study.study.sources[inside],
        regions.labels[inside],
        a,
        b,
    )
    left, right = (
        Side(
            result.regions[region],
            inquiry.store.photos.get(study.ids[order[:most]]),
            [TellingTag(*row) for row in counted[:most]],
        )
        for region, order, counted in zip(
            (a, b), study.study.telling_photos(regions, a, b), counts, strict=True
        )
    )
    pair = result.pair_contrasts[a][b], result.pair_p_values[a][b]
    return Comparison(result.concept, (left, right), *pair)


def stability(inquiry: Inquiry) -> list[GridPoint]:
    """The concept over the published grid."""
    grid = published_grid(inquiry.settings)
    (_, chosen), _ = inquiry.answer()
    return [
        _grid_point(settings, answer, chosen["tops"])
        for settings, answer in zip(grid, inquiry.answers(grid), strict=True)
    ]


def rivals(inquiry: Inquiry) -> list[Concept]:
    """The other concepts that it is ranked among."""
    own = inquiry.concept
    return [c for c in inquiry.store.concepts.all() if c.drawn == own.drawn and c.id != own.id]


def rival_scores(inquiry: Inquiry, scheduler: str | None = None) -> Iterator[list[float | None]]:
    """For each rival in turn, its score at every setting of the grid."""
    grid, score = published_grid(inquiry.settings), score_name(inquiry.settings)
    for _, answers in solve(inquiry.store, rivals(inquiry), grid, scheduler):
        yield [headline(answer)[score] for answer in answers]


def with_ranks(
    inquiry: Inquiry, points: Sequence[GridPoint], scores: Sequence[Sequence[float | None]]
) -> list[GridPoint]:
    """Adds its place in the ranking at each setting, given its rivals' scores."""
    theirs = np.array(scores, float).reshape(-1, len(points)).T
    ours = [getattr(point, score_name(inquiry.settings)) for point in points]
    return [
        replace(point, rank=None if own is None else 1 + int((others > own).sum()))
        for point, own, others in zip(points, ours, theirs, strict=True)
    ]


def other_method(result: Result) -> Settings:
    """Settings under which the other method ranks photos for this result's regions."""
    method: Method = "classic" if result.settings.method == "robust" else "robust"
    if not all(region.round for region in result.regions):
        return replace(result.settings, method=method)
    centres = tuple((region.lat, region.lon) for region in result.regions)
    return replace(result.settings, method=method, region_by=PINS, pins=centres)


def duplicate_groups(inquiry: Inquiry) -> list[list[Photo]]:
    """Largest first. The first photo of a group counts for all of it."""
    return [inquiry.store.photos.get(group) for group in inquiry.study.selection.duplicates]


def find_photo(store: Store, photo: int | str) -> Photo:
    """By its id or its path."""
    found = store.photos.get([photo]) if isinstance(photo, int) else [store.photos.find(photo)]
    if not found or found[0] is None:
        raise GeoVRError(f"There is no photo {photo!r}. `geovr photos` lists ids and paths.")
    return found[0]


def check_owner(store: Store, owner: str) -> str:
    if not store.catalogue.value("SELECT 1 FROM photos WHERE owner = ? LIMIT 1", [owner]):
        raise GeoVRError(f"No photo has the photographer {owner!r}. `geovr photos` lists them.")
    return owner


def _grid_point(settings: Settings, answer: Answer, chosen: list[list[int]]) -> GridPoint:
    figures, odd = headline(answer), answer[0]["share"]["odd_region"]
    wanted = {photo for top in chosen for photo in top[: settings.top]}
    found = {photo for top in answer[1]["tops"] for photo in top}
    names = ("verdict", "regional_share", "interval", "p_value", "visual_regionality")
    return GridPoint(
        settings.radius_km,
        settings.alpha,
        settings.top,
        odd_region=None if odd is None else answer[0]["regions"][odd]["name"],
        kept=len(wanted & found) / len(wanted) if wanted else None,
        **{name: figures[name] for name in names},
    )
