"""CSV that a spreadsheet opens as data."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> str:
    """Text that would run as a formula gets a leading apostrophe. Numbers stay numbers.

    Encode it as utf-8-sig for a file, or Excel will misread what is not ASCII.
    """
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
