"""The time to build the sample, and to make each thing that leaves the library.

python -m benchmarks.sharing [sample | files]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.synthetic import generated_library
from geovr_core import Library
from geovr_core.features.dinov2 import KIND
from geovr_core.workflows.sample import build_sample
from geovr_core.workflows.settings import Settings
from geovr_ui.poster import make_poster
from geovr_ui.report import make_report

LIBRARIES = ((16, 200), (100, 500), (2, 20_000))
"""Words, and the photos of each."""
WORD = "word 1"


def seconds(step: Callable[[], object]) -> dict[str, float]:
    clock, cpu = time.perf_counter(), time.process_time()
    step()
    return {"clock": time.perf_counter() - clock, "CPU": time.process_time() - cpu}


def time_sample(folder: Path) -> None:
    KIND.prepare()
    library = Library(folder / "sample")
    steps = {
        "Draw, store and index the sample": seconds(lambda: build_sample(library.store)),
        "Analyse its words": seconds(library.rank),
    }
    print(pd.DataFrame(steps).T.to_markdown(floatfmt=".1f"), end="\n\n")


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
    return {name: seconds(step)["CPU"] for name, step in steps.items()}


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        for part in sys.argv[1:] or ("sample", "files"):
            {"sample": time_sample, "files": time_files}[part](Path(temporary))
