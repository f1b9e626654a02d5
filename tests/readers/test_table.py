import csv
import json
import struct
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from geovr_core.errors import GeoVRError
from geovr_core.sources import table_file
from geovr_core.sources.table import read_table
from geovr_core.sources.table_file import load_table
from tests.photo_files import write_photo

CLEAN = "path,lat,lon,title\nimg/a.jpg,48.8584,2.2945,Café\nimg/b.jpg,-33.5,-70.25,São Paulo\n"
EXPECTED = [("a.jpg", 48.8584, 2.2945, "Café"), ("b.jpg", -33.5, -70.25, "São Paulo")]
ROWS = [(f"img/{name}", *rest) for name, *rest in EXPECTED]
NAMES = ["path", "lat", "lon", "title"]


@pytest.fixture
def folder(tmp_path):
    for name in "abc":
        write_photo(tmp_path / "img" / f"{name}.jpg")
    return tmp_path


@pytest.fixture
def read(folder):
    def read(content, name="photos.csv", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_table(folder / name, **options))

    return read


def essentials(records):
    return [(Path(r.path).name, r.lat, r.lon, r.title) for r in records]


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": "\ufeff" + CLEAN.replace(",", ";").replace(".", ",").replace(",jpg", ".jpg"),
    "tabs": CLEAN.replace(",", "\t"),
    "Windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Photos, 2024\nAuthor,Ann\n\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n \n"),
    "trailing separators": CLEAN.replace("\n", ",\n").replace("title,", "title"),
    "spaces": CLEAN.replace(",", " , "),
    "other names": CLEAN.replace("path,lat,lon", "File Name,GPS_Latitude (°),LNG"),
    "other order": "\n".join(",".join(row.split(",")[::-1]) for row in CLEAN.splitlines()),
    "two files joined": CLEAN.replace("\nimg/b", "\npath,lat,lon,title\nimg/b"),
    "backslashes": CLEAN.replace("img/", ".\\IMG\\").replace(".jpg", ".JPG"),
    "another machine": CLEAN.replace("img/", "C:\\Users\\Ann\\img\\"),
    "file addresses": CLEAN.replace("img/", "file:///C:/My%20photos/img/"),
    "hemispheres": CLEAN.replace("-33.5,-70.25", "33°30′S,W 70 15"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "one position column": 'path,GPS Position,title\nimg/a.jpg,"48.8584, 2.2945",Café\n'
    "img/b.jpg,33.5 S 70.25 W,São Paulo",
    "separate hemispheres": "path,lat,lon,title,GPSLatitudeRef,GPSLongitudeRef\n"
    "img/a.jpg,48.8584,2.2945,Café,N,E\nimg/b.jpg,33.5,70.25,São Paulo,South,West",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_text_tables_as_people_save_them(read, form):
    assert essentials(read(SAVED_AS[form])) == EXPECTED


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("東京の古い家", "cp932"), ("Старый дом в Москве", "cp1251"), ("München, Straße", "cp1252")],
)
def test_excel_encodings_of_other_countries(read, title, encoding):
    assert read(f"path;title\nimg/a.jpg;{title}".encode(encoding))[0].title == title


def test_a_workbook_with_notes_and_a_title(folder):
    book = openpyxl.Workbook()
    book.active.append(["Read", "me"])
    sheet = book.create_sheet()
    for row in [["Photos"], [], NAMES, ROWS[0], [], ROWS[1], ["gone.jpg"]]:
        sheet.append([None, *row])
    book.save(folder / "photos.XLSX")
    *records, skipped = read_table(folder / "photos.XLSX")
    assert essentials(records) == EXPECTED
    assert skipped.reason.startswith("row 7: file not found")


def test_parquet_with_lists_and_times(folder):
    frame = pd.DataFrame(ROWS, columns=NAMES)
    frame = frame.assign(tags=[["old town", "sea"], []], date=pd.to_datetime(["2024-01-31", None]))
    frame.to_parquet(folder / "photos.parquet")
    records = list(read_table(folder / "photos.parquet"))
    assert essentials(records) == EXPECTED
    assert [(r.tags, r.taken) for r in records] == [
        (("old town", "sea"), "2024-01-31T00:00:00"),
        ((), None),
    ]


def test_geoparquet(folder):
    points = [struct.pack("<BIdd", 1, 1, lon, lat) for _, lat, lon, _ in ROWS]
    table = pa.table({"path": [r[0] for r in ROWS], "title": [r[3] for r in ROWS], "g": points})
    geo = {"geo": json.dumps({"primary_column": "g", "columns": {"g": {}}})}
    parquet.write_table(table.replace_schema_metadata(geo), folder / "photos.parquet")
    assert essentials(read_table(folder / "photos.parquet")) == EXPECTED


def test_geojson_has_longitude_first_and_only_points(read):
    def feature(path, coordinates, title=None):
        geometry = coordinates and {"coordinates": coordinates}
        return {"geometry": geometry, "properties": {"path": path, "title": title}}

    features = [feature(path, [lon, lat, 30], title) for path, lat, lon, title in ROWS]
    features += [feature("img/c.jpg", None), feature("img/d.jpg", [[1, 2], [3, 4]])]
    line, *records = read(json.dumps({"features": features}), "photos.geojson")
    assert essentials(records) == [*EXPECTED, ("c.jpg", None, None, None)]
    assert line.reason == "row 4: its geometry is not a point"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "empty"),
        ("t.csv", "path,lat,lon\n", "no rows"),
        ("t.csv", "path,lat,lon\nimg/a.jpg,48,8584,2,2945\n", "row 2: too many fields"),
        ("t.csv", "path,lat,lon,title,tags\nimg/a.jpg,48,85,2,29,,\n", "too many fields"),
        ("t.csv", "path,lat,lon\nimg/a.jpg,139.69,35.68\n", "columns look swapped"),
        ("t.csv", "path,lat,lon\na,2.3,48.8\nb,139.7,35.7\nc,151.2,-33.9", "columns look swapped"),
        ("t.csv", "path,lat,east\nimg/a.jpg,1,2\n", "Only one of latitude and longitude"),
        ("t.csv", "foo,lat,lon\nimg/a.jpg,1,2\n", "No column names the photo files.*foo"),
        ("t.csv", 'path,title\nimg/a.jpg,"open\nimg/b.jpg,x\n', "Line 2 .* unclosed quote"),
        ("t.xlsx", CLEAN, "t.xlsx is damaged"),
        ("t.parquet", CLEAN, "t.parquet is damaged"),
        ("t.geojson", '{"features": [', "t.geojson is damaged"),
        ("t.geojson", '{"crs": "EPSG:3857", "features": []}', "not in degrees"),
        ("t.xls", CLEAN, "save it as"),
    ],
)
def test_faults_of_the_whole_file_raise_before_any_record(folder, name, content, message):
    (folder / name).write_text(content, encoding="utf-8")
    with pytest.raises(GeoVRError, match=message) as raised:
        read_table(folder / name)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("img/c.jpg,95,10,", "latitude 95"),
        ("img/c.jpg,10,400,", "longitude 400"),
        ("img/c.jpg,near 10,4,", "“near 10” is not in degrees"),
        ("img/c.jpg,1,5,2,5,x", "too many fields"),
        ("img/gone.jpg,1,2,", "file not found"),
        ("other/a.jpg,1,2,", "file not found"),
        (",1,2,", "path is empty"),
        ("https://example.org/c.jpg,1,2,", "web addresses"),
        ("img/a.jpg,1,2,", "same file as row 2"),
        ("x" * 300 + "/y.jpg,1,2,", "file not found"),
    ],
)
def test_a_faulty_row_is_skipped_by_its_number(read, row, reason):
    records = read(CLEAN + row)
    (skipped,) = [record for record in records if hasattr(record, "reason")]
    assert skipped.reason.startswith("row 4: ") and reason in skipped.reason
    assert essentials(record for record in records if record is not skipped) == EXPECTED


def test_limits_are_named(read, monkeypatch):
    monkeypatch.setattr(table_file, "MAX_ROWS", 1)
    with pytest.raises(GeoVRError, match="limit of 1 rows"):
        read(CLEAN)
    with pytest.raises(GeoVRError, match="limit of 1 rows"):
        read(CLEAN * 20)
    assert len(read('path,title\nimg/a.jpg,"' + "line\n" * 50 + '"' + "\n," * 50)) == 1
    monkeypatch.setattr(table_file, "MAX_TABLE_BYTES", 10)
    with pytest.raises(GeoVRError, match="limit of 10 bytes"):
        read(CLEAN)


def test_text_stays_text(read):
    records = read("path,id,title\nimg/a.jpg,007,NA\nimg/b.jpg,008,None\n")
    assert [(r.columns["id"], r.title) for r in records] == [("007", "NA"), ("008", "None")]


@given(
    st.lists(st.text("aé東=,;\t|\"'\n 0", max_size=12).map(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_title_survives_any_delimiter(tmp_path_factory, titles, delimiter):
    path = tmp_path_factory.getbasetemp() / "titles.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("path", "title"), *enumerate(titles)])
    assert list(load_table(path)["title"]) == titles


def test_gaps_are_filled_from_the_file_and_never_by_guess(read, folder):
    write_photo(folder / "img/a.jpg", (10, 20), taken="2020:01:02 03:04:05")
    a, b, c = read("path,lat,lon,date\nimg/a.jpg,0,0,\nimg/b.jpg,5,,\nimg/c.jpg,n/a,,01/02/2024")
    assert (a.lat, a.lon, a.taken) == (10, 20, "2020-01-02T03:04:05")
    assert b.lat is None and "only one of" in b.note
    assert c.lat is None and c.taken is None and "day or the month" in c.note


def test_columns_can_be_picked(read):
    text = "Bild,N,O,Wort,title\nimg/a.jpg,1,2,old house; roof,x"
    columns = {"path": "bild", "lat": "N", "lon": "O", "title": None}
    (record,) = read(text, columns=columns, concept_column="Wort", owner="Ann")
    assert (record.lat, record.lon, record.owner, record.title) == (1, 2, "Ann", None)
    assert record.concepts == ("old house", "roof")
    with pytest.raises(GeoVRError, match=r"no column “word”\. Its columns are: Bild, N"):
        read(text, concept_column="word")


def test_where_concepts_come_from(read):
    text = "path,concept,tags\nimg/a.jpg,house,red roof\nimg/a.jpg,garden,"
    assert read(text)[0].concepts == ("house", "garden")
    assert read(text, concept="x")[0].concepts == ("x",)
    assert read(text, concept_column="tags")[0].concepts == ("red", "roof")
    assert read(CLEAN, "temples.csv")[0].concepts == ("temples",)


def test_links_are_web_addresses_only(read):
    (record,) = read("path,url,license\nimg/a.jpg,javascript:alert(1),4.0")
    assert (record.url, record.license) == (None, "CC BY 2.0")


def test_photos_in_another_folder(read, folder):
    assert read("path\na.jpg", photos=folder / "img")[0].path == str(folder / "img" / "a.jpg")


def test_the_flickr_table(shared_data):
    records = list(read_table(shared_data / "flickr3k" / "photos.csv"))
    frame = pd.read_csv(shared_data / "flickr3k" / "photos.csv", keep_default_na=False)
    assert [r.lon for r in records] == pytest.approx(list(frame.lon))
    assert [r.owner for r in records] == list(frame.owner)
    assert [r.columns for r in records] == [{"setting": value} for value in frame.setting]
    assert all(" " not in tag for record in records for tag in record.tags)


def test_vectors_by_row_stay_with_their_rows(read, folder):
    np.save(folder / "v.npy", [[0, 1], [2, 3], [4, np.nan], [6, 7]])
    a, gone, b, c = read(
        "path\nimg/a.jpg\ngone.jpg\n\nimg/b.jpg\nimg/c.jpg", vectors=folder / "v.npy"
    )
    assert (a.vector.tolist(), c.vector.tolist()) == ([0, 1], [6, 7])
    assert "not found" in gone.reason and "NaN" in b.reason


@pytest.mark.parametrize(
    "text",
    [
        "path,lat,f0,f1\nimg\\b.jpg,9,3,4\nimg/a.jpg,9,1,2",
        ",path,0,1\n0,img/b.jpg,3,4\n1,img/a.jpg,1,2",
        "photo_id,path,f0,leaf_index,notes\n77,img/b.jpg,3,4,fine\n78,img/a.jpg,1,2,",
        'path,embedding\nimg/b.jpg,"[3, 4]"\nimg/a.jpg,"[1, 2]"',
    ],
)
def test_vectors_by_path(read, folder, text):
    (folder / "v.csv").write_text(text)
    a, b, c = read(CLEAN + "img/c.jpg,1,2,", vectors=folder / "v.csv")
    assert (a.vector.tolist(), b.vector.tolist()) == ([1, 2], [3, 4])
    assert "has none" in c.reason


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((3, 2)), "3 vectors for the table's 2 rows"),
        (np.zeros(2), "not a matrix"),
        (np.array([[{}], [{}]]), "not a matrix"),
        (np.zeros((2, 20_000)), "Give 1 to 16,384"),
    ],
)
def test_unfit_vectors_are_refused(read, folder, array, message):
    np.save(folder / "v.npy", array)
    with pytest.raises(GeoVRError, match=message):
        read(CLEAN, vectors=folder / "v.npy")
