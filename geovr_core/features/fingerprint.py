"""A picture's layout of light and dark, small enough to keep for finding copies."""

import numpy as np
from PIL import Image

SIDE = 24
PLAIN, EDGE = 8, 32
"""Mean grey levels from a frame's colour: at most within the frame, and at least just past it."""


def fingerprint(picture: np.ndarray) -> np.ndarray:
    """An RGB picture, less any plain frame, squeezed into 24 × 24 grey levels: 576 bytes."""
    grey = Image.fromarray(np.asarray(picture)).convert("L")
    levels = np.asarray(grey)
    x, y = _frame_width(levels.T), _frame_width(levels)
    inside = grey.crop((x, y, grey.width - x, grey.height - y))
    return np.asarray(inside.resize((SIDE, SIDE), Image.Resampling.BICUBIC)).ravel()


def _frame_width(levels: np.ndarray) -> int:
    """How many rows at both ends have the corner's colour, if they end as sharply as a frame."""
    gaps = np.abs(levels[:, ::8] - np.int16(levels[0, 0])).mean(axis=1)
    inwards = np.maximum(gaps, gaps[::-1])[: len(gaps) // 3 + 1]
    width = int((inwards > PLAIN).argmax())
    return width if inwards[width : width + 3].max() > EDGE else 0
