import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from geovr_core.workflows import jobs
from tests.dashboard import choose, map_frame, serving, settle
from tests.photo_files import takeout, write_album, write_photo


@pytest.fixture(scope="module")
def library(sample_library, copy_of):
    return copy_of(sample_library)


@pytest.fixture(scope="module")
def site(browser, library):
    with serving(library.store.folder) as address:
        yield address


@pytest.fixture
def panel(page, site, library):
    page.goto(f"{site}/library?tab=import")
    settle(page)
    yield page
    for job in library.store.jobs.all():
        jobs.cancel(library.store, job.id)
        library.store.jobs.dismiss(job.id)


def type_into(page, label, text):
    page.get_by_role("textbox", name=label).fill(str(text))
    page.keyboard.press("Enter")


def pick(page, label, option):
    choose(page, label, option)
    expect(page.get_by_role("option")).to_have_count(0)
    settle(page)


def run_import(page, added, offered=None):
    page.get_by_role("button", name=f"Import {offered or added} photos").click()
    expect(page.locator(".gv-job", has_text=f"{added} added")).to_be_visible()


def test_a_folder_is_previewed_imported_and_its_skipped_downloaded(panel, library, tmp_path):
    write_photo(tmp_path / "<b>{{7*7}}/a.jpg", (35, 135))
    write_photo(tmp_path / "<b>{{7*7}}/b.jpg")
    (tmp_path / "empty.jpg").touch()
    type_into(panel, "Folder or table", tmp_path / "nowhere")
    expect(panel.locator(".gv-warning")).to_contain_text("There is no folder or file")

    type_into(panel, "Folder or table", tmp_path)
    expect(panel.locator(".gv-import-counts")).to_contain_text("1 on the map")
    expect(panel.locator(".gv-import-rows")).to_contain_text("<b>{{7*7}}")
    map_frame(panel, "import").wait_for_function("Math.abs(leafletMap.getCenter().lng - 135) < 1")
    assert not library.store.concepts.find("<b>{{7*7}}")

    run_import(panel, added=2, offered=3)
    expect(panel.locator(".gv-job", has_text="1 skipped")).to_contain_text("empty.jpg: the file")
    with panel.expect_download() as download:
        panel.get_by_role("button", name="Skipped files").click()
    assert "empty.jpg,the file is empty" in download.value.path().read_text("utf-8")
    assert [photo.lat for photo in library.photos("<b>{{7*7}}")] == [35, None]


def test_an_uploaded_table_with_picked_columns_and_vectors(panel, library, tmp_path):
    photos = sorted(write_album(tmp_path, 4).glob("*/*.jpg"))
    rows = [f"img\\{photo.name};139,{n};35,5" for n, photo in enumerate(photos)]
    (tmp_path / "shrines.csv").write_text("\n".join(["Bild;lat;lon", *rows]))
    np.save(tmp_path / "vectors.npy", np.eye(4))
    panel.get_by_text("Upload files").click()
    files = [*photos, tmp_path / "shrines.csv", tmp_path / "vectors.npy"]
    panel.locator("input[type=file]").set_input_files(files)

    expect(panel.locator(".gv-warning")).to_contain_text("No column names the photo files")
    pick(panel, "Photo file", "Bild")
    expect(panel.locator(".gv-warning")).to_contain_text("look swapped")
    pick(panel, "Latitude", "lon")
    pick(panel, "Longitude", "lat")
    run_import(panel, added=4)

    assert [photo.lon for photo in library.photos("shrines")] == [139, 139.1, 139.2, 139.3]
    panel.get_by_role("button", name="Explore shrines").click()
    expect(panel.locator(".gv-headline")).to_contain_text("“shrines”")


@pytest.mark.parametrize(("way", "lat"), [("Upload files", 5), ("Upload a folder", 6)])
def test_an_uploaded_archive_or_folder_keeps_its_sidecars(panel, library, tmp_path, way, lat):
    for n in (1, 2):
        write_photo(tmp_path / f"trip/gate {lat}/{n}.jpg")
        (tmp_path / f"trip/gate {lat}/{n}.jpg.json").write_bytes(takeout(lat, n))
    archive = shutil.make_archive(tmp_path / "trip", "zip", tmp_path, "trip")
    panel.get_by_text(way).click()
    chosen = archive if way == "Upload files" else tmp_path / "trip"
    panel.locator("input[type=file]").set_input_files(chosen)

    run_import(panel, added=2)
    expect(panel.get_by_role("button", name=f"Explore gate {lat}")).to_be_visible()
    assert [(p.lat, p.lon) for p in library.photos(f"gate {lat}")] == [(lat, 1), (lat, 2)]
    assert not list(library.store.folder.glob("*uploads/*"))


def test_a_cancelled_upload_leaves_nothing(panel, library, tmp_path):
    panel.get_by_text("Upload files").click()
    panel.locator("input[type=file]").set_input_files(write_photo(tmp_path / "a.jpg", (1, 2)))
    expect(panel.locator(".gv-import-counts")).to_contain_text("1 on the map")
    panel.locator(".st-key-import-form").get_by_role("button", name="Cancel", exact=True).click()
    expect(panel.locator(".gv-import-guide")).to_be_visible()
    assert not list(library.store.folder.glob("*uploads/*"))
