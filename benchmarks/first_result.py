"""From 2,000 photo files to a first result, against the reference's SIFT pipeline.

`python -m benchmarks.first_result`. Each runs in a new process, so start-up is counted.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

PHOTOS = 2000


def with_geovr(table: Path, method: str) -> None:
    from geovr_core import Library
    from geovr_core.sources.table import read_table
    from geovr_core.workflows.ingest import ingest

    library = Library(table.parent / method)
    ingest(library.store, read_table(table, concept="all"))
    library.analyze("all", method=method)


def with_reference(table: Path) -> None:
    """The classic method alone, which is the shorter of the reference's two."""
    import numpy as np
    import pandas as pd

    from tests import reference

    photos = pd.read_csv(table)
    found = [reference.sift_descriptors(path) for path in photos.path]
    photos, found = photos[[len(each) > 0 for each in found]], list(filter(len, found))
    codebook = reference.fit_codebook(found)
    bags = np.array([reference.bag_of_features(each, codebook) for each in found])
    topics = reference.fold_in(bags, reference.fit_topics(bags))
    points = reference.unit_vectors(photos.lat.to_numpy(), photos.lon.to_numpy())
    centres, _ = reference.regions(points, 500, np.arange(len(points)))
    similarity = reference.histogram_intersection(bags)
    reference.visual_regionality(
        topics, reference.classic_top(similarity, points, centres, 0.85, 5)
    )


def measure(pipeline: str, table: Path) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and peak megabytes."""
    start, cpu, peak = time.perf_counter(), 0.0, 0
    command = [sys.executable, "-m", "benchmarks.first_result", pipeline, str(table)]
    process = psutil.Popen(command)
    while process.poll() is None:
        with suppress(psutil.Error):
            cpu, peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, cpu, peak / 1e6


def main() -> None:
    import pandas as pd

    from benchmarks.flickr3k import FOLDER
    from geovr_core.features.dinov2 import KIND

    KIND.prepare()
    photos = pd.read_csv(FOLDER / "photos.csv").sample(PHOTOS, random_state=0)
    photos["path"] = [FOLDER / path for path in photos.path]
    with TemporaryDirectory() as folder:
        table = Path(folder) / "photos.csv"
        photos.drop(columns="concept").to_csv(table, index=False)
        runs = {name: measure(name, table) for name in ("reference", "classic", "robust")}
    results = pd.DataFrame(runs, ["seconds", "CPU seconds", "peak MB"]).T
    results["speed-up"] = results.seconds["reference"] / results.seconds
    results["CPU ratio"] = results["CPU seconds"]["reference"] / results["CPU seconds"]
    print(results.to_markdown(floatfmt=".1f"))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["reference", table]:
            with_reference(Path(table))
        case [method, table]:
            with_geovr(Path(table), method)
        case _:
            main()
