import json
import threading

import pytest

from geovr_core.api import Library
from geovr_core.errors import GeoVRError
from geovr_core.workflows.word_lists import concepts_of, read_word_list, starter_words
from tests.services.mock_service import KEY, Reply, Shot, shots


@pytest.fixture
def collect(library):
    return lambda *words, **options: library.collect(*words, index=False, **options)


def owners(library, concept):
    return sorted(photo.owner for photo in library.photos(concept))


def test_paging_goes_on_until_the_limit_is_filled(server, library, collect):
    server.shots = (
        shots(70, owner="prolific") + shots(40, first=100, lat=None) + shots(200, first=200)
    )
    (house,) = collect("house", limit=30)
    assert (house.photos, house.added, house.error) == (30, 30, None)
    assert house.dropped == {"over the limit for one photographer": 50, "no position": 40}
    assert owners(library, "house").count("commons:prolific") == 20
    assert (len(server.calls), len(server.downloads)) == (3, 30)


def test_bad_pictures_are_counted_and_replaced(server, collect):
    server.shots = shots(9)
    whole = server.shots[0].picture()
    server.script["/img/1/medium.jpg"] = [Reply(whole, cut_at=300)] * 9
    server.script["/img/2/medium.jpg"] = [Reply(whole[: len(whole) * 3 // 4])]
    server.script["/img/3/medium.jpg"] = [Reply(b"<html>", headers={"Content-Type": "image/jpeg"})]
    server.script["/img/4/medium.jpg"] = [Reply(status=404)]
    server.script["/img/5/medium.jpg"] = [Reply(status=429)] * 3
    (house,) = collect("house", limit=4)
    assert (house.photos, house.error) == (4, None)
    assert house.dropped == {
        "download failed": 1,
        "not a readable picture": 2,
        "download refused (Wikimedia Commons refused the request (HTTP 404))": 1,
    }


def test_a_dead_image_host_ends_the_word_early(server, collect):
    server.shots = shots(300)
    for shot in server.shots:
        server.script[f"/img/{shot.id}/medium.jpg"] = [Reply(status=503)] * 9
    assert "having trouble" in collect("house")[0].error
    assert len(server.downloads) < 60


def test_words_and_services_merge_into_one_concept(server, library, collect):
    server.shots = shots(9) + shots(2, "maison", first=20) + shots(1, "家", first=30)
    (house,) = collect(
        "house + maison", "家", concept="Home", source=["commons", "flickr"], limit=6
    )
    assert (house.concept, house.words, house.photos) == ("Home", ["house", "maison", "家"], 12)
    assert [photo.service for photo in library.photos("home")].count("flickr") == 6


def test_collecting_again_downloads_nothing_twice_and_keeps_the_cap(server, library, collect):
    server.shots = shots(5, owner="ann")
    collect("house", per_photographer=3)
    server.shots.reverse()
    (again,) = collect("house", per_photographer=3)
    server.shots.reverse()
    (other,) = collect("house", per_photographer=3, concept="homes")
    assert (again.photos, again.added, other.photos) == (3, 0, 3)
    assert len(server.downloads) == len(library.photos()) == 3


def test_a_failing_word_does_not_stop_the_rest_and_only_it_is_tried_again(server, geovr):
    server.shots = shots(2) + shots(2, "tree", first=10) + shots(2, "cat", first=20)
    server.script["/commons"] = [None, *[Reply(status=500)] * 4]
    command = ("collect", "house", "tree", "cat", "--no-index", "--json")
    message, output = geovr(*command)
    assert message.startswith("geovr: 1 of 3 words failed (tree). Wikimedia Commons is having")
    assert [each["photos"] for each in json.loads(output)] == [2, 0, 2]
    server.requests.clear()
    status, output = geovr(*command)
    assert (status, [each["photos"] for each in json.loads(output)]) == (0, [2, 2, 2])
    assert [call.query["gsrsearch"].split()[0] for call in server.calls] == ["tree"]


def test_no_network_a_bad_key_and_no_results_have_their_own_messages(
    server, geovr, monkeypatch, closed_port
):
    def message(word, source):
        return geovr("collect", word, "--source", source)[0]

    server.shots = shots(3, lat=None)
    assert "No photos of “zzz” were found on Wikimedia Commons" in message("zzz", "commons")
    assert "was usable: 3 no position" in message("house", "commons")
    monkeypatch.setenv("GEOVR_INATURALIST_URL", closed_port)
    assert "Cannot reach iNaturalist" in message("house", "inaturalist")
    monkeypatch.setenv("FLICKR_API_KEY", "wrong")
    server.requests.clear()
    assert "Flickr rejected the API key" in message("house, tree, cat", "flickr")
    assert len(server.calls) == 1
    monkeypatch.delenv("FLICKR_API_KEY")
    assert "Set FLICKR_API_KEY" in message("house", "flickr")
    assert geovr("concepts", "--json") == (0, "[]\n")


def test_the_flickr_key_is_nowhere_in_the_library(server, store, collect):
    server.shots = shots(3)
    server.script["/flickr"] = [None, *[Reply(KEY.encode(), 500)] * 4]
    assert [each.photos for each in collect("house", "tree", source="flickr")] == [3, 0]
    files = [path for path in store.folder.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)


def test_open_only(server, geovr, library):
    server.shots = [Shot(1, owner="a"), Shot(2, owner="a", open=False)]
    _, output = geovr("collect", "house", "--source", "flickr", "--open-only", "--no-index")
    assert output == "house: 1 photo, 1 new\n  Left out: 1 no open licence.\n"
    assert [photo.license for photo in library.photos()] == ["CC BY 2.0"]


def test_the_starter_list_runs_unattended(server, geovr):
    words = starter_words()
    assert len(set(words)) == 350
    server.shots = [Shot(number, word, "ann") for number, word in enumerate(words) if number != 7]
    message, output = geovr("collect", "--starter", "--no-index", "--json")
    assert f"1 of 350 words failed ({words[7]})" in message
    assert sum(each["photos"] for each in json.loads(output)) == 349


def test_word_lists_as_people_save_them(server, geovr, tmp_path):
    file = tmp_path / "words.txt"
    file.write_text('# Mine\r\nhouse + 家\r\n\r\n "palm  tree" ,House\r\n', "utf-8-sig")
    _, output = geovr("collect", "--words-file", str(file), "--json")
    assert [each["words"] for each in json.loads(output)] == [["house", "家"], ["palm tree"]]
    file.write_text("café", "utf-16")
    assert read_word_list(file) == ["café"]
    file.write_bytes(b"PK\x03\x04\x14\0\0\0\x08\0")  # A workbook.
    assert "ordinary characters" in geovr("collect", "--words-file", str(file))[0]


@pytest.mark.parametrize("text", ["", " , +", "x" * 101, "a\0b", "cat (drawn)", "a," * 2001])
def test_unusable_words_are_refused(text):
    with pytest.raises(GeoVRError):
        concepts_of([text])


def test_features_are_computed_and_the_concept_explored_while_it_grows(server, store):
    server.shots = shots(48)
    indexed, explored = threading.Event(), []

    def hold_back(request):
        while not store.catalogue.value("SELECT count(*) FROM features"):
            if indexed.wait(0.05):
                return
        explored.append(Library(store.folder).analyze("house").photos)

    server.script["/img/48/medium.jpg"] = [hold_back]
    try:
        Library(store.folder).collect("house")
    finally:
        indexed.set()
    assert 0 < explored[0] < 48
    assert store.catalogue.value("SELECT count(DISTINCT picture_id) FROM features") == 48


def test_refresh_drops_what_has_gone_private_and_nothing_when_a_service_is_down(
    server, store, library, collect, geovr
):
    server.shots = shots(3)
    collect("house", source=["commons", "flickr", "inaturalist"])
    server.shots[1].public = False
    server.script["/flickr"] = [None, *[Reply(status=503)] * 4]
    assert "Flickr is having trouble" in geovr("refresh")[0]
    assert [photo.service for photo in library.photos()].count("flickr") >= 2
    assert geovr("refresh") == (0, "Checked 9 photos and dropped 3.\n")
    assert {owner[-1] for owner in owners(library, "house")} == {"1", "3"}
    assert len(list(store.pictures.folder.rglob("*.jpg"))) == 2


def test_the_check_of_the_services(server, geovr, library, monkeypatch):
    server.shots = shots(1)
    monkeypatch.delenv("FLICKR_API_KEY")
    message, output = geovr("check-services", "--json")
    assert [check["outcome"] for check in json.loads(output)] == ["works", "skipped", "failed"]
    assert message == "geovr: The check failed for inaturalist."
    assert library.photos() == []
