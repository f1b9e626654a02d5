"""The time to make each thing that leaves the library: `python -m benchmarks.sharing`."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.synthetic import generated_library
from benchmarks.timing import cpu_seconds
from geovr_core import Library
from geovr_core.workflows.settings import Settings
from geovr_ui.poster import make_poster
from geovr_ui.report import make_report

LIBRARIES = ((16, 200), (100, 500), (2, 20_000))
"""Words, and the photos of each."""
WORD = "word 1"


def time_files(folder: Path) -> None:
    """CPU seconds once the words are analysed, as they are when Share is clicked."""
    columns = {
        f"{words} words of {photos:,}": _files(
            generated_library(folder / str(words), words, photos)
        )
        for words, photos in LIBRARIES
    }
    print(pd.DataFrame(columns).to_markdown(floatfmt=".1f"))


def _files(library: Library) -> dict[str, float]:
    library.rank()
    _ = library.analyze(WORD).background
    steps: dict[str, Callable[[], object]] = {
        "Report, one word": lambda: make_report(library.store, [WORD], Settings()),
        "Report, all words": lambda: make_report(library.store, [], Settings()),
        "Poster": lambda: make_poster(library.inquiry(WORD)),
        "Training answer": lambda: library.training(WORD),
        "Training set": lambda: library.export(WORD, library.store.folder / "set"),
    }
    return {name: cpu_seconds(step) for name, step in steps.items()}


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        time_files(Path(temporary))
