"""Would regional training data help for this word? The test on a concept of the library."""

import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from geovr_core import gazetteer
from geovr_core.analysis.sphere import chord, unit_vectors
from geovr_core.analysis.transfer import (
    HELPS,
    MIN_SOURCES,
    NO_GAIN,
    UNCLEAR,
    Gain,
    RegionGain,
    regional_gains,
)
from geovr_core.library.store import Store
from geovr_core.workflows.inquiry import Inquiry, open_inquiry
from geovr_core.workflows.result import Region
from geovr_core.workflows.settings import COLUMN, COUNTRIES, Settings

if TYPE_CHECKING:
    from geovr_core.workflows.selection import Selection

OTHER_PHOTOS = 3000
EASY = 0.98
"""An accuracy that leaves no room for a gain."""
UNTESTED = "untested"
_HEADLINES = {
    HELPS: "Yes, regional training data helps.",
    NO_GAIN: "No, it adds next to nothing.",
    UNCLEAR: "These photos cannot settle it.",
    UNTESTED: "This cannot be tested yet.",
}


@dataclass(frozen=True)
class TrainingAnswer:
    overall: Gain | None
    """The mean over `regions`, or None where no region could be tested."""
    regions: list[tuple[Region, RegionGain]]
    grouping: str
    """What is held out whole."""
    others: int
    """How many photos the word was told apart from."""

    @property
    def verdict(self) -> str:
        return self.overall.verdict if self.overall else UNTESTED

    @property
    def headline(self) -> str:
        return _HEADLINES[self.verdict]

    @property
    def explanation(self) -> str:
        if not self.others:
            return "The test tells the word from other photos. Add a second concept to the library."
        if self.overall is None:
            return (
                f"It needs {MIN_SOURCES} photographers of the word in one region, {MIN_SOURCES} "
                f"elsewhere, and {MIN_SOURCES} of other words. Add photos, or change the radius."
            )
        _, low, high = (f"{points:+.1f}".replace("-", "−") for points in self.overall.points)
        text = (
            "Given a photo of the word and another photo, a classifier picks the right one "
            f"{self.overall.trained_there:.1%} of the time when trained in their region, and "
            f"{self.overall.trained_elsewhere:.1%} when trained elsewhere. "
            f"The gain lies between {low} and {high} points (95% interval)."
        )
        if self.overall.trained_elsewhere >= EASY:
            text += " The library’s other words are so unlike it that there is little to gain."
        if self.grouping != "photographer":
            text += f" Photos were held out by {self.grouping}, which can overstate the gain."
        return text

    def to_json(self) -> dict[str, Any]:
        def figures(gain: Gain) -> dict[str, Any]:
            return asdict(gain) | {"gain": gain.gain, "verdict": gain.verdict}

        unknown = dict.fromkeys(("trained_there", "trained_elsewhere", "interval", "gain"))
        return (figures(self.overall) if self.overall else unknown) | {
            "verdict": self.verdict,
            "answer": f"{self.headline} {self.explanation}",
            "held_out": self.grouping,
            "regions": [
                {"name": region.name} | figures(gain) | {"region": region.number}
                for region, gain in self.regions
            ],
        }


def training_answer(store: Store, concept: str, settings: Settings) -> TrainingAnswer:
    """Tells the concept from the library's other photos whose features are ready."""
    inquiry = open_inquiry(store, concept, settings)
    regions = inquiry.result().regions
    indexed = store.features.count(str(inquiry.features.rows_name(store)))
    key = ("transfer", store.revision, indexed, inquiry.key, inquiry.resolved().layout)
    overall, each, grouping, others = store.results.remember(key, lambda: _test(inquiry, regions))
    gains = [RegionGain(**gain | {"interval": tuple(gain["interval"])}) for gain in each]
    return TrainingAnswer(
        overall and Gain(**overall | {"interval": tuple(overall["interval"])}),
        [(regions[gain.region], gain) for gain in gains],
        grouping,
        others,
    )


def _test(inquiry: Inquiry, regions: list[Region]) -> tuple[Any, ...]:
    from geovr_core.analysis.sources import find_sources
    from geovr_core.workflows.selection import select_others

    store, settings, word = inquiry.store, inquiry.settings, inquiry.study.selection
    with store.catalogue.transaction(write=False):
        others = select_others(store, inquiry.concept, inquiry.features, settings, OTHER_PHOTOS)
    if not (len(others.counted) and regions):
        return None, [], "photographer", len(others.counted)
    photos = np.concatenate([word.counted, others.counted])
    owners = np.unique(photos["owner"], return_inverse=True)[1]
    sources, grouping = find_sources(
        unit_vectors(photos["lat"], photos["lon"]),
        np.where(photos["owner"] == "", -1, owners),
        photos["taken"],
    )
    labels = np.concatenate([inquiry.labels(), _place(others, regions, settings)])
    overall, each = regional_gains(
        np.vstack([word.arrays.vectors, others.arrays.vectors]),
        np.arange(len(photos)) < len(word.counted),
        sources,
        [labels == index for index in range(len(regions))],
    )
    return overall and asdict(overall), list(map(asdict, each)), grouping, len(others.counted)


def _place(others: "Selection", regions: list[Region], settings: Settings) -> np.ndarray:
    """Which of the concept's regions each other photo lies in, or -1. Circles come first."""
    points, labels = others.arrays.points, np.full(len(others.counted), -1)
    if named := {region.name: region.number - 1 for region in regions if not region.round}:
        if settings.region_by == COUNTRIES:
            values = gazetteer.countries(points)
        else:
            column = settings.region_by.removeprefix(COLUMN)
            values = [json.loads(row).get(column, "") for row in others.counted["columns"]]
        labels = np.array([named.get(value, -1) for value in values])
    if circles := [region for region in regions if region.round]:
        centres = unit_vectors([c.lat for c in circles], [c.lon for c in circles])
        apart = np.linalg.norm(points[:, None] - centres, axis=2)
        near = apart.min(axis=1) <= chord(settings.radius_km)
        labels[near] = np.array([c.number - 1 for c in circles])[apart.argmin(axis=1)[near]]
    return labels
