"""How well near-duplicates are found: `python -m benchmarks.duplicates`.

The thresholds were chosen on the photographers of `--half 0`. The default half is the other.
"""

import argparse
from collections.abc import Callable
from functools import cache
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from benchmarks import flickr3k
from geovr_core import Library
from geovr_core.analysis.duplicates import find_duplicates
from geovr_core.analysis.sphere import chord, unit_vectors
from geovr_core.features.dinov2 import KIND
from geovr_core.features.fingerprint import fingerprint
from geovr_core.features.kind import unit_length
from geovr_core.sources.pixels import encode
from geovr_core.sources.record import PhotoRecord
from geovr_core.workflows.ingest import ingest

Random = np.random.Generator
CITY_KM, HARD_PAIRS, COPIES_PER_EDIT, FLOOD, MANY = 25, 1000, 60, 20, 100_000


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
        unit_vectors(table.lat, table.lon),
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
    near = photos.points @ photos.points.T > 1 - chord(CITY_KM) ** 2 / 2
    first, second = np.nonzero(near & (photos.owners[:, None] < photos.owners))
    cosines = np.einsum("ij,ij->i", photos.vectors[first], photos.vectors[second])
    hardest = np.argsort(-cosines)[:HARD_PAIRS]
    return first[hardest], second[hardest]


def accuracy(half: np.ndarray, random: Random) -> pd.DataFrame:
    photos = real_photos()[1].take(half)
    edits = list(EDITS) * COPIES_PER_EDIT
    originals = random.choice(len(half), len(edits), replace=False)
    everything = photos.plus(reposts(half[originals], edits, random))
    first, second = hard_negatives(photos)
    columns = {}
    for features in ("dinov2", "sift"):
        labels = find_duplicates(*everything, features)
        found = pd.Series(labels[len(half) :] == labels[originals])
        columns[features] = {
            **found.groupby(edits, sort=False).mean(),
            "all copies found": found.mean(),
            "hard negatives merged": np.mean(labels[first] == labels[second]),
        }
    return pd.DataFrame(columns)


def flood(library: Library, concept: str, owners: set[str], random: Random) -> dict[str, float]:
    """The concept gets edited copies of a representative by one of `owners`, under new accounts."""
    before = library.analyze(concept)
    shown = (photo for region in before.regions for photo in region.representatives)
    original = next(photo for photo in shown if photo.owner in owners)
    picture = Image.open(original.path).convert("RGB")
    copies = [
        PhotoRecord(
            path=f"copy:{concept}/{number}",
            lat=original.lat,
            lon=original.lon,
            concepts=(concept,),
            owner=f"account {number}",
            content=encode(EDITS[edit](picture, random)),
        )
        for number, edit in enumerate(random.choice(list(EDITS), FLOOD))
    ]
    ingest(library.store, copies)
    after, family = library.analyze(concept), {original.path, *(copy.path for copy in copies)}
    return {
        "share moved by": abs((after.regional_share or 0) - (before.regional_share or 0)),
        "copies not merged": after.photos - before.photos,
        "among the representatives": sum(
            photo.path in family for region in after.regions for photo in region.representatives
        ),
    }


def floods(library: Library, half: np.ndarray, random: Random) -> pd.DataFrame:
    owners = set(real_photos()[0].owner.iloc[half])
    names = [concept.name for concept in library.concepts()]
    return pd.DataFrame([flood(library, name, owners, random) for name in names], names)


def recall_among_many(random: Random) -> float:
    """On blends of three real photos, whose last hundredth are altered copies of the first."""
    photos, copies = real_photos()[1], MANY // 100
    parts = random.integers(len(photos.owners), size=(3, MANY))
    parts[:, -copies:] = parts[:, :copies]
    noise = random.standard_normal((MANY, photos.vectors.shape[1]), np.float32)
    blend = unit_length(sum(photos.vectors[part] for part in parts))
    many = photos.take(parts[0])._replace(
        vectors=unit_length(blend + 0.33 * unit_length(noise)),
        fingerprints=sum(photos.fingerprints[part] // 3 for part in parts),
        owners=np.arange(MANY),
    )
    labels = find_duplicates(*many, "dinov2")
    return np.mean(labels[:copies] == labels[-copies:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", type=int, choices=(0, 1), default=1)
    half = np.flatnonzero(real_photos()[1].owners % 2 == parser.parse_args().half)
    print(accuracy(half, np.random.default_rng(0)).to_markdown(floatfmt=".1%"), end="\n\n")
    recall = recall_among_many(np.random.default_rng(0))
    print(f"Copies found among {MANY:,} generated photos: {recall:.1%}", end="\n\n", flush=True)
    with TemporaryDirectory() as folder:
        library = Library(folder)
        library.import_photos(flickr3k.FOLDER / "photos.csv")
        table = floods(library, half, np.random.default_rng(0))
    print(table.to_markdown(floatfmt=("", ".4f", "g", "g")))


if __name__ == "__main__":
    main()
