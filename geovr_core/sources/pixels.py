"""Image files to upright 8-bit RGB pictures of the size that a library stores."""

from io import BytesIO

from PIL import Image, ImageOps

from geovr_core.errors import GeoVRError

STORED_SIDE = 500


class UnreadablePicture(GeoVRError):
    """The bytes are not a whole picture within the limits."""


def decode(content: bytes, side: int = STORED_SIDE) -> Image.Image:
    """The upright RGB picture, with its longer side at most `side` and no metadata."""
    try:
        picture = ImageOps.exif_transpose(Image.open(BytesIO(content))).convert("RGB")
    except OSError as error:
        raise UnreadablePicture("not a readable picture") from error
    picture.thumbnail((side, side))
    picture.info.clear()
    return picture


def encode(picture: Image.Image) -> bytes:
    """The JPEG file of a decoded picture."""
    file = BytesIO()
    picture.save(file, "JPEG", quality=90)
    return file.getvalue()
