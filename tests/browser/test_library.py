import csv
import re

import pytest
from playwright.sync_api import expect

from geovr_core.workflows import jobs
from geovr_core.workflows.word_lists import starter_words
from tests.dashboard import map_frame, photos_shown, query, serving, settle
from tests.photo_files import write_album
from tests.services.mock_service import KEY, MockService, Shot, shots

ODD = "<b>{{7*7}} *a* :red[c] ![i](/x.png) 家"


@pytest.fixture(scope="module")
def service():
    with MockService() as service:
        yield service


@pytest.fixture(scope="module")
def library(sample_library, copy_of):
    return copy_of(sample_library)


@pytest.fixture(scope="module")
def site(browser, library, service, tmp_path_factory):
    """Its services are the local one, and its Flickr key is in Streamlit's secrets alone."""
    secrets = tmp_path_factory.mktemp("settings") / "secrets.toml"
    secrets.write_text(f'FLICKR_API_KEY = "{KEY}"')
    environment = service.environment | {"STREAMLIT_SECRETS_FILES": str(secrets)}
    del environment["FLICKR_API_KEY"]
    with serving(library.store.folder, env=environment) as address:
        yield address


@pytest.fixture(autouse=True)
def tidy_afterwards(library, service, monkeypatch):
    for name, value in service.environment.items():  # For any worker that this process starts.
        monkeypatch.setenv(name, value)
    yield
    service.shots, service.delay = [], 0
    service.requests.clear()
    for job in library.store.jobs.all():
        jobs.run_here(library.store, jobs.cancel(library.store, job.id))
        library.store.jobs.dismiss(job.id)
    library.delete(*(concept.name for concept in library.concepts() if not concept.drawn))


def visit(page, address):
    page.goto(address)
    page.wait_for_selector(".gv-totals")
    settle(page)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def collect(page, words):
    page.get_by_role("textbox", name="Words").fill(words)
    page.keyboard.press("Enter")


def listed(page):
    return page.locator(".gv-concepts .gv-link")


def own_concepts(library):
    return {concept.name: concept.photos for concept in library.concepts() if not concept.drawn}


def test_from_typing_a_word_to_its_map(page, site, service, library, shared_data):
    folder = shared_data / "flickr3k"
    with (folder / "photos.csv").open(encoding="utf-8") as file:
        for n, row in enumerate(csv.DictReader(file), 1):
            place, content = (float(row["lat"]), float(row["lon"])), folder / row["path"]
            service.shots.append(
                Shot(n, row["concept"], row["owner"], *place, content=content.read_bytes())
            )
    visit(page, f"{site}/library")
    page.get_by_label("Photos for each word").fill("70")
    collect(page, "house")
    expect(page.locator(".gv-job")).to_contain_text("Added 70 photos")
    press(page, "Explore house")

    expect(page.locator(".gv-headline")).to_contain_text("“house”")
    map_frame(page).wait_for_selector(".dots canvas")
    settle(page)
    photos = library.photos("house")
    served = {(shot.lat, shot.lon) for shot in service.shots if shot.word == "house"}
    assert len(photos) == 70
    assert {(photo.lat, photo.lon) for photo in photos} <= served
    assert set() < photos_shown(page) <= {photo.id for photo in photos}
    expect(page.locator(".gv-card").first).to_contain_text("CC BY-SA 4.0")
    assert page.outside == []


def test_the_invited_job_outlives_a_reload_and_can_be_cancelled(page, site, service, library):
    service.shots, service.delay = shots(400), 0.5
    visit(page, f"{site}/library")
    press(page, "Collect house, temple and market")
    expect(page.locator(".gv-job")).to_contain_text(re.compile(r"\d+ of 1,200 · about .* left"))
    expect(page.locator(".gv-invitation")).to_have_count(0)

    page.reload()
    press(page, "Cancel")
    expect(page.locator(".gv-job")).to_contain_text("Cancelled")
    assert 0 < own_concepts(library)["house"] < 400
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    press(page, "Dismiss")
    expect(page.locator(".gv-job")).to_have_count(0)


def test_flickr_takes_its_key_from_the_secrets_and_a_failed_word_is_named(page, site, service):
    service.shots = shots(3)
    visit(page, f"{site}/library")
    collect(page, " ")
    expect(page.locator(".gv-warning")).to_contain_text("Give at least one word")
    page.get_by_text("Openly licensed photos").click()
    page.get_by_text("The most everyday photos").click()
    collect(page, f"{ODD}, house")
    job = page.locator(".gv-job")
    expect(job).to_contain_text(f"Added 3 photos. 1 of 2 words failed ({ODD})")
    expect(page.get_by_role("textbox", name="Words")).to_be_empty()
    assert {call.path for call in service.calls} == {"/flickr"}
    assert KEY not in page.content()

    service.shots[0].public = False
    page.get_by_role("button", name="Drop photos that have gone private").first.click()
    expect(job.first).to_contain_text("Checked 3 photos and dropped 1.")


def test_renaming_merging_and_deleting_ask_first(page, site, library, tmp_path):
    library.import_photos(write_album(tmp_path, 5))
    dialog = page.get_by_role("dialog")
    visit(page, f"{site}/library")
    press(page, "Rename house")
    dialog.get_by_role("textbox").fill("Tree")
    press(dialog, "Rename")
    expect(dialog).to_contain_text("exists already")
    dialog.get_by_role("textbox").fill(ODD)
    press(dialog, "Rename")
    expect(listed(page).first).to_have_text(ODD)

    press(page, f"Merge {ODD}")
    dialog.get_by_role("combobox").click()
    page.get_by_role("option", name="tree").click()
    dialog.locator(".gv-question").click()
    press(dialog, "Merge")
    expect(dialog).to_have_count(0)
    assert own_concepts(library) == {ODD: 5}

    for answer, left in (("Cancel", {ODD: 5}), ("Delete", {})):
        press(page, f"Delete {ODD}")
        expect(dialog).to_contain_text(f"Delete “{ODD}”, with its 5 photos?")
        press(dialog, answer)
        expect(dialog).to_have_count(0)
        assert own_concepts(library) == left
    assert query(page) == {}


def test_350_concepts_fit_the_screen_and_can_be_sorted_and_found(page, site, library, tmp_path):
    library.import_photos(write_album(tmp_path, 1), concept="first")
    with library.store.catalogue.transaction():
        for word in starter_words():
            library.store.concepts.add_members(word, [library.photos("first")[0].id])
    visit(page, f"{site}/library")
    expect(listed(page)).to_have_count(len(library.concepts()))
    expect(page.locator(".st-key-upkeep")).to_be_in_viewport()
    press(page, "Photos")
    expect(listed(page).first).to_have_text(max(library.concepts(), key=lambda c: c.photos).name)
    page.get_by_role("textbox", name="Find a concept").fill("FIRS")
    page.keyboard.press("Enter")
    expect(listed(page)).to_have_text(["first"])


def test_a_visitor_can_only_look(page, library, service, tmp_path):
    library.import_photos(write_album(tmp_path, 2))
    failed = library.store.jobs.add("import", "Import private", {})
    library.store.jobs.end(failed.id, "failed", "There is no folder /home/ann/private.")
    with serving(library.store.folder, "--host", "0.0.0.0", env=service.environment) as site:
        for asked in ("tab=import", "dialog=delete&concept=house", "dialog=sample"):
            visit(page, f"{site}/library?{asked}")
            expect(listed(page).first).to_have_text("house")
            # The server acts only on widgets that it has made, and this page makes none.
            widgets = "[data-testid^=stBaseButton], input:not(.st-key-revision *), [role=dialog]"
            assert page.locator(widgets).count() == 0
            assert "private" not in page.locator("body").inner_text()
    assert own_concepts(library) == {"house": 1, "tree": 1}


def test_removing_the_sample_leaves_an_empty_library(page, site, library):
    visit(page, f"{site}/library")
    page.get_by_role("button", name="Remove the drawn sample").click()
    press(page.get_by_role("dialog"), "Remove")
    expect(page.locator(".gv-totals")).to_contain_text("0 concepts")
    expect(page.get_by_role("button", name="Restore the drawn sample")).to_be_visible()
    assert library.store.photos.count() == 0
