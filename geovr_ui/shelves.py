"""The rows of photos beside Explore's map, paged to fit the budget."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from math import ceil
from typing import Any

from geovr_core.library.photos import Photo
from geovr_core.workflows import browsing, wording
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Region, Result
from geovr_core.workflows.settings import REGIONS
from geovr_ui import address, page

REGION_PAGE = 40
"""Photos on a page of one region."""


@dataclass(frozen=True)
class Shelf:
    title: str
    detail: str
    photos: list[Photo]
    region: Region | None = None
    icon: str = ""
    first_rank: int = 1
    actions: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    """Labels, each with the change of address that it makes."""


@dataclass
class Side:
    """One word on the page."""

    inquiry: Inquiry
    result: Result
    shelves: list[Shelf] = field(default_factory=list)

    @property
    def selected(self) -> Region | None:
        name = address.REGION.get()
        return next((region for region in self.result.regions if region.name == name), None)


def fill_shelves(sides: Sequence[Side]) -> int:
    """Gives each side the current page's shelves. Returns the number of pages."""
    budget = page.budget()
    services = {name for side in sides for name in side.inquiry.study.selection.services}

    def share(parts: int) -> int:
        return max(1, budget.room(services) // (parts * len(sides)))

    # Whichever page is showing, the map keeps each region's best photo.
    most = share(3)
    for side in sides:
        budget.take(p for region in side.result.regions[:most] for p in region.representatives[:1])
    most = share(4)
    for side in sides:
        side.shelves = [replace(s, photos=budget.take(s.photos[:most])) for s in _extras(side)]
    if any(side.selected for side in sides):
        size = min(REGION_PAGE, share(1))
        return max(_add_selected_region(side, size) for side in sides)
    return _add_regions(sides, share(1))


def _extras(side: Side) -> list[Shelf]:
    shelves = []
    if point := address.POINT.get():
        found, pins = browsing.around(side.inquiry, *point), address.PINS.get()
        pin = address.PINS.changed_to((*pins, point)) | {"point": None}
        within = f"within {side.result.settings.radius_km:,g} km"
        shelves.append(
            Shelf(
                found.name,
                f"{wording.counted(found.photos, 'photo')} {within}",
                found.representatives,
                icon="my_location",
                actions=[("Pin as a region", pin)] * (len(pins) < REGIONS[1] and point not in pins)
                + [("Close", {"point": None})],
            )
        )
    if address.WORLD.get():
        typical = browsing.typical_of_world(side.inquiry)
        shelves.append(Shelf("The whole world", "most typical anywhere", typical, icon="public"))
    return shelves


def _region_shelf(side: Side, region: Region, photos: list[Photo], first_rank: int) -> Shelf:
    detail = wording.region_counts(side.result, region)
    pins, actions = side.result.settings.pins, []
    if region.number <= len(pins):
        rest = pins[: region.number - 1] + pins[region.number :]
        actions = [("Unpin", address.PINS.changed_to(rest) | {"region": None})]
    return Shelf(region.name, detail, photos, region, first_rank=first_rank, actions=actions)


def _add_selected_region(side: Side, size: int) -> int:
    if not (region := side.selected):
        return 1
    ids = browsing.region_ids(side.inquiry, region)
    pages = max(1, ceil(len(ids) / size))
    start = (page.current_page(pages) - 1) * size
    photos = page.budget().take(side.inquiry.store.photos.get(ids[start : start + size]))
    side.shelves.append(_region_shelf(side, region, photos, start + 1))
    return pages


def _add_regions(sides: Sequence[Side], size: int) -> int:
    """A region with more representatives than a page has room for runs over several."""
    columns = [
        [
            _region_shelf(side, region, region.representatives[start : start + size], start + 1)
            for region in side.result.regions
            for start in range(0, max(1, len(region.representatives)), size)
        ]
        for side in sides
    ]
    rows = list(zip_longest(*columns))
    pages = page.budget().pages(rows, lambda row: [p for s in row if s for p in s.photos])
    for row in pages[page.current_page(len(pages)) - 1]:
        for side, shelf in zip(sides, row, strict=True):
            if shelf:
                side.shelves.append(replace(shelf, photos=page.budget().take(shelf.photos)))
    return len(pages)
