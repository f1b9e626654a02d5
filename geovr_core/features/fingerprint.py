"""A picture's layout of light and dark, small enough to keep for finding copies."""

import numpy as np
from PIL import Image

SIDE = 24


def fingerprint(picture: np.ndarray) -> np.ndarray:
    """An RGB picture squeezed into 24 × 24 grey levels, as 576 bytes."""
    grey = Image.fromarray(np.asarray(picture)).convert("L")
    return np.asarray(grey.resize((SIDE, SIDE), Image.Resampling.BICUBIC)).ravel()
