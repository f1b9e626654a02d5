"""What a photo's licence and service ask of anything that leaves the library."""

from collections.abc import Collection, Iterable
from itertools import islice

from geovr_core.library.photos import Photo
from geovr_core.sources.licences import is_open
from geovr_core.sources.record import LOCAL, SAMPLE
from geovr_core.sources.services import services
from geovr_core.workflows.inquiry import Inquiry

DEEPEST_RANK = 200
"""A photo further down says too little of its region to stand in for a better one."""


def may_leave(photo: Photo) -> bool:
    """What the user imported is theirs to pass on. A collected photo needs an open licence."""
    return photo.service in (LOCAL, SAMPLE) or is_open(photo.license)


def best_to_share(inquiry: Inquiry, count: int, any_licence: bool) -> list[dict[Photo, int]]:
    """Each region's best `count` photos that may leave the library, with their ranks from 1."""

    def first(ranked: Iterable[Photo]) -> dict[Photo, int]:
        allowed = (pair for pair in enumerate(ranked, 1) if any_licence or may_leave(pair[1]))
        return {photo: rank for rank, photo in islice(allowed, count)}

    regions = inquiry.result().regions
    best = [first(region.representatives) for region in regions]
    if all(len(found) >= min(count, r.photos) for found, r in zip(best, regions, strict=True)):
        return best
    orders = inquiry.study.orders(inquiry.resolved())
    return [first(inquiry.store.photos.get(order[:DEEPEST_RANK])) for order in orders]


def notices(used: Collection[str]) -> list[str]:
    """The sentences that these services require wherever their photos are shown."""
    return [each.notice for name, each in services().items() if name in used and each.notice]
