"""The metadata inside a picture's file: EXIF, XMP and IPTC."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from PIL import IptcImagePlugin
from PIL.ExifTags import GPS, IFD, Base
from PIL.Image import Image
from PIL.ImageFile import ImageFile
from PIL.PngImagePlugin import PngStream

from geovr_core.sources.metadata import UNKNOWN_HEMISPHERE, Metadata, first_date, located
from geovr_core.sources.pixels import UnreadablePicture, opened
from geovr_core.sources.positions import BadPosition, Position, position
from geovr_core.sources.text import split_list, text_of, tidy
from geovr_core.sources.xmp import read_xmp

_IPTC_TITLE, _IPTC_KEYWORDS, _IPTC_AUTHOR = (2, 5), (2, 25), (2, 80)
_CAMERA_FILLER = re.compile(r".*digital camera.*|sony dsc|default|unknown|dcim.*", re.IGNORECASE)


def read_embedded(path: Path) -> Metadata:
    """All that can be read. Whether the picture itself is whole shows when it is decoded."""
    found = Metadata()
    with suppress(UnreadablePicture), opened(path) as picture:
        if picture.format == "PNG":
            picture.info |= _png_info(path)
        for read in (_exif, _xmp, _iptc):
            # Pillow raises nearly every type on a damaged block; the others may be sound.
            with suppress(Exception):
                found |= read(picture)
    return found


def _png_info(path: Path) -> dict[Any, Any]:
    """Metadata may follow the pixels. Pillow would decode them all to get there."""
    with path.open("rb") as file:
        stream = PngStream(file)
        file.seek(8)
        with suppress(Exception):  # What came before any damage still counts.
            while (chunk := stream.read())[0] != b"IEND":
                kind, start, length = chunk
                if kind in (b"eXIf", b"iTXt", b"tEXt", b"zTXt"):
                    stream.call(kind, start, length)
                file.seek(start + length + 4)
    return stream.im_info


def _exif(picture: ImageFile) -> Metadata:
    tags = Image.getexif(picture)  # PNG's own method decodes the picture.
    shot = tags.get_ifd(IFD.Exif)
    dates = (shot.get(Base.DateTimeOriginal), tags.get(Base.DateTimeOriginal))
    return located(lambda: _position(tags.get_ifd(IFD.GPSInfo))) | Metadata(
        taken=first_date(*map(_text, dates)),
        author=_text(tags.get(Base.Artist)) or _windows_text(tags.get(Base.XPAuthor)) or None,
        title=_windows_text(tags.get(Base.XPTitle))
        or _text(tags.get(Base.ImageDescription))
        or None,
        keywords=split_list(_windows_text(tags.get(Base.XPKeywords))),
    )


def _xmp(picture: ImageFile) -> Metadata:
    return read_xmp(picture.info["xmp"]) if picture.info.get("xmp") else Metadata()


def _iptc(picture: ImageFile) -> Metadata:
    fields = IptcImagePlugin.getiptcinfo(picture) or {}

    def texts(key: tuple[int, int]) -> tuple[str, ...]:
        value = fields.get(key, [])
        return tuple(filter(None, map(_text, value if isinstance(value, list) else [value])))

    return Metadata(
        author=", ".join(texts(_IPTC_AUTHOR)) or None,
        title=" ".join(texts(_IPTC_TITLE)) or None,
        keywords=texts(_IPTC_KEYWORDS),
    )


def _position(gps: Mapping[int, Any]) -> Position | None:
    lat, lon = _angle(gps.get(GPS.GPSLatitude)), _angle(gps.get(GPS.GPSLongitude))
    if not lat and not lon:
        return None
    return position(
        _signed(lat, _text(gps.get(GPS.GPSLatitudeRef)), ("N", "S")),
        _signed(lon, _text(gps.get(GPS.GPSLongitudeRef)), ("E", "W")),
    )


def _angle(value: Any) -> float | None:
    """Degrees from up to three rationals. Cameras write 0/0, read as NaN, for those unused."""
    parts = [
        float(part) for part in (value if isinstance(value, tuple) else [value]) if part is not None
    ]
    if not parts or math.isnan(parts[0]):
        return None
    size = sum(abs(part) / 60**place for place, part in enumerate(parts) if not math.isnan(part))
    return math.copysign(size, parts[0])


def _signed(angle: float | None, hemisphere: str, letters: tuple[str, str]) -> float | None:
    if angle is None or angle <= 0:
        return angle
    letter = hemisphere[:1].upper()
    if letter not in letters:
        raise BadPosition(UNKNOWN_HEMISPHERE)
    return angle if letter == letters[0] else -angle


def _text(value: object) -> str:
    # Pillow reads EXIF text as Latin-1 whatever it is; this gives the bytes back.
    content = value.encode("latin-1") if isinstance(value, str) else value
    text = tidy(text_of(content.rstrip(b"\0"))) if isinstance(content, bytes) else ""
    return "" if _CAMERA_FILLER.fullmatch(text) else text


def _windows_text(value: Any) -> str:
    return tidy(bytes(value).decode("utf-16-le", errors="replace")) if value else ""
