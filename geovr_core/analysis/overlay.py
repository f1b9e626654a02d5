"""Whether two fingerprints show one exposure: lay one over the other and compare the detail.

Two people's photos of a landmark share its outline, but not their clouds, shadows and passers-by.
"""

import numpy as np
from numba import njit

SIDE, COARSE = 24, 12
NOISE = 3.0
"""Grey levels of detail that re-encoding and resampling can cause."""
MIN_OUTLINE, MIN_ALIGNED_OUTLINE = 0.4, 0.85
MIN_OVERLAP = 0.55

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
    """Near 1 for a copy, even if cropped, mirrored or toned. The four arrays are square."""
    straight = mirrored = 0.0
    for y in range(COARSE):
        for x in range(COARSE):
            straight += first_outline[y, x] * second_outline[y, x]
            mirrored += first_outline[y, x] * second_outline[y, COARSE - 1 - x]
    best = 0.0
    for direction, likeness in ((1.0, straight), (-1.0, mirrored)):
        if likeness < MIN_OUTLINE or likeness < straight - 0.1:
            continue
        warp = np.zeros((2, 3))
        warp[0, 0], warp[1, 1] = direction, 1.0
        if _align(first_outline, second_outline, warp, 8) >= MIN_ALIGNED_OUTLINE:
            a, b = first.astype(np.float32), second.astype(np.float32)
            _align(a, b, warp, 4)
            best = max(best, _detail_correlation(a, _warped(b, warp)))
    return best


@njit(cache=True, nogil=True, fastmath=True)
def _warped(image: np.ndarray, warp: np.ndarray) -> np.ndarray:
    """The image seen through an affine warp about its centre. What lies outside is OUTSIDE."""
    side = len(image)
    middle, seen = (side - 1) / 2, np.empty_like(image)
    for y in range(side):
        for x in range(side):
            u = warp[0, 0] * (x - middle) + warp[0, 1] * (y - middle) + warp[0, 2] * side + middle
            v = warp[1, 0] * (x - middle) + warp[1, 1] * (y - middle) + warp[1, 2] * side + middle
            if abs(u - middle) > middle + 0.25 or abs(v - middle) > middle + 0.25:
                seen[y, x] = OUTSIDE
                continue
            left, top = min(max(int(u), 0), side - 2), min(max(int(v), 0), side - 2)
            u, v = u - left, v - top
            upper = image[top, left] * (1 - u) + image[top, left + 1] * u
            lower = image[top + 1, left] * (1 - u) + image[top + 1, left + 1] * u
            seen[y, x] = upper * (1 - v) + lower * v
    return seen


OUTSIDE = -1e6


@njit(cache=True, nogil=True, fastmath=True)
def _align(fixed: np.ndarray, moving: np.ndarray, warp: np.ndarray, steps: int) -> float:
    """Improve `warp` in place by Lucas-Kanade steps, and return the correlation reached."""
    side = len(fixed)
    middle = (side - 1) / 2
    # The warped image is regressed on six motions, the fixed image and a constant.
    terms, sums = np.empty((9, side * side), np.float32), np.empty((9, 9))
    correlation = 0.0
    for _ in range(steps):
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
        if count < MIN_OVERLAP * (side - 2) ** 2:
            return 0.0
        for i in range(9):
            for j in range(i + 1):
                total = np.float32(0)
                for k in range(count):
                    total += terms[i, k] * terms[j, k]
                sums[i, j] = sums[j, i] = total
        spread = sums[8, 8] - sums[0, 8] ** 2 / count
        _eliminate(sums)
        gain = sums[7, 8]
        if gain < 0.1 or spread <= 0:
            return 0.0
        before, correlation = correlation, np.sqrt(max(1 - sums[8, 8] / spread, 0))
        for row in range(2):
            by_x, by_y = warp[row, 0] / gain, warp[row, 1] / gain
            for column in range(3):
                warp[row, column] -= by_x * sums[1 + column, 8] + by_y * sums[4 + column, 8]
        if correlation < before + 0.001:
            break
    return correlation


@njit(cache=True, nogil=True, fastmath=True)
def _eliminate(sums: np.ndarray) -> None:
    """Solve normal equations in place: the last column gets the coefficients, then the residual."""
    size = len(sums)
    for pivot in range(size - 1):
        scale = 1 / (abs(sums[pivot, pivot]) + 1e-5)
        for column in range(pivot + 1, size):
            sums[pivot, column] *= scale
            for row in range(size):
                if row != pivot:
                    sums[row, column] -= sums[row, pivot] * sums[pivot, column]


@njit(cache=True, nogil=True, fastmath=True)
def _detail_correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Correlation of the Laplacians, flattened so that a few strong edges cannot carry it."""
    both = first_only = second_only = 0.0
    for y in range(1, SIDE - 1):
        for x in range(1, SIDE - 1):
            a, b = _detail(first, y, x), _detail(second, y, x)
            if abs(b) < 1000:
                a, b = a / (abs(a) + NOISE), b / (abs(b) + NOISE)
                both, first_only, second_only = both + a * b, first_only + a**2, second_only + b**2
    return both / np.sqrt((first_only + 1) * (second_only + 1))


@njit(cache=True, nogil=True, fastmath=True)
def _detail(image: np.ndarray, y: int, x: int) -> float:
    around = image[y - 1, x] + image[y + 1, x] + image[y, x - 1] + image[y, x + 1]
    return image[y, x] - around / 4
