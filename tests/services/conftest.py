import socket
import time

import pytest

from geovr_core import cli
from geovr_core.api import Library
from geovr_core.sources.services import _pace, _service
from tests.services.mock_service import MockService


class SkippingTime:
    """Real time, except that a sleep passes at once."""

    skipped = 0.0

    def monotonic(self):
        return time.monotonic() + self.skipped

    def sleep(self, seconds):
        self.skipped += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = SkippingTime()
    monkeypatch.setattr(_pace, "time", clock)
    yield clock
    _service._shared_pace.cache_clear()


@pytest.fixture(autouse=True)
def server(monkeypatch, clock):
    """Every test here has all three services pointed at it."""
    with MockService(clock.monotonic) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def closed_port():
    """Bound, so that it stays ours, but not listening."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{port.getsockname()[1]}"


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


@pytest.fixture
def store(library):
    return library.store


@pytest.fixture
def geovr(store, monkeypatch, capsys):
    """Runs a command in this process, and returns its exit status or message, and its output."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["geovr", *arguments, "--library", str(store.folder)])
        with pytest.raises(SystemExit) as ended:
            cli.run()
        return ended.value.code or 0, capsys.readouterr().out

    return run
