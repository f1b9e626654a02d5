"""The commands that study words, run as users run them."""

import csv
import json
import subprocess
import sys

import pytest

HOUSE = "house (drawn)"
PHOTO = {"path", "lat", "lon", "owner", "taken", "title"}
SCORES = {"concept", "photos", "verdict", "regional_share", "interval", "p_value"}


@pytest.fixture(scope="module")
def geovr(sample_library, copy_of):
    folder = copy_of(sample_library).store.folder

    def run(*arguments, succeeds=True):
        command = [sys.executable, "-m", "geovr_ui", *arguments, "--library", str(folder)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=succeeds)
        return done.stdout if succeeds else done

    return run


def test_photos(geovr):
    photos = json.loads(geovr("photos", HOUSE, "--json"))
    assert len(photos) > 100
    assert all(photo.keys() >= PHOTO for photo in photos)


def test_analyze(geovr, sample_library):
    result = json.loads(geovr("analyze", HOUSE, "--radius", "750", "--top", "3", "--json"))
    assert result.keys() >= SCORES | {"visual_regionality", "background", "pair_contrasts"}
    expected = sample_library.analyze(HOUSE, radius_km=750, top=3)
    assert result["regional_share"] == expected.regional_share
    for region, twin in zip(result["regions"], expected.regions, strict=True):
        assert (region["name"], region["lat"], region["photos"]) == (
            twin.name,
            twin.lat,
            twin.photos,
        )
        assert [p["path"] for p in region["representatives"]] == [
            p.path for p in twin.representatives
        ]
    assert "looks different from region to region" in geovr("analyze", HOUSE.upper())


def test_rank(geovr):
    rows = json.loads(geovr("rank", "--json"))
    assert all(row.keys() >= SCORES | {"q_value", "visual_regionality"} for row in rows)
    shares = [row["regional_share"] for row in rows]
    assert shares[-1] is None
    assert shares[:-1] == sorted(shares[:-1], reverse=True)
    table = list(csv.DictReader(geovr("rank", "--csv").splitlines()))
    assert [float(line["regional_share"]) for line in table[:-1]] == shares[:-1]


def test_classic_ranks_by_visual_regionality(geovr):
    rows = json.loads(geovr("rank", "--method", "classic", "--features", "dinov2", "--json"))
    scores = [row["visual_regionality"] for row in rows[:-1]]
    assert scores == sorted(scores, reverse=True)


def test_evidence(geovr):
    comparison = json.loads(geovr("compare", HOUSE, "1", "2", "--json"))
    assert comparison["p_value"] < 0.05
    assert all(side["photos"] and side["tags"] for side in comparison["sides"])
    assert len(json.loads(geovr("stability", HOUSE, "--json"))) == 144


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["analyze", "hause"], "house (drawn)"),
        (["analyze", HOUSE, "--radius", "-5"], "from 1 to 3000"),
        (["analyze", HOUSE, "--alpha", "much"], "--alpha"),
        (["analyze", HOUSE, "--pin", "Kyoto"], "35.0,135.8"),
        (["compare", HOUSE, "1", "99"], "two different regions"),
        (["rank", "--json", "--csv"], "not both"),
    ],
)
def test_a_mistake_is_one_line(geovr, arguments, cause):
    done = geovr(*arguments, succeeds=False)
    assert done.returncode
    assert not done.stdout
    (line,) = done.stderr.splitlines()
    assert cause in line


def test_opening_a_library_loads_no_compiler():
    heavy = "{'numba', 'sklearn', 'pandas', 'streamlit'} & set(sys.modules)"
    script = f"import sys; from geovr_core import Library; print(*{heavy})"
    assert not subprocess.check_output([sys.executable, "-c", script]).strip()
