import csv
import struct
from pathlib import Path, PureWindowsPath

import pytest
from PIL.ExifTags import GPS, Base
from PIL.TiffImagePlugin import IFDRational

from geovr_core.errors import GeoVRError
from geovr_core.sources.folder import ConceptsFrom, _concepts, read_folder
from geovr_core.sources.metadata import Metadata
from geovr_core.sources.pixels import decode
from geovr_core.sources.record import Skipped
from tests.photo_files import gps_tags, takeout, write_photo, xmp

SYDNEY = (-33.8667, 151.2)
NO_REFS = {GPS.GPSLatitude: (33, 52, 0), GPS.GPSLongitude: (151, 12, 0)}
NOTHING = IFDRational(0, 0)


def read(folder, **options):
    return {Path(record.path).name: record for record in read_folder(folder, **options)}


def place(folder, name="a.jpg"):
    record = read(folder)[name]
    return None if record.lat is None else (round(record.lat, 4), round(record.lon, 4))


def test_camera_files(shared_data):
    folder = shared_data / "camera-files"
    records = read(folder)
    with (folder / "expected.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert records.keys() == {row["file"] for row in rows}
    for row in rows:
        record = records[row["file"]]
        expected = [float(row[axis]) if row[axis] else None for axis in ("lat", "lon")]
        assert [record.lat, record.lon] == pytest.approx(expected, abs=1e-6), row
        assert record.taken == (row["taken"] or None), row
        size = int(row["width"]), int(row["height"])
        scaled = [side * min(1, 500 / max(size)) for side in size]
        assert decode(Path(record.path).read_bytes()).size == pytest.approx(scaled, abs=1), row
    assert "hemisphere unknown" in records["derived_missing_ref.jpg"].note
    assert records["empty_gps.jpg"].note is None
    assert records["Chars.jpg"].tags[0] == "æÆøØåÅéÉüÜäÄöÖïÏñÑ"
    assert records["sydney_opera_house.jpg"].owner == "Ben Mack"


@pytest.mark.parametrize("suffix", ["jpg", "JPEG", "png", "webp", "tiff", "heic"])
def test_every_format_gives_its_exif(tmp_path, suffix):
    tags = {Base.Artist: "Ann", Base.Orientation: 6}
    write_photo(tmp_path / f"a.{suffix}", SYDNEY, taken="2020:09:19 20:55:57", tags=tags)
    (record,) = read_folder(tmp_path)
    assert (record.lat, record.lon) == pytest.approx(SYDNEY)
    assert (record.taken, record.owner) == ("2020-09-19T20:55:57", "Ann")


def test_a_png_may_hold_its_exif_after_its_pixels(tmp_path):
    content = write_photo(tmp_path / "a.png", SYDNEY).read_bytes()
    exif, data, end = (content.index(kind) - 4 for kind in (b"eXIf", b"IDAT", b"IEND"))
    moved = content[:exif] + content[data:end] + content[exif:data] + content[end:]
    (tmp_path / "a.png").write_bytes(moved)
    (record,) = read_folder(tmp_path)
    assert exif < data
    assert (record.lat, record.lon) == pytest.approx(SYDNEY)


def test_empty_rationals_are_no_location(tmp_path):
    gps = {GPS.GPSLatitude: (NOTHING,) * 3, GPS.GPSLongitude: (NOTHING,) * 3}
    write_photo(tmp_path / "a.jpg", gps=gps | {GPS.GPSLatitudeRef: "", GPS.GPSLongitudeRef: ""})
    (record,) = read_folder(tmp_path)
    assert (record.lat, record.lon, record.note) == (None, None, None)


def test_unused_seconds_do_not_lose_the_position(tmp_path):
    write_photo(tmp_path / "a.jpg", gps=gps_tags(*SYDNEY) | {GPS.GPSLatitude: (33, 52, NOTHING)})
    assert place(tmp_path) == SYDNEY


@pytest.mark.parametrize(
    ("written", "expected"),
    [((0, 0), None), ((51.4779, 0), (51.4779, 0)), ((0, 32.5), (0, 32.5)), ((95, 400), None)],
)
def test_zeros_and_impossible_positions(tmp_path, written, expected):
    write_photo(tmp_path / "a.jpg", written)
    assert place(tmp_path) == expected


def test_a_sidecar_corrects_the_camera_unless_it_is_zero(tmp_path):
    write_photo(tmp_path / "a.jpg", SYDNEY, taken="2020:01:01 11:00:00")
    (tmp_path / "a.jpg.json").write_bytes(takeout(0, 0))
    assert place(tmp_path) == SYDNEY
    (tmp_path / "a.jpg.json").write_bytes(takeout(1, 2, photoTakenTime={"timestamp": "1577836800"}))
    assert place(tmp_path) == (1, 2)
    assert read(tmp_path)["a.jpg"].taken == "2020-01-01T11:00:00"


def test_without_refs_only_a_sidecar_places_the_photo(tmp_path):
    write_photo(tmp_path / "a.jpg", gps=NO_REFS)
    assert place(tmp_path) is None
    assert "hemisphere unknown" in read(tmp_path)["a.jpg"].note
    (tmp_path / "a.jpg.json").write_bytes(takeout(*SYDNEY))
    assert place(tmp_path) == SYDNEY
    assert read(tmp_path)["a.jpg"].note is None


@pytest.mark.parametrize("name", ["a.xmp", "a.jpg.xmp", "A.XMP", None])
@pytest.mark.parametrize("as_elements", [False, True])
@pytest.mark.parametrize(
    "longitude", [("79,4.62W",), ("79,4,37.2W",), ("79.077", "W"), ("-79.077", "W"), ("-79.077",)]
)
def test_xmp_longitudes(tmp_path, name, as_elements, longitude):
    values = dict(zip(["GPSLongitude", "GPSLongitudeRef"], longitude, strict=False))
    form = "<exif:{0}>{1}</exif:{0}>" if as_elements else ' exif:{0}="{1}"'
    text = "".join(form.format(*pair) for pair in (values | {"GPSLatitude": "43,6N"}).items())
    packet = xmp(elements=text) if as_elements else xmp(text)
    write_photo(tmp_path / "a.jpg", xmp=None if name else packet)
    if name:
        (tmp_path / name).write_bytes(packet)
    assert place(tmp_path) == (43.1, -79.077)


@pytest.mark.parametrize(
    "packet",
    [
        xmp('exif:GPSLatitude="43,6.5" exif:GPSLongitude="79,4.62"'),
        xmp(
            elements='<dc:shown><rdf:Description exif:GPSLatitude="1,0N" exif:GPSLongitude="2,0E"/>'
            "</dc:shown>"
        ),
    ],
    ids=["no hemisphere", "a place that is shown"],
)
def test_xmp_that_does_not_say_where_the_camera_stood(tmp_path, packet):
    write_photo(tmp_path / "a.jpg", xmp=packet)
    assert place(tmp_path) is None


LONG = "Screenshot_20240101_123456_com.example.gallery_"


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.JPG", "a.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-bearbeitet(2).jpg", "a.jpg(2).json"),
        (
            "PXL_20240101_123456789.PORTRAIT.jpg",
            "PXL_20240101_123456789.PORTRAIT.jpg.supplement.json",
        ),
        (f"{LONG}.jpg", f"{LONG[:46]}.json"),
    ],
)
def test_a_photo_finds_its_takeout_sidecar(tmp_path, photo, sidecar):
    write_photo(tmp_path / photo)
    (tmp_path / sidecar).write_bytes(takeout(1, 2))
    assert place(tmp_path, photo) == (1, 2)


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("a(1).jpg", "a.jpg.json"),
        ("a.jpg", "a.jpg(1).json"),
        ("a.jpg", "a.png.json"),
        ("a.jpg", "metadata.json"),
        ("metadata.jpg", "metadata.json"),
    ],
)
def test_a_photo_never_takes_another_sidecar(tmp_path, photo, sidecar):
    write_photo(tmp_path / photo)
    (tmp_path / sidecar).write_bytes(takeout(1, 2))
    assert place(tmp_path, photo) is None


def test_long_names_that_clip_alike_keep_their_own_sidecars(tmp_path):
    for n, count in [(1, "(1)"), (2, "")]:
        write_photo(tmp_path / f"{LONG}{n}.jpg")
        (tmp_path / f"{LONG[:46]}{count}.json").write_bytes(takeout(n, n, title=f"{LONG}{n}.jpg"))
    assert [record.lat for record in read_folder(tmp_path)] == [1, 2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xmp", b"<x"),
        ("a.xmp", b'<!DOCTYPE x [<!ENTITY a "b">]><x>&a;</x>'),
        ("a.jpg.json", b"{"),
        ("a.jpg.json", b"[1]"),
        ("a.jpg.json", b'{"geoData": 3}'),
    ],
)
def test_a_damaged_sidecar_is_named_and_the_photo_kept(tmp_path, name, content):
    write_photo(tmp_path / "a.jpg")
    (tmp_path / name).write_bytes(content)
    assert f"{name} is damaged" in read(tmp_path)["a.jpg"].note


def test_keywords_from_windows_and_iptc(tmp_path):
    write_photo(tmp_path / "a.jpg", tags={Base.XPKeywords: "old town;東京\0".encode("utf-16-le")})
    fields = b"".join(b"\x1c\x02\x19" + struct.pack(">H", len(w)) + w for w in (b"sea", b"sky"))
    block = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(fields)) + fields
    write_photo(tmp_path / "b.jpg", extra=b"\xff\xed" + struct.pack(">H", len(block) + 2) + block)
    assert [r.tags for r in read_folder(tmp_path)] == [("old town", "東京"), ("sea", "sky")]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [("house",), ("trip",), ("trip",), ("Kyoto",)]),
        ({"concept": "x"}, [("x",)] * 4),
        ({"concepts_from": ConceptsFrom.KEYWORDS}, [("sea",), ("sea",), (), ()]),
    ],
)
def test_where_concepts_come_from(tmp_path, options, expected):
    sea = xmp(elements="<dc:subject><rdf:Bag><rdf:li>sea</rdf:li></rdf:Bag></dc:subject>")
    write_photo(tmp_path / "trip/house/2019/a.jpg", xmp=sea)
    write_photo(tmp_path / "trip/b.jpg", xmp=sea)
    write_photo(tmp_path / "trip/c.jpg")
    write_photo(tmp_path / "trip/Takeout/Google Photos/Kyoto/d.jpg")
    records = read(tmp_path / "trip", **options)
    assert [records[name].concepts for name in sorted(records)] == expected


def test_the_owner_option_keeps_the_credit(tmp_path):
    write_photo(tmp_path / "a.jpg", tags={Base.Artist: "Zoë Müller".encode()})
    (record,) = read_folder(tmp_path, owner="archive")
    assert (record.owner, record.author) == ("archive", "Zoë Müller")


def test_clutter_is_passed_over_and_lookalikes_are_listed(tmp_path):
    for name in ("a.jpg", ".thumbnails/b.jpg", "@eaDir/c.jpg"):
        write_photo(tmp_path / name)
    for name in ("._a.jpg", "clip.MOV", "raw.NEF", "notes.txt", "Thumbs.db"):
        (tmp_path / name).write_text("x")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "gone.jpg").symlink_to(tmp_path / "nowhere")
    records = read(tmp_path)
    assert not isinstance(records.pop("a.jpg"), Skipped)
    assert {name for name, entry in records.items() if entry.reason} == {
        *("._a.jpg", "clip.MOV", "raw.NEF", "gone.jpg")
    }


def test_a_folder_without_pictures_is_an_error(tmp_path):
    with pytest.raises(GeoVRError, match="holds no JPEG"):
        read_folder(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("padding", ["", "\0", " \n" * 1000])
def test_padded_xmp_in_any_unicode(tmp_path, encoding, padding):
    write_photo(tmp_path / "a.jpg")
    packet = xmp('dc:creator="José"').decode() + padding
    (tmp_path / "a.xmp").write_bytes(packet.encode(encoding))
    assert read(tmp_path)["a.jpg"].owner == "José"


@pytest.mark.parametrize("root", [PureWindowsPath("E:/"), PureWindowsPath("//nas/pictures")])
def test_photos_at_the_top_of_a_drive_get_a_concept(root):
    assert _concepts(root / "a.jpg", root, Metadata(), ConceptsFrom.SUBFOLDERS) == ("photos",)
