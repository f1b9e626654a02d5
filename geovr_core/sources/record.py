"""What every source yields."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

LOCAL = "local"
SAMPLE = "sample"


@dataclass(frozen=True)
class PhotoRecord:
    """One photo as its source describes it. Unknown values are None."""

    path: str
    """The original, and the photo's identity: an absolute file path or a service's address."""
    lat: float | None = None
    lon: float | None = None
    concepts: tuple[str, ...] = ()
    owner: str | None = None
    """Identifies the photographer."""
    author: str | None = None
    """The name to credit, where it differs from `owner`."""
    taken: str | None = None
    """The camera's local time, as YYYY-MM-DDTHH:MM:SS."""
    title: str | None = None
    tags: tuple[str, ...] = ()
    license: str | None = None
    license_url: str | None = None
    url: str | None = None
    """The photo's web page."""
    service: str = LOCAL
    columns: Mapping[str, str] = field(default_factory=dict)
    """A table's other columns, any of which can define regions."""
    note: str | None = None
    """What the user should know about a photo that was kept, such as why it has no position."""
    vector: np.ndarray | None = field(default=None, compare=False, repr=False)
    """The user's own features."""
    content: bytes | None = field(default=None, compare=False, repr=False)
    """The image file's bytes, where `path` is not a file to read."""


@dataclass(frozen=True)
class Skipped:
    """A file, row or search hit that gave no photo."""

    path: str
    reason: str


@dataclass(frozen=True)
class Listing(Iterator[PhotoRecord | Skipped]):
    """Records that are read as they are asked for, and whose number is known."""

    entries: Iterator[PhotoRecord | Skipped]
    total: int

    def __next__(self) -> PhotoRecord | Skipped:
        return next(self.entries)
