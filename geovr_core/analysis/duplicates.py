"""Near-duplicates: copies of one exposure, and one photographer's bursts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import njit

from geovr_core.analysis.overlay import COARSE, SIDE, agreement, outlines
from geovr_core.analysis.sphere import chord

MIN_COSINE = 0.6
"""Photos less alike than this are never compared, nor are groups joined."""
OWN_COPY, REPOST = 0.75, 0.8
"""The agreement of fingerprints that makes a copy, within one account and otherwise."""
SECOND_LOOK_COSINE = 0.85
"""Photos this alike are laid over each other both ways, however badly the first way fits."""
BURST_SECONDS, BURST_CHORD = 60, chord(0.2)
BURST_COSINE, BURST_MEAN_COSINE = 0.85, 0.8
"""How alike two shots of a burst are, and two parts of it on average."""
MISSES = 4
"""A photo's neighbours are tried from the most alike, until so many have proved different."""
CELL, CELLS_PER_PHOTO, LARGEST_CELL = 250, 3, 3000


class _Photos(NamedTuple):
    fingerprints: np.ndarray
    outlines: np.ndarray
    owners: np.ndarray
    points: np.ndarray
    seconds: np.ndarray
    burst_cosine: float


class _Groups(NamedTuple):
    parents: np.ndarray
    sizes: np.ndarray
    sums: np.ndarray


def find_duplicates(
    vectors: np.ndarray,
    fingerprints: np.ndarray,
    owners: np.ndarray,
    points: np.ndarray,
    taken: np.ndarray,
    features: str,
) -> np.ndarray:
    """For each photo, the lowest index in its group of near-duplicates.

    `owners` are codes, -1 if unknown; `points` are unit vectors; `taken` may hold NaT. Only
    DINOv2's cosines have a known meaning, so with other `features` the fingerprints decide alone.
    """
    count = len(vectors)
    if count < 2:
        return np.arange(count)
    fingerprints = np.array(fingerprints, np.float32, order="C").reshape(count, SIDE, SIDE)
    shapes = outlines(fingerprints).reshape(count, COARSE, COARSE)
    looks = np.array(vectors if features == "dinov2" else _unsided(shapes), np.float32, order="C")
    seconds = (taken - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    photos = _Photos(
        fingerprints,
        shapes,
        np.array(owners, np.int64),
        np.array(points, np.float64, order="C"),
        np.where(seconds % 86400 == 0, np.nan, seconds),  # Midnight is a date without a time.
        BURST_COSINE if features == "dinov2" else np.inf,
    )
    groups = _Groups(np.arange(count), np.ones(count), looks.copy())
    for members in _cells(looks):
        inside = looks[members]
        cosines = inside @ inside.T
        np.fill_diagonal(cosines, 0)
        nearest = cosines.max(axis=1)
        order = np.argsort(-nearest, kind="stable")[: (nearest >= MIN_COSINE).sum()]
        _merge(cosines, members, order, photos, groups)
    labels = groups.parents
    while (labels != labels[labels]).any():
        labels = labels[labels]
    return labels


def _unsided(shapes: np.ndarray) -> np.ndarray:
    """Outlines as unit vectors that mirroring leaves the same."""
    left, right = np.split(shapes, 2, axis=2)
    right = right[..., ::-1]
    return np.hstack([left + right, np.abs(left - right)]).reshape(len(shapes), -1) / np.sqrt(2)


def _cells(looks: np.ndarray) -> Iterator[np.ndarray]:
    """Overlapping sets of alike photos, so that few pairs are compared however many there are."""
    if len(looks) <= LARGEST_CELL:
        yield np.arange(len(looks))
        return
    random = np.random.default_rng(0)
    centres = looks[random.choice(len(looks), len(looks) // CELL, replace=False)]
    chosen = np.vstack(
        [
            np.argpartition(block @ -centres.T, CELLS_PER_PHOTO)[:, :CELLS_PER_PHOTO].copy()
            for block in np.array_split(looks, len(looks) // 1024)
        ]
    ).ravel()
    by_cell = np.argsort(chosen, kind="stable") // CELLS_PER_PHOTO
    for members in np.split(by_cell, np.cumsum(np.bincount(chosen))[:-1]):
        if len(members) > LARGEST_CELL:
            members = members[np.argsort(looks[members] @ random.normal(size=looks.shape[1]))]
        for start in range(0, len(members) - 1, LARGEST_CELL - CELL):
            yield members[start : start + LARGEST_CELL]


@njit(cache=True, nogil=True)
def _merge(
    cosines: np.ndarray, members: np.ndarray, order: np.ndarray, photos: _Photos, groups: _Groups
) -> None:
    """Join the groups of the duplicates among `members`, the most alike first."""
    near = np.empty(len(members), np.int64)
    for row in order:
        alike, one, count = cosines[row], members[row], 0
        for column in range(len(members)):
            if alike[column] >= MIN_COSINE:
                near[count] = column
                count += 1
        misses = 0
        while misses < MISSES:
            best, own = -1, _root(groups.parents, one)
            for column in near[:count]:
                better = alike[column] > (alike[best] if best >= 0 else 0)
                if better and _root(groups.parents, members[column]) != own:
                    best = column
            if best < 0:
                break
            other = members[best]
            theirs = _root(groups.parents, other)
            # Groups must be alike on the whole, or a chain of small steps could lead anywhere.
            mean = _mean_cosine(groups, own, theirs)
            burst = alike[best] >= photos.burst_cosine and mean >= BURST_MEAN_COSINE
            if (burst and _one_moment(photos, one, other)) or (
                mean >= MIN_COSINE and _are_copies(photos, one, other, alike[best])
            ):
                _join(groups, min(own, theirs), max(own, theirs))
            else:
                misses += 1
            alike[best] = cosines[best, row] = 0


@njit(cache=True, nogil=True)
def _one_moment(photos: _Photos, a: int, b: int) -> bool:
    """Whether time and place are known and close, and no two photographers are named."""
    apart = 0.0
    for axis in range(3):
        apart += (photos.points[a, axis] - photos.points[b, axis]) ** 2
    soon = abs(photos.seconds[a] - photos.seconds[b]) <= BURST_SECONDS
    return photos.owners[a] == photos.owners[b] and soon and apart <= BURST_CHORD**2


@njit(cache=True, nogil=True)
def _are_copies(photos: _Photos, a: int, b: int, cosine: float) -> bool:
    needed = OWN_COPY if photos.owners[a] == photos.owners[b] >= 0 else REPOST
    prints, shapes = photos.fingerprints, photos.outlines
    forth = agreement(prints[a], prints[b], shapes[a], shapes[b])
    if forth >= needed or (forth < needed / 2 and cosine < SECOND_LOOK_COSINE):
        return forth >= needed
    # A crop matches better when the whole is warped onto it.
    return agreement(prints[b], prints[a], shapes[b], shapes[a]) >= needed


@njit(cache=True, nogil=True)
def _root(parents: np.ndarray, photo: int) -> int:
    while parents[photo] != photo:
        parents[photo] = parents[parents[photo]]
        photo = parents[photo]
    return photo


@njit(cache=True, nogil=True)
def _mean_cosine(groups: _Groups, a: int, b: int) -> float:
    total = 0.0
    for axis in range(groups.sums.shape[1]):
        total += groups.sums[a, axis] * groups.sums[b, axis]
    return total / (groups.sizes[a] * groups.sizes[b])


@njit(cache=True, nogil=True)
def _join(groups: _Groups, kept: int, absorbed: int) -> None:
    groups.parents[absorbed] = kept
    groups.sizes[kept] += groups.sizes[absorbed]
    for axis in range(groups.sums.shape[1]):
        groups.sums[kept, axis] += groups.sums[absorbed, axis]
