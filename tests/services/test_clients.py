"""Each client against the recorded replies and its service's own habits."""

import json
import logging
from collections import Counter
from xml.etree import ElementTree

import pytest

from geovr_core.errors import GeoVRError
from geovr_core.sources.record import Skipped
from geovr_core.sources.services import BadKey, Hit, Query, service_named, services
from tests.services.mock_service import KEY, Reply, Shot, shots

ALL = ["commons", "flickr", "inaturalist"]


def search(name, word="house", **options):
    return list(service_named(name)().search(Query(word, **options)))


def ids(results):
    return [int(hit.picture_url.split("/")[-2]) for hit in results if isinstance(hit, Hit)]


def reasons(results):
    return Counter(result.reason for result in results if isinstance(result, Skipped))


@pytest.fixture
def recorded(shared_data):
    return lambda name: json.loads((shared_data / "api-replies" / name).read_text("utf-8"))


def test_services_are_found_by_their_files():
    assert list(services()) == ALL
    with pytest.raises(GeoVRError, match="commons, flickr, inaturalist"):
        service_named("instagram")


@pytest.mark.parametrize("name", ALL)
def test_paging_gives_every_photo_once_with_its_credit(server, name):
    server.shots = shots(520, lat=-33.9, lon=151.2) + shots(5, "tree", first=900)
    results = search(name)
    assert sorted(ids(results)) == list(range(1, 521))
    first = min(results, key=lambda hit: ids([hit]))
    photo = service_named(name)().download(first)
    assert (photo.lat, photo.lon, photo.taken) == (-33.9, 151.2, "2019-05-04T10:20:30")
    assert (photo.service, photo.owner, photo.author.lower()) == (name, f"{name}:owner1", "owner1")
    assert photo.license.startswith("CC BY")
    assert photo.license_url.startswith("https://creativecommons.org/licenses/by")
    assert name in photo.url
    assert photo.content == server.shots[0].picture()
    assert server.downloads == ["/img/1/medium.jpg"]


@pytest.mark.parametrize("name", ALL)
def test_bad_positions_and_closed_licences_are_dropped_with_reasons(server, name):
    server.shots = [
        Shot(1, owner="a", lat=51.4779, lon=0),
        Shot(2, owner="a", lat=None, lon=None),
        Shot(3, owner="a", lat=0, lon=0),
        Shot(4, owner="a", lat=95),
        Shot(5, owner="a", open=False),
        Shot(6, owner="a", extra={"imageinfo": [], "accuracy": "?", "user": None}),
    ]
    results = search(name, open_only=True)
    assert ids(results) == [1]
    assert reasons(results) == {"no position": 3, "no open licence": 1, "incomplete description": 1}


@pytest.mark.parametrize("name", ALL)
def test_a_search_stops_at_its_call_budget(server, name):
    server.shots, server.page_size = shots(100), 5
    client = service_named(name)()
    client.call_budget = 4
    assert 15 <= len(list(client.search(Query("house")))) <= 20
    assert len(server.calls) == 4
    assert "budget of 4 calls" in client.notes[-1]


@pytest.mark.parametrize("name", ALL)
def test_withdrawn_photos_are_told_from_public_ones(server, name):
    server.shots = shots(3)
    client = service_named(name)()
    paths = {hit.record.path: ids([hit]) == [2] for hit in client.search(Query("house"))}
    server.shots[1].public = False
    assert dict(client.withdrawn(list(paths))) == paths


def test_commons_reads_a_recorded_search(server, recorded):
    reply = recorded("commons-search.json")
    reply["query"]["pages"][0]["coordinates"] = [
        {"lat": 1, "lon": 2, "primary": True, "globe": "earth"},
        {"lat": 38.9, "lon": -77.0, "primary": False, "globe": "earth", "type": "camera"},
    ]
    server.script["/commons"] = [Reply(reply)]
    hit, tiff = search("commons")
    assert (hit.record.lat, hit.record.lon, hit.record.taken) == (38.9, -77.0, None)
    assert (hit.record.author, hit.record.license) == ("Civil War Glass Negatives", "Public domain")
    assert hit.picture_url == reply["query"]["pages"][0]["imageinfo"][0]["thumburl"]
    assert tiff.reason == "no position"
    assert server.calls[1].query["gsroffset"] == "2"


def test_commons_reduces_recorded_html_to_text_and_falls_back_on_gps_keys(server, recorded):
    reply = recorded("commons-imageinfo-continue.json")
    for page in reply["query"]["pages"].values():
        page["imageinfo"][0]["thumburl"] = f"{server.url}/img/1/medium.jpg"
    server.script["/commons"] = [Reply(reply)]
    (photo,) = [result.record for result in search("commons") if isinstance(result, Hit)]
    assert (photo.lat, photo.lon, photo.taken) == (49.41158, 8.705512, "2002-04-02T00:00:00")
    assert photo.owner == "commons:Eckhard Henkel"
    assert photo.author == "Photo: Eckhard Henkel / Wikimedia Commons / CC BY-SA 3.0 DE"
    assert photo.license == "CC BY-SA 3.0 DE"


def test_commons_hides_hidden_text_and_unsafe_links(server):
    page = server.commons_page(Shot(1, owner='Ann<div style="display: none;">QS:P</div> &amp; Bo'))
    page["imageinfo"][0]["descriptionurl"] = "javascript:alert(1)"
    page["imageinfo"][0]["extmetadata"]["DateTimeOriginal"] = {"value": "Taken on 7 May 2011"}
    server.script["/commons"] = [Reply({"batchcomplete": True, "query": {"pages": [page]}})]
    photo = search("commons")[0].record
    assert (photo.author, photo.url, photo.taken) == ("Ann & Bo", photo.path, "2011-05-07T00:00:00")


def test_commons_merges_the_parts_of_a_batch(server):
    one, two = (server.commons_page(shot, shot.id) for shot in shots(2))
    older = [one["imageinfo"][0] | {"thumburl": f"{server.url}/img/99/medium.jpg"}]
    late = [{"pageid": 1, "imageinfo": older}, {"pageid": 2, "coordinates": two.pop("coordinates")}]
    server.script["/commons"] = [
        Reply(
            {"continue": {"cocontinue": "2|7", "continue": "||"}, "query": {"pages": [two, one]}}
        ),
        Reply({"batchcomplete": True, "continue": {"gsroffset": 50}, "query": {"pages": late}}),
    ]
    assert ids(search("commons")) == [1, 2]
    assert [call.query.get("cocontinue") for call in server.calls] == [None, "2|7", None]


def test_commons_goes_past_an_empty_page_and_stops_at_a_repeated_one(server):
    def page(numbers, offset):
        pages = [server.commons_page(Shot(number), number) for number in numbers]
        onward = {"gsroffset": offset}
        return Reply({"batchcomplete": True, "continue": onward, "query": {"pages": pages}})

    server.script["/commons"] = [page([1], 50), page([], 100), *[page([1, 2], 150)] * 9]
    assert ids(search("commons")) == [1, 2]
    assert len(server.calls) == 4


def test_commons_falls_back_on_other_filters(server, recorded):
    server.shots = shots(2)
    server.script["/commons"] = [Reply(recorded("commons-error.json")), Reply({"batchcomplete": 1})]
    assert ids(search("commons")) == [1, 2]
    assert [call.query["gsrsearch"] for call in server.calls] == [
        "house filetype:bitmap haswbstatement:P1259",
        "house filetype:bitmap hastemplate:Location",
        "house filetype:bitmap",
    ]


def test_commons_drops_other_globes_and_whole_countries(server):
    spot = {"lat": 10, "lon": 20, "primary": True, "globe": "earth"}
    server.shots = [
        Shot(1, extra={"coordinates": [spot | {"globe": "moon"}]}),
        Shot(2, extra={"coordinates": [spot | {"type": "country"}]}),
    ]
    assert reasons(search("commons")) == {"no position": 1, "position too coarse": 1}


def test_words_are_not_read_as_search_operators(server):
    search("commons", '-insource:"x*" OR t-shirt')
    search("flickr", "-palm, tree")
    search("flickr", "Palm Tree", by_tag=True)
    assert server.calls[0].query["gsrsearch"].startswith("insource x or t-shirt filetype:")
    assert server.calls[-2].query["text"] == "palm tree"
    assert server.calls[-1].query["tags"] == "palmtree"


def test_flickr_reads_recorded_searches(server, shared_data, recorded):
    tree = ElementTree.parse(shared_data / "api-replies" / "flickr-search-geo.xml")
    photos = [photo.attrib for photo in tree.iter("photo")]
    server.script["/flickr"] = [
        Reply({"stat": "ok", "photos": {"pages": "2", "total": "56", "photo": photos}}),
        Reply(recorded("flickr-search-no-geo.json")),
    ]
    results = search("flickr")
    precise = [photo["id"] for photo in photos if int(photo["accuracy"]) >= 11]
    kept = [result.record for result in results if isinstance(result, Hit)]
    assert [photo.url.rsplit("/")[-1] for photo in kept] == precise
    assert reasons(results)["position too coarse"] >= 1
    assert len(results) == 26 + 30
    assert (kept[0].lat, kept[0].author) == (-37.745004, "raaen99")
    assert (kept[0].license, kept[0].tags[0]) == ("All rights reserved", "rose")


def test_flickr_goes_past_an_empty_page_and_stops_at_repeated_ones(server):
    def page(*numbers):
        photos = [server.flickr_photo(Shot(number)) for number in numbers]
        return Reply({"stat": "ok", "photos": {"pages": 99, "total": 900, "photo": photos}})

    server.script["/flickr"] = [page(1), page(), *[page(1, 2)] * 9]
    assert ids(search("flickr")) == [1, 2]
    assert len(server.calls) == 5


def test_flickr_slices_by_year_to_pass_its_4000_results(server):
    server.shots = shots(4000) + shots(300, first=5000, uploaded=1_200_000_000)
    assert len(ids(search("flickr"))) == 4300


def test_a_flickr_key_is_never_logged_or_quoted(server, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    server.script["/flickr"] = [Reply(KEY.encode(), 500)]
    search("flickr")
    monkeypatch.setenv("FLICKR_API_KEY", KEY[::-1])
    with pytest.raises(BadKey, match="rejected the API key") as caught:
        search("flickr")
    assert len(server.calls) == 3
    assert caught.value.__context__ is None
    assert caplog.text
    assert not any(key in caplog.text + str(caught.value) for key in (KEY, KEY[::-1]))


def test_inaturalist_reads_recorded_replies(server, recorded):
    results = [
        recorded(name)["results"][0]
        for name in ("inat-observations-obscured.json", "inat-observations.json")
    ]
    server.script["/inat/taxa/autocomplete"] = [Reply(recorded("inat-taxa-autocomplete.json"))]
    server.script["/inat/observations"] = [
        Reply({"total_results": 9, "results": results}),
        Reply(recorded("inat-empty.json")),
    ]
    client = service_named("inaturalist")()
    obscured, hit = client.search(Query("vespidae"))
    assert obscured.reason == "position obscured"
    assert (hit.record.lat, hit.record.lon) == (50.0949055, -104.71929167)
    assert (hit.record.author, hit.record.license) == ("samroom", "CC BY-NC")
    assert hit.picture_url == "https://static.inaturalist.org/photos/92152429/medium.jpg?1598551272"
    assert server.calls[-1].query.items() >= {("taxon_id", "52747"), ("id_below", "57754375")}
    assert "(Vespidae)" in client.notes[0]


def test_inaturalist_takes_no_taxon_that_merely_starts_with_the_word(server):
    server.shots = shots(2, "house sparrow")
    assert search("inaturalist") == []
    assert server.calls[-1].query["q"] == "house"


def test_inaturalist_drops_coarse_and_unlicensed_photos_and_stops_at_a_repeat(server):
    server.shots = [
        Shot(1),
        Shot(2, open=False),
        Shot(3, extra={"public_positional_accuracy": 50_000}),
    ]
    page = {"total_results": 900, "results": [server.observation(shot) for shot in server.shots]}
    server.script["/inat/observations"] = [Reply(page)] * 9
    assert reasons(search("inaturalist")) == {"no open licence": 1, "position too coarse": 1}
    assert len(server.calls) == 3
