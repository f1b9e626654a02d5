import csv
import json
import os
import shutil
import sys
import zipfile
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from PIL.ExifTags import GPS

from geovr_core import GeoVRError
from geovr_core.workflows import uploads
from geovr_core.workflows.importing import ImportRequest, preview, skipped_file
from geovr_core.workflows.jobs import run_here
from tests.command_line import output_of
from tests.library_state import files_in
from tests.photo_files import noise, takeout, write_photo


def counts(imported):
    return imported.added, imported.updated, imported.present, len(imported.skipped)


def geovr(library, *arguments):
    return output_of(*arguments, "--library", library.store.folder)


def test_importing_again_adds_only_what_is_new_or_changed(library, album):
    before = files_in(album)
    assert counts(library.import_photos(album)) == (6, 0, 0, 0)
    revision = library.store.revision
    assert counts(library.import_photos(album)) == (0, 0, 6, 0)
    assert library.store.revision == revision
    assert files_in(album) == before

    write_photo(album / "house/new.jpg", (1, 2))
    (album / "house/0000.jpg.json").write_bytes(takeout(3, 4))
    assert counts(library.import_photos(album)) == (1, 1, 5, 0)
    assert [(concept.name, concept.photos) for concept in library.concepts()] == [
        ("house", 4),
        ("tree", 3),
    ]
    assert library.photos()[0].lat == 3


@pytest.mark.parametrize("size", [(64, 48), (800, 600)], ids=["small", "over a megabyte"])
def test_a_photo_replaced_under_the_same_name_loses_its_features(library, tmp_path, size):
    path = write_photo(tmp_path / "in/a.tif", (1, 2), picture=noise(1, size))
    library.import_photos(path.parent)
    (old,), store = library.photos(), library.store
    store.features.add("kind", [(store.pictures.find(old.picture), np.ones(3))])
    revision, status = library.concepts()[0].revision, path.stat()

    write_photo(path, (1, 2), picture=noise(2, size))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert path.stat().st_size == status.st_size
    assert counts(library.import_photos(path.parent)) == (0, 1, 0, 0)

    (new,) = library.photos()
    assert new.id == old.id and new.picture != old.picture
    assert store.features.count("kind") == 0
    assert library.concepts()[0].revision != revision
    assert not store.pictures.path(old.picture).exists()


def test_a_copied_folder_is_present_and_a_moved_one_is_followed(library, album, tmp_path):
    library.import_photos(album)
    assert counts(library.import_photos(shutil.copytree(album, tmp_path / "copy"))) == (0, 0, 6, 0)
    moved = album.rename(tmp_path / "moved")
    assert counts(library.import_photos(moved)) == (0, 6, 0, 0)
    assert all(photo.path.startswith(str(moved)) for photo in library.photos())


def test_a_note_goes_when_its_cause_does(library, tmp_path):
    write_photo(
        tmp_path / "in/a.jpg", gps={GPS.GPSLatitude: (3, 0, 0), GPS.GPSLongitude: (4, 0, 0)}
    )
    imported = library.import_photos(tmp_path / "in")
    assert imported.unplaced == 1 and "hemisphere unknown" in imported.notes[0].reason
    (tmp_path / "in/a.jpg.json").write_bytes(takeout(-3, 4))
    library.import_photos(tmp_path / "in")
    assert [(photo.lat, photo.note) for photo in library.photos()] == [(-3, None)]


def test_bad_files_are_listed_and_the_rest_imported(library, tmp_path):
    folder = tmp_path / "in"
    good = write_photo(folder / "a.jpg", (1, 2)).read_bytes()
    for name, content in [("cut", good[: len(good) // 2]), ("empty", b""), ("._a", b"text")]:
        (folder / f"{name}.jpg").write_bytes(content)
    imported = library.import_photos(folder)
    assert imported.added == 1
    assert [entry.reason for entry in imported.skipped] == [
        "a macOS resource file, not a picture",
        "the picture is damaged or cut short",
        "the file is empty",
    ]
    stored = Image.open(library.store.pictures.path(library.photos()[0].picture))
    assert not stored.getexif()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_in_another_encoding_is_skipped(library, album):
    write_photo(album / os.fsdecode(b"caf\xe9.jpg"))
    (skipped,) = library.import_photos(album).skipped
    assert skipped.path.endswith("caf?.jpg") and "rename" in skipped.reason


def test_a_library_inside_the_folder_is_not_imported(library, album, tmp_path):
    library.import_photos(tmp_path)
    assert counts(library.import_photos(tmp_path)) == (0, 0, 6, 0)


def test_own_vectors_stand_in_for_ours(library, album):
    paths = sorted(album.glob("*/*.jpg"))
    shutil.copy(paths[0], album / "twin.jpg")
    rows = [f"{path},{n + 1},{n}" for n, path in enumerate([*paths, "twin.jpg"])]
    (album / "roofs.csv").write_text("\n".join(["path,lat,lon", *rows]))
    np.save(album / "v.npy", np.eye(7))

    imported = library.import_photos(album / "roofs.csv", vectors=album / "v.npy")

    assert imported.added == 6 and "different vector" in imported.skipped[0].reason
    assert library.store.features.count("own/7") == 6
    assert library.analyze("roofs").photos == 6
    assert library.store.features.count("dinov2/v1") == 0
    again = library.import_photos(album / "roofs.csv", vectors=album / "v.npy")
    assert counts(again) == (0, 0, 6, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": "nowhere"}, "no folder or file"),
        ({"source": ""}, "no folder or file"),
        ({"concept": " "}, "1 to 200 characters"),
        ({"concept_column": "word"}, "go with a table"),
        ({"concepts_from": "titles"}, "subfolders, keywords"),
    ],
)
def test_mistakes_change_nothing(library, album, options, message):
    with pytest.raises(GeoVRError, match=message):
        library.import_photos(**{"source": album} | options)
    assert library.photos() == []


def test_a_preview_changes_nothing(library, album):
    found = preview(library.store, ImportRequest(f'"{album}"'))
    assert (found.total, len(found.records), library.photos()) == (6, 6, [])


def test_the_command_counts_and_writes_a_safe_list(library, album):
    table, listed = album / "t.csv", album / "skipped.csv"
    table.write_text("Bild;N;O\nhouse/0000.jpg;1,5;2\n=1+1;1;2\n東京.jpg;1;2", encoding="utf-8")
    columns = ["--column", "path=Bild", "--column", "lat=N", "--column", "lon=O"]
    options = [*columns, "--no-prepare", "--concept", "roof", "--owner", "Ann", "--skipped"]

    printed = geovr(library, "import", table, *options, listed)

    assert printed.startswith("1 added, 0 updated, 0 already present, 2 skipped.")
    assert [(photo.lat, photo.owner) for photo in library.photos("roof")] == [(1.5, "Ann")]
    with listed.open(encoding="utf-8-sig") as file:
        assert [row["path"] for row in csv.DictReader(file)] == ["'=1+1", "東京.jpg"]
    again = json.loads(geovr(library, "import", table, *options, listed, "--json"))
    assert (again["present"], again["skipped"], len(again["skipped_files"])) == (1, 2, 2)
    with pytest.raises(GeoVRError, match="holds something else"):
        geovr(library, "import", table, *options, table)


def test_the_command_fails_when_nothing_can_be_imported(library, tmp_path):
    (tmp_path / "t.csv").write_text("path\ngone.jpg")
    with pytest.raises(GeoVRError, match=r"No photo could be imported. gone.jpg: row 2"):
        geovr(library, "import", tmp_path / "t.csv")


def zipped(files):
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive


def test_an_upload_is_imported_and_then_discarded(library, album, monkeypatch):
    monkeypatch.setattr("geovr_core.workflows.jobs._wake", lambda store, kind: None)
    store = library.store

    def upload(photo):
        files = {"trip/roof/a.jpg": photo.read_bytes(), "trip/roof/a.jpg.json": takeout(5, 6)}
        folder = uploads.receive(store, [("t.zip", zipped(files | {"trip/b.jpg": b""}))]).folder
        job = run_here(store, store.jobs.add("import", "Import", {"source": str(folder)}))
        assert not folder.exists()
        return job

    first, second = sorted(album.glob("house/*"))[:2]
    job = upload(first)
    assert job.result["summary"] == "1 added, 0 updated, 0 already present, 1 skipped."
    assert "trip/b.jpg,the file is empty" in skipped_file(store, job.id).read_text("utf-8")
    assert "1 already present" in upload(first).result["summary"]
    assert "1 added" in upload(second).result["summary"]
    assert [photo.lat for photo in library.photos("roof")] == [5, 5]
    assert [job.kind for job in store.jobs.active()] == ["index"]


def test_no_uploaded_name_leads_out_of_its_folder(library, tmp_path):
    names = ["../../../a.jpg", str(tmp_path / "b.jpg"), "..\\..\\c.jpg", "C:/d.jpg"]
    upload = uploads.receive(library.store, [("t.zip", zipped(dict.fromkeys(names, b"x")))])
    assert len(list(upload.folder.rglob("*.jpg"))) == 4
    assert all(path.is_relative_to(upload.folder) for path in tmp_path.rglob("*.jpg"))


def test_unfit_archives_are_refused_and_leave_nothing(library, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UNPACKED_BYTES", 10)
    for archive, message in [(zipped({"a.jpg": bytes(11)}), "unpacks to"), (BytesIO(), "damaged")]:
        with pytest.raises(GeoVRError, match=message):
            uploads.receive(library.store, [("first.jpg", BytesIO(b"x")), ("t.zip", archive)])
    assert not list(library.store.folder.rglob("*.jpg"))


@pytest.mark.parametrize("pasted", ['"{}"', " '{}' "])
def test_a_path_may_be_pasted_in_quotes(library, album, pasted):
    assert preview(library.store, ImportRequest(pasted.format(album))).total == 6
