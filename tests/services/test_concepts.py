import json
from io import StringIO

import pytest

from geovr_core.errors import GeoVRError
from geovr_core.sources.record import SAMPLE, PhotoRecord
from geovr_core.workflows.ingest import ingest
from tests.services.mock_service import Shot


def add(store, number, *concepts, picture=None, **fields):
    content = Shot(picture or number).picture()
    fields = {"lat": number, "lon": 1, "owner": "ann"} | fields
    ingest(store, [PhotoRecord(f"{number}.jpg", concepts=concepts, content=content, **fields)])


def paths(library, concept=None):
    return [photo.path for photo in library.photos(concept)]


@pytest.fixture(autouse=True)
def two_concepts(store):
    add(store, 1, "house")
    add(store, 2, "house", "tree", owner="bo")
    add(store, 3, "tree", lat=None, lon=None)


def test_counts_and_disk_use(store, library, geovr):
    add(store, 4, "tree", picture=2)
    house, tree = json.loads(geovr("concepts", "--json")[1])
    sizes = [store.pictures.path(photo.picture).stat().st_size for photo in library.photos()]
    assert (house["photos"], house["located"], house["bytes"]) == (2, 2, sizes[0] + sizes[1])
    assert (tree["photos"], tree["located"], tree["bytes"]) == (3, 2, sizes[1] + sizes[2])
    assert (tree["photographers"], tree["services"]) == (2, ["local"])


def test_rename(library, geovr):
    assert geovr("rename", "HOUSE", " My  home ") == (0, "Renamed to My home.\n")
    assert library.rename("my home", "MY HOME").name == "MY HOME"
    assert paths(library, "my home") == ["1.jpg", "2.jpg"]
    with pytest.raises(GeoVRError, match="Merge the two"):
        library.rename("my home", "Tree")


@pytest.mark.parametrize("into", ["tree", "outdoors"])
def test_merge_counts_a_shared_photo_once(library, geovr, into):
    assert geovr("merge", "house", "tree", "--into", into, "--yes") == (
        0,
        f"{into} now has 3 photos.\n",
    )
    assert [concept.name for concept in library.concepts()] == [into]


def test_a_refused_merge_changes_nothing(store, library):
    add(store, 9, "cat (drawn)", service=SAMPLE)
    before = library.concepts()
    for names, into in [(["house", "hose"], "new"), (["cat (drawn)"], "house"), ([], "new")]:
        with pytest.raises(GeoVRError):
            library.merge(*names, into=into)
    assert library.concepts() == before


def test_delete_frees_only_what_nothing_else_holds(store, library):
    add(store, 4)
    add(store, 5)
    add(store, 5, "house")
    add(store, 6, "house", picture=3)
    assert library.delete("house") == 2
    assert paths(library) == ["2.jpg", "3.jpg", "4.jpg", "5.jpg"]
    assert len(list(store.pictures.folder.rglob("*.jpg"))) == 4


def test_delete_asks_first(library, geovr, monkeypatch):
    monkeypatch.setattr("sys.stdin", StringIO("n\ny\n"))
    assert geovr("delete", "house")[0] == "geovr: Stopped."
    assert len(library.concepts()) == 2
    assert "freed 1 photo" in geovr("delete", "house")[1]
