"""What a picture's file and its sidecars say about it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from geovr_core.sources.dates import BadDate, local_time
from geovr_core.sources.positions import BadPosition, Position


@dataclass(frozen=True)
class Metadata:
    position: Position | None = None
    taken: str | None = None
    author: str | None = None
    title: str | None = None
    keywords: tuple[str, ...] = ()
    problem: str | None = None
    """Why a position that may be there could not be used."""

    def __or__(self, other: Self) -> "Metadata":
        """These values, with the gaps filled from `other`."""
        return Metadata(**{key: value or vars(other)[key] for key, value in vars(self).items()})


def located(read: Callable[[], Position | None]) -> Metadata:
    """The position that `read` gives, or its reason for giving none."""
    try:
        return Metadata(position=read())
    except BadPosition as error:
        return Metadata(problem=str(error))


def first_date(*texts: str) -> str | None:
    for text in texts:
        with suppress(BadDate):
            if taken := local_time(text):
                return taken
    return None


UNKNOWN_HEMISPHERE = "hemisphere unknown, as the file does not say north or south, east or west"
