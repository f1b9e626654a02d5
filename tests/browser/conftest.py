import os

import pytest
from playwright.sync_api import sync_playwright

from tests import dashboard


@pytest.fixture(scope="session")
def browser():
    if not dashboard.chromium_path():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs Chromium on PATH or in GEOVR_CHROMIUM")
    with sync_playwright() as playwright:
        yield dashboard.launch(playwright)


@pytest.fixture
def page(browser):
    """A tab at 1366×768. The test fails if it met a script error."""
    page = dashboard.new_page(browser)
    yield page
    page.context.close()
    assert not page.errors


@pytest.fixture(scope="session")
def sample_site(browser, sample_library, copy_of):
    """The address of a dashboard on the drawn sample. Tests must leave its library as it is."""
    with dashboard.serving(copy_of(sample_library).store.folder) as address:
        yield address
