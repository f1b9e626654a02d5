import subprocess
import sys
from html.parser import HTMLParser
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from geovr_core import Library
from geovr_core.errors import GeoVRError
from geovr_core.workflows.settings import Settings
from geovr_ui import report, still_map
from geovr_ui.poster import make_poster
from geovr_ui.report import make_report

AWKWARD = "<i>門</i> {{7*7}}"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


def test_a_report_holds_the_verdicts_regions_and_photos_of_all_concepts(planted):
    page = Parsed(make_report(planted.store, [], Settings(radius_km=250, top=3)).html)
    assert "1 of them looks different from region to region: “shrine”" in page.text
    assert "no clear sign that “ball”" in page.text and "radius 250 km" in page.text
    regions = planted.analyze("shrine", radius_km=250, top=3).regions
    assert all(region.name in page.text for region in regions)
    best = [str(photo.id) for region in regions for photo in region.representatives]
    assert page.values("data-photo")[:12] == best and len(page.values("src")) == 36
    assert all(link.startswith(("data:", "#")) for link in page.values("src") + page.values("href"))
    assert "/home/private" not in page.text


def test_users_text_stays_text(collected):
    page = Parsed(make_report(collected.store, [AWKWARD], Settings(region_by="column:site")).html)
    assert AWKWARD in page.text and "@<b>Ødegård</b>" in page.text
    assert not {"script", "i"} & {tag for tag, _ in page.tags}
    assert all(source.startswith("data:image/jpeg") for source in page.values("src"))
    assert not any(link.startswith("javascript") for link in page.values("href"))


def test_flickr_gives_30_open_photos_and_every_top_photo_is_at_least_a_link(collected):
    made = make_report(collected.store, [], Settings(top=10))
    page = Parsed(made.html)
    shown = collected.store.photos.get(page.values("data-photo"))
    assert len(shown) == made.pictures == 30
    assert {photo.license for photo in shown} == {"CC BY 2.0"}
    results = [collected.analyze(concept.name, top=10) for concept in collected.concepts()]
    best = {p for result in results for region in result.regions for p in region.representatives}
    assert {photo.url for photo in best} <= set(page.values("href"))
    assert made.linked == len(best - set(shown))
    assert "not endorsed or certified" in page.text
    assert make_report(collected.store, [], Settings(top=10), any_licence=True).pictures == 30


def test_the_next_open_photo_stands_in_for_a_closed_one_and_shows_its_rank(collected):
    page = Parsed(make_report(collected.store, [AWKWARD], Settings(top=5)).html)
    ranked = [region.representatives for region in collected.analyze(AWKWARD, top=24).regions]
    free = [[photo for photo in photos if photo.license == "CC BY 2.0"][:5] for photos in ranked]
    assert page.values("data-photo") == [str(photo.id) for photos in free for photo in photos]
    deepest = max(photos.index(own[-1]) + 1 for photos, own in zip(ranked, free, strict=True))
    assert deepest > 5 and f"No. {deepest}" in page.text


def test_a_report_computes_no_features_and_tells_of_words_that_lack_them(plant):
    library = plant(
        {"ready": (1, 0), "waiting": (1, 0)}, lambda n: {"vector": None} if n >= 96 else {}
    )
    library.analyze("ready")
    made = make_report(library.store, [], Settings())
    assert made.concepts == 1 and "still being prepared: 1 word" in made.html
    with pytest.raises(GeoVRError, match="still being prepared"):
        make_report(library.store, ["waiting"], Settings())


def test_a_long_report_shows_fewer_photos_of_each_region_and_says_so(planted, monkeypatch):
    monkeypatch.setattr(report, "MOST_PICTURES", 24)
    made = make_report(planted.store, [], Settings())
    assert (made.pictures, made.linked) == (24, 0) and "shows its best 2" in made.html


def test_nothing_to_show_is_said(planted, tmp_path):
    assert (
        "too few photos" in make_report(planted.store, ["ball"], Settings(years=(1900, 1901))).html
    )
    with pytest.raises(GeoVRError, match="no regions"):
        make_poster(planted.inquiry("ball", years=(1900, 1901)))
    with pytest.raises(GeoVRError, match="empty"):
        make_report(Library(tmp_path).store, [], Settings())


@pytest.mark.parametrize(
    ("places", "radius_km"),
    [
        ({"a": (-16.8, 179.5), "b": (-16.8, -179.5)}, 20),
        ({"a": (48.85, 2.29), "b": (48.86, 2.35), "c": (48.89, 2.34)}, 1),
        ({"a": (78.2, 15.6), "b": (-77.8, 166.7), "c": (0, -80)}, 500),
    ],
)
def test_the_map_holds_every_region_with_its_badge_apart(plant, places, radius_km):
    inquiry = plant({"word": (1, 0)}, places=places).inquiry("word", radius_km=radius_km)
    drawn = still_map.still_map(inquiry)
    centres, badges = np.array([(b.anchor, b.spot) for b in drawn.badges]).swapaxes(0, 1)
    assert len(centres) == len(places)
    assert ((centres > 0) & (centres < (still_map.WIDTH, still_map.HEIGHT))).all()
    assert np.ptp(centres, axis=0).max() > 200
    assert all(len(spots) for _, spots in drawn.dots[1:])
    assert np.linalg.norm(badges[0] - badges[1]) > 2 * still_map.BADGE


def test_a_poster_shows_open_photos_and_each_regions_colour(collected):
    inquiry = collected.inquiry(AWKWARD)
    picture = Image.open(BytesIO(make_poster(inquiry).png))
    assert picture.size == (2560, 1440)
    numbers = [int(link.rsplit("/")[-1]) for link in picture.info["Source"].split()]
    assert len(numbers) == 12 and all(number % 3 for number in numbers)
    colours = {f"#{bytes(rgb).hex()}" for _, rgb in picture.convert("RGB").getcolors(2**24)}
    assert {region.colour for region in inquiry.result().regions} <= colours


@pytest.mark.parametrize("regions", [1, 2])
def test_few_regions_fill_both_sides_of_a_poster(plant, regions):
    places = dict([("a", (35.0, 135.8)), ("b", (41.9, 12.5))][:regions])
    library = plant({"word": (1, 0)}, lambda n: {"url": f"https://a.example/{n}"}, places)
    picture = Image.open(BytesIO(make_poster(library.inquiry("word")).png))
    assert len(set(picture.info["Source"].split())) == 18
    white = (np.asarray(picture.convert("L")) == 255)[130:1380]
    assert white[:, 60:570].mean() < 0.1 and white[:, -570:-60].mean() < 0.1


@pytest.mark.filterwarnings("error:Glyph")
def test_a_poster_tells_of_letters_that_no_font_has(plant):
    library = plant({"дом": (1, 0), "word \U0010fffd": (1, 0)})
    assert make_poster(library.inquiry("дом")).warning is None
    assert "no font for 1 character" in make_poster(library.inquiry("word \U0010fffd")).warning


def test_the_command_replaces_its_own_files_only(planted, tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "geovr_ui", "report", *arguments]
        command += ["--library", planted.store.folder]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "mine.html").write_text("mine")
    assert "did not make it" in run("-o", "mine.html").stderr
    assert (tmp_path / "mine.html").read_text() == "mine"
    assert "one concept" in run("-o", "all.png").stderr
    (tmp_path / "old.html").write_text(
        make_report(planted.store, ["ball"], Settings()).html, "utf-8"
    )
    (tmp_path / "old.png").write_bytes(old := make_poster(planted.inquiry("ball")).png)
    assert run("shrine", "-o", "old.html").returncode == 0
    assert run("shrine", "-o", "old.png").returncode == 0
    assert "“shrine” looks different" in (tmp_path / "old.html").read_text("utf-8")
    assert (tmp_path / "old.png").read_bytes() != old
