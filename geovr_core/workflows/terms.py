"""What a photo's licence and service ask of anything that leaves the library."""

from collections.abc import Iterable

from geovr_core.library.photos import Photo
from geovr_core.sources.licences import is_open
from geovr_core.sources.record import LOCAL, SAMPLE
from geovr_core.sources.services import services


def may_leave(photo: Photo) -> bool:
    """What the user imported is theirs to pass on. A collected photo needs an open licence."""
    return photo.service in (LOCAL, SAMPLE) or is_open(photo.license)


def notices(photos: Iterable[Photo]) -> list[str]:
    """The sentences that these photos' services require."""
    used = {photo.service for photo in photos}
    return [each.notice for name, each in services().items() if name in used and each.notice]
