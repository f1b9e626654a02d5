import json
import subprocess
import sys
import threading
import time
from collections import Counter

import psutil
import pytest

from geovr_core.api import Library
from geovr_core.errors import GeoVRError
from geovr_core.workflows import jobs
from geovr_core.workflows.collect import CollectOptions, start_collecting
from geovr_core.workflows.concepts import delete_concepts
from geovr_core.workflows.task import Forecast
from tests.services.mock_service import KEY, Reply, shots


def until(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def workers(store):
    def is_worker(child):
        return child.status() != psutil.STATUS_ZOMBIE and str(store.folder) in child.cmdline()

    return list(filter(is_worker, psutil.Process().children()))


def stall_from(server, first):
    """Downloads from this number on hang, once each, until the returned event is set."""
    release, held = threading.Event(), []

    def hang(request):
        held.append(request.path)
        release.wait(90)

    for shot in server.shots[first - 1 :]:
        server.script[f"/img/{shot.id}/medium.jpg"] = [hang]
    return release, held


def test_a_killed_command_goes_on_without_fetching_anything_twice(server, store, geovr):
    server.shots, server.page_size = shots(6, "tree") + shots(50, first=7), 20
    server.script["/img/9/medium.jpg"] = [Reply(b"<html>")]
    release, held = stall_from(server, 35)
    command = ("collect", "tree", "house", "--no-index", "--json")
    program = [sys.executable, "-c", "from geovr_core.cli import run; run()"]
    with subprocess.Popen([*program, *command, "--library", str(store.folder)]) as process:
        until(lambda: len(held) == 2 and len(server.calls) == 4 and store.photos.count() == 33)
        until(lambda: store.catalogue.value("SELECT 1 FROM job_notes WHERE key LIKE '%: 40%'"))
        process.kill()
    cut_short = set(held)
    release.set()
    assert json.loads(geovr("jobs", "--json")[1])[0]["state"] == "interrupted"

    status, output = geovr(*command)
    assert (status, [each["added"] for each in json.loads(output)]) == (0, [6, 49])
    assert len(server.calls) == 4
    assert {path for path, times in Counter(server.downloads).items() if times > 1} == cut_short
    assert store.catalogue.value("SELECT count(*) FROM job_notes") == 0


def test_a_worker_is_polite_is_replaced_after_a_kill_and_exits_when_idle(
    server, store, monkeypatch
):
    server.shots = shots(12)
    release, held = stall_from(server, 7)
    job = start_collecting(store, ["house"], CollectOptions("flickr", index=False))
    until(lambda: len(held) == 4 and store.jobs.get(job.id).done == 6)
    assert store.jobs.get(job.id).total == 12
    (worker,) = workers(store)
    assert worker.nice() != psutil.Process().nice() or worker.nice() == 19
    assert KEY not in " ".join(worker.cmdline())
    with pytest.raises(GeoVRError, match="being collected"):
        delete_concepts(store, ["house"])
    worker.kill()
    release.set()

    monkeypatch.setattr(jobs, "_spawned", {})
    until(lambda: not jobs.keep_going(store))
    assert (store.jobs.get(job.id).state, store.photos.count()) == ("done", 12)
    assert len(server.calls) == 1
    until(lambda: not workers(store))


def test_cancel_keeps_what_is_stored_and_asking_again_goes_on(server, store, library):
    server.shots = shots(45)
    server.script["/img/10/medium.jpg"] = [lambda request: jobs.cancel(store, 1) and None]
    server.delay = 0.03
    with pytest.raises(GeoVRError, match="cancelled"):
        library.collect("house", index=False)
    assert store.jobs.get(1).state == "cancelled"
    assert 9 <= store.photos.count() < 45
    server.delay = 0
    assert library.collect("house", index=False)[0].added == 45
    assert (len(server.calls), len(server.downloads)) == (1, 45)


def test_a_long_pause_is_shown_and_can_be_cancelled(server, store, library):
    server.script["/commons"] = [Reply(status=429, headers={"Retry-After": "600"})]

    def cancel_at_the_pause(step, done, total):
        if "pausing up to 10 min" in step:
            jobs.cancel(store, 1)

    library.progress = cancel_at_the_pause
    with pytest.raises(GeoVRError, match="cancelled"):
        library.collect("house")
    assert len(server.calls) == 1


def test_one_bad_job_does_not_stop_the_queue(store, geovr):
    broken = store.jobs.add("index", "Broken", {"no_such_option": 1})
    refused = store.jobs.add("index", "Refused", {"concept": "house"})
    dropped = store.jobs.add("index", "Dropped", {"features": "sift"})
    fine = store.jobs.add("index", "Fine", {})
    assert store.jobs.add("index", "Fine", {}).id == fine.id
    assert geovr("cancel", str(dropped.id)) == (0, f"Job {dropped.id} is cancelled.\n")
    jobs.work(store, "index")
    states = [store.jobs.get(job.id).state for job in (broken, refused, dropped, fine)]
    assert states == ["failed", "failed", "cancelled", "done"]
    assert "library is empty" in geovr("jobs")[1]
    assert "no_such_option" in (store.folder / "jobs.log").read_text()


def test_a_job_that_keeps_killing_its_worker_is_given_up(store):
    job = store.jobs.add("index", "Fatal", {})
    for _ in range(jobs.MOST_STARTS):
        store.jobs.start(job.id)
    jobs.work(store, "index")
    assert "interrupted again and again" in store.jobs.get(job.id).error


def test_time_left_forgets_a_racing_start():
    forecast = Forecast()
    assert forecast.seconds_left(0, 1000, now=0) is None
    for second in range(1, 31):
        left = forecast.seconds_left(500 + 10 * second, 1000, now=second)
    assert left == pytest.approx(20)


def test_ctrl_c_does_not_sit_out_a_pause_of_the_downloads(server, store, library, clock):
    server.shots = shots(1)
    server.script["/img/1/medium.jpg"] = [Reply(status=429, headers={"Retry-After": "600"})]
    clock.sleep = time.sleep

    def interrupt(step, done, total):
        if server.downloads and threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt

    library.progress = interrupt
    with pytest.raises(KeyboardInterrupt):
        library.collect("house", index=False)
    assert (store.jobs.get(1).state, len(server.downloads)) == ("cancelled", 1)


def test_a_command_follows_the_same_job_instead_of_doing_it_again(server, store, library):
    server.shots = shots(5)
    release, held = stall_from(server, 5)
    first = threading.Thread(target=lambda: Library(store.folder).collect("house", index=False))
    first.start()
    until(lambda: held)
    library.progress = lambda step, done, total: release.set()
    assert library.collect("house", index=False)[0].added == 5
    first.join()
    assert (len(server.calls), len(server.downloads)) == (1, 5)
