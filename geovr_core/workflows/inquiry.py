"""One question about one concept, answered from the cache where it can be.

Heavy modules load only on a miss, so that a cached answer needs no compiler.
"""

import base64
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import Concept
from geovr_core.library.store import Store
from geovr_core.workflows.feature_sets import feature_set
from geovr_core.workflows.result import Background, Region, Result
from geovr_core.workflows.settings import COMMON, PINS, REGIONS, Settings
from geovr_core.workflows.studies import kept_study

if TYPE_CHECKING:
    from geovr_core.workflows.concept_study import ConceptStudy

UNSCORED = ("one place", "too few photos")
BACKGROUND_PHOTOS = (200, 2000)
COMMON_REGION_PHOTOS = 20_000

Answer = tuple[dict[str, Any], dict[str, Any]]
"""A study's layout and ordering."""


class NotIndexed(GeoVRError):
    """The concept's features or topics are yet to be computed."""


def analyze(store: Store, concept: str, settings: Settings) -> Result:
    """The result on the photos whose features are ready."""
    with store.catalogue.transaction(write=False):
        return Inquiry(store, store.concepts.get(concept), settings).result()


def open_inquiry(store: Store, concept: str, settings: Settings) -> "Inquiry":
    """With its photos loaded, so that all its answers agree while the library changes."""
    with store.catalogue.transaction(write=False):
        inquiry = Inquiry(store, store.concepts.get(concept), settings)
        _ = inquiry.study
    return inquiry


class Inquiry:
    def __init__(self, store: Store, concept: Concept, settings: Settings) -> None:
        self.store, self.concept, self.settings = store, concept, settings
        self.features = feature_set(store, concept, settings)
        self._topics = self.features.topics(store)
        self.pending = self._count_pending()
        """How many of the concept's photos lack features."""

    @property
    def complete(self) -> bool:
        return self._topics is not None and not self.pending

    @property
    def answerable(self) -> bool:
        return not self.concept.photos or (
            self._topics is not None and self.pending < self.concept.photos
        )

    @property
    def key(self) -> tuple[object, ...]:
        """Names the photos that count, and their features."""
        return self.concept.revision, self._topics, self.pending, self.settings.selection

    @cached_property
    def study(self) -> "ConceptStudy":
        return kept_study(self.key, self.load_study)

    def load_study(self) -> "ConceptStudy":
        from geovr_core.workflows.concept_study import ConceptStudy
        from geovr_core.workflows.selection import select_concept

        if not self.answerable:
            raise NotIndexed(f"The photos of {self.concept.name!r} are still being prepared.")
        selection = select_concept(self.store, self.concept, self.features, self.settings)
        return ConceptStudy(selection, self.settings.method)

    def resolved(self, settings: Settings | None = None) -> Settings:
        """The settings as a study takes them: the common regions become pins."""
        settings = settings or self.settings
        if settings.region_by != COMMON:
            return settings
        centres = common_centres(self.store, self.concept.drawn, settings)
        return replace(settings, region_by=PINS, pins=(*settings.pins, *centres)[: REGIONS[1]])

    def cached_answers(self, grid: Sequence[Settings]) -> list[Answer] | None:
        """None unless all are cached. The settings must select the same photos as its own."""
        get = cache(self.store.results.get)
        answers = []
        for settings in grid:
            layout_key, ordering_key = self._keys(self.resolved(settings))
            if not ((ordering := get(ordering_key)) and (layout := get(layout_key))):
                return None
            answers.append((layout, ordering))
        return answers

    def keep_answers(self, grid: Sequence[Settings], answers: Sequence[Answer]) -> None:
        entries: dict[object, Any] = {}
        for settings, answer in zip(grid, answers, strict=True):
            entries.update(zip(self._keys(settings), answer, strict=True))
        self.store.results.put_all(entries)

    def answer(self) -> tuple[Answer, bool]:
        """The answer, and whether it was cached."""
        if answers := self.cached_answers([self.settings]):
            return answers[0], True
        settings = self.resolved()
        layout_key, ordering_key = self._keys(settings)
        if (layout := self.store.results.get(layout_key)) is None:
            self.store.results.put(layout_key, layout := self.study.layout(settings))
        self.store.results.put(ordering_key, ordering := self.study.ordering(settings))
        return (layout, ordering), False

    def answers(self, grid: Sequence[Settings]) -> list[Answer]:
        if (answers := self.cached_answers(grid)) is None:
            resolved = list(map(self.resolved, grid))
            self.keep_answers(resolved, answers := self.study.answers(resolved))
        return answers

    def labels(self) -> np.ndarray:
        """The index of each counted photo's region, or -1."""
        (layout, _), _ = self.answer()
        return np.frombuffer(base64.b64decode(layout["labels"]), np.int8)

    def result(self) -> Result:
        (layout, ordering), cached = self.answer()
        share = layout["share"]
        photos = {
            photo.id: photo
            for photo in self.store.photos.get(id for top in ordering["tops"] for id in top)
        }
        regions = [
            Region(
                number=index + 1,
                contrast=share["region_contrasts"][index],
                p_value=share["region_p"][index],
                representatives=[photos[id] for id in ordering["tops"][index] if id in photos],
                **region,
            )
            for index, region in enumerate(layout["regions"])
        ]
        return Result(
            **headline((layout, ordering)),
            concept=self.concept.name,
            drawn=self.concept.drawn,
            settings=self.settings,
            features=self.features.kind.name,
            left_out=layout["left_out"],
            grouping=layout["grouping"],
            reason=share["reason"],
            test_unit=share["unit"],
            shuffles=share["shuffles"],
            confounds=layout["confounds"],
            odd_region=None if share["odd_region"] is None else share["odd_region"] + 1,
            regions=regions,
            pair_contrasts=share["pair_contrasts"],
            pair_p_values=share["pair_p"],
            shuffled_shares=share["shuffled"],
            tested_share=share["tested_share"],
            cached=cached,
            _find_background=self._background,
        )

    def _keys(self, settings: Settings) -> tuple[object, object]:
        return (self.key, settings.layout), (self.key, settings.layout, settings.ordering)

    def _count_pending(self) -> int:
        rows_name = self.features.rows_name(self.store)
        marker = ("indexed", self.concept.revision, rows_name)
        if self.store.results.get(marker):
            return 0
        pending = self.store.catalogue.value(
            """SELECT count(*) FROM members JOIN photos ON id = photo_id WHERE concept_id = ?
            AND NOT EXISTS (
                SELECT 1 FROM features WHERE name = ? AND picture_id = photos.picture_id)""",
            [self.concept.id, rows_name],
        )
        if not pending:
            self.store.results.put(marker, True)
        return pending

    def _background(self, result: Result) -> Background | None:
        if result.interval is None:
            return None
        fewest, most = BACKGROUND_PHOTOS
        settings = self.resolved()
        indexed = self.store.features.count(str(self.features.rows_name(self.store)))
        key = ("others", self.store.revision, indexed, self.key)

        def load() -> "ConceptStudy":
            from geovr_core.workflows.concept_study import ConceptStudy
            from geovr_core.workflows.selection import select_others

            with self.store.catalogue.transaction(write=False):
                others = select_others(self.store, self.concept, self.features, settings, most)
            return ConceptStudy(others, settings.method)

        def measure() -> tuple[float | None, int]:
            others = kept_study(key, load)
            if len(others.ids) < fewest:
                return None, 0
            return others.study.plain_share(others.regions(settings)), len(others.ids)

        share, photos = self.store.results.remember((key, settings.layout), measure)
        return None if share is None else Background(share, photos, result.interval[0] > share)


def headline(answer: Answer) -> dict[str, Any]:
    """The figures that a result and a row of the ranking have in common."""
    layout, ordering = answer
    share = layout["share"]
    scored = share["verdict"] not in UNSCORED
    return {
        "photos": layout["photos"],
        "photographers": layout["photographers"],
        "verdict": share["verdict"],
        "regional_share": share["share"],
        "interval": share["interval"] and tuple(share["interval"]),
        "p_value": share["p_value"],
        "visual_regionality": ordering["visual_regionality"] if scored else None,
        "geographic_entropy": layout["entropies"][0],
        "visual_entropy": layout["entropies"][1],
    }


def common_centres(store: Store, drawn: bool, settings: Settings) -> list[tuple[float, float]]:
    """The regions of all the library's photos together."""

    def find() -> list[list[float]]:
        from geovr_core.analysis.regions import largest_clusters
        from geovr_core.analysis.sphere import lat_lon
        from geovr_core.workflows.selection import random_places

        points, sources = random_places(store, drawn, COMMON_REGION_PHOTOS)
        centres, _ = largest_clusters(points, sources, settings.radius_km, settings.regions)
        return np.column_stack(lat_lon(centres)).tolist()

    key = ("common", store.revision, drawn, settings.radius_km, settings.regions)
    return [(lat, lon) for lat, lon in store.results.remember(key, find)]
