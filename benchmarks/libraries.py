"""The benchmarks' libraries, kept in the temporary folder between runs."""

from pathlib import Path
from tempfile import gettempdir

import numpy as np

from benchmarks.flickr3k import FOLDER
from geovr_core import Library

KEPT = Path(gettempdir()) / "geovr-benchmarks"
WORD, PHOTOS = "all", 2000


def real_library() -> Library:
    """flickr3k's 16 concepts, and WORD with 2,000 of its photos. No result is cached."""
    library = Library(KEPT / "flickr3k")
    if not library.store.concepts.find(WORD):
        library.import_photos(FOLDER / "photos.csv")
        ids = [photo.id for photo in library.photos()]
        library.store.concepts.add_members(
            WORD, np.random.default_rng(0).choice(ids, PHOTOS, False)
        )
    library.rank()
    library.analyze(WORD, method="classic")
    library.store.results.clear()
    return library
