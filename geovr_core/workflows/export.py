"""A training set for each region of a concept, as a folder or a zip file."""

import json
import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from geovr_core.analysis.split import held_out
from geovr_core.errors import GeoVRError
from geovr_core.library.photos import Photo
from geovr_core.library.pictures import picture_bytes
from geovr_core.library.store import Store
from geovr_core.spreadsheet import to_csv
from geovr_core.workflows.inquiry import Inquiry, open_inquiry
from geovr_core.workflows.outlines import regions_geojson
from geovr_core.workflows.result import Region, Result
from geovr_core.workflows.settings import Settings
from geovr_core.workflows.terms import may_leave, notices
from geovr_core.workflows.transfer import TrainingAnswer, training_answer

PER_REGION = 100
TEST_SHARE = 0.2
MANIFEST_COLUMNS = (
    "path", "concept", "region", "region_name", "rank", "split", "lat", "lon", "owner", "author",
    "taken", "title", "tags", "license", "license_url", "url", "service", "id",
)  # fmt: skip

_README = """{concept}: a training set for each region, made with GeoVR

manifest.csv     Every photo, with its region, rank, split, author and licence.
                 A row with no path is a link: its licence keeps the picture out.
regions.geojson  The regions.
settings.json    The settings that reproduce this set, and what the analysis found.

No {unit} is in both train and test.
Each photo stays under its own licence, which may demand credit or forbid commercial use.

Would regional training data help?
{answer}
"""


@dataclass(frozen=True)
class Dataset:
    """A concept's best photos, region by region. Nothing is on disk until it is written."""

    result: Result
    training: TrainingAnswer
    rows: list[dict[str, Any]] = field(repr=False)
    """The manifest."""
    pictures: dict[str, Path] = field(repr=False)
    """The stored picture behind each path of the manifest."""
    documents: dict[str, str] = field(repr=False)

    @property
    def linked(self) -> int:
        """How many photos appear as links only."""
        return len(self.rows) - len(self.pictures)

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Into a new or empty folder. A failure leaves nothing behind."""
        folder = checked_folder(folder)
        try:
            with ExitStack() as undo:
                for name in (*self.pictures, *self.documents):
                    path = folder / name
                    for parent in reversed(path.parents):
                        if not parent.exists():
                            parent.mkdir()
                            undo.callback(parent.rmdir)
                    with path.open("xb") as file:
                        undo.callback(path.unlink)
                        file.write(self._content(name))
                undo.pop_all()
        except OSError as error:
            message = f"{folder} cannot be written ({error.strerror}). Choose another folder."
            raise GeoVRError(message) from error

    def zipped(self) -> bytes:
        file, top = BytesIO(), file_name(self.result.concept)
        with ZipFile(file, "w") as archive:
            for name in (*self.documents, *self.pictures):
                archive.writestr(f"{top}/{name}", self._content(name))
        return file.getvalue()

    def to_json(self) -> dict[str, Any]:
        return {
            "concept": self.result.concept,
            "regions": len({row["region"] for row in self.rows}),
            "photos": len(self.rows),
            "pictures": len(self.pictures),
            "linked": self.linked,
            "test": sum(row["split"] == "test" for row in self.rows),
            "training": self.training.to_json(),
        }

    def _content(self, name: str) -> bytes:
        if name in self.pictures:
            return picture_bytes(self.pictures[name])
        return self.documents[name].encode("utf-8-sig" if name.endswith(".csv") else "utf-8")


def make_dataset(
    store: Store,
    concept: str,
    settings: Settings,
    per_region: int = PER_REGION,
    any_licence: bool = False,
) -> Dataset:
    """`any_licence` also copies collected photos whose licence does not allow it."""
    if per_region < 1:
        raise GeoVRError(f"A region needs at least 1 photo, not {per_region}.")
    inquiry = open_inquiry(store, concept, settings)
    result = inquiry.result()
    chosen = _best_photos(inquiry, result.regions, per_region)
    if not chosen:
        raise GeoVRError(
            f"{result.concept!r} has no photos in any region. "
            "Add photos with a position, or loosen the filters."
        )
    voices, unit = _voices(inquiry, [photo for _, _, photo in chosen])
    tested = held_out(voices, np.array([region.number for region, _, _ in chosen]), TEST_SHARE)
    rows, pictures = [], {}
    for (region, rank, photo), test in zip(chosen, tested, strict=True):
        split, path = "test" if test else "train", None
        if any_licence or may_leave(photo):
            path = f"{region_folder(region)}/{split}/{rank:04}.jpg"
            pictures[path] = store.pictures.path(photo.picture)
        rows.append(_row(result, region, photo) | {"path": path, "rank": rank, "split": split})

    training = training_answer(store, concept, settings)
    answer = f"{training.headline} {training.explanation}"
    readme = _README.format(concept=result.concept, unit=unit, answer=answer)
    choices = {"per_region": per_region, "any_licence": any_licence, "split_by": unit}
    documents = {
        "README.txt": "\n".join([readme, *notices({photo.service for _, _, photo in chosen})]),
        "settings.json": json.dumps(_recipe(result, choices, training), indent=2),
        "regions.geojson": json.dumps(regions_geojson(inquiry, result)),
        "manifest.csv": to_csv(rows, MANIFEST_COLUMNS),
    }
    return Dataset(result, training, rows, pictures, documents)


def checked_folder(folder: str | os.PathLike[str]) -> Path:
    folder = Path(folder).expanduser().resolve()
    try:
        taken = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    except OSError as error:
        raise GeoVRError(f"{folder} cannot be used ({error.strerror}). Choose another.") from error
    if taken:
        raise GeoVRError(f"{folder} is in use, and nothing is overwritten. Name a new folder.")
    return folder


def file_name(text: str) -> str:
    """Only letters, digits and hyphens, in any script, and short enough for any file system."""
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in text.lower())
    name = "-".join("".join(kept).split())[:48].strip("-")
    reserved = re.fullmatch(r"|con|prn|aux|nul|(com|lpt)\d", name)  # Devices, on Windows.
    return f"geovr-{name}".strip("-") if reserved else name


def region_folder(region: Region) -> str:
    return file_name(f"{region.number:02} {region.name.removeprefix('Near ')}")


def _best_photos(
    inquiry: Inquiry, regions: Sequence[Region], count: int
) -> list[tuple[Region, int, Photo]]:
    """With their ranks. The classic order spans the world, but a region gives only its own."""
    ids, labels = inquiry.study.ids, inquiry.labels()
    chosen = []
    for region, order in zip(regions, inquiry.study.orders(inquiry.resolved()), strict=True):
        own = order[np.isin(order, ids[labels == region.number - 1])][:count]
        photos = inquiry.store.photos.get(own)
        chosen += [(region, rank, photo) for rank, photo in enumerate(photos, 1)]
    return chosen


def _voices(inquiry: Inquiry, photos: Sequence[Photo]) -> tuple[np.ndarray, str]:
    """A number for each photo's photographer. One person's photos are split by occasion."""
    study = inquiry.study.study
    sources = dict(zip(inquiry.study.ids.tolist(), study.sources.tolist(), strict=True))
    several = len({photo.owner for photo in photos}) > 1
    voices = [photo.owner if several and photo.owner else sources[photo.id] for photo in photos]
    numbers = {voice: number for number, voice in enumerate(dict.fromkeys(voices))}
    return np.array([numbers[v] for v in voices]), "photographer" if several else study.grouping


def _row(result: Result, region: Region, photo: Photo) -> dict[str, Any]:
    return vars(photo) | {
        "concept": result.concept,
        "region": region.number,
        "region_name": region.name,
        "author": photo.credit,
        "tags": ";".join(photo.tags),
    }


def _recipe(result: Result, choices: dict[str, Any], training: TrainingAnswer) -> dict[str, Any]:
    return {
        "geovr": version("geovr"),
        "concept": result.concept,
        "settings": asdict(result.settings) | {"features": result.features},
        **choices,
        "verdict": result.verdict,
        "regional_share": result.regional_share,
        "interval": result.interval,
        "p_value": result.p_value,
        "training": training.to_json(),
    }
