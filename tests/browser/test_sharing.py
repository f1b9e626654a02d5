from urllib.parse import urlencode
from zipfile import ZipFile

from PIL import Image
from playwright.sync_api import expect

from tests.dashboard import choose, settle, visit

LOADED = "[...document.images].filter(image => image.naturalWidth).length"
PAPER = "getComputedStyle(document.body).backgroundColor"


def open_share(page, site, **address):
    visit(page, f"{site}/?{urlencode(address)}")
    page.get_by_role("button", name="Share").click()
    expect(page.locator(".gv-training")).to_be_visible()


def choose_file(page, label, option, button):
    choose(page, label, option)
    expect(page.locator(f".st-key-download-{button}")).to_be_visible()
    settle(page)


def download(page, kind, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {kind}").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_the_share_dialog_answers_and_gives_all_three_files(page, sample_site, tmp_path):
    open_share(page, sample_site, word="house (drawn)", radius=750)
    expect(page.locator(".gv-training")).to_contain_text("Near Kyoto, Japan")
    expect(page.locator(".gv-training")).to_contain_text("points (95% interval)")

    assert Image.open(download(page, "PNG", tmp_path)).size == (2560, 1440)
    choose_file(page, "Photos a region", "Up to 20 a region", "zip-20-a-region")
    names = ZipFile(download(page, "ZIP", tmp_path)).namelist()
    assert "house-drawn/manifest.csv" in names
    assert sum(name.endswith(".jpg") for name in names) == 8 * 20

    report = download(page, "HTML", tmp_path)
    assert report.name == "house-drawn-report.html"
    page.goto(report.as_uri())
    expect(page.locator(".masthead")).to_contain_text("radius 750 km")
    assert page.evaluate(LOADED) == 8 * 5
    assert page.locator(".map .circle").count() == 8
    assert not page.outside


def test_a_report_of_all_words_follows_the_dark_and_prints_light(page, sample_site, tmp_path):
    page.emulate_media(color_scheme="dark")
    open_share(page, sample_site, word="pyramid (drawn)", top=1)
    expect(page.locator(".gv-offer p").first).to_have_css("color", "rgb(156, 167, 188)")
    expect(page.locator(".gv-training")).to_contain_text("cannot be tested")
    choose_file(page, "Words", "All 8 words", "html-all-words")
    page.goto(download(page, "HTML", tmp_path).as_uri())
    assert page.locator("section .map").count() == 8
    assert page.evaluate(LOADED) == page.locator(".region").count() > 40
    page.get_by_role("link", name="cat (drawn)").click()
    expect(page.get_by_role("heading", name="cat (drawn)")).to_be_in_viewport()

    assert page.evaluate(PAPER) != "rgb(255, 255, 255)"
    page.emulate_media(media="print")
    assert page.evaluate(PAPER) == "rgb(255, 255, 255)"
    page.set_viewport_size({"width": 695, "height": 1000})  # The printed width of A4.
    overflowing = "each => each.filter(box => box.scrollWidth > box.clientWidth).length"
    assert page.locator("html, .scroller").evaluate_all(overflowing) == 0
