"""A closer look at what a picture holds, for learning words."""

import numpy as np

from geovr_core.features.dinov2 import PATCH, tokens
from geovr_core.features.dinov2_model import session
from geovr_core.features.kind import FeatureKind, unit_length

SIDE = 224
_COLOUR_BINS = (16, 5, 5)
# The extremes differ little from picture to picture. These weights even out the parts' spread.
_WEIGHTS = np.array([[1], [2.7], [2.7]], np.float32)


class Content(FeatureKind):
    """DINOv2's class token, the highest and lowest value of each channel over the patches, and a
    colour histogram. The extremes keep a small thing that a mean of the patches would lose.
    """

    name = "content"
    label = "DINOv2 and colour"

    def prepare(self) -> None:
        session(SIDE // PATCH)

    def describe(self, picture: np.ndarray) -> np.ndarray:
        import cv2

        found = tokens(picture, SIDE)
        parts = unit_length(np.stack([found[0], found[1:].max(axis=0), found[1:].min(axis=0)]))
        hsv = cv2.cvtColor(picture, cv2.COLOR_RGB2HSV)
        colours = cv2.calcHist([hsv], [0, 1, 2], None, _COLOUR_BINS, [0, 180, 0, 256, 0, 256])
        return np.append(_WEIGHTS * parts, unit_length(np.sqrt(colours.ravel())))

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        return unit_length(rows)


KIND = Content()
