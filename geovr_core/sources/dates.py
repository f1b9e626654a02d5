"""Dates in the spellings of tables and cameras, as YYYY-MM-DDTHH:MM:SS."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from dateutil import parser

_YEAR_LAST = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b")
_UNIX_EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class BadDate(ValueError):
    """The message says why the date cannot be used."""


def is_day_first(cells: Iterable[str]) -> bool | None:
    """How a column orders dates such as 01/02/2024, or None if its values do not settle it."""
    dates = [match for cell in cells if (match := _YEAR_LAST.match(cell))]
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    month_first = any(int(date[3]) > 12 for date in dates)
    return None if day_first == month_first else day_first


def local_time(text: str, day_first: bool | None = None) -> str | None:
    """The time as written, without its zone; None for a blank or a camera's row of zeros."""
    if re.fullmatch(r"[0\s:.T/-]*|nan|nat|#?n/?a|null|none", text, re.IGNORECASE):
        return None
    if date := _YEAR_LAST.match(text):
        day_first = is_day_first([text]) if day_first is None else day_first
        if day_first is None and int(date[1]) != int(date[3]):
            raise BadDate(f"date “{text}” may have the day or the month first; write YYYY-MM-DD")
    try:
        moment = _moment(text, bool(date and day_first))
    except (ValueError, OverflowError):
        raise BadDate(f"date “{text}” is not understood; write YYYY-MM-DD") from None
    return moment.replace(tzinfo=None).isoformat(timespec="seconds")


def _moment(text: str, day_first: bool) -> datetime:
    text = re.sub(r"^(\d{4})[:/.年](\d\d?)[:/.月](\d\d?)日?", r"\1-\2-\3 ", text)
    text = " ".join(text.split())
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{13}", text):
        return _UNIX_EPOCH + timedelta(seconds=float(text[:10]))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # dateutil fills in what is missing, which two different defaults bring to light.
    first, second = (
        parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first != second:
        raise ValueError(text)
    return first
