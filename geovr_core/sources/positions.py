"""Latitudes and longitudes, in the spellings of tables and cameras."""

import math
import re
import unicodedata
from typing import Literal

Axis = Literal["latitude", "longitude"]
Position = tuple[float, float]

_LIMIT = {"latitude": 90, "longitude": 180}
_LETTERS = {"latitude": ("N", "S"), "longitude": ("E", "W")}
_ROUNDING = 1e-4
_NO_VALUE = re.compile(r"|-+|\?|nan|#?n/?a|null|none|unknown|\\n|#[a-z/0]+[!?]", re.IGNORECASE)
_DECIMAL = re.compile(r"-?\d+\.\d+")
_HEMISPHERE = r"NORTH|SOUTH|EAST|WEST|[NSEW]"
_ANGLE = re.compile(
    rf"(?P<before>{_HEMISPHERE})? ?(?P<sign>[-+])? ?(?P<parts>\d[\d., ]*?)"
    rf" ?(?P<after>{_HEMISPHERE})?"
)
_UNIT = re.compile(r"DEG(REES)?|MIN|SEC|[°º˚'′’‘´\"″”“:]", re.IGNORECASE)


class BadPosition(ValueError):
    """The message says why the position cannot be used."""


def degrees(text: str, axis: Axis, hemisphere: str = "") -> float | None:
    """Signed degrees from 48.86, "48,86", 48°51′30″ N and the like; None for a blank.

    `hemisphere` is a separately stored letter, which counts where the text has none.
    """
    if not hemisphere and _DECIMAL.fullmatch(text):  # Nearly every cell of a large table.
        return float(text)
    plain = unicodedata.normalize("NFKC", _UNIT.sub(" ", text)).upper()
    plain = " ".join(re.sub("[−–—‐]", "-", plain).split())
    plain = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", plain)  # Accounting formats.
    if _NO_VALUE.fullmatch(plain):
        return None
    try:
        value, letter = _value_and_letter(plain)
    except ValueError:
        raise BadPosition(f"{axis} “{text}” is not in degrees, such as -33.87") from None
    letter = letter or hemisphere.strip().upper()[:1]
    if letter and letter not in _LETTERS[axis]:
        raise BadPosition(f"{axis} “{text}” is marked {letter}: the columns look swapped")
    return -abs(value) if letter in ("S", "W") else value


def position(lat: float | None, lon: float | None) -> Position | None:
    """The pair if it is a place on Earth, and None if it stands for "no location"."""
    if (lat is None and lon is None) or (lat == 0 and lon == 0):
        return None
    if lat is None or lon is None:
        raise BadPosition(f"the {'latitude' if lat is None else 'longitude'} is missing")
    if looks_swapped(lat, lon):
        raise BadPosition(f"latitude {lat:g} is beyond ±90; perhaps the columns are swapped")
    return _within(lat, "latitude"), _within(lon, "longitude")


def looks_swapped(lat: float, lon: float) -> bool:
    """Whether the pair is a place only when read the other way round."""
    return 90 + _ROUNDING < abs(lat) <= 180 and abs(lon) <= 90


def _within(value: float, axis: Axis) -> float:
    limit = _LIMIT[axis]
    if not abs(value) <= limit + _ROUNDING:
        raise BadPosition(f"{axis} {value:g} is beyond ±{limit}")
    return math.copysign(min(abs(value), limit), value)


def _value_and_letter(plain: str) -> tuple[float, str]:
    if re.fullmatch(r"[-+]?\d*[.,]?\d+(E[-+]?\d+)?", plain):
        return float(plain.replace(",", ".")), ""
    match = _ANGLE.fullmatch(plain)
    if not match or (match["before"] and match["after"]):
        raise ValueError(plain)
    # A lone comma is a decimal comma. Beside a point or another comma it ends the degrees.
    parts = match["parts"]
    parts = parts.replace(",", " " if "." in parts or parts.count(",") > 1 else ".")
    numbers = [float(part) for part in parts.split()]
    if len(numbers) > 3 or any(n > 60 for n in numbers[1:]) or any(n % 1 for n in numbers[:-1]):
        raise ValueError(plain)
    value = sum(number / 60**place for place, number in enumerate(numbers))
    return -value if match["sign"] == "-" else value, (match["before"] or match["after"] or "")[:1]
