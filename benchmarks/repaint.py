"""In Chromium: from a slider's release to the map and grids repainted, on 2,000 real photos."""

import sys
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Page, sync_playwright

from benchmarks.libraries import WORD, real_library
from benchmarks.timing import child_memory, timed_page
from tests import dashboard

SPOTS = (0.42, 0.85, 0.52, 0.93, 0.6, 0.76, 0.47)
"""Where the slider is let go, along its track."""

# Each gives something that changes only when the new map is there.
OURS = """() => [document.querySelector('.gv-status').dataset.settings,
    document.querySelector('iframe').contentWindow.shownScene]"""
PLAIN = """() => [document.querySelector('iframe')?.contentDocument
    ?.querySelector('path[class^=km]')?.getAttribute('class')]"""
WATCH = """state => {
    const read = eval(state), before = read();
    const pictures = () => [document, document.querySelector('iframe').contentDocument]
        .flatMap(each => [...each.images]);
    const onScreen = picture =>
        (picture.closest('.gv-shelf') ?? picture).getBoundingClientRect().top < innerHeight;
    window.took = null;
    addEventListener('pointerup', async () => {
        const start = performance.now();
        do await new Promise(requestAnimationFrame);
        while (read().some((now, i) => !now || now === before[i])
            || pictures().some(picture => !picture.complete && onScreen(picture)));
        await new Promise(requestAnimationFrame);
        window.took = performance.now() - start;
    }, {once: true, capture: true});
}"""


def drag(page: Page, label: str, spot: float, state: str) -> float:
    slider = page.get_by_test_id("stSlider").filter(has_text=label)
    track = slider.bounding_box()
    slider.get_by_test_id("stSliderThumbValue").locator("..").hover()
    page.mouse.down()
    page.mouse.move(track["x"] + spot * track["width"], track["y"] + track["height"] / 2, steps=3)
    page.wait_for_timeout(300)
    page.evaluate(WATCH, state)
    page.mouse.up()
    milliseconds = page.wait_for_function("took", polling=200).json_value()
    page.wait_for_timeout(1000)
    return milliseconds


def main() -> None:
    library, times, peaks = real_library(), {}, {}
    with sync_playwright() as playwright:
        page = timed_page(playwright)
        with child_memory() as peaks["GeoVR"], dashboard.serving(library.store.folder) as site:
            dashboard.visit(page, f"{site}/?word={WORD}")
            dashboard.map_frame(page)
            page.wait_for_timeout(3000)
            for label, scale in (
                ("Region radius", 1),
                ("Local or global", 1),
                ("Top photos", 0.35),
            ):
                times[label] = [drag(page, label, scale * spot, OURS) for spot in SPOTS]
        library.store.results.clear()
        port, script = dashboard.free_port(), Path(__file__).with_name("plain_page.py")
        command = [sys.executable, "-m", "streamlit", "run", script, "--server.port", str(port)]
        environment = {"GEOVR_LIBRARY": str(library.store.folder)}
        with (
            child_memory() as peaks["plain"],
            dashboard.running(command, port, env=environment) as site,
        ):
            for analysis in ("GeoVR", "reference"):
                page.goto(f"{site}/?analysis={analysis}")
                page.wait_for_function(f"({PLAIN})()[0]")
                page.wait_for_timeout(3000)
                moves = [drag(page, "Region radius", spot, PLAIN) for spot in SPOTS]
                times[f"Plain page, {analysis} analysis"] = moves
    table = pd.DataFrame({name: (median(each), max(each)) for name, each in times.items()}).T
    table.columns = ["median ms", "slowest ms"]
    for name in table.index[-2:]:
        table[f"against {name}"] = table["median ms"][name] / table["median ms"]
    print(table.to_markdown(floatfmt=".1f"))
    print("Server's peak:", ", ".join(f"{name} {peak:.0f} MB" for name, (peak,) in peaks.items()))


if __name__ == "__main__":
    main()
