"""How smoothly the map moves with 100,000 photos on it, beside 2,000."""

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

from benchmarks.libraries import KEPT
from benchmarks.repaint import OURS, SPOTS, drag
from benchmarks.synthetic import generated_library
from benchmarks.timing import timed_page
from tests import dashboard

FRAMES = """async move => {
    const times = [];
    eval(move);
    do times.push(await new Promise(requestAnimationFrame));
    while (times.at(-1) - times[0] < 1000);
    return times;
}"""
MOVES = (
    "leafletMap.panBy([300, 0], {duration: 0.8})",
    "leafletMap.flyTo([48, 5], 5, {duration: 0.8})",
    "leafletMap.panBy([-600, 200], {duration: 0.8})",
    "leafletMap.zoomIn(2)",
    "leafletMap.flyTo([40, -95], 3, {duration: 0.8})",
)


def measure(page: Page, photos: int) -> dict[str, float]:
    store = generated_library(KEPT / f"{photos}-photos", 1, photos).store
    store.results.clear()
    with dashboard.serving(store.folder) as site:
        dashboard.visit(page, site)
        frame = dashboard.map_frame(page)
        page.wait_for_timeout(2000)
        repaints = [drag(page, "Region radius", spot, OURS) for spot in SPOTS]
        gaps = np.concatenate([np.diff(frame.evaluate(FRAMES, move)) for move in MOVES])
    return {
        "Frames a second": 1000 / gaps.mean(),
        "Longest frame, ms": gaps.max(),
        "Radius move repainted, ms": np.median(repaints),
    }


def main() -> None:
    with sync_playwright() as playwright:
        page = timed_page(playwright)
        table = pd.DataFrame({f"{count:,}": measure(page, count) for count in (2000, 100_000)})
    table["ratio"] = table["100,000"] / table["2,000"]
    print(table.to_markdown(floatfmt=".2f"))


if __name__ == "__main__":
    main()
