"""Pictures that the tests generate."""

import numpy as np
from PIL import Image, ImageDraw


def scene(seed, size=(320, 240)):
    """Overlapping boxes and ovals of many sizes and colours."""
    random = np.random.default_rng(seed)
    picture = Image.new("RGB", size, "grey")
    pen = ImageDraw.Draw(picture)
    for reach in np.geomspace(0.4, 0.02, 120):
        centre, half = random.random(2) * size, random.uniform(0.3, 1, 2) * reach * size
        draw = pen.ellipse if random.random() < 0.5 else pen.rectangle
        draw([*(centre - half), *(centre + half)], tuple(random.integers(256, size=3).tolist()))
    return np.asarray(picture)


def landscape(side):
    """A sun over hills and a chequered field, from arithmetic alone so that it never changes."""
    y, x = np.mgrid[:side, :side] / side
    picture = np.stack([90 + 200 * y, 150 + 120 * y, 250 - 20 * y], axis=-1)
    picture[np.hypot(x - 0.7, y - 0.2) < 0.1] = (255, 230, 90)
    picture[y > 0.5 + 0.07 * np.sin(9 * x)] = (60, 130, 70)
    picture[(y > 0.7) & ((x // 0.125 + y // 0.0625) % 2 == 0)] = (200, 170, 60)
    return picture.astype(np.uint8)
