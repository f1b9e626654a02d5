"""CSV, TSV, xlsx, Parquet and GeoJSON files as tables of text."""

import csv
import json
import re
import struct
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from geovr_core.errors import GeoVRError
from geovr_core.sources.table_columns import heading_score
from geovr_core.sources.text import text_of, tidy

MAX_ROWS = 500_000
MAX_TABLE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000

_TOP = 30  # The column names are looked for in this many rows.

Row = list[str]
BadRow = Callable[[int, str], None]
"""Called with a row's number and the reason why it is left out."""


def load_table(path: Path, on_bad_row: BadRow | None = None) -> pd.DataFrame:
    """The table with every cell as text, indexed by the row numbers that a spreadsheet shows.

    Empty rows and whatever stands above the column names are dropped. A malformed row is an
    error unless `on_bad_row` is given.
    """

    def refuse(number: int, reason: str) -> None:
        raise GeoVRError(f"{path.name}, row {number}: {reason}.")

    read = _READERS.get(path.suffix.lower())
    if read is None:
        raise GeoVRError(
            f"{path.name} is not a CSV, TSV, xlsx, Parquet or GeoJSON file; save it as one."
        )
    if not path.is_file():
        raise GeoVRError(f"There is no file {path}. Check the path.")
    _check_limit(path.stat().st_size, MAX_TABLE_BYTES, "bytes")
    try:
        return read(path, on_bad_row or refuse)
    except GeoVRError:
        raise
    except OSError as error:
        raise GeoVRError(f"{path.name} cannot be read: {error.strerror or error}.") from error
    except Exception as error:  # Each format's parser has its own many types for damage.
        cause = " ".join(str(error).split())[:120]
        raise GeoVRError(f"{path.name} is damaged ({cause}). Export it again.") from error


def _check_limit(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise GeoVRError(f"The table is over the limit of {limit:,} {unit}. Split it into parts.")


def _read_delimited(path: Path, bad_row: BadRow) -> pd.DataFrame:
    text = text_of(path.read_bytes())

    def top(delimiter: str) -> list[Row]:
        with suppress(csv.Error):
            lines = StringIO(text[:1_000_000], newline=None)
            return list(islice(csv.reader(lines, delimiter=delimiter), _TOP))
        return []

    delimiter = max(",;\t|", key=lambda delimiter: _table_score(top(delimiter)))
    if text.count("\n") > MAX_ROWS + _TOP:  # Counting is several times quicker than reading.
        rows = filter(any, csv.reader(StringIO(text, newline=None), delimiter=delimiter))
        _check_limit(sum(1 for _ in islice(rows, MAX_ROWS + _TOP + 1)) - _TOP, MAX_ROWS, "rows")
    return _under_heading(_csv_rows(text, delimiter), bad_row)


def _csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    # Not pandas, which drops or shifts the fields of a row that has too many.
    lines = StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield [tidy(cell) for cell in row]
            start = reader.line_num + 1
    except csv.Error as error:
        raise GeoVRError(
            f"Line {start} of the table has a stray or unclosed quote ({error}). Inside a text, "
            'write " twice and put the whole text in quotes.'
        ) from error


def _read_workbook(path: Path, bad_row: BadRow) -> pd.DataFrame:
    import openpyxl

    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    _check_limit(unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")

    def rows(sheet: Any) -> Iterator[Row]:
        sheet.reset_dimensions()  # Many programs record a wrong size.
        return ([_cell(value) for value in row] for row in sheet.iter_rows(values_only=True))

    with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
        sheet = max(
            book.worksheets, key=lambda sheet: _table_score(list(islice(rows(sheet), _TOP)))
        )
        return _under_heading(rows(sheet), None)


def _table_score(top: Sequence[Row]) -> tuple[int, int]:
    """Ranks ways to read a file: by known column names, then by rows of one width."""
    widths = Counter(len(row) for row in top if len(row) > 1)
    return max(map(heading_score, top), default=0), max(widths.values(), default=0)


def _heading(top: Sequence[Row]) -> int:
    """The index of the row of column names."""
    scores = [heading_score(row) for row in top]
    if max(scores):
        return scores.index(max(scores))
    filled = [sum(map(bool, row)) for row in top]
    return next(index for index, count in enumerate(filled) if count > max(filled) / 2)


def _under_heading(rows: Iterator[Row], too_wide: BadRow | None) -> pd.DataFrame:
    """Cells beyond the last name are a fault of their row, or without `too_wide` mere notes."""
    top = list(islice(rows, _TOP))
    if not any(map(any, top)):
        raise GeoVRError("The table is empty. Export it again.")
    start = _heading(top)
    names, width = top[start], len(top[start])
    body: dict[int, Row] = {}
    for number, row in enumerate(chain(top[start + 1 :], rows), start + 2):
        if not any(row) or row == names:
            continue
        _check_limit(len(body) + 1, MAX_ROWS, "rows")
        # One empty field is a trailing separator. Two are what decimal commas push out.
        if too_wide and (len(row) > width + 1 or any(row[width:])):
            too_wide(
                number,
                f"too many fields ({len(row)} for {width} columns); put values that hold the "
                "separator, such as decimal commas, in quotes",
            )
        else:
            body[number] = row[:width] + [""] * (width - len(row))
    return _frame(names, body)


def _frame(names: Iterable[str], body: dict[int, Row]) -> pd.DataFrame:
    frame = pd.DataFrame(list(body.values()), list(body), list(names), dtype=object)
    frame = frame.loc[:, [bool(name) or any(cells) for name, cells in frame.items()]]
    unique: dict[str, None] = {}
    for place, name in enumerate(map(str, frame.columns), 1):
        unique[name if name and name not in unique else f"{name or 'column'} {place}"] = None
    return frame.set_axis(list(unique), axis="columns")


def _read_parquet(path: Path, bad_row: BadRow) -> pd.DataFrame:
    from pyarrow import parquet

    with parquet.ParquetFile(path) as file:
        layout = file.metadata
        _check_limit(layout.num_rows, MAX_ROWS, "rows")
        unpacked = sum(layout.row_group(n).total_byte_size for n in range(layout.num_row_groups))
        _check_limit(unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")
        table = file.read()
    if not (geo := json.loads((table.schema.metadata or {}).get(b"geo", "{}"))):
        return _from_objects(table.to_pylist(), dict, bad_row)
    column = geo["primary_column"]
    _check_degrees((geo["columns"][column].get("crs") or {}).get("id"))
    return _from_objects(table.to_pylist(), lambda row: _wkb_point(row.pop(column), row), bad_row)


def _wkb_point(geometry: bytes | None, row: dict[str, Any]) -> dict[str, Any]:
    if not geometry:
        return row
    kind, lon, lat = struct.unpack_from("<Idd" if geometry[0] else ">Idd", geometry, 1)
    if kind % 1000 != 1:
        raise ValueError("its geometry is not a point")
    return row | {"lat": lat, "lon": lon}


def _read_geojson(path: Path, bad_row: BadRow) -> pd.DataFrame:
    document = json.loads(text_of(path.read_bytes()))
    if isinstance(document, dict):
        _check_degrees(document.get("crs"))
        document = [document] if "geometry" in document else document.get("features")
    if not isinstance(document, list):
        raise GeoVRError(f"{path.name} holds no list of features. Export it as GeoJSON.")
    _check_limit(len(document), MAX_ROWS, "rows")
    return _from_objects(document, _feature, bad_row)


def _feature(feature: Any) -> dict[str, Any]:
    match feature:
        case {"geometry": {"coordinates": [lon, lat, *_]}} if not isinstance(lon, list):
            point = {"lat": lat, "lon": lon}
        case {"geometry": {"coordinates": [_, *_]} | {"geometries": _}}:
            raise ValueError("its geometry is not a point")
        case {"properties": _}:
            point = {}
        case dict():
            return feature
        case _:
            raise ValueError("it is not a feature")
    # The point comes first, so that it wins over properties such as "Lat".
    return point | (feature.get("properties") or {}) | point


def _check_degrees(system: object) -> None:
    if system and not re.search(r"4326|4979|4258|4269|CRS84", str(system)):
        raise GeoVRError(
            "The positions are not in degrees. Export the layer as WGS 84 (EPSG:4326)."
        )


def _from_objects(
    objects: Iterable[Any], fields: Callable[[Any], dict[str, Any]], bad_row: BadRow
) -> pd.DataFrame:
    rows = {}
    for number, entry in enumerate(objects, 1):
        try:
            rows[number] = fields(entry)
        except ValueError as error:
            bad_row(number, str(error))
    names = list(dict.fromkeys(name for row in rows.values() for name in row))
    body = {number: [_cell(row.get(name)) for name in names] for number, row in rows.items()}
    return _frame(map(tidy, names), {number: row for number, row in body.items() if any(row)})


def _cell(value: object) -> str:
    match value:
        case None | bytes():
            return ""
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case list():
            return "; ".join(map(_cell, value))
    return tidy(str(value))


_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), _read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm"), _read_workbook),
    **dict.fromkeys((".parquet", ".pq", ".geoparquet"), _read_parquet),
    **dict.fromkeys((".geojson", ".json"), _read_geojson),
}
TABLE_SUFFIXES = frozenset(_READERS)
