"""Whether two fingerprints show one exposure: lay one over the other and compare the detail.

Two people's photos of a landmark share its outline, but not their clouds, shadows and passers-by.

Numba compiles this into the cached code of `duplicates.py`, and does not notice a change here.
Delete `__pycache__` after one.
"""

import numpy as np
from numba import njit

SIDE, COARSE = 24, 12
MIN_OUTLINE, MIN_ALIGNED_OUTLINE = 0.4, 0.9
"""Correlations of the outlines, before and after alignment, below which detail is not compared."""
UNTOUCHED = 0.9998
"""Only resizing and re-encoding leave the outlines this well correlated."""
MIN_OVERLAP = 0.55
NOISE, TOLERANCE = 2.0, 0.3
"""Two slopes match if they differ by at most so many grey levels plus this part of the steeper."""
MIN_SLOPES = 60
"""A picture with fewer slopes than this is too plain to prove anything."""
CLIPPED, CLIPPABLE = 4, 50
"""Grey levels from black or white: where detail is lost, and what toning can push that far."""
OUTSIDE = -1e6

# Weights that smooth a row of a fingerprint and halve its length.
_HALVE = np.maximum(2 - np.abs(np.arange(SIDE) - 2 * np.arange(COARSE)[:, None] - 0.5), 0)
_HALVE = (_HALVE / _HALVE.sum(axis=1, keepdims=True)).astype(np.float32)


def outlines(fingerprints: np.ndarray) -> np.ndarray:
    """Half-size fingerprints (n, 144), centred and of unit length. Blank ones give zeros."""
    small = (_HALVE @ fingerprints.reshape(-1, SIDE, SIDE) @ _HALVE.T).reshape(-1, COARSE**2)
    small -= small.mean(axis=1, keepdims=True)
    length = np.linalg.norm(small, axis=1, keepdims=True)
    return np.divide(small, length, out=np.zeros_like(small), where=length > 1)


@njit(cache=True, nogil=True, fastmath=True)
def agreement(
    first: np.ndarray, second: np.ndarray, first_outline: np.ndarray, second_outline: np.ndarray
) -> float:
    """The share of detail in common: near 1 for a copy, even if cropped, mirrored or toned.

    All four arrays are square and float32.
    """
    straight = mirrored = 0.0
    for y in range(COARSE):
        for x in range(COARSE):
            straight += first_outline[y, x] * second_outline[y, x]
            mirrored += first_outline[y, x] * second_outline[y, COARSE - 1 - x]
    if straight > UNTOUCHED:
        return 1.0
    best, warp = 0.0, np.empty((2, 3))
    for direction, likeness in ((1.0, straight), (-1.0, mirrored)):
        if likeness < MIN_OUTLINE or likeness < straight - 0.1:
            continue
        warp[0, 0], warp[1, 1] = direction, 1.0
        warp[0, 1] = warp[0, 2] = warp[1, 0] = warp[1, 2] = 0.0
        if _align(first_outline, second_outline, warp) >= MIN_ALIGNED_OUTLINE:
            _align(first, second, warp)
            seen = _warped(second, warp)
            _hide_clipped(first, seen)
            best = max(best, _matching_slopes(first, seen))
    return best


@njit(cache=True, nogil=True, fastmath=True)
def _warped(image: np.ndarray, warp: np.ndarray) -> np.ndarray:
    """The image seen through an affine warp about its centre, by cubic interpolation."""
    side = len(image)
    middle, seen = (side - 1) / 2, np.empty((side, side), np.float32)
    for y in range(side):
        for x in range(side):
            u = warp[0, 0] * (x - middle) + warp[0, 1] * (y - middle) + warp[0, 2] * side + middle
            v = warp[1, 0] * (x - middle) + warp[1, 1] * (y - middle) + warp[1, 2] * side + middle
            if abs(u - middle) > middle + 0.25 or abs(v - middle) > middle + 0.25:
                seen[y, x] = OUTSIDE
                continue
            left, top, value = int(u + 1) - 1, int(v + 1) - 1, 0.0
            across, down = _cubic_weights(u - left), _cubic_weights(v - top)
            for j in range(4):
                row = min(max(top + j - 1, 0), side - 1)
                for i in range(4):
                    value += down[j] * across[i] * image[row, min(max(left + i - 1, 0), side - 1)]
            seen[y, x] = value
    return seen


@njit(cache=True, nogil=True, fastmath=True)
def _cubic_weights(t: float) -> tuple[float, float, float, float]:
    before, after = -0.75 * t * (1 - t) * (1 - t), -0.75 * t * t * (1 - t)
    near = (1.25 * t - 2.25) * t * t + 1
    return before, near, 1 - before - near - after, after


@njit(cache=True, nogil=True, fastmath=True)
def _align(fixed: np.ndarray, moving: np.ndarray, warp: np.ndarray) -> float:
    """Improve `warp` in place by Lucas-Kanade steps, and return the correlation reached."""
    side = len(fixed)
    middle = (side - 1) / 2
    # The warped image is regressed on a constant, six motions and the fixed image.
    terms, sums = np.empty((9, side * side), np.float32), np.empty((9, 9))
    correlation = 0.0
    for _ in range(8):
        seen, count = _warped(moving, warp), 0
        for y in range(1, side - 1):
            for x in range(1, side - 1):
                if seen[y, x] == OUTSIDE:
                    continue
                across = (fixed[y, x + 1] - fixed[y, x - 1]) / 2
                down = (fixed[y + 1, x] - fixed[y - 1, x]) / 2
                terms[0, count] = 1
                for row, slope in ((1, across), (4, down)):
                    terms[row, count] = slope * (x - middle)
                    terms[row + 1, count] = slope * (y - middle)
                    terms[row + 2, count] = slope * side
                terms[7, count], terms[8, count] = fixed[y, x], seen[y, x]
                count += 1
        if count < MIN_OVERLAP * (side - 2) * (side - 2):
            return 0.0
        before, correlation = correlation, _regress(terms, count, sums)
        gain = sums[7, 8]
        if gain < 0.1:
            return 0.0
        for row in range(2):
            by_x, by_y = warp[row, 0] / gain, warp[row, 1] / gain
            for column in range(3):
                warp[row, column] -= by_x * sums[1 + column, 8] + by_y * sums[4 + column, 8]
        if 1 - correlation > 0.9 * (1 - before):
            break
    return correlation


@njit(cache=True, nogil=True, fastmath=True)
def _regress(terms: np.ndarray, count: int, sums: np.ndarray) -> float:
    """Fit the last term by the others, of which the first is 1, and return the correlation.

    The coefficients are left in the last column of `sums`.
    """
    last = len(terms) - 1
    for i in range(last + 1):
        for j in range(i + 1):
            total = np.float32(0)
            for k in range(count):
                total += terms[i, k] * terms[j, k]
            sums[i, j] = sums[j, i] = total
    spread = sums[last, last] - sums[0, last] * sums[0, last] / count
    for pivot in range(last):
        scale = 1 / (abs(sums[pivot, pivot]) + 1e-5)
        for column in range(pivot + 1, last + 1):
            sums[pivot, column] *= scale
            for row in range(last + 1):
                if row != pivot:
                    sums[row, column] -= sums[row, pivot] * sums[pivot, column]
    return np.sqrt(max(1 - sums[last, last] / spread, 0.0)) if spread > 0 else 0.0


@njit(cache=True, nogil=True, fastmath=True)
def _hide_clipped(first: np.ndarray, second: np.ndarray) -> None:
    """Leave out the highlights and shadows that have lost their detail in only one picture."""
    for y in range(SIDE):
        for x in range(SIDE):
            low, high = min(first[y, x], second[y, x]), max(first[y, x], second[y, x])
            crushed = low < CLIPPED <= high < CLIPPABLE
            if crushed or 255 - high < CLIPPED <= 255 - low < CLIPPABLE:
                second[y, x] = OUTSIDE


@njit(cache=True, nogil=True, fastmath=True)
def _matching_slopes(first: np.ndarray, second: np.ndarray) -> float:
    """The share of slopes that match. Each counts once, so a few strong edges cannot carry it."""
    slopes, count = np.empty((2, 2 * SIDE * SIDE), np.float32), 0
    both = second_only = 1.0
    for y in range(1, SIDE - 1):
        for down, across in ((0, 1), (1, 0)):
            start, first_sum, second_sum = count, 0.0, 0.0
            for x in range(1, SIDE - 1):
                ahead, behind = second[y + down, x + across], second[y - down, x - across]
                if ahead != OUTSIDE and behind != OUTSIDE:
                    a, b = first[y + down, x + across] - first[y - down, x - across], ahead - behind
                    slopes[0, count], slopes[1, count] = a, b
                    first_sum, second_sum, count = first_sum + a, second_sum + b, count + 1
                    both, second_only = both + a * b, second_only + b * b
            # A slope that a whole row shares is a horizon or a sky, which any photo may have.
            for k in range(start, count):
                slopes[0, k] -= first_sum / (count - start)
                slopes[1, k] -= second_sum / (count - start)
    marked = matched = 0
    for k in range(count):
        ours, theirs = slopes[0, k], slopes[1, k] * both / second_only
        steeper = max(abs(ours), abs(theirs))
        if steeper > NOISE:
            marked += 1
            matched += abs(ours - theirs) <= NOISE + TOLERANCE * steeper
    return matched / max(marked, MIN_SLOPES)
