"""Image files to upright 8-bit sRGB pictures of the size that a library stores."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.ImageFile import ImageFile

from geovr_core.errors import GeoVRError

STORED_SIDE = 500
MAX_FILE_BYTES = 500_000_000
MAX_PIXELS = 120_000_000
MAX_JPEG_PIXELS = 250_000_000  # Higher, because JPEG is decoded at an eighth of its size.

SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .png .webp .tif .tiff .heic .heif .hif .avif .gif .bmp".split()  # noqa: SIM905
)
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF", "GIF", "BMP")

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS
# Pillow warns of large pictures and odd EXIF without naming the file. Skipped files say why.
warnings.filterwarnings("ignore", module=r"PIL\.")


class UnreadablePicture(GeoVRError):
    """The bytes are not a whole picture within the limits."""


def read_file(path: Path) -> bytes:
    """The bytes of an image file that is within the size limit."""
    try:
        if not path.is_file():
            raise UnreadablePicture("file not found")
        _check_file_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise UnreadablePicture(f"cannot be read: {error.strerror}") from error


@contextmanager
def opened(file: Path | BinaryIO) -> Iterator[ImageFile]:
    """The picture, not yet decoded. Any fault while it is open becomes UnreadablePicture."""
    try:
        with Image.open(file, formats=_FORMATS) as picture:
            limit = MAX_JPEG_PIXELS if picture.format in ("JPEG", "MPO") else MAX_PIXELS
            if picture.width * picture.height > limit:
                raise UnreadablePicture(
                    f"{picture.width}×{picture.height} pixels is over the limit of "
                    f"{limit // 10**6} megapixels; save a smaller copy"
                )
            yield picture
    except UnreadablePicture:
        raise
    except UnidentifiedImageError as error:
        raise UnreadablePicture("not a JPEG, PNG, WebP, TIFF or HEIC picture") from error
    except Image.DecompressionBombError as error:
        size = str(error).partition(" exceeds")[0].lower()
        raise UnreadablePicture(f"{size} is over the limit; save a smaller copy") from error
    except Exception as error:  # The decoders raise nearly every type on damaged files.
        raise UnreadablePicture("the picture is damaged or cut short") from error


def decode(content: bytes, side: int = STORED_SIDE) -> Image.Image:
    """The upright RGB picture, with its longer side at most `side` and no metadata."""
    _check_file_size(len(content))
    with opened(BytesIO(content)) as original:
        scale = min(1, side / max(original.size))
        width, height = (max(1, round(length * scale)) for length in original.size)
        original.draft(None, (width, height))
        original.load()
        orientation, profile = _orientation(original), original.info.get("icc_profile")
        picture = _eight_bit(original)
        picture = picture.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=2)
        picture = _in_srgb(_on_white(picture), profile)
    picture.info.clear()
    picture.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(picture)


def encode(picture: Image.Image) -> bytes:
    """The JPEG file of a decoded picture."""
    file = BytesIO()
    picture.save(file, "JPEG", quality=90)
    return file.getvalue()


def _check_file_size(size: int) -> None:
    if size == 0:
        raise UnreadablePicture("the file is empty")
    if size > MAX_FILE_BYTES:
        raise UnreadablePicture(
            f"{size / 1e6:.0f} MB is over the limit of {MAX_FILE_BYTES // 10**6} MB; "
            "save a smaller copy"
        )


def _orientation(loaded: Image.Image) -> int:
    """What is left to turn: the HEIC and TIFF decoders have turned the picture already."""
    try:
        return int(loaded.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Damaged EXIF is no reason to lose the picture.
        return 1


def _eight_bit(picture: Image.Image) -> Image.Image:
    """The picture in a mode that can be resampled."""
    if picture.mode[0] in "IF":
        # Pillow's own conversion clips at 255, which turns deep pictures white.
        values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0)
        white = max(1 if picture.mode == "F" else 65535, values.max())
        return Image.fromarray((values.clip(0) * (255 / white)).round().astype(np.uint8))
    if picture.has_transparency_data:
        return picture.convert("LA" if picture.mode in ("L", "LA") else "RGBA")
    if picture.mode in ("L", "RGB", "CMYK"):
        return picture
    return picture.convert("L" if picture.mode == "1" else "RGB")


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode not in ("LA", "RGBA"):
        return picture
    page = Image.new(picture.mode[:-1], picture.size, "white")
    page.paste(picture, mask=picture.getchannel("A"))
    return page


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    transform = _transform(profile, picture.mode) if profile else None
    return transform.apply(picture) if transform else picture.convert("RGB")


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where the profile is sRGB already, damaged or meant for another mode."""
    try:
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        if ImageCms.getProfileDescription(source).startswith("sRGB"):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
