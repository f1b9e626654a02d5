from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps
from PIL.ExifTags import Base

from geovr_core.sources import pixels
from geovr_core.sources.pixels import UnreadablePicture, decode, encode, read_file
from tests.photo_files import noise, write_photo, xmp

FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"]


def saved(picture, kind, **options):
    file = BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "heic"])
@pytest.mark.parametrize("orientation", [1, 2, 3, 4, 5, 6, 7, 8])
def test_a_picture_is_turned_upright_once(tmp_path, suffix, orientation):
    picture = Image.new("RGB", (64, 32))
    picture.paste("white", (0, 0, 16, 16))
    path = write_photo(
        tmp_path / f"a.{suffix}", tags={Base.Orientation: orientation}, picture=picture
    )
    picture.getexif()[Base.Orientation] = orientation
    expected = np.asarray(ImageOps.exif_transpose(picture), float)

    upright = np.asarray(decode(path.read_bytes()), float)

    assert upright.shape == expected.shape
    assert np.abs(upright - expected).mean() < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_a_large_turned_picture_keeps_its_shape(tmp_path, kind):
    picture = Image.new("RGB", (1600, 1200))
    path = write_photo(tmp_path / "a", tags={Base.Orientation: 6}, picture=picture, format=kind)
    assert decode(path.read_bytes()).size == (375, 500)


@pytest.mark.parametrize(
    ("mode", "fill", "kind", "colour"),
    [
        ("I;16", 32768, "PNG", (128, 128, 128)),
        ("I;16B", 0x8080, "TIFF", (128, 128, 128)),
        ("F", 0.5, "TIFF", (128, 128, 128)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0)),
        ("CMYK", (0, 255, 255, 0), "TIFF", (255, 0, 0)),
        ("RGBA", (0, 0, 0, 0), "PNG", (255, 255, 255)),
        ("RGBA", (0, 0, 255, 128), "WEBP", (127, 127, 255)),
        ("LA", (0, 128), "PNG", (127, 127, 127)),
        ("P", (0, 200, 0), "GIF", (0, 200, 0)),
        ("1", 1, "PNG", (255, 255, 255)),
        ("L", 90, "JPEG", (90, 90, 90)),
    ],
)
def test_every_mode_becomes_eight_bit_rgb(mode, fill, kind, colour):
    picture = decode(saved(Image.new(mode, (600, 8), fill), kind))
    assert (picture.mode, picture.size) == ("RGB", (500, 7))
    assert picture.getpixel((3, 3)) == pytest.approx(colour, abs=3)


def test_a_transparent_palette_entry_is_white():
    content = saved(Image.new("P", (8, 8), (0, 0, 0)), "PNG", transparency=0)
    assert decode(content).getpixel((0, 0)) == (255, 255, 255)


def test_a_colour_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_for_blue = (
        srgb.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    )
    profile = red_for_blue.replace("sRGB".encode("utf-16-be"), "Swap".encode("utf-16-be"))
    red = Image.new("RGB", (8, 8), "red")

    assert decode(saved(red, "PNG", icc_profile=profile)).getpixel((0, 0)) == (0, 0, 255)
    assert decode(saved(red, "PNG", icc_profile=b"damaged")).getpixel((0, 0)) == (255, 0, 0)


@pytest.mark.parametrize(("size", "stored"), [((1, 1), (1, 1)), ((4000, 1), (500, 1))])
def test_extreme_shapes(size, stored):
    assert decode(saved(Image.new("RGB", size), "JPEG")).size == stored


def test_no_metadata_comes_out(tmp_path):
    path = write_photo(
        tmp_path / "a.jpg",
        (1, 2),
        tags={Base.Artist: "secret", Base.Orientation: 6},
        comment="secret",
        xmp=xmp('dc:title="secret"'),
    )
    content = encode(decode(path.read_bytes()))
    assert b"secret" not in content
    assert [marker for marker, _ in Image.open(BytesIO(content)).applist] == ["APP0"]


def test_damaged_exif_does_not_lose_the_picture():
    assert decode(saved(noise(), "JPEG", exif=b"Exif\0\0nonsense")).size == (64, 32)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_a_cut_file_is_refused(kind, share):
    content = saved(noise(size=(128, 96)), kind)
    with pytest.raises(UnreadablePicture):
        decode(content[: int(len(content) * share)], side=16)


WHOLE = [saved(noise(), kind) for kind in FORMATS]


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.sampled_from(WHOLE), st.integers(0, 300), st.binary(min_size=1, max_size=8))
def test_any_damage_gives_a_picture_or_a_reason(content, at, junk):
    try:
        assert decode(content[:at] + junk + content[at + len(junk) :]).mode == "RGB"
    except UnreadablePicture as error:
        assert str(error)


@pytest.mark.parametrize(("content", "reason"), [(b"", "empty"), (b"%!PS-Adobe-3.0", "not a JPEG")])
def test_other_files_are_named_for_what_they_are(content, reason):
    with pytest.raises(UnreadablePicture, match=reason):
        decode(content)


def test_too_many_pixels_are_refused_by_their_size():
    with pytest.raises(UnreadablePicture, match="20000×10000 pixels is over the limit of 120"):
        decode(saved(Image.new("1", (20000, 10000)), "PNG", compress_level=1))


def test_too_large_a_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.jpg").open("wb") as file:
        file.truncate(pixels.MAX_FILE_BYTES + 10**6)
    with pytest.raises(UnreadablePicture, match="501 MB is over the limit of 500 MB"):
        read_file(tmp_path / "a.jpg")
