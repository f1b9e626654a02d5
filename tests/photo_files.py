"""Small picture files with the metadata that cameras and editors write."""

import json

import numpy as np
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

import geovr_core.sources.pixels  # noqa: F401 (teaches Pillow to write HEIC)


def noise(seed=0, size=(64, 32)):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (*size[::-1], 3), np.uint8))


def gps_tags(lat, lon):
    def sexagesimal(angle):
        minutes, seconds = divmod(abs(angle) * 3600, 60)
        return (*divmod(minutes, 60), round(seconds, 4))

    return {
        GPS.GPSLatitude: sexagesimal(lat),
        GPS.GPSLatitudeRef: "S" if lat < 0 else "N",
        GPS.GPSLongitude: sexagesimal(lon),
        GPS.GPSLongitudeRef: "W" if lon < 0 else "E",
    }


def write_photo(path, at=None, *, gps=None, taken=None, tags=None, picture=None, **options):
    exif = Image.Exif()
    exif.update(tags or {})
    if at or gps:
        exif[IFD.GPSInfo] = gps or gps_tags(*at)
    if taken:
        exif[IFD.Exif] = {Base.DateTimeOriginal: taken}
    path.parent.mkdir(parents=True, exist_ok=True)
    (picture or noise()).save(path, exif=exif.tobytes(), **options)
    return path


def write_album(folder, count, size=(64, 48)):
    """Different photos in the subfolders house and tree, by three photographers."""
    for n in range(count):
        write_photo(
            folder / ("house", "tree")[n % 2] / f"{n:04}.jpg",
            (10 + n % 50, -120 + 7 * n % 240 + 0.5),
            tags={Base.Artist: f"owner {n % 3}"},
            picture=noise(n, (8, 6)).resize(size),
        )
    return folder


def xmp(attributes="", elements=""):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" '
        f'xmlns:dc="http://purl.org/dc/elements/1.1/" {attributes}>{elements}'
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def takeout(lat, lon, **fields):
    return json.dumps({"geoData": {"latitude": lat, "longitude": lon}, **fields}).encode()
