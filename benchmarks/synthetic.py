"""Libraries of any size: generated features on real positions and photographers."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks.flickr3k import FOLDER
from geovr_core import Library
from geovr_core.analysis.sphere import unit_vectors
from geovr_core.features import feature_kind
from geovr_core.features.fingerprint import fingerprint
from geovr_core.features.kind import unit_length
from geovr_core.library.store import Store
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.indexing import index

WIDTH = 384
LOOKS = 12


def generated_library(folder: Path, concepts: int, photos: int) -> Library:
    """Concepts "word 1" and on, indexed. All pictures of a concept are one file."""
    library, rng = Library(folder), np.random.default_rng(0)
    if not library.concepts():
        points = pd.read_csv(FOLDER.with_name("flickr-points.csv"))
        for number in range(concepts):
            places = points.sample(photos, replace=photos > len(points), random_state=number)
            _add_concept(library.store, number, places, rng)
    index(library.store)
    return library


def _add_concept(store: Store, number: int, places: pd.DataFrame, rng: np.random.Generator) -> None:
    count = len(places)
    where = unit_vectors(places.lat, places.lon)
    looks = rng.normal(size=(LOOKS, WIDTH))[rng.integers(LOOKS, size=count)]
    regional = rng.random() * np.sin(where @ rng.normal(0, 4, (3, WIDTH)))
    vectors = unit_length(np.float32(looks + regional + 1.5 * rng.normal(size=(count, WIDTH))))

    picture = rng.integers(256, size=(3, 4, 3), dtype=np.uint8)
    Image.fromarray(picture).resize((500, 375), Image.Resampling.BICUBIC).save(
        jpeg := BytesIO(), "JPEG"
    )
    prints = rng.integers(256, size=(count, fingerprint(picture).nbytes), dtype=np.uint8)
    ids = range(number * count + 1, (number + 1) * count + 1)
    digests = [rng.bytes(32).hex() for _ in ids]
    _link_files(store, digests, jpeg.getvalue())
    with store.catalogue.transaction() as connection:
        connection.executemany(
            f"INSERT INTO pictures VALUES (?, ?, 500, 375, {jpeg.tell()}, ?)",
            zip(ids, digests, map(bytes, prints), strict=True),
        )
        connection.executemany(
            """INSERT INTO photos (id, path, picture_id, service, lat, lon, owner, tags, columns)
            VALUES (?1, ?1 || '.jpg', ?1, 'local', ?2, ?3, ?4, '[]', '{}')""",
            zip(ids, places.lat, places.lon, places.owner.astype(str), strict=True),
        )
        rows_name = str(FeatureSet(feature_kind("dinov2")).rows_name(store))
        store.features.add(rows_name, zip(ids, vectors, strict=True))
        store.concepts.add_members(f"word {number + 1}", ids)


def _link_files(store: Store, digests: list[str], jpeg: bytes) -> None:
    for place, path in enumerate(map(store.pictures.path, digests)):
        path.parent.mkdir(parents=True, exist_ok=True)
        if place % 1000 == 0:  # A file can have only so many names.
            (original := path).write_bytes(jpeg)
        else:
            path.hardlink_to(original)
