import pytest
from playwright.sync_api import expect

from geovr_core import Library
from geovr_core.workflows.indexing import index
from geovr_core.workflows.ingest import ingest
from tests.annotation.libraries import drawn, holiday, pictures, taught_library  # noqa: F401
from tests.dashboard import map_frame, photos_shown, query, serving, settle, visit


@pytest.fixture(scope="module")
def library(taught_library, copy_of):  # noqa: F811
    library = copy_of(taught_library)
    library.store.catalogue.query("UPDATE photos SET service = 'flickr' WHERE path GLOB '*/cat*'")
    return library


@pytest.fixture(scope="module")
def site(browser, library):
    with serving(library.store.folder) as address:
        yield address


def upload(page, name, content):
    file = {"name": name, "mimeType": "image/jpeg", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def test_words_find_untagged_photos_which_become_a_study(page, site, library):
    page.goto(f"{site}/search?top=50")
    expect(page.locator(".gv-showcase .gv-mark").last).to_have_text("<i>pet")
    page.get_by_role("textbox").fill("bote")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="boat").click()
    expect(page.locator(".gv-headline")).to_contain_text("4 found by their look")
    expect(page.locator(".gv-headline")).to_contain_text("1 photo with no position")
    expect(page.get_by_role("textbox")).to_have_value("boat")
    expect(map_frame(page).locator(".map-photo").first).to_be_visible()

    page.get_by_role("button", name="Untagged").click()
    best = library.search("boat", limit=1, untagged=True)[0].photo
    expect(page.locator(".gv-results .gv-card").first).to_have_attribute("data-photo", str(best.id))
    assert query(page) == {"q": "boat", "untagged": "1", "top": "50"}

    page.get_by_role("button", name="Save as a concept").click()
    expect(page.get_by_role("textbox", name="Name")).to_have_value("boat by look")
    page.get_by_role("button", name="Save and explore").click()
    expect(page.locator(".gv-shelf .gv-mark").first).to_have_text("Predicted")
    assert query(page)["word"] == "boat by look"
    assert library.store.concepts.get("boat by look").photos == 34
    assert not page.outside


def test_pages_keep_to_what_a_service_allows(page, site, library):
    page.goto(f"{site}/search?q=cats")
    expect(page.locator(".gv-terms")).to_contain_text("Flickr")
    expect(map_frame(page).locator(".map-photo").first).to_be_visible()
    first = photos_shown(page)
    assert len(first) == 30
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".gv-pager")).to_contain_text("Page 2 of")
    following = library.search("cat", limit=31)[30].photo.id
    expect(page.locator(".gv-results .gv-card").first).to_have_attribute(
        "data-photo", str(following)
    )
    assert following not in first


def test_a_photo_gives_its_words_look_alikes_and_regions(page, site, library):
    page.goto(f"{site}/search?upload=forgotten")
    expect(page.locator(".gv-notice")).to_contain_text("Upload it again")
    upload(page, "notes.jpg", b"no picture")
    expect(page.locator(".gv-notice")).to_contain_text("“notes.jpg” cannot be used")
    upload(page, "**mine**.jpg", pictures("flower", 1, seed=7)[0].content)
    expect(page.locator("h1")).to_have_text("Photos like “**mine**.jpg”")
    expect(page.get_by_label("Words", exact=True).get_by_role("button").first).to_contain_text(
        "flower"
    )
    expect(page.get_by_label("Regions", exact=True)).to_contain_text("Near ")
    settle(page)
    assert all("cat" not in photo.path for photo in library.store.photos.get(photos_shown(page)))

    page.locator(".gv-result").first.hover()
    page.get_by_role("button", name="Search by this photo").first.click()
    expect(page.locator(".gv-example .gv-card")).to_be_visible()
    assert set(query(page)) == {"like"}


def test_a_visitor_cannot_save_a_search(page, library):
    with serving(library.store.folder, "--host", "0.0.0.0") as site:
        visit(page, f"{site}/search?q=boat&dialog=save")
        expect(page.locator(".gv-results .gv-card").first).to_be_visible()
        expect(page.get_by_role("button", name="Save as a concept")).to_have_count(0)
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_explore_hides_a_misfiled_photo(page, site, library):
    page.goto(f"{site}/?word=cat&likely=1")
    expect(page.locator(".gv-footer")).to_contain_text("30 photos")
    page.get_by_role("button", name="Likely photos").click()
    expect(page.locator(".gv-footer")).to_contain_text("31 photos")


def test_with_too_few_tags_it_says_what_to_do_and_offers_the_sample(page, tmp_path):
    store = Library(tmp_path).store
    ingest(store, [*holiday(), *drawn()])
    index(store)
    with serving(tmp_path) as site:
        page.goto(f"{site}/?word=Holiday&likely=1")
        expect(page.locator(".gv-notice")).to_contain_text("too few tags")
        expect(page.locator(".gv-footer")).to_be_visible()

        page.goto(f"{site}/search?q=balloon")
        expect(page.locator(".gv-notice")).to_contain_text("import tagged photos")
        page.get_by_role("button", name="Try the drawn sample").click()
        expect(page.locator(".gv-progress")).to_contain_text("Learning the words")
        expect(page.locator(".gv-headline")).to_contain_text("10 tagged")
        assert all(photo.drawn for photo in store.photos.get(photos_shown(page)))
