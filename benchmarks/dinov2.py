"""Our DINOv2 graph against the transformers implementation: `python -m benchmarks.dinov2`.

It needs `torch` and `transformers`, which GeoVR does not install.
"""

import numpy as np
import pandas as pd
import torch
from PIL import Image
from transformers import Dinov2Model
from transformers.image_utils import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD

from benchmarks import flickr3k
from geovr_core.features import content, dinov2
from geovr_core.features.dinov2_model import REPOSITORY, REVISION
from geovr_core.features.kind import unit_length

PHOTOS = 100


def their_tokens(model: Dinov2Model, square: np.ndarray) -> np.ndarray:
    pixels = (square / 255 - IMAGENET_DEFAULT_MEAN) / IMAGENET_DEFAULT_STD
    with torch.inference_mode():
        found = model(torch.tensor(pixels, dtype=torch.float32).permute(2, 0, 1)[None])
    return found.last_hidden_state[0].numpy()


def cosines(model: Dinov2Model, picture: np.ndarray, side: int) -> np.ndarray:
    """Between the two class tokens, and between the two mean patch tokens."""
    square = np.asarray(Image.fromarray(picture).resize((side, side), Image.Resampling.BOX))
    ours, theirs = (
        unit_length(np.stack([found[0], found[1:].mean(axis=0)]))
        for found in (dinov2.tokens(square, side), their_tokens(model, square))
    )
    return np.vecdot(ours, theirs)


def main() -> None:
    model = Dinov2Model.from_pretrained(REPOSITORY, revision=REVISION)
    paths = pd.read_csv(flickr3k.FOLDER / "photos.csv").path.sample(PHOTOS, random_state=0)
    rows = {}
    for side in (dinov2.SIDE, content.SIDE):
        found = np.array([cosines(model, flickr3k.picture(path), side) for path in paths])
        for token, column in zip(("Class token", "Mean patch token"), found.T, strict=True):
            rows[f"{token}, {side} px"] = {"Mean": column.mean(), "Lowest": column.min()}
    print(pd.DataFrame(rows).T.rename_axis("Cosine to transformers").to_markdown(floatfmt=".3f"))


if __name__ == "__main__":
    main()
