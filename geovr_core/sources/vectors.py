"""The user's own feature vectors, one for each row of a table."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from geovr_core.errors import GeoVRError
from geovr_core.sources.files import path_parts
from geovr_core.sources.table_columns import choose_columns
from geovr_core.sources.table_file import load_table

MAX_DIMENSIONS = 16_384

_COUNTER = re.compile(r"(.*[ _])?id|index|row|column 1|unnamed: 0", re.IGNORECASE)
_NUMERIC = re.compile(r"[\[\s+-]*[.,]?\d")


def load_vectors(path: Path, photos: Sequence[str]) -> Sequence[np.ndarray | None]:
    """The vector of each photo as the table writes it, or None where the file has none.

    A .npy file has one row for each of `photos`, in order. A table has a path column; its
    other columns count unless they hold ids, positions or words.
    """
    if path.suffix.lower() == ".npy":
        return list(_array(path, len(photos)))
    vectors = _by_path(path)
    found = [vectors.get(tuple(path_parts(photo))) for photo in photos]
    if all(vector is None for vector in found):
        raise GeoVRError(f"No path in {path.name} is in the table. Write them the same in both.")
    return found


def _array(path: Path, rows: int) -> np.ndarray:
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except OSError as error:
        raise GeoVRError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, EOFError):
        array = None
    if not isinstance(array, np.ndarray) or array.dtype.kind not in "fiub" or array.ndim != 2:
        raise GeoVRError(f"{path.name} is not a matrix of numbers. Write one with numpy.save.")
    if len(array) != rows:
        raise GeoVRError(
            f"{path.name} has {len(array):,} vectors for the table's {rows:,} rows. "
            "Give one for each row, in the same order."
        )
    _check_length(path, array.shape[1])
    return np.asarray(array)


def _by_path(path: Path) -> dict[tuple[str, ...], np.ndarray]:
    table = load_table(path)
    columns = choose_columns(list(table.columns))
    if "path" not in columns:
        raise GeoVRError(f"{path.name} needs a column “path” that says whose vector a row is.")
    # Positions among the features would make every concept look regional.
    described = {name for name in columns.values() if len(name) > 1}
    numbers = table[
        [
            name
            for name in table.columns
            if name not in described
            and not _COUNTER.fullmatch(name)
            and any(map(_NUMERIC.match, table[name]))
        ]
    ]
    vectors = {}
    for number, photo, cells in zip(
        table.index, table[columns["path"]], numbers.values, strict=True
    ):
        try:
            vectors[tuple(path_parts(photo))] = _numbers(cells)
        except ValueError as error:
            raise GeoVRError(f"{path.name}, row {number}: {error}. Keep only numbers.") from None
    lengths = {len(vector) for vector in vectors.values()}
    if len(lengths) > 1:
        raise GeoVRError(f"The vectors in {path.name} differ in length. Give them all the same.")
    _check_length(path, max(lengths, default=0))
    return vectors


def _numbers(cells: Sequence[str]) -> np.ndarray:
    """From a number in each cell, or from one cell that holds the whole list."""
    if len(cells) == 1:
        return np.array(cells[0].strip("[]").replace(",", " ").replace(";", " ").split(), float)
    return np.array([cell.replace(",", ".") or "nan" for cell in cells], np.float32)


def _check_length(path: Path, length: int) -> None:
    if not 1 <= length <= MAX_DIMENSIONS:
        raise GeoVRError(
            f"The vectors in {path.name} have {length:,} numbers. Give 1 to {MAX_DIMENSIONS:,}."
        )
