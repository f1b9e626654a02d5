"""CPU time to import camera-sized photos, and to read large tables.

python -m benchmarks.importing
"""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from benchmarks.flickr3k import FOLDER
from benchmarks.timing import cpu_seconds
from geovr_core import Library
from geovr_core.sources.table import read_table
from tests.photo_files import noise, write_photo

COPIES = {"JPEG": 16, "PNG": 2}


def decode_whole(files: list[Path]) -> None:
    for file in files:
        ImageOps.exif_transpose(Image.open(file)).convert("RGB").thumbnail((500, 500))


def photos(scratch: Path) -> None:
    grain = noise(size=(4032, 3024))
    for kind, copies in COPIES.items():
        for n in range(copies):
            picture = Image.blend(noise(n, (40, 30)).resize(grain.size), grain, 0.08)
            write_photo(scratch / kind / f"{n}.{kind}", picture=picture, quality=92)
    (scratch / "HEIC").mkdir()
    shutil.copy(FOLDER.parent / "camera-files" / "IMG_2682.heic", scratch / "HEIC")

    print("| 12 megapixels | Decode whole and shrink | Import | Import again |\n|---|---|---|---|")
    for kind in (*COPIES, "HEIC"):
        files = sorted((scratch / kind).iterdir())
        Library(scratch / "warm-up").import_photos(files[0])
        importing = partial(Library(scratch / "library").import_photos, scratch / kind)
        works = partial(decode_whole, files), importing, importing
        cells = " | ".join(f"{cpu_seconds(work) / len(files) * 1000:.0f} ms" for work in works)
        print(f"| {kind}, {files[0].stat().st_size / 1e6:.1f} MB | {cells} |")


def tables(scratch: Path) -> None:
    print("\n| CSV rows | To checked records |\n|---|---|")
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
        print(f"| {rows:,} | {cpu_seconds(lambda table=table: list(read_table(table))):.1f} s |")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        photos(Path(scratch))
        tables(Path(scratch))
