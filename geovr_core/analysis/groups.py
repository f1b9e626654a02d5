"""Small array tools for things that come in groups."""

import numpy as np
from numba import njit


def group_codes(*columns: np.ndarray) -> np.ndarray:
    """Number the distinct rows of the columns from 0, in sorted order."""
    order = np.lexsort(columns[::-1])
    starts = np.zeros(len(order), bool)
    for column in columns:
        ordered = column[order]
        starts[1:] |= ordered[1:] != ordered[:-1]
    codes = np.empty(len(order), np.intp)
    codes[order] = np.cumsum(starts)
    return codes


def one_of_each(codes: np.ndarray) -> np.ndarray:
    """The index of one member of each group, for codes without gaps."""
    members = np.empty(codes.max(initial=-1) + 1, np.intp)
    members[codes] = np.arange(len(codes))
    return members


def turns(codes: np.ndarray) -> np.ndarray:
    """For each item, how many items of its group come before it."""
    order = np.argsort(codes, kind="stable")
    ordered = codes[order]
    before = np.empty(len(codes), np.intp)
    before[order] = np.arange(len(codes)) - np.searchsorted(ordered, ordered)
    return before


def equal_voice(codes: np.ndarray) -> np.ndarray:
    """Weights that sum to 1 within each group."""
    return 1 / np.bincount(codes)[codes]


def group_sums(rows: np.ndarray, codes: np.ndarray, count: int) -> np.ndarray:
    """The sum of each group's rows, in double precision. Code -1 is left out."""
    sums = np.zeros((count, rows.shape[1]))
    _add_rows(np.ascontiguousarray(rows, np.float32), codes.astype(np.intp), sums)
    return sums


@njit(cache=True, nogil=True)
def _add_rows(rows: np.ndarray, codes: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(rows)):
        code = codes[i]
        if code >= 0:
            for j in range(rows.shape[1]):
                sums[code, j] += rows[i, j]
