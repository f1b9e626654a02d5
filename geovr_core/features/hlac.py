"""Color-HLAC: higher-order local autocorrelation of colour pictures (Kato, Kurita, Otsu, Hirata).

A feature is the sum, over every pixel that has all eight neighbours, of a product of one to three
colour values from that pixel's 3×3 window. Products that are shifts of each other count once.
"""

from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

Factor = tuple[int, int, int]
"""Rows down, columns right and channel, seen from the window's centre."""

_WINDOW = sorted(product((-1, 0, 1), repeat=2), key=lambda step: step != (0, 0))
_INSIDE = 3  # the plane after red, green and blue: 1 at pixels that have all their neighbours
_NEAR_BLACK = 0.02  # added before colours are divided by their sum, or dark noise would shine
_BLOCK = 2048  # pixels summed in float32 at a time: they fit the cache, and round little


@cache
def patterns(order: int) -> tuple[tuple[Factor, ...], ...]:
    """The factors of each feature: 45 patterns up to order 1, and 739 up to order 2."""
    found: dict[tuple[Factor, ...], tuple[Factor, ...]] = {}
    for count in range(order + 1):
        for steps in combinations_with_replacement(_WINDOW, count):
            for channels in product(range(3), repeat=count + 1):
                factors = tuple(
                    (down, right, channel)
                    for (down, right), channel in zip(((0, 0), *steps), channels, strict=True)
                )
                top, left, _ = min(factors)
                shape = tuple(sorted((y - top, x - left, channel) for y, x, channel in factors))
                found.setdefault(shape, factors)
    return tuple(found.values())


def color_hlac(picture: np.ndarray, order: int = 2) -> np.ndarray:
    """The features of a (height, width, 3) picture, as float64 in the order of `patterns`."""
    if order not in (1, 2):
        raise ValueError(f"Color-HLAC has order 1 or 2, not {order}.")
    height, width, _ = picture.shape
    planes = np.empty((3, height, width), np.float32)
    planes[:] = picture.transpose(2, 0, 1)
    centres = np.zeros((4, height, width), np.float32)
    centres[:3, 1:-1, 1:-1] = planes[:, 1:-1, 1:-1]
    centres[_INSIDE, 1:-1, 1:-1] = 1
    passes, wanted = _plan(order)
    sums = _compiled()(centres.reshape(4, -1), planes.reshape(3, -1), width, passes)
    return np.concatenate([centres[:3].sum(axis=2).sum(axis=1, dtype=float), sums.ravel()[wanted]])


def scene_hlac(picture: np.ndarray) -> np.ndarray:
    """Second-order features of a picture, its half, the half's hues, and the edges of all three.

    They are taken per pixel, and their square roots are nearer to the Gaussian that CCA suits.
    """
    import cv2

    full = picture.astype(np.float32) / 255
    half = cv2.resize(
        full, [-(-side // 2) for side in full.shape[1::-1]], None, 0, 0, cv2.INTER_AREA
    )
    hues = (half + _NEAR_BLACK) / (half + _NEAR_BLACK).sum(axis=2, keepdims=True)
    views = [full, half, hues]
    for view in (full, half, hues):
        slopes = cv2.Sobel(view, cv2.CV_32F, 1, 0), cv2.Sobel(view, cv2.CV_32F, 0, 1)
        views.append(np.sqrt(cv2.magnitude(*slopes)))
    return np.sqrt(np.concatenate([color_hlac(view) / view[..., 0].size for view in views]))


@cache
def _plan(order: int) -> tuple[np.ndarray, np.ndarray]:
    """The passes over the picture that `_correlate` makes, and where each feature lands."""
    passes: dict[tuple[int, ...], int] = {}
    wanted = []
    for factors in patterns(order)[3:]:
        centre, second, third = ((0, 0, _INSIDE), *factors)[-3:]
        number = passes.setdefault((centre[2], *second[:2], *third[:2]), len(passes))
        wanted.append(9 * number + 3 * second[2] + third[2])
    return np.array(list(passes)), np.array(wanted)


@cache
def _compiled() -> Callable[..., np.ndarray]:
    """Numba is slow to import, and every command looks through this package for feature kinds."""
    from numba import njit

    return njit(cache=True, nogil=True, fastmath=True)(_correlate)


def _correlate(
    centres: np.ndarray, planes: np.ndarray, width: int, passes: np.ndarray
) -> np.ndarray:
    """For each pass (a centre plane and two steps), the sums for all nine pairs of channels."""
    sums = np.zeros((len(passes), 9))
    end = planes.shape[1] - width - 1
    for start in range(width + 1, end, _BLOCK):
        size = min(_BLOCK, end - start)
        for number, (plane, down, right, far_down, far_right) in enumerate(passes):
            near, far = start + down * width + right, start + far_down * width + far_right
            centre = centres[plane, start:]
            r1, g1, b1 = planes[0, near:], planes[1, near:], planes[2, near:]
            r2, g2, b2 = planes[0, far:], planes[1, far:], planes[2, far:]
            # Nine scalars, not an array, so that they stay in vector registers.
            rr = rg = rb = gr = gg = gb = br = bg = bb = np.float32(0)
            for i in range(size):
                r, g, b = centre[i] * r1[i], centre[i] * g1[i], centre[i] * b1[i]
                rr, rg, rb = rr + r * r2[i], rg + r * g2[i], rb + r * b2[i]
                gr, gg, gb = gr + g * r2[i], gg + g * g2[i], gb + g * b2[i]
                br, bg, bb = br + b * r2[i], bg + b * g2[i], bb + b * b2[i]
            for pair, total in enumerate((rr, rg, rb, gr, gg, gb, br, bg, bb)):
                sums[number, pair] += total
    return sums
