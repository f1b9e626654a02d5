"""The library on disk: its format, its cache, and what keeps that cache fresh."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from geovr_core import GeoVRError, Library
from geovr_core.library.results import Results
from geovr_core.workflows.browsing import saved_views

HOUSE = "house (drawn)"


def test_a_newer_format_is_refused_untouched(tmp_path):
    Library(tmp_path / "first").store.catalogue.query(
        "VACUUM INTO ?", [str(catalogue := tmp_path / "catalogue.sqlite")]
    )
    with closing(sqlite3.connect(catalogue)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = catalogue.read_bytes()
    with pytest.raises(GeoVRError, match=r"format 99.*Upgrade"):
        Library(tmp_path)
    assert catalogue.read_bytes() == before


def test_a_file_is_no_library_folder(tmp_path):
    (tmp_path / "photo.jpg").touch()
    with pytest.raises(GeoVRError, match="cannot hold a library"):
        Library(tmp_path / "photo.jpg")


def test_a_moved_library_gives_the_same_result(sample_library, copy_of, tmp_path):
    library = copy_of(sample_library)
    before = library.analyze(HOUSE)
    library.close()
    moved = Library(shutil.move(library.store.folder, tmp_path / "elsewhere é 家"))
    assert moved.analyze(HOUSE) == before
    assert moved.store.pictures.path(before.regions[0].representatives[0].picture).is_file()


def test_a_result_is_cached_until_its_photos_change(sample_library, copy_of):
    library = copy_of(sample_library)
    first = library.analyze(HOUSE)
    assert not first.cached
    assert Library(library.store.folder).analyze(HOUSE, radius_km=500.0).cached
    best = first.regions[0].representatives[0]
    library.exclude(photo=best.id)
    after = library.analyze(HOUSE)
    assert not after.cached
    assert after.left_out["excluded"] == 1
    assert best.id not in [p.id for region in after.regions for p in region.representatives]
    library.restore(photo=best.id)
    assert library.analyze(HOUSE) == first


def test_the_cached_ranking_follows_the_library(sample_library, copy_of):
    library = copy_of(sample_library)
    first = library.rank()
    assert library.rank() == first
    library.exclude(photo=library.photos(HOUSE)[0].id)
    photos = {row.concept: row.photos for row in library.rank()}
    assert photos == {row.concept: row.photos - (row.concept == HOUSE) for row in first}


@pytest.mark.parametrize("damage", ["entry", "file"])
def test_a_damaged_cache_is_rebuilt(sample_library, copy_of, tmp_path, damage):
    library = copy_of(sample_library)
    before = library.analyze(HOUSE)
    with closing(sqlite3.connect(library.store.results.path)) as connection, connection:
        connection.execute("UPDATE results SET value = substr(value, 1, 20) || 'junk'")
    folder = shutil.copytree(library.store.folder, tmp_path / "copy")
    if damage == "file":
        for file in folder.glob("results.sqlite*"):
            file.write_bytes(b"not a database" * 999)
    reopened = Library(folder)
    assert reopened.analyze(HOUSE) == before
    assert reopened.analyze(HOUSE).cached


def test_the_cache_is_bounded_and_keeps_the_newest(tmp_path):
    results = Results(tmp_path / "results.sqlite", most_bytes=200_000)
    for number in range(300):
        results.put(number, os.urandom(5000).hex())
    assert results.get(0) is None
    assert results.get(299)
    assert sum(results.get(number) is not None for number in range(300)) * 5000 < 200_000


def test_a_library_of_format_1_opens_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "library")
    with closing(sqlite3.connect(folder / "catalogue.sqlite")) as connection:
        connection.executescript((folder / "catalogue.sql").read_text(encoding="utf-8"))
    library = Library(folder)
    assert {each.name: each.photos for each in library.concepts()} == {"house": 4, "家": 1}
    (photo,) = library.photos("家")
    assert (photo.lat, photo.lon, photo.owner, photo.title) == (35, 135.8, "one", "Machiya")
    assert (photo.taken, photo.tags, photo.license) == (
        "2020-04-02T09:30:00",
        ("wood", "old"),
        "CC0",
    )
    assert all(library.store.pictures.find(each.picture) for each in library.photos())
    assert saved_views(library.store) == {"Houses": "./?word=house"}
    result = library.analyze("house", region_by="column:style")
    assert (result.features, result.left_out) == ("own", {"unplaced": 1, "excluded": 2})
    assert [(region.name, region.representatives) for region in result.regions] == [
        ("town", [photo])
    ]
