"""Every page on libraries that are tiny, oddly named, across the date line, or Flickr's."""

from io import BytesIO
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from geovr_core import Library
from geovr_core.sources.record import PhotoRecord
from geovr_core.workflows.indexing import index
from geovr_core.workflows.ingest import ingest
from tests import dashboard
from tests.dashboard import map_frame, photos_shown, visit
from tests.photo_files import noise

ODD = "{{7*7}} {#1 {% x `${x}` C:\\2019 </script><img src=x> *a* :red[c] ![i](/x.png) --> 家"
VIEWS = ["explore?", "compare?", "compare?tab=settings&", "compare?tab=methods&", "present?"]


def records(word, places, **fields):
    for number, (lat, lon) in enumerate(places):
        noise([number, len(word)], (8, 6)).resize((64, 48)).save(file := BytesIO(), "JPEG")
        described = {"owner": f"owner {number}", "content": file.getvalue()} | fields
        yield PhotoRecord(f"{word} {number}", lat, lon, (word,), **described)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    store = Library(tmp_path_factory.mktemp("odd")).store
    towns = [(10 + 8 * (number % 6), 20 * (number % 6)) for number in range(72)]
    odd = {
        "title": ODD,
        "author": ODD,
        "tags": (ODD,),
        "license": ODD,
        "url": "javascript:alert(1)",
    }
    for each in (
        records("one", [(48.9, 2.3)]),
        records("nowhere", [(None, None)] * 2),
        records("one spot", [(35, 135.8)] * 20),
        records("date line", [(-16.8, 179.999), (-16.8, -179.999)]),
        records(ODD, towns[:24], columns={ODD: ODD}, **odd),
        records("from flickr", towns, service="flickr"),
    ):
        ingest(store, each)
    index(store)
    with dashboard.serving(store.folder) as address:
        yield address


def open_word(page, site, view, word, **parts):
    visit(page, f"{site}/{view}{urlencode({'word': word, 'features': 'dinov2'} | parts)}")


@pytest.mark.parametrize("word", ["one", "nowhere"])
def test_a_word_with_next_to_nothing_says_so(page, site, word):
    for view in VIEWS:
        open_word(page, site, view, word)
        expect(page.locator("h1")).to_contain_text("too few photos")


def test_every_photo_at_one_spot_can_be_reached(page, site):
    open_word(page, site, "?", "one spot")
    expect(page.locator("h1")).to_contain_text("one place")
    page.locator("button.gv-title").click()
    expect(page.locator(".gv-shelf .gv-card")).to_have_count(20)


def test_photos_across_the_date_line_are_side_by_side(page, site):
    open_word(page, site, "?", "date line", radius=1)
    expect(page.locator(".gv-shelf")).to_have_count(1)
    markers = map_frame(page).locator(".map-photo")
    expect(markers).to_have_count(2)
    first, second = (marker.bounding_box()["x"] for marker in markers.all())
    assert abs(first - second) < 200


def test_users_text_stays_text(page, site):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    open_word(page, site, "?", ODD)
    expect(page.locator("h1")).to_contain_text(ODD)
    marker = map_frame(page).locator(".map-photo").first
    assert ODD in marker.get_attribute("title")
    marker.click()
    expect(page.locator(".gv-facts h2")).to_have_text(ODD)
    expect(page.locator('a[href^="javascript"]')).to_have_count(0)
    open_word(page, site, "present?", ODD, by=f"column:{ODD}", region=ODD)
    expect(page.locator("h1")).to_contain_text(f"“{ODD}” · {ODD}")
    open_word(page, site, "compare?", ODD)
    expect(page.locator("figcaption").first).to_contain_text(ODD)
    visit(page, f"{site}/ranking")
    expect(page.locator(".gv-word", has_text="7*7")).to_have_text(ODD)
    expect(page.locator(".st-key-panel-scores .ytick", has_text="{{7*7}} {#1")).to_be_visible()
    page.locator(".gv-word", has_text="7*7").click()
    expect(page.locator("h1")).to_contain_text(f"that “{ODD}” looks")
    assert not [address for address in requested if address.endswith(("/x", "/x.png"))]


def test_no_page_shows_more_than_thirty_of_flickrs_photos(page, site):
    for view in [*VIEWS[:2], *VIEWS[3:], "ranking?", "?photo=60&world=1&point=10,0&"]:
        open_word(page, site, view, "from flickr", top=12)
        expect(page.locator(".gv-terms")).to_contain_text("not endorsed")
        assert len({photo for photo in photos_shown(page) if photo > 49}) <= 30

    open_word(page, site, "?", "from flickr", top=12)
    seen, forward = set(), page.get_by_role("button", name="Next")
    for number in range(1, 72):
        expect(page.locator(".gv-pager")).to_contain_text(f"Page {number} of")
        dashboard.settle(page)
        shown = photos_shown(page)
        assert len(shown) <= 30
        seen |= shown
        if forward.is_disabled():
            break
        forward.click()
    assert len(seen) == 72
