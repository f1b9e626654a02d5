"""How well and how fast near-duplicates are found: `python -m benchmarks.duplicates`.

The thresholds were chosen on the photographers of `--half 0`. The default half is the other.
"""

import argparse
import time
from collections.abc import Callable
from functools import cache, partial
from io import BytesIO
from timeit import repeat
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from benchmarks import flickr3k
from geovr_core.analysis.duplicates import find_duplicates
from geovr_core.analysis.study import PhotoArrays, Study
from geovr_core.features.dinov2 import KIND
from geovr_core.features.fingerprint import fingerprint
from geovr_core.features.kind import unit_length
from tests import reference

Random = np.random.Generator
CITY_KM, HARD_PAIRS, COPIES_PER_EDIT = 25, 1000, 60


class Photos(NamedTuple):
    vectors: np.ndarray
    fingerprints: np.ndarray
    owners: np.ndarray
    points: np.ndarray
    taken: np.ndarray

    def take(self, rows: np.ndarray) -> "Photos":
        return Photos(*(column[rows] for column in self))

    def plus(self, other: "Photos") -> "Photos":
        return Photos(*map(np.concatenate, zip(self, other, strict=True)))


def saved(picture: Image.Image, quality: int) -> Image.Image:
    file = BytesIO()
    picture.save(file, "JPEG", quality=int(quality))
    return Image.open(file)


def cropped(picture: Image.Image, random: Random) -> Image.Image:
    left, top, right, bottom = random.uniform(0, 0.1, 4)
    return picture.crop(tuple(np.tile(picture.size, 2) * [left, top, 1 - right, 1 - bottom]))


def toned(picture: Image.Image, random: Random) -> Image.Image:
    for enhancer in (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color):
        picture = enhancer(picture).enhance(random.uniform(0.75, 1.25))
    return picture


def resized(picture: Image.Image, random: Random) -> Image.Image:
    return ImageOps.scale(picture, random.uniform(0.4, 0.9))


def captioned(picture: Image.Image, random: Random) -> Image.Image:
    picture = picture.copy()
    corner = (random.uniform(0, 0.4) * picture.width, picture.height - 30)
    ImageDraw.Draw(picture).text(corner, "Greetings from afar", "white", font_size=20)
    return picture


def straightened(picture: Image.Image, random: Random) -> Image.Image:
    return ImageOps.crop(picture.rotate(random.uniform(-3, 3), Image.Resampling.BICUBIC), 10)


EDITS: dict[str, Callable[[Image.Image, Random], Image.Image]] = {
    "re-encoded": lambda picture, random: saved(picture, random.integers(25, 70)),
    "resized": resized,
    "cropped": cropped,
    "cropped square": lambda picture, _: ImageOps.fit(picture, (min(picture.size),) * 2),
    "toned": toned,
    "grey": lambda picture, _: picture.convert("L").convert("RGB"),
    "blurred": lambda picture, _: picture.filter(ImageFilter.GaussianBlur(1.2)),
    "captioned": captioned,
    "framed": lambda picture, _: ImageOps.expand(picture, 10, "white"),
    "mirrored": lambda picture, _: ImageOps.mirror(picture),
    "straightened": straightened,
    "cropped, toned, resized": lambda p, random: resized(toned(cropped(p, random), random), random),
}


@cache
def real_photos() -> tuple[pd.DataFrame, Photos]:
    table, vectors = flickr3k.load()
    return table, Photos(
        vectors,
        np.array([fingerprint(flickr3k.picture(path)) for path in table.path]),
        table.owner.factorize(sort=True)[0],
        reference.unit_vectors(table.lat.to_numpy(), table.lon.to_numpy()),
        table.taken.to_numpy().astype("datetime64[s]"),
    )


def reposts(rows: np.ndarray, edits: list[str], random: Random) -> Photos:
    """Edited copies in the hardest case: each under a new account, with no date."""
    table, photos = real_photos()
    originals = (Image.fromarray(flickr3k.picture(path)) for path in table.path.iloc[rows])
    pictures = [
        np.asarray(saved(EDITS[edit](original, random), 85))
        for original, edit in zip(originals, edits, strict=True)
    ]
    return Photos(
        KIND.vectors(np.array([KIND.describe(picture) for picture in pictures])),
        np.array([fingerprint(picture) for picture in pictures]),
        photos.owners.max() + 1 + np.arange(len(rows)),
        photos.points[rows],
        np.full(len(rows), "NaT", "datetime64[s]"),
    )


def hard_negatives(photos: Photos) -> tuple[np.ndarray, np.ndarray]:
    """The most alike pairs by different photographers in one city."""
    near = photos.points @ photos.points.T > np.cos(CITY_KM / reference.EARTH_KM)
    first, second = np.nonzero(near & (photos.owners[:, None] < photos.owners))
    cosines = np.einsum("ij,ij->i", photos.vectors[first], photos.vectors[second])
    hardest = np.argsort(-cosines)[:HARD_PAIRS]
    return first[hardest], second[hardest]


def accuracy(half: np.ndarray, random: Random) -> None:
    photos = real_photos()[1].take(half)
    edits = list(EDITS) * COPIES_PER_EDIT
    originals = random.choice(len(half), len(edits), replace=False)
    everything = photos.plus(reposts(half[originals], edits, random))
    first, second = hard_negatives(photos)
    for features in ("dinov2", "sift"):
        labels = find_duplicates(*everything, features)
        found = pd.Series(labels[len(half) :] == labels[originals])
        print(f"\n{features}: {found.mean():.1%} of {len(edits)} edited copies found")
        print(found.groupby(edits, sort=False).mean().map("{:.0%}".format).to_string())
        print(f"{(labels[first] == labels[second]).sum()} of {len(first)} hard negatives merged")


def outcome(photos: Photos) -> tuple[float, np.ndarray]:
    """The regional share and the representatives, once duplicates are merged."""
    kept = np.unique(find_duplicates(*photos, "dinov2"))
    vectors, _, owners, points, taken = photos.take(kept)
    arrays = PhotoArrays(points, owners, taken, np.zeros_like(owners), vectors, vectors[:, :1])
    study = Study(arrays, "robust")
    regions = study.find_regions(500)
    tops = [order[:5] for order in study.rank(regions, 0.85)]
    return study.plain_share(regions) or 0.0, kept[np.concatenate(tops)]


def flooding(half: np.ndarray, random: Random) -> None:
    """Each concept gets 20 edited copies of one of its representatives, under 20 new accounts."""
    table, photos = real_photos()
    moves, shown = [], []
    for _, concept in table.groupby("concept"):
        rows = concept.index.to_numpy()
        before, tops = outcome(photos.take(rows))
        original = next(top for top in tops if rows[top] in half)
        copies = reposts(np.full(20, rows[original]), random.choice(list(EDITS), 20), random)
        after, tops = outcome(photos.take(rows).plus(copies))
        moves.append(abs(after - before))
        shown.append(int(((tops == original) | (tops >= len(rows))).sum()))
    print(f"\n20 near-copies in each of {len(moves)} concepts")
    print(f"moved the share by at most {max(moves):.4f}; copies among representatives: {shown}")


def generated(count: int, random: Random) -> Photos:
    """Blends of three real photos. The last hundredth are altered copies of the first."""
    photos, copies = real_photos()[1], count // 100
    parts = random.integers(len(photos.owners), size=(3, count))
    parts[:, -copies:] = parts[:, :copies]
    noise = random.standard_normal((count, photos.vectors.shape[1]), np.float32)
    blend = unit_length(sum(photos.vectors[part] for part in parts))
    return photos.take(parts[0])._replace(
        vectors=unit_length(blend + 0.33 * unit_length(noise)),
        fingerprints=sum(photos.fingerprints[part] // 3 for part in parts),
        owners=np.arange(count),
    )


def speed(random: Random) -> None:
    print()
    photos = real_photos()[1]
    for features in ("dinov2", "sift"):
        some = photos.take(random.choice(len(photos.owners), 2000, replace=False))
        seconds = min(repeat(partial(find_duplicates, *some, features), number=1))
        print(f"2,000 real photos, {features}: {seconds * 1000:.0f} ms")
    for count in (10_000, 100_000):
        many, copies, start = generated(count, random), count // 100, time.perf_counter()
        labels = find_duplicates(*many, "dinov2")
        seconds, found = time.perf_counter() - start, labels[:copies] == labels[-copies:]
        print(f"{count:,} generated photos: {seconds:.2f} s, {found.mean():.1%} of copies found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", type=int, choices=(0, 1), default=1)
    half = np.flatnonzero(real_photos()[1].owners % 2 == parser.parse_args().half)
    accuracy(half, np.random.default_rng(0))
    flooding(half, np.random.default_rng(0))
    speed(np.random.default_rng(0))


if __name__ == "__main__":
    main()
