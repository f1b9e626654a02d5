"""XMP and Google Takeout files beside a picture, and their place among its other metadata."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from geovr_core.sources.exif import read_embedded
from geovr_core.sources.files import Files
from geovr_core.sources.metadata import Metadata, first_date, located
from geovr_core.sources.positions import degrees, position
from geovr_core.sources.text import tidy
from geovr_core.sources.xmp import read_xmp

MAX_SIDECAR_BYTES = 20_000_000

_TAKEOUT_NAME_LENGTH = 46
_SUPPLEMENT = ".supplemental-metadata"
_EDITED = re.compile(
    r"-(edited|effects|bearbeitet|bewerkt|edytowane|editado|editat|ha editado|modificato"
    r"|modifie\u0301|modifié|redigert|redigerad|muokattu|編集済み|已修改|수정됨|измененный)$",
    re.IGNORECASE,
)


def read_metadata(photo: Path, files: Files) -> Metadata:
    """Sidecars hold later corrections, so they come before what the camera wrote."""
    xmp = files.child(photo.parent, f"{photo.name}.xmp") or files.child(
        photo.parent, f"{photo.stem}.xmp"
    )
    takeout = _read(_takeout_file(photo, files), _read_takeout)
    # Takeout's time is UTC, so the camera's local time is better.
    return _read(xmp, read_xmp) | replace(takeout, taken=None) | read_embedded(photo) | takeout


def _read(sidecar: Path | None, read: Callable[[bytes], Metadata]) -> Metadata:
    if sidecar is None or not sidecar.is_file():
        return Metadata()
    try:
        if sidecar.stat().st_size > MAX_SIDECAR_BYTES:
            return Metadata(problem=f"its sidecar {sidecar.name} is too large")
        return read(sidecar.read_bytes())
    except (OSError, ValueError, AttributeError, RecursionError):
        return Metadata(problem=f"its sidecar {sidecar.name} is damaged")


def _read_takeout(content: bytes) -> Metadata:
    fields = json.loads(content)
    return (
        _takeout_place(fields.get("geoData") or {})
        | _takeout_place(fields.get("geoDataExif") or {})
        | Metadata(
            taken=first_date(str((fields.get("photoTakenTime") or {}).get("timestamp", ""))),
            title=tidy(fields.get("description") or "") or None,
        )
    )


def _takeout_place(place: dict[str, Any]) -> Metadata:
    lat, lon = str(place.get("latitude")), str(place.get("longitude"))
    return located(lambda: position(degrees(lat, "latitude"), degrees(lon, "longitude")))


def _takeout_file(photo: Path, files: Files) -> Path | None:
    for name in _takeout_names(photo.stem, photo.suffix):
        found = name.lower() != "metadata.json" and files.child(photo.parent, name)
        if found and (len(photo.name) <= _TAKEOUT_NAME_LENGTH or _is_about(found, photo)):
            return found
    return None


def _takeout_names(stem: str, suffix: str) -> Iterator[str]:
    """Takeout clips the name, and moves a duplicate's "(1)" to the end."""
    numbered = re.fullmatch(r"(.*?)(\(\d+\))?", stem, re.DOTALL)
    assert numbered
    plain, number = numbered[1], numbered[2] or ""
    spellings = [(stem, ""), (plain, number), (_EDITED.sub("", plain), number)]
    if len(stem + suffix) > _TAKEOUT_NAME_LENGTH:
        # Different long names can clip to the same one, and their sidecars are then numbered.
        spellings += [(plain, f"({count})") for count in range(1, 10)]
    for base, count in dict.fromkeys(spellings):
        for name in (base + suffix + _SUPPLEMENT, base + suffix, base + _SUPPLEMENT, base):
            yield f"{name}{count}.json"
            if len(name) > _TAKEOUT_NAME_LENGTH:
                yield f"{name[:_TAKEOUT_NAME_LENGTH]}{count}.json"


def _is_about(sidecar: Path, photo: Path) -> bool:
    """Whether the name recorded in a sidecar, if there is one, fits a photo with a long name."""
    recorded = _read(sidecar, lambda content: Metadata(title=json.loads(content).get("title")))
    original = tidy(str(recorded.title or "")).rpartition(".")[0]
    stem = _EDITED.sub("", re.sub(r"\(\d+\)$", "", tidy(photo.stem)))
    return not original or original.startswith(stem)
