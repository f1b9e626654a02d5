"""The published study's size: 350 concepts of 2,000 photos, beside 16. It needs 4 GB of disk."""

import time
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Page, sync_playwright

from benchmarks.libraries import KEPT
from benchmarks.synthetic import generated_library
from benchmarks.timing import apart, child_memory, seconds, timed_page
from geovr_core import Library
from tests import dashboard


def open_table(page: Page, address: str) -> None:
    page.goto(address)
    page.wait_for_selector(".gv-table tbody tr")


def on_the_page(page: Page, folder: Path) -> dict[str, float]:
    with child_memory() as peak, dashboard.serving(folder) as site:
        dashboard.visit(page, f"{site}/?word=word 1")
        start = time.perf_counter()
        open_table(page, f"{site}/ranking?radius=300")
        first_rows = time.perf_counter() - start
        page.get_by_role("button", name="Word", exact=True).click()
        sort = seconds(page.wait_for_selector, '[aria-sort="ascending"]')
        page.wait_for_selector(".gv-progress", state="detached", timeout=0)
        all_rows = time.perf_counter() - start
        cached = median(seconds(open_table, page, f"{site}/ranking?radius=300") for _ in range(5))
    return {
        "New setting: first rows, s": first_rows,
        "New setting: a click meanwhile, s": sort,
        "New setting: all rows, s": all_rows,
        "Cached page opens, s": cached,
        "Server's peak, MB": peak[0],
    }


def precompute(folder: Path) -> float:
    return seconds(Library(folder).precompute)


def main() -> None:
    columns = {}
    with sync_playwright() as playwright:
        page = timed_page(playwright)
        for count in (16, 350):
            store = generated_library(KEPT / f"{count}-concepts", count, 2000).store
            store.results.clear()
            figures = on_the_page(page, store.folder)
            figures["Precompute, s"], figures["Its peak, MB"] = apart(precompute, store.folder)
            store.results.close()
            figures["Result cache, MB"] = store.results.path.stat().st_size / 1e6
            columns[f"{count} concepts"] = figures
    table = pd.DataFrame(columns)
    table["ratio"] = table["350 concepts"] / table["16 concepts"]
    print(table.to_markdown(floatfmt=".2f"))


if __name__ == "__main__":
    main()
