"""CPU time to import camera-sized photos, and to read large tables.

python -m benchmarks.importing
"""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from geovr_core import Library
from geovr_core.sources.table import read_table
from tests.photo_files import noise, write_photo

PHOTOS = 24


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def photos(scratch: Path) -> None:
    grain = noise(size=(4032, 3024))
    for n in range(PHOTOS):
        picture = Image.blend(noise(n, (40, 30)).resize(grain.size), grain, 0.08)
        write_photo(scratch / f"album/{n}.jpg", (n + 1, n), picture=picture, quality=92)
    files = sorted((scratch / "album").iterdir())

    def plain() -> None:
        for file in files:
            ImageOps.exif_transpose(Image.open(file)).convert("RGB").thumbnail((500, 500))

    Library(scratch / "warm-up").import_photos(files[0])
    library = Library(scratch / "library")
    print(f"12-megapixel JPEG files of {files[0].stat().st_size / 1e6:.1f} MB, ms a photo:")
    for name, work in [
        ("decode whole and shrink", plain),
        ("import", lambda: library.import_photos(scratch / "album")),
        ("import again", lambda: library.import_photos(scratch / "album")),
    ]:
        print(f"  {name}: {cpu_seconds(work) / PHOTOS * 1000:.1f}")


def tables(scratch: Path) -> None:
    print("CSV to records, µs a row:")
    for rows in (10_000, 100_000):
        folder = scratch / str(rows)
        folder.mkdir()
        names = [f"{n}.jpg" for n in range(rows)]
        for name in names:
            (folder / name).touch()
        lat, lon = np.random.default_rng(0).uniform(-90, 90, (2, rows))
        described = {"owner": "ann", "taken": "2020-01-31 12:00:00", "tags": "old town"}
        table = folder / "photos.csv"
        pd.DataFrame({"path": names, "lat": lat, "lon": lon, **described}).to_csv(table)
        seconds = cpu_seconds(lambda table=table: list(read_table(table)))
        print(f"  {rows:,} rows: {seconds / rows * 1e6:.0f}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        photos(Path(scratch))
        tables(Path(scratch))
