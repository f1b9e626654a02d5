"""DINOv2-small (Oquab et al. 2023): what a picture shows, as a pretrained network sees it."""

import numpy as np

from geovr_core.features.dinov2_graph import WIDTH
from geovr_core.features.dinov2_model import session
from geovr_core.features.kind import FeatureKind, unit_length

PATCH, SIDE = 14, 154


def tokens(picture: np.ndarray, side: int = SIDE) -> np.ndarray:
    """The class token and then the patch tokens, row by row: (1 + (side / 14)², 384).

    The whole picture is squeezed into a square of `side`, a multiple of 14.
    """
    import cv2

    count = side // PATCH
    square = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
    patches = square.reshape(count, PATCH, count, -1).swapaxes(1, 2).reshape(count, count, -1)
    return session(count).run(None, {"patches": patches.astype(np.float32)})[0]


class Dinov2(FeatureKind):
    """A row is the class token and then the mean patch token, each of unit length."""

    name = "dinov2"
    label = "DINOv2"

    def prepare(self) -> None:
        session(SIDE // PATCH)

    def describe(self, picture: np.ndarray) -> np.ndarray:
        found = tokens(picture)
        return unit_length(np.stack([found[0], found[1:].mean(axis=0)])).ravel()

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(rows[:, :WIDTH], np.float32)


KIND = Dinov2()
