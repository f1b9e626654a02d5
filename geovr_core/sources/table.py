"""Photos listed in a table."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from geovr_core.sources.licences import licence_of
from geovr_core.sources.record import PhotoRecord, Skipped


def read_table(
    path: Path,
    *,
    concept: str | None = None,
    concept_column: str | None = None,
    owner: str | None = None,
) -> Iterator[PhotoRecord | Skipped]:
    """One record for each row."""
    for row in pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("records"):
        word = concept or row.pop(concept_column or "concept", "")
        name, link = licence_of(row.pop("license")) if row.get("license") else (None, None)
        lat, lon = row.pop("lat", ""), row.pop("lon", "")
        yield PhotoRecord(
            path=str((path.parent / row.pop("path")).resolve()),
            lat=float(lat) if lat else None,
            lon=float(lon) if lon else None,
            concepts=(word,) if word else (),
            owner=row.pop("owner", "") or owner,
            taken=row.pop("taken", "").replace(" ", "T") or None,
            title=row.pop("title", "") or None,
            tags=tuple(row.pop("tags", "").split()),
            license=name,
            license_url=link,
            url=row.pop("url", "") or None,
            columns=row,
        )
