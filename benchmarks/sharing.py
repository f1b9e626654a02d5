"""The time to draw the sample, and to make each thing that leaves the library."""

import tempfile
import time
from collections.abc import Callable

from benchmarks.flickr3k import FOLDER
from geovr_core import Library
from geovr_core.sources.sample import sample_records
from geovr_core.sources.table import read_table
from geovr_core.workflows.ingest import ingest
from geovr_core.workflows.settings import Settings
from geovr_ui.poster import make_poster
from geovr_ui.report import make_report


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        library = Library(f"{folder}/library")
        ingest(library.store, read_table(FOLDER / "photos.csv"))
        library.rank()
        steps: dict[str, Callable[[], object]] = {
            "Draw the sample": lambda: list(sample_records()),
            "Report, one word": lambda: make_report(library.store, ["monument"], Settings()),
            "Report, 16 words": lambda: make_report(library.store, [], Settings()),
            "Poster": lambda: make_poster(library.inquiry("monument")),
            "Training answer": lambda: library.training("monument"),
            "Export, answer known": lambda: library.export("monument", f"{folder}/set"),
        }
        for name, step in steps.items():
            wall, cpu = time.perf_counter(), time.process_time()
            step()
            print(
                f"{name}: {time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} s CPU"
            )


if __name__ == "__main__":
    main()
