import json
import subprocess
import sys
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Outline
from PIL import Image

from geovr_core.analysis.sphere import distance_km, lat_lon, unit_vectors
from geovr_core.analysis.split import held_out
from geovr_core.errors import GeoVRError
from geovr_core.sources.table import read_table
from geovr_core.workflows.export import file_name
from geovr_core.workflows.outlines import circle_rings

AWKWARD = "<i>門</i> {{7*7}}"


def manifest(folder):
    return pd.read_csv(folder / "manifest.csv", encoding="utf-8-sig")


def pictures(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*.jpg")}


def test_each_region_gets_its_best_photos_split_by_photographer(planted, tmp_path):
    planted.export("shrine", tmp_path, per_region=20)
    rows, result = manifest(tmp_path), planted.analyze("shrine", top=20)
    assert pictures(tmp_path) == set(rows.path)
    for region in result.regions:
        own = rows[rows.region == region.number]
        assert list(own.id) == [photo.id for photo in region.representatives]
        assert own.path.str.split("/").str[0].nunique() == 1
        assert 0.1 <= (own.split == "test").mean() <= 0.3
    assert rows.groupby("owner").split.nunique().max() == 1
    assert not Image.open(tmp_path / rows.path[0]).getexif()
    assert not any(b"/home/private" in path.read_bytes() for path in tmp_path.glob("*.*"))


def test_the_saved_settings_reproduce_the_set(planted, tmp_path):
    planted.export("shrine", tmp_path / "a", radius_km=90, alpha=0.5, top=7, pins=[(42, 12.5)])
    saved = json.loads((tmp_path / "a" / "settings.json").read_text())
    planted.export(
        saved["concept"], tmp_path / "b", per_region=saved["per_region"], **saved["settings"]
    )
    assert len(manifest(tmp_path / "a")) == 4 * 7
    assert manifest(tmp_path / "a").equals(manifest(tmp_path / "b"))
    assert saved["training"]["verdict"] == "helps"


def test_the_classic_order_gives_a_region_only_its_own_photos(planted, tmp_path):
    planted.export("ball", tmp_path, method="classic")
    rows = manifest(tmp_path)
    assert len(rows) == 96
    assert rows.groupby("region").lat.agg(np.ptp).max() < 0.1


def test_the_manifest_can_be_imported_again(planted, tmp_path):
    planted.export("ball", tmp_path, per_region=2)
    records = list(read_table(tmp_path / "manifest.csv"))
    assert [record.concepts for record in records] == [("ball",)] * 8


def test_closed_photos_of_a_service_are_links_unless_asked_for(collected, tmp_path):
    dataset = collected.export(AWKWARD, tmp_path / "open")
    rows = manifest(tmp_path / "open")
    assert (rows.path.isna() == (rows.license == "All rights reserved")).all()
    assert dataset.linked == 32 and len(pictures(tmp_path / "open")) == 64
    assert rows.url.notna().all()
    assert "not endorsed" in (tmp_path / "open" / "README.txt").read_text("utf-8")
    collected.export(AWKWARD, tmp_path / "all", any_licence=True)
    assert len(pictures(tmp_path / "all")) == 96


def test_imported_photos_leave_whatever_their_licence(plant, tmp_path):
    library = plant({"mine": (1, 0)}, lambda _: {"license": "All rights reserved", "owner": "me"})
    assert library.export("mine", tmp_path).linked == 0
    assert set(manifest(tmp_path).split) == {"train", "test"}


def test_users_text_is_neither_a_path_nor_a_formula(collected, tmp_path):
    collected.export(AWKWARD, tmp_path / "set", region_by="column:site")
    rows = manifest(tmp_path / "set")
    folders = {path.name[3:] for path in (tmp_path / "set").iterdir() if path.is_dir()}
    assert folders == {"up", "con", "東京-x", "a-b"}
    assert [path.name for path in tmp_path.iterdir()] == ["set"]
    assert rows.title[0].startswith("'=1+1") and rows.title[0].endswith("東京\nsecond line")
    assert rows.author[0].startswith("'@") and rows.lon.min() < -76


@given(st.text())
def test_any_text_makes_a_plain_file_name(text):
    name = file_name(text)
    assert 0 < len(name.encode()) < 255
    assert not set(name) & set('/\\:*?"<>|. \0\n')


@pytest.mark.parametrize("target", ["", "README.txt", "missing/.."])
def test_nothing_is_overwritten(planted, tmp_path, target):
    (tmp_path / "README.txt").write_text("mine")
    with pytest.raises(GeoVRError, match="nothing is overwritten"):
        planted.export("ball", tmp_path / target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failure_leaves_nothing_and_the_zip_equals_the_folder(planted, tmp_path):
    dataset = planted.export("ball", tmp_path / "set", per_region=3)
    archive = ZipFile(BytesIO(dataset.zipped()))
    files = [path for path in (tmp_path / "set").rglob("*") if path.is_file()]
    assert {name: archive.read(name) for name in archive.namelist()} == {
        f"ball/{path.relative_to(tmp_path / 'set').as_posix()}": path.read_bytes() for path in files
    }
    damaged = replace(dataset, pictures=dataset.pictures | {"last.jpg": tmp_path / "gone.jpg"})
    with pytest.raises(GeoVRError, match="geovr check"):
        damaged.write(tmp_path / "new" / "set")
    assert not (tmp_path / "new").exists()


def test_a_concept_with_no_region_is_refused(planted, tmp_path):
    with pytest.raises(GeoVRError, match="no photos in any region"):
        planted.export("ball", tmp_path / "set", years=(1900, 1901))
    assert not (tmp_path / "set").exists()


def test_regions_are_geojson_cut_at_the_date_line(planted, tmp_path):
    planted.export("ball", tmp_path, per_region=1)
    features = json.loads((tmp_path / "regions.geojson").read_text())["features"]
    parts = {round(f["properties"]["lat"]): len(f["geometry"]["coordinates"]) for f in features}
    assert parts == {35: 1, 42: 1, -12: 1, -17: 2}


@given(st.floats(-90, 90), st.floats(-180, 180), st.floats(1, 3000))
def test_an_outline_holds_just_the_points_within_the_radius(lat, lon, radius_km):
    centre = unit_vectors(lat, lon)
    points = centre + np.random.default_rng(0).normal(size=(300, 3)) * radius_km / 6371
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    rings, spots = circle_rings(lat, lon, radius_km), np.column_stack(lat_lon(points)[::-1])
    inside = np.any([Outline(ring).contains_points(spots) for ring in rings], axis=0)
    reach = distance_km(points, centre) / radius_km
    assert inside[reach < 0.9].all() and not inside[reach > 1.1].any()
    assert all((ring[0] == ring[-1]).all() and (abs(ring) <= (180, 90)).all() for ring in rings)


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 3)), min_size=1, max_size=80))
def test_a_split_keeps_voices_whole_and_leaves_every_region_training_photos(photos):
    voices, regions = np.array(photos).T
    tested = held_out(voices, regions, 0.2)
    assert not set(voices[tested]) & set(voices[~tested])
    assert set(regions[~tested]) == set(regions)


def test_the_command_prints_the_training_answer_as_json(planted, tmp_path):
    command = [sys.executable, "-m", "geovr_ui", "export", "shrine", "--json", "--library"]
    command += [str(planted.store.folder), "-o"]
    printed = json.loads(subprocess.check_output([*command, tmp_path / "all"]))
    assert (printed["pictures"], printed["training"]["verdict"]) == (96, "helps")
    assert printed["training"]["interval"][0] > 0
    printed = json.loads(subprocess.check_output([*command, tmp_path / "five", "--top", "5"]))
    assert printed["pictures"] == 20
