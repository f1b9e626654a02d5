"""What a photo costs on a worker and on the client: `python -m benchmarks.cluster`."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd
import psutil

from benchmarks.flickr3k import FOLDER
from benchmarks.synthetic import generated_library
from geovr_core import Library
from geovr_core.features import feature_kind
from geovr_core.sources.table import read_table
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.indexing import index
from geovr_core.workflows.ingest import ingest

# Fewer are measured than came before, or the library would double and learn its models again.
WARM_UP, PHOTOS = 336, 320
CONCEPTS, CONCEPT_PHOTOS = 6, 2000
PROJECTED = 50_000_000
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"], "1"
)


class Cluster(NamedTuple):
    address: str
    scheduler: psutil.Popen
    workers: list[psutil.Popen]


@contextmanager
def loopback_cluster(folder: Path) -> Iterator[Cluster]:
    """A scheduler and two workers of one thread, each a process that can be killed."""
    from distributed import Client

    contact = str(folder / "scheduler.json")
    shared = ["--host", "127.0.0.1", "--scheduler-file", contact, "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder)]
    start = partial(psutil.Popen, env=os.environ | ONE_THREAD, stderr=subprocess.DEVNULL)
    processes = [
        start([sys.executable, "-m", "dask", *role, *shared])
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        while not Path(contact).exists() and processes[0].poll() is None:
            time.sleep(0.05)
        if processes[0].poll() is not None:
            raise RuntimeError("The scheduler did not start.")
        with Client(scheduler_file=contact, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield Cluster(address, processes[0], processes[1:])
    finally:
        for process in processes:
            if process.poll() is None:
                process.kill()
            process.wait()


def cost(cluster: Cluster, photos: int, work: Callable[[], object]) -> dict[str, float]:
    """The CPU time that each side spends on a photo, and the core-hours that it projects to."""
    sides = {"client": [psutil.Process()], "scheduler": [cluster.scheduler]}
    sides["workers"] = cluster.workers

    def used() -> pd.Series:
        return pd.Series({n: sum(sum(p.cpu_times()[:2]) for p in s) for n, s in sides.items()})

    before = used()
    work()
    each = (used() - before) / photos
    return {**(each * 1000).add_suffix(", ms"), **(each * PROJECTED / 3600).add_suffix(", hours")}


def disk_bytes(library: Library, folder: Path) -> int:
    library.store.catalogue.query("PRAGMA wal_checkpoint(TRUNCATE)")
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def extraction(cluster: Cluster, folder: Path) -> tuple[dict[str, dict[str, float]], float]:
    """The costs of further photos, once the models are learned, and their bytes on disk."""
    library, records = Library(folder), read_table(FOLDER / "photos.csv")
    steps = {
        kind.label: partial(index, library.store, FeatureSet(kind), scheduler=cluster.address)
        for kind in map(feature_kind, ("dinov2", "sift"))
    }
    ingest(library.store, islice(records, WARM_UP))
    for step in steps.values():
        step()
    before = disk_bytes(library, folder)
    steps = {"import": partial(ingest, library.store, islice(records, PHOTOS))} | steps
    costs = {name: cost(cluster, PHOTOS, step) for name, step in steps.items()}
    return costs, (disk_bytes(library, folder) - before) / PHOTOS


def analysis(cluster: Cluster, folder: Path) -> dict[str, dict[str, float]]:
    generated_library(folder, CONCEPTS, CONCEPT_PHOTOS)
    library = Library(folder, scheduler=cluster.address)
    library.rank(radius_km=400)  # The workers load their compiled code and the place names.
    steps = {"rank": library.rank, "precompute": library.precompute}
    return {name: cost(cluster, CONCEPTS * CONCEPT_PHOTOS, step) for name, step in steps.items()}


def main() -> None:
    with TemporaryDirectory() as folder, loopback_cluster(Path(folder)) as cluster:
        costs, size = extraction(cluster, Path(folder) / "real")
        costs |= analysis(cluster, Path(folder) / "generated")
    print(f"CPU time for one photo, and core-hours for {PROJECTED:,}\n")
    print(pd.DataFrame(costs).T.to_markdown(floatfmt=("", *[".2f"] * 3, *[".1f"] * 3)))
    print(f"\nDisk: {size / 1000:.0f} KB a photo, {size * PROJECTED / 1e12:.1f} TB in all")


if __name__ == "__main__":
    main()
