from zipfile import ZipFile

from PIL import Image
from playwright.sync_api import expect

from tests.dashboard import settle


def download(page, kind, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {kind}").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_the_share_dialog_answers_and_gives_all_three_files(page, sample_site, tmp_path):
    page.goto(f"{sample_site}/?concept=house (drawn)&radius=750")
    settle(page)
    page.get_by_role("button", name="Share").click()
    expect(page.locator(".gv-training")).to_contain_text("Near Kyoto, Japan")

    assert Image.open(download(page, "PNG", tmp_path)).size == (2560, 1440)
    names = ZipFile(download(page, "ZIP", tmp_path)).namelist()
    assert "house-drawn/manifest.csv" in names
    assert sum(name.endswith(".jpg") for name in names) == 176

    report = download(page, "HTML", tmp_path)
    assert report.name == "house-drawn-report.html"
    page.goto(report.as_uri())
    expect(page.locator(".masthead")).to_contain_text("radius 750 km")
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 40
    assert page.locator(".map .circle").count() == 8
    assert not page.outside

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 695, "height": 1000})  # The printed width of A4.
    overflowing = "each => each.filter(box => box.scrollWidth > box.clientWidth).length"
    assert page.locator("html, .scroller").evaluate_all(overflowing) == 0
