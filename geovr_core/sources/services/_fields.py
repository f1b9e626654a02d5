"""Values that every service's replies hold, each in its own loose way."""

import re
from datetime import datetime
from typing import Any

from geovr_core.sources.services._errors import Dropped

NO_POSITION = "no position"
COARSE_POSITION = "position too coarse"
NO_PICTURE = "no picture of a usable size"

_TIME = re.compile(r"(\d{4})[-:](\d\d)[-:](\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?")


def position(lat: Any, lon: Any) -> tuple[float, float]:
    """Degrees from numbers or text. The pair (0, 0) is how services say that there is none."""
    try:
        lat, lon = float(lat), float(lon)
    except (TypeError, ValueError):
        raise Dropped(NO_POSITION) from None
    if not (abs(lat) <= 90 and abs(lon) <= 180) or lat == lon == 0:
        raise Dropped(NO_POSITION)
    return lat, lon


def local_time(text: str | None) -> str | None:
    """The first date in a text, with its time of day if it has one."""
    if not (match := _TIME.search(text or "")):
        return None
    year, month, day, hour, minute, second = map(int, match.groups("0"))
    try:
        return datetime(year, month, day, hour, minute, second).isoformat()
    except ValueError:
        return None
