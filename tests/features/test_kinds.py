import re
import sys
from pathlib import Path

import pytest

from geovr_core import features

MANUAL = Path(__file__).parents[2] / "docs" / "features.md"


@pytest.fixture
def colours_module(tmp_path, monkeypatch):
    """The manual's example, as if it lay in `geovr_core/features/`."""
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    (tmp_path / "colours.py").write_text(example)
    monkeypatch.setattr(features, "__path__", [*features.__path__, str(tmp_path)])
    features.feature_kinds.cache_clear()
    yield
    features.feature_kinds.cache_clear()
    del sys.modules["geovr_core.features.colours"]


def test_one_new_file_adds_a_kind(colours_module, sample_library, copy_of):
    result = copy_of(sample_library).analyze("house (drawn)", features="colours")
    assert (result.features, result.verdict) == ("colours", "regional")
