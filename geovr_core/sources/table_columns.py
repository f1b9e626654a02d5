"""Which column of a table holds what."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from geovr_core.errors import GeoVRError

# For each role, the usual names without spaces or punctuation, the likeliest first.
_NAMES = {
    "path": "path filepath imagepath photopath imgpath fullpath relativepath sourcefile file "
    "filename imagefile photofile image photo picture img imagename photoname imgid "
    "pfad datei dateiname fichier chemin archivo ruta ファイル名",
    "lat": "lat latitude gpslatitude gpslat decimallatitude latdd latdeg latitudedeg "
    "breitengrad breite latitud latitudine 緯度 纬度 y",
    "lon": "lon lng long longitude gpslongitude gpslon gpslng gpslong decimallongitude londd "
    "londeg longitudedeg längengrad länge longitud longitudine 経度 经度 x",
    "lat_ref": "gpslatituderef latituderef latref",
    "lon_ref": "gpslongituderef longituderef lonref",
    "position": "latlon latlng latlong latitudelongitude gpsposition gps coordinates coords",
    "concept": "concept concepts word label category class keyword",
    "owner": "owner ownerid userid user photographer username author artist creator",
    "author": "author ownername credit artist creator",
    "taken": "taken datetaken takenat datetimeoriginal datetime date timestamp datum fecha",
    "title": "title caption titel titre título description",
    "tags": "tags keywords labels subject tag",
    "license": "license licence",
    "license_url": "licenseurl licenceurl",
    "url": "url link pageurl",
}
ROLES = {role: names.split() for role, names in _NAMES.items()}
_KNOWN = {name for names in ROLES.values() for name in names}


def heading_score(cells: Sequence[str]) -> int:
    """How much a row looks like the column names of a table of photos; 0 for not at all."""
    known = {_key(cell) for cell in cells if len(cell) < 50} & _KNOWN
    return len(known) if len(known) > 1 or known.intersection(ROLES["path"]) else 0


def choose_columns(
    names: Sequence[str], chosen: Mapping[str, str | None] | None = None
) -> dict[str, str]:
    """The column of each role that has one. A role in `chosen` is fixed; None leaves it out."""
    chosen = chosen or {}
    if unknown := chosen.keys() - ROLES.keys():
        raise GeoVRError(f"“{min(unknown)}” is not a column role; use one of {', '.join(ROLES)}.")
    columns = {role: _named(name, names) for role, name in chosen.items() if name}
    for role, usual in ROLES.items():
        free = [name for name in names if name not in columns.values() and _key(name) in usual]
        if free and role not in chosen:
            columns[role] = min(free, key=lambda name: usual.index(_key(name)))
    # X and Y mean a position only as a pair, and only where nothing else gives one.
    axes = [role for role in ("lat", "lon") if role in columns and role not in chosen]
    letters = [role for role in axes if _key(columns[role]) in ("x", "y")]
    if len(letters) == 1 or "position" in columns:
        columns = {role: name for role, name in columns.items() if role not in letters}
    return columns


def check_columns(columns: Mapping[str, str], names: Sequence[str]) -> None:
    """Refuse a choice that cannot give photos, or could put them in the wrong place."""
    if "path" not in columns:
        raise GeoVRError(
            f"No column names the photo files. Call one “path”, or pick it from: {_listed(names)}."
        )
    if ("lat" in columns) != ("lon" in columns):
        missing = "lon" if "lat" in columns else "lat"
        raise GeoVRError(
            f"Only one of latitude and longitude has a column. Call the other “{missing}”, "
            f"or pick it from: {_listed(names)}."
        )
    if "lat" in columns and columns["lat"] == columns["lon"]:
        raise GeoVRError("Latitude and longitude are the same column. Pick two different ones.")


def _named(wanted: str, names: Sequence[str]) -> str:
    matches = [name for name in names if name == wanted] or [
        name for name in names if _key(name) == _key(wanted)
    ]
    if not matches:
        raise GeoVRError(f"The table has no column “{wanted}”. Its columns are: {_listed(names)}.")
    return matches[0]


def _key(name: str) -> str:
    """ "GPS Latitude (°)" and "exif:gps_latitude" both give "gpslatitude"."""
    name = unicodedata.normalize("NFKC", name).casefold().rpartition(":")[2] or name.casefold()
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", name)


def _listed(names: Sequence[str]) -> str:
    shown = [" ".join(name.split())[:40] for name in names[:20]]
    return ", ".join(shown) + (", …" if len(names) > 20 else "")
