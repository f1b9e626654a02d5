"""A real Dask scheduler and two workers, as processes on loopback."""

import json
import os
import time

import numpy as np
import pytest
from PIL import Image

from benchmarks.cluster import loopback_cluster
from geovr_core import Library
from geovr_core import executor as executors
from geovr_core.errors import GeoVRError
from geovr_core.executor import open_executor, run_all
from geovr_core.features import feature_kind
from geovr_core.sources.pixels import encode
from geovr_core.sources.record import PhotoRecord
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.indexing import index
from geovr_core.workflows.ingest import ingest
from tests.command_line import output_of
from tests.features.pictures import scene

PHOTOS, CONCEPTS = 80, 4


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with loopback_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def doomed_cluster(tmp_path):
    with loopback_cluster(tmp_path) as started:
        yield started


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    library = filled(Library(tmp_path_factory.mktemp("local")))
    index(library.store)
    return library


def filled(library):
    records = (
        PhotoRecord(
            path=f"scene:{number}",
            lat=20.0 * (number % 3),
            lon=10.0,
            concepts=(f"word {number % CONCEPTS}",),
            owner=f"owner {number // CONCEPTS}",
            content=encode(Image.fromarray(scene(number, (128, 96)))),
        )
        for number in range(PHOTOS)
    )
    ingest(library.store, records)
    return library


def stored_rows(library, kind):
    name = FeatureSet(feature_kind(kind)).rows_name(library.store)
    rows, found = library.store.features.load(name, range(1, PHOTOS + 1))
    assert found.all()
    return rows


def assert_same_rows(ours, theirs):
    assert len(ours) == CONCEPTS
    for one, other in zip(ours, theirs, strict=True):
        assert (one["concept"], one["verdict"]) == (other.concept, other.verdict)
        for score in ("regional_share", "p_value", "visual_regionality"):
            assert one[score] == pytest.approx(getattr(other, score), 1e-4)


@pytest.mark.parametrize(("method", "kind"), [("robust", "dinov2"), ("classic", "sift")])
def test_a_cluster_gives_the_local_results(method, kind, cluster, local, tmp_path):
    remote = filled(Library(tmp_path))
    options = "--library", tmp_path, "--scheduler", cluster.address, "--method", method
    assert_same_rows(json.loads(output_of("rank", "--json", *options)), local.rank(method=method))
    assert np.array_equal(stored_rows(remote, kind), stored_rows(local, kind))
    assert output_of("precompute", *options).startswith(f"{CONCEPTS} concepts ready")


def test_tasks_run_on_both_workers_and_their_errors_come_back(cluster):
    with open_executor(cluster.address) as executor:
        ran = run_all(executor, lambda _: time.sleep(0.1) or os.getpid(), range(8))
        assert set(ran) == {worker.pid for worker in cluster.workers}
        with pytest.raises(GeoVRError, match="no 'smell' features"):
            list(run_all(executor, feature_kind, ["smell"]))


@pytest.mark.parametrize("fatal_step", ["Looking at photos", "Filling the grid"])
def test_killed_processes_lose_nothing(fatal_step, doomed_cluster, local, tmp_path, monkeypatch):
    address, scheduler, (first, _) = doomed_cluster

    def kill_a_worker(step, done, total):
        if step.startswith(fatal_step) and first.poll() is None:
            assert done < total
            first.kill()
            first.wait()

    remote = filled(Library(tmp_path / "library", progress=kill_a_worker, scheduler=address))
    assert remote.precompute() == CONCEPTS
    assert first.poll() is not None
    assert np.array_equal(stored_rows(remote, "dinov2"), stored_rows(local, "dinov2"))

    monkeypatch.setattr(executors, "CONNECT_SECONDS", 1)
    with pytest.raises(GeoVRError, match="was lost"), open_executor(address) as executor:
        scheduler.kill()
        list(run_all(executor, time.sleep, [0.2] * 20))

    # With the scheduler dead, these rows can come only from what the run had stored.
    setting = {"radius_km": 1000, "alpha": 0.7, "top": 10}
    ours, theirs = remote.rank(**setting), local.rank(**setting)
    assert_same_rows([row.to_json() for row in ours], theirs)
    assert [row.strip for row in ours] == [row.strip for row in theirs]
