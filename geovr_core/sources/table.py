"""Photos listed in a table."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from geovr_core.errors import GeoVRError
from geovr_core.sources.dates import BadDate, is_day_first, local_time
from geovr_core.sources.files import Files, path_parts
from geovr_core.sources.folder import record_of
from geovr_core.sources.licences import licence_of
from geovr_core.sources.metadata import Metadata
from geovr_core.sources.positions import BadPosition, degrees, looks_swapped, position
from geovr_core.sources.record import Listing, PhotoRecord, Skipped
from geovr_core.sources.sidecars import read_metadata
from geovr_core.sources.table_columns import ROLES, check_columns, choose_columns
from geovr_core.sources.table_file import load_table
from geovr_core.sources.text import split_list, split_tags, web_address
from geovr_core.sources.vectors import load_vectors

_BETWEEN_AXES = re.compile(r"\s*;\s*|,\s+|(?<=[NS])[\s,]+(?=[\dEW])|(?<=\d)[\s,]+(?=-?\d+\.)")


def read_table(
    path: Path,
    *,
    concept: str | None = None,
    concept_column: str | None = None,
    owner: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    photos: Path | None = None,
    vectors: Path | None = None,
) -> Listing:
    """One record for each photo that the table lists. Faults of the whole file raise at once.

    `concept` and `owner` apply to every row. `columns` maps roles such as "lat" to column
    names, where these are not the usual ones. Paths start at `photos`, by default the table's
    folder. `vectors` is a file of the user's own features.
    """
    if concept and concept_column:
        raise GeoVRError("Give either a concept or a concept column, not both.")
    if photos and not photos.is_dir():
        raise GeoVRError(f"There is no folder {photos}. Check the path.")
    chosen = dict(columns or {})
    if concept or concept_column:
        chosen["concept"] = concept_column
    table = _Table(path, chosen, photos or path.parent)
    table.refuse_swapped()
    if vectors:
        table.attach(vectors)
    return Listing(table.records(concept, owner), len(table.numbers) + len(table.malformed))


class _BadRow(ValueError):
    """The message says why the row gives no photo."""


class _Table:
    """A table's cells by role. Some can be read only in the light of their whole column."""

    def __init__(self, path: Path, chosen: Mapping[str, str | None], folder: Path) -> None:
        self.path, self.folder, self.files = path, folder.resolve(), Files()
        self.malformed: dict[int, str] = {}
        frame = load_table(path, self.malformed.__setitem__)
        if frame.empty and self.malformed:
            raise GeoVRError(self._first_malformed())
        self.columns = choose_columns(list(frame.columns), chosen)
        check_columns(self.columns, list(frame.columns))
        if frame.empty:
            raise GeoVRError(f"{path.name} has column names but no rows. Export it again.")
        self.numbers = list(frame.index)
        blank = [""] * len(frame)
        self.cells = {
            role: list(frame[self.columns[role]]) if role in self.columns else blank
            for role in ROLES
        }
        self.others = {
            name: list(frame[name]) for name in frame if name not in self.columns.values()
        }
        self.tags = split_tags(self.cells["tags"])
        self.day_first = is_day_first(self.cells["taken"])
        self.vectors: list[np.ndarray | None] | None = None

    def _first_malformed(self) -> str:
        number = min(self.malformed)
        return f"{self.path.name}, row {number}: {self.malformed[number]}."

    def attach(self, vectors: Path) -> None:
        if self.malformed:  # The rows after it would get their neighbours' vectors.
            raise GeoVRError(self._first_malformed())
        self.vectors = list(load_vectors(vectors, self.cells["path"]))

    def refuse_swapped(self) -> None:
        """Many swapped pairs pass as places, so the few that do not must stop the whole table."""
        pairs = []
        for row in range(len(self.numbers)):
            with suppress(BadPosition):
                lat, lon = self._degrees(row)
                if lat is not None and lon is not None:
                    pairs.append((row, lat, lon))
        swapped = [pair for pair in pairs if looks_swapped(*pair[1:])]
        enough = len(swapped) >= min(len(pairs), max(2, len(pairs) / 100))
        if swapped and enough and all(abs(lon) <= 90 for _, _, lon in pairs):
            row, lat, lon = swapped[0]
            raise GeoVRError(
                f"The latitude and longitude columns look swapped: row {self.numbers[row]} has "
                f"latitude {lat:g} and longitude {lon:g}. Exchange the two columns."
            )

    def records(self, concept: str | None, owner: str | None) -> Iterator[PhotoRecord | Skipped]:
        for number, reason in self.malformed.items():
            yield Skipped(str(self.path), f"row {number}: {reason}")
        photos = self._photos()
        concepts = self._concepts(photos, concept)
        first_rows: dict[Path, int] = {}
        for row, (number, photo) in enumerate(zip(self.numbers, photos, strict=True)):
            written = self.cells["path"][row]
            try:
                if photo is None:
                    raise _BadRow(self._why_missing(written))
                if photo in first_rows:
                    raise _BadRow(
                        f"the same file as row {first_rows[photo]}, which gets its concepts"
                    )
                record = self._record(row, photo, concepts[photo], owner)
            except (_BadRow, BadPosition) as error:
                yield Skipped(str(photo or written or self.path), f"row {number}: {error}")
            else:
                first_rows[photo] = number
                yield record

    def _photos(self) -> list[Path | None]:
        paths = self.cells["path"]
        name = {path: "".join(path_parts(path)[-1:]).casefold() for path in paths}
        # Where two paths end in one name, a shortened path could lead to the wrong photo.
        uses = Counter(name.values())
        return [
            None
            if web_address(path)
            else self.files.locate(path, self.folder, keep=0 if uses[name[path]] == 1 else 1)
            for path in paths
        ]

    def _why_missing(self, written: str) -> str:
        if web_address(written):
            return "web addresses are not fetched; download the photo and give its path"
        return f"file not found in “{self.folder.name}”" if written else "the path is empty"

    def _concepts(
        self, photos: list[Path | None], concept: str | None
    ) -> dict[Path | None, tuple[str, ...]]:
        """Each photo's concepts, from all the rows that list it."""
        if "concept" not in self.columns:
            return dict.fromkeys(photos, (concept or self.path.stem,))
        cells = self.cells["concept"]
        holds_tags = "tags" in choose_columns([self.columns["concept"]])
        lists = split_tags(cells) if holds_tags else map(split_list, cells)
        concepts: dict[Path | None, tuple[str, ...]] = {}
        for photo, words in zip(photos, lists, strict=True):
            concepts[photo] = tuple(dict.fromkeys(concepts.get(photo, ()) + words)) if photo else ()
        return concepts

    def _degrees(self, row: int) -> tuple[float | None, float | None]:
        lat, lon, both = (self.cells[role][row] for role in ("lat", "lon", "position"))
        if both and "lat" not in self.columns:
            lat, lon = [*_BETWEEN_AXES.split(both.strip("()"), maxsplit=1), ""][:2]
        return (
            degrees(lat, "latitude", self.cells["lat_ref"][row]),
            degrees(lon, "longitude", self.cells["lon_ref"][row]),
        )

    def _record(
        self, row: int, photo: Path, concepts: tuple[str, ...], owner: str | None
    ) -> PhotoRecord:
        cell = {role: cells[row] for role, cells in self.cells.items()}
        found, date_problem = self._described(row)
        owner = owner or cell["owner"]
        if not (found.position and found.taken and (owner or found.author)):
            own = read_metadata(photo, self.files)
            found |= replace(own, author=None) if owner else own
        record = record_of(photo, found, concepts, owner)
        # A spreadsheet turns Flickr's licence id 4 into 4.0.
        licence = re.sub(r"^(\d+)\.0$", r"\1", cell["license"])
        name, link = licence_of(licence) if licence else (None, None)
        return replace(
            record,
            license=name,
            license_url=link or web_address(cell["license_url"]),
            url=web_address(cell["url"]),
            columns={name: cells[row] for name, cells in self.others.items() if cells[row]},
            note="; ".join(filter(None, (record.note, date_problem))) or None,
            vector=self._vector(row),
        )

    def _described(self, row: int) -> tuple[Metadata, str | None]:
        """What the row itself says, and why its date is of no use if that is so."""
        lat, lon = self._degrees(row)
        if (lat is None) != (lon is None):
            found = Metadata(problem="only one of latitude and longitude is given")
        else:
            found = Metadata(position=position(lat, lon))
        author, title = self.cells["author"][row], self.cells["title"][row]
        found |= Metadata(author=author or None, title=title or None, keywords=self.tags[row])
        try:
            return replace(found, taken=local_time(self.cells["taken"][row], self.day_first)), None
        except BadDate as error:
            return found, str(error)

    def _vector(self, row: int) -> np.ndarray | None:
        if self.vectors is None:
            return None
        if self.vectors[row] is None:
            raise _BadRow("the file of vectors has none for this photo")
        vector = np.array(self.vectors[row], np.float32)
        if not np.isfinite(vector).all():
            raise _BadRow("its vector holds a blank, NaN or infinite value")
        return vector
