"""The Ranking and Compare pages, on the drawn sample."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.dashboard import choose, query, settle, shows, visit

HOUSE = "house (drawn)"


def test_the_table_sorts_downloads_and_opens_a_word(page, sample_site, sample_library):
    rows = sample_library.rank()
    visit(page, f"{sample_site}/ranking")
    words = page.locator(".gv-word")
    expect(words).to_have_text([row.concept for row in rows])
    expect(page.locator(".st-key-panel-scores .bars .point")).to_have_count(len(rows) - 1)
    expect(page.locator(".st-key-panel-entropies .points .point")).to_have_count(len(rows))
    expect(page.locator("tbody tr").first.locator("img")).to_have_count(4)

    page.get_by_role("button", name="Word", exact=True).click()
    expect(words).to_have_text(sorted(row.concept for row in rows))
    page.get_by_role("button", name="Photos", exact=True).click()
    expect(words).to_have_text([row.concept for row in sorted(rows, key=lambda row: -row.photos)])

    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    table = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert float(table[0]["regional_share"]) == pytest.approx(rows[0].regional_share)
    assert len(table) == len(rows)

    page.get_by_role("button", name="Same regions for all").click()
    expect(page.locator('[aria-pressed="true"]', has_text="Same regions")).to_be_visible()
    common = sample_library.analyze("boat (drawn)", region_by="common")
    line = page.locator('tr[data-word="boat (drawn)"]')
    expect(line).to_contain_text(f"{common.regional_share:.1%}")
    line.locator("td").nth(4).click()
    expect(page.locator("h1")).to_contain_text("“boat (drawn)” looks different")
    assert query(page) == {"word": "boat (drawn)", "by": "common"}


def test_two_regions_and_chance(page, sample_site, sample_library):
    regions = {r.name: r for r in sample_library.analyze(HOUSE).regions}
    kyoto, athens = regions["Near Kyoto, Japan"], regions["Near Athens, Greece"]
    visit(page, f"{sample_site}/compare")
    expect(page.locator(".st-key-panel-chance")).to_contain_text("Observed")
    page.get_by_title(f"{kyoto.name} and {athens.name}").click()
    expected = sample_library.compare(HOUSE, kyoto.number, athens.number)
    for shown, side in zip(page.locator(".gv-side").all(), expected.sides, strict=True):
        best = shown.locator(".gv-card").first
        expect(best).to_have_attribute("data-photo", str(side.photos[0].id))
        expect(shown.locator(".gv-tag").first).to_contain_text(side.tags[0].tag)
    expect(page.locator(".gv-pair")).to_contain_text("differ by more than chance")

    manaus = regions["Near Manaus, Brazil"]
    choose(page, "Second region", f"{manaus.number}. {manaus.name}")
    expect(page.locator(".gv-chosen").first).to_have_attribute("title", re.compile("Manaus"))
    assert (query(page)["first"], query(page)["second"]) == (kyoto.name, manaus.name)


def test_other_settings_and_the_other_method(page, sample_site):
    visit(page, f"{sample_site}/compare?features=dinov2")
    page.get_by_role("button", name="Other settings").click()
    ranks = page.locator(".st-key-panel-rank .gv-cell")
    expect(ranks).to_have_count(144)
    expect(page.locator(".st-key-panel-rank .gv-chosen")).to_have_text("1")
    expect(page.locator(".st-key-panel-kept .gv-chosen")).to_have_text("100")
    page.locator(".st-key-panel-kept").get_by_title("250 km, α 0.7, top 10:").click()
    shows(page, "250 0.7 10 robust")

    page.get_by_role("button", name="Robust and classic").click()
    grids = page.locator(".gv-methods .gv-grid")
    expect(grids.nth(0).locator(".gv-card")).to_have_count(10)
    expect(grids.nth(1).locator(".gv-card")).to_have_count(10)
    expect(grids.nth(0).locator(".gv-mark", has_text="away")).to_have_count(0)
