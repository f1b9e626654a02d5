"""A concept's study in the user's terms: named regions, photo ids, and JSON to cache."""

import base64
import json
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from geovr_core import gazetteer
from geovr_core.analysis.memo import Memo
from geovr_core.analysis.regions import Regions, count_sources
from geovr_core.analysis.sphere import lat_lon, unit_vectors
from geovr_core.analysis.study import Study
from geovr_core.workflows.identity import COLOURS, region_colours, region_names
from geovr_core.workflows.selection import Selection
from geovr_core.workflows.settings import COLUMN, COUNTRIES, DENSITY, PINS, Method, Settings

REMEMBERED_LAYOUTS = 8


class ConceptStudy:
    def __init__(self, selection: Selection, method: Method) -> None:
        self.selection = selection
        self.method = method
        self.study = Study(selection.arrays, method)
        self.ids = selection.counted["id"]
        self._layouts: Memo[tuple[Regions, list[str | None]]] = Memo(REMEMBERED_LAYOUTS)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets the photos, and none of what was computed from them."""
        return ConceptStudy, (self.selection, self.method)

    def regions(self, settings: Settings) -> Regions:
        return self._named_regions(settings)[0]

    def orders(self, settings: Settings) -> list[np.ndarray]:
        """Each region's photo ids, best first."""
        orders = self.study.rank(self.regions(settings), settings.alpha, settings.distinctive)
        return [self.ids[order] for order in orders]

    def answers(self, grid: list[Settings]) -> list[tuple[dict[str, Any], dict[str, Any]]]:
        """The layout and ordering at each of the settings."""
        layouts: dict[object, dict[str, Any]] = {}
        answers = []
        for settings in grid:
            if settings.layout not in layouts:
                layouts[settings.layout] = self.layout(settings)
            answers.append((layouts[settings.layout], self.ordering(settings)))
        return answers

    def layout(self, settings: Settings) -> dict[str, Any]:
        """All of a result that α and top-N leave alone."""
        regions, given_names = self._named_regions(settings)
        photos, labels = self.selection.arrays, regions.labels
        names = region_names(regions, given_names, photos.points, self.study.sources, settings)
        colours = region_colours(regions.centres, self._colour_homes)
        sizes = np.bincount(labels + 1, minlength=len(names) + 1)[1:]
        lat, lon = lat_lon(regions.centres)
        return {
            "photos": len(labels),
            "photographers": len(np.unique(photos.owners[photos.owners >= 0])),
            "left_out": self.selection.left_out,
            "grouping": self.study.grouping,
            "entropies": self._entropies,
            "confounds": self.study.confounds(regions),
            "share": dict(vars(self.study.share(regions))),
            "labels": base64.b64encode(labels.astype(np.int8).tobytes()).decode(),
            "regions": [
                {
                    "name": name,
                    "colour": colours[index],
                    "lat": float(lat[index]),
                    "lon": float(lon[index]),
                    "photos": int(sizes[index]),
                    "sources": int(regions.sources[index]),
                    "thin": bool(regions.thin[index]),
                    "round": given_names[index] is None,
                }
                for index, name in enumerate(names)
            ],
        }

    def ordering(self, settings: Settings) -> dict[str, Any]:
        """The representatives, and the score that rests on the typical ones."""
        regions = self.regions(settings)
        typical = [order[: settings.top] for order in self.study.rank(regions, settings.alpha)]
        scored = [
            top
            for top, thin in zip(typical, regions.thin, strict=True)
            if len(top) and (self.method == "classic" or not thin)
        ]
        return {
            "tops": [order[: settings.top].tolist() for order in self.orders(settings)],
            "visual_regionality": self.study.visual_regionality(scored),
        }

    @cached_property
    def _entropies(self) -> list[float]:
        return [float(bits) for bits in self.study.entropies()]

    @cached_property
    def _colour_homes(self) -> np.ndarray:
        """The default regions' centres. Where they are few, as in one city, finer ones follow."""
        homes = self.study.find_regions(Settings.radius_km, len(COLOURS)).centres
        if len(homes) < len(COLOURS) // 2:
            homes = np.vstack([homes, self.study.find_regions(2, len(COLOURS)).centres[1:]])
        return homes[: len(COLOURS)]

    def _named_regions(self, settings: Settings) -> tuple[Regions, list[str | None]]:
        """The regions, and the names of those that are not circles."""
        return self._layouts.get(
            settings.layout, lambda: self._with_pins(*self._unpinned(settings), settings)
        )

    def _unpinned(self, settings: Settings) -> tuple[Regions | None, list[str | None]]:
        if settings.region_by == PINS:
            return None, []
        if settings.region_by == DENSITY:
            regions = self.study.find_regions(settings.radius_km, settings.regions)
            return regions, [None] * len(regions.centres)
        if settings.region_by == COUNTRIES:
            values = self._countries
        else:
            column = settings.region_by.removeprefix(COLUMN)
            values = [json.loads(row).get(column, "") for row in self.selection.counted["columns"]]
        voices = Counter(value for value, _ in set(zip(values, self.study.sources, strict=True)))
        names = sorted(filter(None, voices), key=lambda name: (-voices[name], name))
        numbers = {name: number for number, name in enumerate(names[: settings.regions])}
        labels = np.array([numbers.get(value, -1) for value in values], int)
        return self.study.regions_of(labels), list(numbers)

    def _with_pins(
        self, others: Regions | None, names: list[str | None], settings: Settings
    ) -> tuple[Regions, list[str | None]]:
        """Pins take the photos within the radius, and the other regions keep the rest."""
        if others is not None and not settings.pins:
            return others, names
        centres = unit_vectors(*np.array(settings.pins).reshape(-1, 2).T)
        pinned = self.study.regions_around(centres, settings.radius_km)
        unnamed: list[str | None] = [None] * len(centres)
        if others is None:
            return pinned, unnamed
        rest = np.where(pinned.labels >= 0, -1, others.labels)
        kept = np.unique(rest[rest >= 0])
        labels = np.where(rest >= 0, len(centres) + np.searchsorted(kept, rest), pinned.labels)
        centres = np.vstack([centres, others.centres[kept]])
        joined = Regions(centres, labels, count_sources(labels, self.study.sources, len(centres)))
        return joined, unnamed + [names[index] for index in kept]

    @cached_property
    def _countries(self) -> list[str]:
        return gazetteer.countries(self.selection.arrays.points)
