"""Rate limits, retries and bounds, on a clock whose sleeps pass at once."""

import gzip
import time
from dataclasses import replace
from email.utils import formatdate
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geovr_core.sources.services import Query, ServiceError, Unreachable, service_named
from geovr_core.sources.services._http import Bounds
from geovr_core.sources.services._pace import Rate, _Window
from tests.services.mock_service import MockService, Reply, shots

FIRST_CALL = {"commons": "/commons", "flickr": "/flickr", "inaturalist": "/inat/taxa/autocomplete"}
PICTURE = "/img/1/medium.jpg"

each_service = pytest.mark.parametrize("name", FIRST_CALL)


@pytest.fixture(autouse=True)
def one_photo(server):
    server.shots = shots(1)


def search(name, **options):
    return list(service_named(name)(**options).search(Query("house")))


def download(**changes):
    client = service_named("commons")()
    return client.download(replace(next(client.search(Query("house"))), **changes))


def gaps(requests):
    return [later.time - earlier.time for earlier, later in pairwise(requests)]


@pytest.mark.parametrize(("name", "gap"), [("commons", 0.2), ("flickr", 1), ("inaturalist", 1)])
def test_calls_keep_their_distance_even_from_two_clients(server, name, gap):
    server.shots, server.page_size = shots(3), 1
    search(name)
    search(name)
    assert len(server.calls) >= 6
    assert min(gaps(server.calls)) >= gap


def test_commons_gets_ten_calls_a_minute_unless_it_has_a_contact(server, monkeypatch):
    server.shots, server.page_size = shots(12), 1
    search("commons")
    assert server.calls[0].headers["User-Agent"].endswith(" (tests@example.org)")
    assert max(gaps(server.calls)) < 30
    monkeypatch.delenv("GEOVR_CONTACT")
    search("commons")
    assert server.calls[22].time - server.calls[12].time >= 60


def test_commons_gets_a_rest_after_a_slow_call(server, clock):
    server.shots, server.page_size = shots(2), 1
    server.script["/commons"] = [lambda request: clock.sleep(2)]
    search("commons")
    assert gaps(server.calls)[0] >= 2 + 5


def test_commons_downloads_keep_to_25_megabits_a_second(server):
    server.shots[0].content = bytes(3_200_000)
    for _ in range(3):
        download()
    assert min(gaps([each for each in server.requests if each.path == PICTURE])) >= 1


@given(st.lists(st.floats(0, 3), min_size=1, max_size=40), st.integers(1, 5))
def test_no_stretch_holds_more_calls_than_its_rate(delays, most):
    window, times, free_at = _Window(Rate(most, 10)), [0.0], 0.0
    for delay in delays:
        times.append(max(times[-1] + delay, free_at))
        free_at = window.spend(1, times[-1])
    assert all(
        late >= early + 10 for early, late in zip(times[1:], times[1 + most :], strict=False)
    )


@each_service
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_out(server, name, as_date):
    after = formatdate(time.time() + 100, usegmt=True) if as_date else "90"
    server.script[FIRST_CALL[name]] = [Reply(b"<html>", 429, {"Retry-After": after})]
    assert len(search(name)) == 1
    assert gaps(server.calls)[0] >= 90


@each_service
def test_429_without_retry_after_backs_off_and_then_gives_up(server, name):
    server.script[FIRST_CALL[name]] = [Reply(b"<html>", 429)] * 99
    with pytest.raises(ServiceError, match="turning requests away"):
        search(name)
    pauses = zip(gaps(server.calls), [5, 10, 20, 40, 80], strict=True)
    assert all(gap >= least for gap, least in pauses)


def test_a_pause_of_hours_is_reported_and_kept(server):
    server.script["/commons"] = [Reply(status=429, headers={"Retry-After": "86400"})]
    for _ in range(2):
        with pytest.raises(ServiceError, match="pause of 1440 min"):
            search("commons")
    assert len(server.calls) == 1


@each_service
@pytest.mark.parametrize(
    "fault",
    [
        Reply(status=503),
        Reply(b"<html>Sign in to the Wi-Fi</html>"),
        Reply(b"null"),
        Reply(b'{"some": "thing"}', cut_at=5),
    ],
)
def test_passing_trouble_is_retried(server, name, fault):
    server.script[FIRST_CALL[name]] = [fault, fault]
    assert len(search(name)) == 1


@pytest.mark.parametrize(
    ("name", "passing", "lasting"),
    [
        ("commons", {"error": {"code": "cirrussearch-too-busy-error"}}, {"error": {"code": "bad"}}),
        ("flickr", *({"stat": "fail", "code": code, "message": ""} for code in (105, 3))),
        ("inaturalist", {"status": 500}, {"error": "Result window is too large", "status": 403}),
    ],
)
def test_errors_sent_as_http_200(server, name, passing, lasting):
    server.script[FIRST_CALL[name]] = [Reply(passing)]
    assert len(search(name)) == 1
    server.script[FIRST_CALL[name]] = [Reply(lasting)] * 3
    with pytest.raises(ServiceError, match="refused the request"):
        search(name)


@pytest.mark.parametrize(
    ("name", "fault"),
    [("flickr", Reply(b"{}", stall=True)), ("commons", Reply(bytes(9999), drip=True))],
)
def test_a_stalled_or_dripping_reply_times_out(server, name, fault):
    server.script[FIRST_CALL[name]] = [fault] * 9
    with pytest.raises(ServiceError, match="did not answer in time"):
        search(name, timeout=0.1)


@each_service
def test_no_network_has_its_own_message(monkeypatch, closed_port, name):
    monkeypatch.setenv(f"GEOVR_{name.upper()}_URL", closed_port)
    with pytest.raises(Unreachable, match="Check the network"):
        search(name)


def test_size_is_capped_after_decompression(server):
    bomb = gzip.compress(bytes(21_000_000), 1)
    server.script[PICTURE] = [Reply(bomb, headers={"Content-Encoding": "gzip"})]
    with pytest.raises(ServiceError, match="more than 20 MB"):
        download()


def test_a_cut_off_picture_is_fetched_again(server):
    whole = server.shots[0].picture()
    server.script[PICTURE] = [Reply(whole, cut_at=200)]
    assert download().content == whole


def test_nothing_is_fetched_from_another_host(server):
    with MockService() as other:
        elsewhere = Reply(status=302, headers={"Location": other.url + PICTURE})
        server.script[PICTURE], server.script["/flickr"] = [elsewhere], [elsewhere]
        for attempt in (
            download,
            lambda: download(picture_url=other.url + PICTURE),
            lambda: download(picture_url=f"{server.url}@{other.url.removeprefix('http://')}/"),
            lambda: search("flickr"),
        ):
            with pytest.raises(ServiceError, match="not its own"):
                attempt()
        assert other.requests == []


def test_redirects_within_the_service_are_followed_but_not_for_ever(server):
    server.script[PICTURE] = [Reply(status=302, headers={"Location": "/img/1/moved.jpg"})]
    assert download().content == server.shots[0].picture()
    server.script[PICTURE] = [Reply(status=302, headers={"Location": PICTURE})] * 99
    with pytest.raises(ServiceError, match="leads nowhere"):
        download()


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://live.staticflickr.com/1.jpg", True),
        ("http://live.staticflickr.com/1.jpg", False),
        ("https://live.staticflickr.com:8443/1.jpg", False),
        ("https://live.staticflickr.com.example.org/1.jpg", False),
        ("https://notstaticflickr.com/1.jpg", False),
    ],
)
def test_image_hosts_match_exactly(url, allowed):
    flickr = service_named("flickr")
    assert Bounds(flickr.default_address, flickr.image_hosts, 1, 1).allow(url) == allowed


def test_a_bare_address_gets_the_services_usual_path(server, monkeypatch):
    monkeypatch.setenv("GEOVR_COMMONS_URL", server.url + "/")
    assert service_named("commons")().address == server.url + "/w/api.php"
    monkeypatch.setenv("GEOVR_COMMONS_URL", "localhost")
    with pytest.raises(ServiceError, match="GEOVR_COMMONS_URL must start with http"):
        service_named("commons")()
