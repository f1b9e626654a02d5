"""Everything else that a user waits for, on flickr3k, through the command line and the page."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from playwright.sync_api import Page, sync_playwright

from benchmarks.flickr3k import FOLDER
from benchmarks.libraries import WORD, real_library
from benchmarks.timing import seconds, timed_page
from tests import dashboard


def run(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def commands(scratch: Path) -> dict[str, float]:
    photo = FOLDER / pd.read_csv(FOLDER / "photos.csv").path[0]
    lines = {
        "--help": ["--help"],
        "photos --json": ["photos", "--json"],
        "analyze, 2,000 photos": ["analyze", WORD, "--radius", 333],
        "analyze, cached": ["analyze", WORD, "--radius", 333],
        "rank": ["rank", "--radius", 222],
        "rank, cached": ["rank", "--radius", 222],
        "duplicates": ["duplicates", WORD],
        "search": ["search", "beach"],
        "annotate": ["annotate", photo],
        "report, one word": ["report", "street", "-o", scratch / "one.html"],
        "report, all words": ["report", "-o", scratch / "all.html"],
        "export": ["export", "street", "-o", scratch / "street"],
    }
    return {f"geovr {name}": seconds(run, "-m", "geovr_ui", *line) for name, line in lines.items()}


def pages(page: Page, folder: Path) -> dict[str, float]:
    def click(name: str, until: str, role: str = "link") -> float:
        dashboard.settle(page)
        page.get_by_role(role, name=name, exact=role == "link").first.click()
        return seconds(page.wait_for_selector, until)

    start = time.perf_counter()
    with dashboard.serving(folder) as site:
        page.goto(f"{site}/?word=street")
        dashboard.map_frame(page)
        waits = {"Start to Explore": time.perf_counter() - start}
        waits["Ranking"] = click("Ranking", ".gv-table")
        waits["Compare"] = click("Compare", ".gv-matrix")
        waits["144 settings"] = click("Other settings", ".gv-settings", "button")
        waits["144 ranks"] = seconds(page.wait_for_selector, ".st-key-panel-rank .gv-cell")
        waits["Explore again"] = click("Explore", ".gv-shelf")
    return waits


def first_run(page: Page, scratch: Path) -> dict[str, float]:
    """With nothing compiled yet. The weights are there already."""
    start = time.perf_counter()
    with dashboard.serving(scratch / "new", env={"NUMBA_CACHE_DIR": str(scratch)}) as site:
        page.goto(site)
        page.wait_for_selector(".gv-shelf", timeout=0)
        waits = {"First run: start to the sample's map": time.perf_counter() - start}
        dashboard.map_frame(page)
        dashboard.nudge(page, "Region radius")
        waits["First run: first slider move"] = seconds(
            page.wait_for_selector, '[data-settings^="600 "]'
        )
    return waits


def main() -> None:
    library = real_library()
    library.search("beach")
    os.environ["GEOVR_LIBRARY"] = str(library.store.folder)
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        page = timed_page(playwright)
        waits = commands(Path(scratch)) | pages(page, library.store.folder)
        waits |= first_run(page, Path(scratch))
    yardstick = seconds(run, "-c", "import pandas, sklearn.cluster")
    table = pd.DataFrame({"seconds": waits})
    table["against importing pandas and scikit-learn"] = table.seconds / yardstick
    print(table.to_markdown(floatfmt=".2f"))


if __name__ == "__main__":
    main()
