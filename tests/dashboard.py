"""A real server and a real browser, for tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl, urlsplit

import requests
from playwright.sync_api import expect

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("GEOVR_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return playwright.chromium.launch(executable_path=chromium_path(), args=flags)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """The address of a Streamlit server, once it answers."""
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | options.pop("env", {})
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, **options)
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(PATIENCE_MS // 100):
            assert process.poll() is None, "the server stopped"
            with suppress(requests.ConnectionError):
                if requests.get(f"{address}/_stcore/health", timeout=30).ok:
                    break
            time.sleep(0.1)
        yield address
    finally:
        process.kill()
        process.wait()


def serving(folder, *flags, env=None):
    port = free_port()
    command = [sys.executable, "-m", "geovr_ui", "--library", str(folder), "--port", str(port)]
    return running([*command, *flags], port, env=env or {})


def new_page(browser, width=1366, height=768, scheme="light"):
    """A tab that can reach only this machine. It notes script errors and what it was refused."""
    context = browser.new_context(viewport={"width": width, "height": height}, color_scheme=scheme)
    page = context.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.errors, page.outside = [], []
    page.on("pageerror", lambda error: page.errors.append(str(error)))

    def refuse(route):
        page.outside.append(route.request.url)
        route.abort()

    # A pattern, unlike a function, is matched in the browser, so other requests pay nothing.
    context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), refuse)
    return page


def settle(page):
    """Waits until the script has run and the pictures in view are there."""
    page.wait_for_selector(".gv-live :is(.gv-header, .gv-present)", state="attached")
    page.wait_for_function(
        """() => document.querySelector('.stApp').dataset.testScriptState === 'notRunning'
            && [...document.images].every(image => image.complete || image.loading === 'lazy')"""
    )
    assert page.get_by_test_id("stException").count() == 0


def shows(page, settings):
    """Waits for the result at a radius, α, top-N and method, such as "500 0.85 5 robust"."""
    expect(page.locator(".gv-status")).to_have_attribute("data-settings", settings)
    settle(page)


def query(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def map_frame(page, name="map"):
    """The map's frame, once it has drawn a scene. `leafletMap` in it is the map."""
    frame = f".st-key-map-{name} iframe"
    # From outside: a wait that starts inside a frame before its document has come may never end.
    drawn = "frame => document.querySelector(frame)?.contentWindow.shownScene"
    page.wait_for_function(drawn, arg=frame)
    return page.wait_for_selector(frame).content_frame()


def nudge(page, label, key="ArrowRight"):
    """Moves a slider by one step."""
    page.get_by_role("slider", name=label).press(key)


def photos_shown(page):
    """The ids of all the photos on the page, its maps included."""
    read = """() => [window, ...Array.from(frames)]
        .flatMap(each => [...each.document.querySelectorAll('[data-photo]')])
        .map(each => +each.dataset.photo)"""
    return set(page.evaluate(read))


def visit(page, address):
    page.goto(address)
    settle(page)


def choose(page, label, option):
    """Picks an option of a select box."""
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def camera(frame):
    """Where a map looks: latitude, longitude and zoom."""
    return frame.evaluate("(m => [m.getCenter().lat, m.getCenter().lng, m.getZoom()])(leafletMap)")


def arrives(frame, lat, lon, degrees=3):
    """Waits for a map to have flown close to a place."""
    frame.wait_for_function(
        """([lat, lon, degrees]) => {
            const [a, b, zoom] = (parent.geovr.cameras.get('map') ?? '').split(',').map(Number);
            return zoom > 3.5 && Math.hypot(a - lat, b - lon) < degrees;
        }""",
        arg=[lat, lon, degrees],
    )
