"""The real photos that the benchmarks share, with their DINOv2 vectors."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import gettempdir

import numpy as np
import pandas as pd
from PIL import Image

from geovr_core.features.dinov2 import KIND
from geovr_core.features.dinov2_model import GRAPH_FILE

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data" / "flickr3k"


def picture(path: str) -> np.ndarray:
    """The RGB picture at a `path` of the table."""
    return np.asarray(Image.open(FOLDER / path).convert("RGB"))


def load() -> tuple[pd.DataFrame, np.ndarray]:
    """The table of photos, and a unit vector for each of its rows."""
    photos = pd.read_csv(FOLDER / "photos.csv")
    cached = Path(gettempdir()) / f"geovr-flickr3k-{GRAPH_FILE}-{KIND.version}.npy"
    if not cached.exists():
        with ThreadPoolExecutor(2) as pool:
            rows = list(pool.map(lambda path: KIND.describe(picture(path)), photos.path))
        np.save(cached, KIND.vectors(np.array(rows)))
    return photos, np.load(cached)
