"""A cold server, a first run, and who may ask for what."""

import sys
from urllib.parse import urljoin

import psutil
import pytest
import requests
from playwright.sync_api import expect

from geovr_core.library.store import Store
from geovr_ui.serve_command import dashboard_folder
from tests import dashboard
from tests.dashboard import visit

LANDMARKS = {
    "explore": ".gv-shelf",
    "ranking": ".gv-table",
    "compare": ".gv-matrix",
    "search": '[aria-label="Words to search for"]',
    "library": ".gv-header [aria-current]",
    "present": ".gv-wall",
}


@pytest.fixture(scope="module")
def folder(sample_library, copy_of):
    return copy_of(sample_library).store.folder


@pytest.mark.parametrize("name", LANDMARKS)
def test_a_deep_link_works_on_a_cold_server(page, folder, name):
    with dashboard.serving(folder) as site:
        visit(page, f"{site}/{name}?word=cat (drawn)&radius=750")
        expect(page.locator(LANDMARKS[name]).first).to_be_visible()
        expect(page.get_by_test_id("stSidebar")).to_have_count(0)
        assert dashboard.query(page)["radius"] == "750"
        assert not page.outside


def test_streamlit_runs_it_from_any_folder_on_loopback_only(page, folder, tmp_path):
    port = dashboard.free_port()
    app = dashboard_folder() / "app.py"
    command = [sys.executable, "-m", "streamlit", "run", app, "--server.port", str(port)]
    with dashboard.running(command, port, cwd=tmp_path, env={"GEOVR_LIBRARY": str(folder)}) as site:
        visit(page, site)
        expect(page.locator(".gv-shelf").first).to_be_visible()
        listeners = {
            each.laddr.ip
            for child in psutil.Process().children()
            for each in child.net_connections()
            if each.status == "LISTEN" and each.laddr.port == port
        }
        assert listeners == {"127.0.0.1"}
        assert not page.outside


def test_a_first_run_without_weights_offers_sift(page, tmp_path):
    no_weights = {"GEOVR_WEIGHTS": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    # Else a slow browser could arrive after the drawing has ended.
    drawing = Store(tmp_path / "library").lock("jobs-sample")
    drawing.acquire()
    with dashboard.serving(tmp_path / "library", env=no_weights) as site:
        page.goto(site)
        expect(page.locator(".gv-welcome")).to_contain_text("drawing a sample")
        drawing.release()
        notice = page.locator(".gv-notice")
        expect(notice).to_contain_text("no DINOv2 weights", timeout=240_000)
        notice.get_by_role("button", name="Use SIFT instead").click()
        expect(page.locator("h1")).to_contain_text("looks different", timeout=240_000)


def test_pictures_go_only_to_its_own_pages(page, sample_site):
    visit(page, sample_site)
    picture = urljoin(sample_site, page.locator(".gv-shelf img").first.get_attribute("src"))
    base, token, number = picture.rsplit("/", 2)

    def status(address, **headers):
        return requests.get(address, headers=headers, timeout=30).status_code

    def is_picture(address):
        return requests.get(address, timeout=30).content.startswith(b"\xff\xd8")

    assert is_picture(picture)
    assert "Access-Control-Allow-Origin" not in requests.get(picture, timeout=30).headers
    assert status(picture, **{"Sec-Fetch-Site": "cross-site"}) == 403
    assert status(picture, Host="photos.example") == 400
    assert not is_picture(f"{base}/{'x' * len(token)}/{number}")
    assert status(f"{base}/{token}/{10**30}") == 404
    assert (
        b"SQLite" not in requests.get(f"{base}/{token}/..%2fcatalogue.sqlite", timeout=30).content
    )


@pytest.mark.parametrize("name", ["explore", "compare", "present"])
def test_a_nonsense_address_gives_the_defaults(page, sample_site, name):
    nonsense = (
        "word=nothing&radius=nan&alpha=9&top=inf&method=x&features=y&by=z&pins=1,2,3&years=a"
        "&point=99,0&page=999&region=nowhere&focus=7e9&tab=q&first=q&second=q"
    )
    visit(page, f"{sample_site}/{name}?{nonsense}#map=a,b")
    expect(page.locator("h1")).to_contain_text("looks different")
