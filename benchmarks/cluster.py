"""What a photo costs on a worker and on the client: `python -m benchmarks.cluster`."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.flickr3k import FOLDER
from geovr_core import Library
from geovr_core.features import feature_kind
from geovr_core.sources.table import read_table
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.indexing import index
from geovr_core.workflows.ingest import ingest

WARM_UP, PHOTOS, PROJECTED = 1000, 900, 50_000_000


class Cluster(NamedTuple):
    address: str
    scheduler: psutil.Popen
    workers: list[psutil.Popen]


@contextmanager
def loopback_cluster(folder: Path) -> Iterator[Cluster]:
    """A scheduler and two workers of one thread, each a process, as the manual starts them."""
    from distributed import Client

    contact = str(folder / "scheduler.json")
    shared = ["--host", "127.0.0.1", "--scheduler-file", contact, "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", str(folder)]
    processes = [
        psutil.Popen([sys.executable, "-m", "dask", *role, *shared], stderr=subprocess.DEVNULL)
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


@contextmanager
def reported(step: str, cluster: Cluster, photos: int) -> Iterator[None]:
    """Prints the CPU time that each side spends on a photo."""
    sides = {"client": [psutil.Process()], "scheduler": [cluster.scheduler]}
    sides["workers"] = cluster.workers

    def used() -> list[float]:
        return [sum(sum(each.cpu_times()[:2]) for each in side) for side in sides.values()]

    before = used()
    yield
    for side, start, end in zip(sides, before, used(), strict=True):
        each = (end - start) / photos
        hours = each * PROJECTED / 3600
        print(f"{step:8}{side:10}{each * 1000:6.2f} ms a photo{hours:7.0f} core-hours")


def main() -> None:
    records = read_table(FOLDER / "photos.csv")
    kinds = [FeatureSet(feature_kind(name)) for name in ("dinov2", "sift")]
    with TemporaryDirectory() as folder, loopback_cluster(Path(folder)) as cluster:
        library = Library(Path(folder) / "library", scheduler=cluster.address)
        store = library.store
        # Models are fitted once, whatever the library's size, so they are left out of the rates.
        ingest(store, islice(records, WARM_UP))
        for features in kinds:
            index(store, features, scheduler=cluster.address)
        library.rank()
        print(f"CPU time, and its projection to {PROJECTED:,} photos")
        with reported("import", cluster, PHOTOS):
            ingest(store, islice(records, PHOTOS))
        for features in kinds:
            with reported(features.kind.name, cluster, PHOTOS):
                index(store, features, scheduler=cluster.address)
        with reported("rank", cluster, WARM_UP + PHOTOS):
            library.rank()
        store.catalogue.query("PRAGMA wal_checkpoint(TRUNCATE)")
        files = (file for file in (Path(folder) / "library").rglob("*") if file.is_file())
        each = sum(file.stat().st_size for file in files) / (WARM_UP + PHOTOS)
        print(f"disk    {each / 1000:.0f} KB a photo, {each * PROJECTED / 1e12:.1f} TB")


if __name__ == "__main__":
    main()
