"""Explore, on the drawn sample."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests import dashboard
from tests.dashboard import arrives, camera, choose, map_frame, nudge, query, settle, shows, visit

HOUSE, KYOTO = "house (drawn)", "Near Kyoto, Japan"


@pytest.fixture(scope="module")
def house(sample_library):
    return sample_library.analyze(HOUSE)


def shelf(page, name):
    return page.locator(".gv-shelf", has_text=name)


def ids(locator):
    return locator.locator("[data-photo]").evaluate_all("all => all.map(e => +e.dataset.photo)")


def test_sliders_change_the_result_and_leave_the_map_alone(page, sample_site, sample_library):
    visit(page, f"{sample_site}/?radius=600&alpha=0.61")
    expect(page.locator("h1")).to_contain_text("looks different from region to region")
    frame = map_frame(page)
    frame.evaluate("leafletMap.setView([40, 20], 3.5, {animate: false}); window.same = true")
    view = camera(frame)

    nudge(page, "Region radius")
    shows(page, "750 0.61 5 robust")
    nudge(page, "Local or global look")
    shows(page, "750 0.62 5 robust")
    expect(page.locator(".gv-status")).to_contain_text("Computed")
    nudge(page, "Top photos")
    shows(page, "750 0.62 6 robust")
    expected = sample_library.analyze(HOUSE, radius_km=750, alpha=0.62, top=6)
    assert ids(page.locator(".gv-shelf")) == [
        photo.id for region in expected.regions for photo in region.representatives
    ]
    nudge(page, "Top photos", "ArrowLeft")
    shows(page, "750 0.62 5 robust")
    expect(page.locator(".gv-status")).to_contain_text("Loaded from cache")
    assert frame.evaluate("window.same")
    assert camera(frame) == view
    assert not page.outside

    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".gv-matrix")).to_be_visible()
    assert query(page) == {"word": HOUSE, "radius": "750", "alpha": "0.62"}
    page.go_back()
    expect(page.locator(".gv-shelf").first).to_be_visible()
    settle(page)
    expect(page.get_by_test_id("stSliderThumbValue")).to_have_text(["750 km", "0.62", "5"])


def test_clicks_go_from_grid_to_map_and_from_map_to_photo(page, sample_site, house):
    visit(page, sample_site)
    frame, photo = map_frame(page), house.regions[1].representatives[2]
    page.locator(f'.gv-shelf [data-photo="{photo.id}"] .gv-picture').click()
    arrives(frame, photo.lat, photo.lon, 0.5)
    marker = frame.locator(".map-photo.focus")
    expect(marker).to_have_attribute("data-photo", str(photo.id))

    marker.click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".gv-large")).to_have_attribute("data-photo", str(photo.id))
    expect(dialog).to_contain_text(photo.credit)
    expect(dialog).to_contain_text(f"{house.regions[1].name}: rank 3 of")
    expect(dialog.locator(".gv-card")).to_have_count(6)
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    page.wait_for_function("!location.search.includes('photo=')")


def test_a_region_is_flown_to_and_shows_more_without_overlap(page, sample_site, house):
    visit(page, sample_site)
    frame, region = map_frame(page), house.regions[1]
    expect(frame.locator(".map-photo")).to_have_count(len(house.regions))
    shelf(page, region.name).locator(".gv-title").click()
    arrives(frame, region.lat, region.lon)
    expect(page.locator(".gv-shelf .gv-card")).to_have_count(region.photos)
    bright = frame.locator(".map-photo:not(.dim)")
    assert bright.count() > 5
    boxes = [marker.bounding_box() for marker in bright.all()]
    for a, b in combinations(boxes, 2):
        assert max(abs(a["x"] - b["x"]), abs(a["y"] - b["y"])) >= a["width"]
    frame.evaluate("leafletMap.setZoom(1.5, {animate: false})")
    expect(frame.locator(".map-photo:not(.dim)")).to_have_count(1)
    assert frame.locator(".map-photo.dim").count() >= 3


def test_any_point_can_be_ranked_and_pinned(page, sample_site):
    visit(page, sample_site)
    frame = map_frame(page)
    frame.evaluate("leafletMap.setView([32.5, 135], 5, {animate: false})")
    frame.locator(".leaflet-container").click()
    probe = shelf(page, "within 500 km")
    expect(probe.locator(".gv-card")).to_have_count(5)
    assert set(ids(probe)) & set(ids(shelf(page, KYOTO).last))
    probe.get_by_role("button", name="Pin as a region").click()
    pinned = page.locator('.gv-shelf[data-region="1"]')
    expect(pinned).to_contain_text("Japan")
    assert [float(part) for part in query(page)["pins"].split(",")] == pytest.approx(
        [32.5, 135], abs=0.1
    )
    pinned.get_by_role("button", name="Unpin").click()
    expect(pinned).not_to_contain_text("Japan")


def test_orders_countries_and_filters(page, sample_site, sample_library):
    word = "tree (drawn)"
    visit(page, f"{sample_site}/?word={word}")
    page.get_by_role("button", name="World row").click()
    expect(shelf(page, "The whole world").locator(".gv-card")).to_have_count(5)
    assert ids(shelf(page, "The whole world")) == [p.id for p in sample_library.typical(word)]

    def agrees(**settings):
        region = sample_library.analyze(word, distinctive=True, **settings).regions[0]
        first = page.locator('.gv-shelf[data-region="1"]')
        expect(first).to_contain_text(f"{region.photos} photo")
        expect(first.locator("b")).to_have_text(region.name)
        settle(page)
        assert ids(first) == [photo.id for photo in region.representatives]

    page.get_by_role("button", name="Distinctive").click()
    expect(page.get_by_role("button", name="Distinctive")).to_have_attribute("aria-pressed", "true")
    agrees()
    page.get_by_role("button", name="Options").click()
    choose(page, "Regions are", "Countries")
    agrees(region_by="countries")
    choose(page, "Season", "Summer")
    agrees(region_by="countries", season="summer")
    page.get_by_role("slider", name="Years").first.press("ArrowRight")
    expect(page.locator(".gv-chip")).to_have_count(2)
    choose(page, "Photos from", "The drawn sample")
    expect(page.locator(".gv-chip")).to_have_count(3)
    years = tuple(map(int, query(page)["years"].split("-")))
    agrees(region_by="countries", season="summer", years=years, service="sample")


def test_two_words_side_by_side(page, sample_site):
    visit(page, sample_site)
    page.get_by_role("button", name="Options").click()
    choose(page, "Side by side with", "cat (drawn)")
    expect(page.locator(".gv-headline .gv-verdict")).to_have_text(["Regional", "No evidence"])
    for name in ("map", "second"):
        expect(map_frame(page, name).locator(".map-photo").first).to_be_visible()


def test_street_tiles_that_cannot_be_reached_leave_the_map_whole(page, sample_site, house):
    visit(page, f"{sample_site}/?streets=1")
    frame = map_frame(page)
    expect(frame.get_by_text("Street tiles cannot be reached")).to_be_visible()
    expect(frame.locator(".map-photo")).to_have_count(len(house.regions))
    frame.wait_for_function("document.querySelector('.land img.leaflet-tile-loaded')")
    assert all("openstreetmap" in address for address in page.outside)


def test_an_address_and_a_saved_view_restore_everything(page, browser, sample_library, copy_of):
    with dashboard.serving(copy_of(sample_library).store.folder) as site:
        visit(page, f"{site}/?word=tree (drawn)&radius=750&top=3&distinctive=1&world=1")
        map_frame(page).evaluate("leafletMap.setView([48, 9], 4.25, {animate: false})")
        copied, photos = page.evaluate("location.href"), ids(page.locator(".gv-shelf"))
        page.get_by_role("button", name="Saved views").click()
        page.get_by_label("Name this view").fill("Trees *of* <b>Europe</b>")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator(".gv-view")).to_have_text("Trees *of* <b>Europe</b>")

        def is_restored():
            expect(page.locator(".gv-shelf .gv-card")).to_have_count(len(photos))
            assert ids(page.locator(".gv-shelf")) == photos
            assert camera(map_frame(page)) == pytest.approx([48, 9, 4.25], abs=0.01)

        visit(page, f"{site}/ranking?dialog=views")
        page.locator(".gv-view").click()
        is_restored()
        page.goto("about:blank")
        visit(page, copied)
        is_restored()


def test_excluding_and_restoring_follow_at_once(page, sample_library, copy_of, repost):
    library, word = copy_of(sample_library), "car (drawn)"
    repost(library, library.photos(word)[0], word)
    before = library.analyze(word)
    photo = library.photos(word)[5]
    with dashboard.serving(library.store.folder) as site:
        visit(page, f"{site}/?word={word}&photo={photo.id}")
        page.get_by_role("button", name="Exclude this photo", exact=False).first.click()
        footer = page.locator(".gv-footer")
        expect(footer).to_contain_text("1 excluded by you")
        expect(footer).to_contain_text(f"{before.photos - 1} photos")

        page.get_by_role("button", name="Review photos").click()
        expect(page.get_by_role("dialog")).to_contain_text("Group 1, counted")
        page.get_by_role("tab", name="Your choices (1)").click()
        page.get_by_role("button", name="Restore").click()
        expect(footer).not_to_contain_text("excluded by you")
        expect(footer).to_contain_text(f"{before.photos} photos")


def test_presenting_steps_through_the_regions_by_keyboard(page, sample_site, house):
    visit(page, sample_site)
    page.get_by_role("button", name="Present").click()
    title = page.locator(".gv-present h1")
    expect(title).to_contain_text("looks different")
    expect(page.get_by_role("slider")).to_have_count(0)
    for key, region in (("ArrowRight", 0), ("Space", 1), ("ArrowLeft", 0)):
        settle(page)
        page.keyboard.press(key)
        expect(title).to_contain_text(house.regions[region].name)
    settle(page)
    assert ids(page.locator(".gv-wall")) == [p.id for p in house.regions[0].representatives]
    assert page.locator(".gv-wall img").first.bounding_box()["width"] > 300
    arrives(map_frame(page), house.regions[0].lat, house.regions[0].lon)
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(title).to_contain_text(house.regions[4].name)
    settle(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="All regions")).to_be_visible()
