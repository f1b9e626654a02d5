from itertools import count

import numpy as np
import pytest
from PIL import Image

from geovr_core import Library
from geovr_core.sources.pixels import encode
from geovr_core.sources.record import PhotoRecord
from geovr_core.workflows.ingest import ingest

PLACES = {
    "Kyoto": (35.0, 135.8),
    "Rome": (41.9, 12.5),
    "Lima": (-12.0, -77.0),
    "Fiji": (-16.8, 179.99),
}


@pytest.fixture(scope="session")
def plant(tmp_path_factory):
    """Makes a library of specks of noise with planted vectors: 12 photographers a place, 2 each.

    `looks` gives each concept the weights of its worldwide look and of its look in each place.
    `describe` may override fields of the nth record.
    """

    def make(looks, describe=lambda number: {}, places=PLACES):
        rng, numbers, records = np.random.default_rng(0), count(), []
        for concept, (worldwide, regional) in looks.items():
            common = rng.normal(size=64)
            for place, (lat, lon) in places.items():
                look = worldwide * common + regional * rng.normal(size=64)
                for turn in range(24):
                    number = next(numbers)
                    fields = {
                        "path": f"/home/private/{number}.jpg",
                        "lat": lat + rng.uniform(-0.005, 0.005),
                        "lon": lon + rng.uniform(-0.005, 0.005),
                        "concepts": (concept,),
                        "owner": f"{place} {turn // 2}",
                        "taken": f"2020-05-{turn + 1:02}T12:00:00",
                        "columns": {"site": place},
                        "vector": (look + rng.normal(size=64)).astype(np.float32),
                        "content": encode(Image.fromarray(rng.integers(0, 255, (24, 32, 3), "u1"))),
                    }
                    records.append(PhotoRecord(**fields | describe(number)))
        library = Library(tmp_path_factory.mktemp("planted"))
        assert ingest(library.store, records).added == len(records)
        return library

    return make


@pytest.fixture(scope="session")
def planted(plant):
    library = plant({"shrine": (0.1, 0.7), "ball": (0.9, 0), "stuff": (0, 0)})
    library.rank()
    return library


@pytest.fixture(scope="session")
def collected(plant):
    """From Flickr. Every third photo is all rights reserved, and all words are awkward."""

    def describe(number):
        return {
            "service": "flickr",
            "license": "CC BY 2.0" if number % 3 else "All rights reserved",
            "license_url": "javascript:alert(1)",
            "url": f"https://photos.example/{number}",
            "title": "=1+1 </script><img src=x> {{7*7}} $x^$ 東京\nsecond line",
            "author": "@<b>Ødegård</b> $\\frac$",
            "columns": {"site": ("../../up", "CON", "東京/../x", "a:b*?")[number // 24 % 4]},
        }

    library = plant({"<i>門</i> {{7*7}}": (0.1, 0.7), "other": (0, 0)}, describe)
    library.rank()
    return library
