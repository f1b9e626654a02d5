import os
import shutil
from io import BytesIO
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from PIL import Image

from geovr_core import Library
from geovr_core.sources.record import PhotoRecord
from geovr_core.sources.table import read_table
from geovr_core.workflows.indexing import index
from geovr_core.workflows.ingest import ingest
from geovr_core.workflows.sample import build_sample

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """Real photos and replies, which are other people's and so live beside the checkout."""
    if not SHARED_DATA.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs the real test data in ../shared/data")
    return SHARED_DATA


def built_once(tmp_path_factory, name, build):
    """One folder for all of a run's workers. GEOVR_TEST_LIBRARIES keeps it between runs."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    folder = Path(os.environ.get("GEOVR_TEST_LIBRARIES", base)) / name
    with FileLock(folder.with_suffix(".lock")):
        if not folder.with_suffix(".done").exists():
            build(Library(folder).store)
            folder.with_suffix(".done").touch()
    return Library(folder)


@pytest.fixture(scope="session")
def sample_library(tmp_path_factory):
    """The drawn sample. Shared by all tests, so change only a `copy_of` it."""
    return built_once(tmp_path_factory, "sample", build_sample)


@pytest.fixture(scope="session")
def flickr_library(tmp_path_factory, shared_data):
    """2,997 real photos in 16 concepts. Shared by all tests, so change only a `copy_of` it."""

    def build(store):
        ingest(store, read_table(shared_data / "flickr3k" / "photos.csv"))
        index(store)

    return built_once(tmp_path_factory, "flickr", build)


@pytest.fixture(scope="session")
def copy_of(tmp_path_factory):
    def copy(library):
        folder = tmp_path_factory.mktemp("library")
        shutil.copytree(library.store.pictures.folder, folder / "pictures")
        library.store.catalogue.query("VACUUM INTO ?", [str(folder / "catalogue.sqlite")])
        copied = Library(folder)
        copied.store.catalogue.query("PRAGMA journal_mode = WAL")
        return copied

    return copy


@pytest.fixture(scope="session")
def repost():
    """Adds another account's smaller copy of a photo to a concept."""

    def add(library, photo, word):
        picture = Image.open(library.store.pictures.path(photo.picture))
        picture.reduce(2).save(file := BytesIO(), "JPEG", quality=70)
        described = {"owner": "reposter", "service": photo.service, "content": file.getvalue()}
        ingest(library.store, [PhotoRecord("repost", photo.lat, photo.lon, (word,), **described)])

    return add
