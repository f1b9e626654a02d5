import pytest

from geovr_core import Library
from tests.photo_files import write_album


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


@pytest.fixture
def album(tmp_path):
    return write_album(tmp_path / "album", 6, size=(160, 120))
