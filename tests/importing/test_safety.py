import multiprocessing
import random
import shutil
import sqlite3
import time
from contextlib import closing

import numpy as np
import pytest

from geovr_core import GeoVRError, Library
from geovr_core.features import feature_kind
from geovr_core.library.catalogue import FORMAT_VERSION
from geovr_core.sources import pixels
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.indexing import index
from tests.library_state import files_in, import_reporting, state_of
from tests.photo_files import noise, write_album

PHOTOS = 200


@pytest.fixture(scope="module")
def large_album(tmp_path_factory):
    return write_album(tmp_path_factory.mktemp("album"), PHOTOS)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, large_album):
    library = Library(tmp_path_factory.mktemp("unbroken"))
    library.import_photos(large_album)
    return state_of(library)


@pytest.fixture(scope="module")
def start_import(large_album):
    """Starts an import in another process. Returns it, and a pipe of what it reports."""
    quick = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if quick else "spawn")
    context.set_forkserver_preload(["geovr_core.api", "tests.library_state", "cv2"])

    def start(folder, largest_file=None):
        reports, sender = context.Pipe(duplex=False)
        process = context.Process(
            target=import_reporting, args=(large_album, folder, sender, largest_file)
        )
        process.start()
        sender.close()
        assert reports.recv() == 0
        return process, reports

    return start


def received(reports):
    """All that an ended import reported."""
    messages = [0]
    try:
        while True:
            messages.append(reports.recv())
    except EOFError:
        return messages


def test_a_killed_import_keeps_what_it_reported_and_ends_the_same(
    tmp_path, start_import, large_album, unbroken
):
    process, _ = start_import(tmp_path / "timed")
    began = time.monotonic()
    process.join()
    seconds, moments, cut_short = time.monotonic() - began, random.Random(0), 0
    for kill in range(12):
        process, reports = start_import(tmp_path / str(kill))
        time.sleep(seconds * moments.random() * kill / 12)
        process.kill()
        process.join()

        library = Library(tmp_path / str(kill))
        assert len(library.photos()) >= received(reports)[-1]
        assert all(library.store.pictures.find(photo.picture) for photo in library.photos())
        cut_short += library.import_photos(large_album).added > 0
        assert state_of(library) == unbroken
    assert cut_short


@pytest.mark.parametrize("largest_file", [1000, 100_000, 700_000])
def test_a_full_disk_is_named_and_loses_nothing(
    tmp_path, start_import, large_album, unbroken, largest_file
):
    pytest.importorskip("resource")
    process, reports = start_import(tmp_path, largest_file)
    process.join()
    *done, error = received(reports)
    assert "disk has room" in error

    library = Library(tmp_path)
    assert len(library.photos()) == done[-1]
    assert (library.check().repaired, library.check().lost) == ([], [])
    library.import_photos(large_album)
    assert state_of(library) == unbroken


def test_imports_a_reader_and_a_check_at_once(tmp_path, start_import, unbroken):
    processes = [start_import(tmp_path) for _ in range(3)]
    library = Library(tmp_path)
    while any(process.is_alive() for process, _ in processes):
        assert all(library.store.pictures.find(photo.picture) for photo in library.photos())
        found = library.check()
        assert (found.repaired, found.lost) == ([], [])
    assert [received(reports)[-1] for _, reports in processes] == [PHOTOS] * 3
    assert state_of(library) == unbroken


def test_a_copy_works_without_the_first_library_or_the_originals(library, album, tmp_path):
    library.import_photos(album)
    expected = state_of(library)
    copy = shutil.copytree(library.store.folder, tmp_path / "elsewhere é")
    shutil.rmtree(library.store.pictures.folder)
    shutil.rmtree(album)

    moved = Library(copy)
    assert state_of(moved) == expected
    assert moved.check().lost == []
    assert moved.analyze("house", features="sift").photos == 3


def test_a_newer_format_is_refused_untouched(library, album, tmp_path):
    library.import_photos(album)
    folder = shutil.copytree(library.store.folder, tmp_path / "newer")
    with closing(sqlite3.connect(folder / "catalogue.sqlite")) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = files_in(folder)
    with pytest.raises(GeoVRError, match="newer GeoVR"):
        Library(folder)
    assert files_in(folder) == before


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:500]),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "another picture": lambda path: path.write_bytes(pixels.encode(noise(size=(160, 120)))),
}


def first_picture(library):
    return library.store.pictures.path(library.photos()[0].picture)


@pytest.mark.parametrize("damage", DAMAGE)
def test_check_makes_a_damaged_picture_again(library, album, damage):
    library.import_photos(album)
    expected = state_of(library)
    DAMAGE[damage](first_picture(library))
    assert library.check().repaired == ["Made 1 picture again from the originals."]
    assert state_of(library) == expected


def test_a_missing_picture_is_made_again_when_it_is_needed(library, album):
    library.import_photos(album)
    first_picture(library).unlink()
    assert library.analyze("house", features="sift").photos == 3


def test_a_lost_picture_is_reported_and_kept_until_forgotten(library, album, tmp_path):
    library.import_photos(album)
    lost = library.photos()[0].path
    DAMAGE["zeroed"](first_picture(library))
    away = album.rename(tmp_path / "away")
    assert library.check().lost == [lost]
    assert library.analyze("house", features="sift").photos == 2

    library.import_photos(away)
    assert library.check().lost == []

    DAMAGE["deleted"](first_picture(library))
    shutil.rmtree(away)
    assert library.check(forget_lost=True).photos == 5


def test_damaged_features_and_models_are_computed_again(library, album):
    library.import_photos(album)
    store, features = library.store, FeatureSet(feature_kind("sift"))
    index(store, features)
    expected = state_of(library)
    rows = features.rows_name(store)
    nans = np.full(store.features.load(rows, [2])[0].size, np.nan, "<f4").tobytes()
    for picture, row in [(1, b"short"), (2, nans)]:
        store.catalogue.query(
            "UPDATE features SET row = ? WHERE name = ? AND picture_id = ?", [row, rows, picture]
        )
    store.catalogue.query("UPDATE models SET array = x'00'")

    assert "2 damaged rows" in library.check().repaired[-1]
    index(store, features)
    assert state_of(library) == expected


@pytest.mark.parametrize("whole_file", [False, True])
def test_a_damaged_result_is_computed_again(library, album, tmp_path, whole_file):
    library.import_photos(album)
    expected = library.analyze("house", features="sift")
    cache = shutil.copytree(library.store.folder, tmp_path / "copy") / "results.sqlite"
    with closing(sqlite3.connect(cache, isolation_level=None)) as connection:
        assert connection.execute("UPDATE results SET value = substr(value, 1, 9)").rowcount
    if whole_file:
        cache.write_bytes(b"damaged" * 1000)
    assert Library(cache.parent).analyze("house", features="sift") == expected


def test_a_damaged_catalogue_is_named_and_nothing_is_deleted(library, album, tmp_path):
    library.import_photos(album)
    library.store.catalogue.query("PRAGMA wal_checkpoint(TRUNCATE)")
    folder = shutil.copytree(library.store.folder, tmp_path / "copy")
    with (folder / "catalogue.sqlite").open("r+b") as file:
        file.seek(40_000)
        file.write(b"\xff" * 100_000)
    with pytest.raises(GeoVRError, match=r"is damaged\. Put back a copy"):
        Library(folder).check()
    assert files_in(folder / "pictures") == files_in(library.store.pictures.folder)


def test_check_removes_only_its_own_leftovers(library, album):
    library.import_photos(album)
    leftover, foreign = (first_picture(library).with_stem(stem) for stem in ("0" * 32, "holiday"))
    leftover.touch()
    foreign.touch()
    library.check()
    assert (leftover.exists(), foreign.exists()) == (False, True)
