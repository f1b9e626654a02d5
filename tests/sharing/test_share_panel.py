import sys

import pytest
from streamlit.testing.v1 import AppTest

from geovr_ui import share_panel


def panel(folder, years):
    from geovr_core import Library
    from geovr_ui.share_panel import report_button, share_panel

    library = Library(folder)
    result = library.analyze("shrine", years=years)
    share_panel(library, result)
    report_button(library, result.settings)


def drawn(library, years=None):
    """The app, and the labels of the buttons whose files the server would build."""
    app = AppTest.from_function(panel, args=(library.store.folder, years)).run(timeout=120)
    assert not app.exception
    buttons = [button.proto for button in app.get("download_button")]
    assert all(button.disabled != bool(button.deferred_file_id) for button in buttons)
    return app, [button.label for button in buttons if not button.disabled]


@pytest.fixture(autouse=True)
def main_module_kept(monkeypatch):
    """AppTest leaves its script as `__main__`, which later tests' child processes would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def owner(monkeypatch):
    monkeypatch.setenv("GEOVR_ALLOW_EDITING", "1")


def test_a_visitor_gets_only_this_words_report_and_poster(planted, monkeypatch):
    monkeypatch.setattr(share_panel, "can_edit", lambda: False)
    app, offered = drawn(planted)
    assert offered == ["Download HTML", "Download PNG"]
    assert not app.selectbox


def test_the_owner_is_offered_no_zip_that_is_too_large(planted, owner, monkeypatch):
    monkeypatch.setattr(share_panel, "SIZES", (20, 22, 24))
    monkeypatch.setattr(share_panel, "PER_REGION", 20)
    monkeypatch.setattr(share_panel, "MOST_ZIPPED", 90)
    app, offered = drawn(planted)
    assert offered == ["Download HTML", "Download PNG", "Download ZIP", "Report"]
    assert app.selectbox[1].options == ["Up to 20 a region", "Up to 22 a region"]


def test_with_no_regions_there_is_only_a_report(planted, owner):
    assert drawn(planted, (1900, 1901))[1] == ["Download HTML", "Report"]
