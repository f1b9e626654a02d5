from concurrent.futures import ThreadPoolExecutor
from threading import Event

from playwright.sync_api import expect

from geovr_core import Library
from geovr_core.workflows import jobs
from geovr_core.workflows.indexing import index
from tests.dashboard import new_page, nudge, query, serving, settle
from tests.photo_files import write_album


def keep_importing(folder, album, stop):
    """Grows the concept that half of the tabs are looking at. Returns the number of imports."""
    library, rounds = Library(folder), 0
    while not stop.wait(1):
        rounds += 1
        assert library.import_photos(write_album(album, 40 + 4 * rounds)).added == 4
        index(library.store)
    return rounds


def test_eight_tabs_move_sliders_during_an_import(browser, sample_library, copy_of, tmp_path):
    library, stop = copy_of(sample_library), Event()
    library.import_photos(write_album(tmp_path, 40))
    index(library.store)
    words = ["house", "house (drawn)"] * 4
    with serving(library.store.folder) as site, ThreadPoolExecutor(1) as importer:
        tabs = [new_page(browser) for _ in words]
        try:
            for n, (tab, word) in enumerate(zip(tabs, words, strict=True)):
                tab.goto(f"{site}/?word={word}&alpha=0.{n + 1}&top={3 * n + 1}")
                tab.wait_for_selector(".gv-status")
            importing = importer.submit(keep_importing, library.store.folder, tmp_path, stop)
            moves = [("Top photos", "500 0.{} {}"), ("Local or global look", "500 0.{}1 {}")]
            for slider, settings in [*moves, ("Region radius", "600 0.{}1 {}")]:
                for tab in tabs:
                    nudge(tab, slider)
                for n, tab in enumerate(tabs):
                    own = settings.format(n + 1, 3 * n + 2) + " robust"
                    expect(tab.locator(".gv-status")).to_have_attribute("data-settings", own)
                    assert tab.locator(".gv-warning").count() == 0
            for tab, word in zip(tabs, words, strict=True):
                settle(tab)
                assert (query(tab)["word"], tab.errors) == (word, [])
        finally:
            stop.set()
            for tab in tabs:
                tab.context.close()
            for job in library.store.jobs.active():
                jobs.cancel(library.store, job.id)
    assert importing.result() > 0
    assert library.check().lost == []
