"""Installs GeoVR into a clean environment, and uses it there as a new user would.

`python -m tests.check_wheel [REQUIREMENT]`. By default it builds the checkout's wheel.
"""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from geovr_ui.shell import MENU, PRESENT
from tests import dashboard

CHECKOUT = Path(__file__).resolve().parents[1]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def install(folder, requirement):
    """The path of the installed command."""
    if requirement is None:
        run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT)
        (requirement,) = folder.glob("*.whl")
    builder = venv.EnvBuilder(with_pip=True)
    builder.create(folder / "venv")
    scripts = Path(builder.ensure_directories(folder / "venv").bin_path)
    run(scripts / "python", "-m", "pip", "install", "--quiet", "--no-compile", requirement)
    return scripts / "geovr"


def use(geovr, folder):
    port, library = dashboard.free_port(), {"GEOVR_LIBRARY": str(folder / "library")}
    with (
        dashboard.running([geovr, "--port", str(port)], port, cwd=folder, env=library) as address,
        sync_playwright() as playwright,
    ):
        page = dashboard.new_page(dashboard.launch(playwright))
        page.goto(address)
        page.wait_for_selector(".gv-shelf img", timeout=300_000)
        dashboard.map_frame(page).wait_for_selector(".map-photo")
        for name in (*MENU, PRESENT):
            page.goto(f"{address}/{name}")
            dashboard.settle(page)
        assert not page.errors
        assert not page.outside
    rows = json.loads(run(geovr, "rank", "--json", cwd=folder, env=os.environ | library))
    assert rows[0]["verdict"] == "regional"


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        use(install(Path(name), next(iter(sys.argv[1:]), None)), Path(name))
    print("The installed copy opens every page, and ranks its sample.")
