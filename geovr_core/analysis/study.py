"""One concept's photos under one method: every question that the analysis answers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from geovr_core.analysis import confounds, entropy
from geovr_core.analysis.contrasts import telling_scores, telling_tags
from geovr_core.analysis.memo import Memo
from geovr_core.analysis.ranking import Ranker, best_first
from geovr_core.analysis.regionality import visual_regionality
from geovr_core.analysis.regions import (
    Regions,
    centres_of,
    count_sources,
    labels_around,
    largest_clusters,
)
from geovr_core.analysis.share import Share, regional_share
from geovr_core.analysis.sources import find_sources, independent_units
from geovr_core.analysis.visits import find_visits

__all__ = ["PhotoArrays", "Regions", "Share", "Study", "telling_tags"]

REMEMBERED = 8


@dataclass(frozen=True)
class PhotoArrays:
    """The placed photos of one concept, one row each."""

    points: np.ndarray  # (n, 3) unit vectors
    owners: np.ndarray  # (n,) codes, -1 if unknown
    taken: np.ndarray  # (n,) datetime64[s], NaT if unknown
    services: np.ndarray  # (n,) codes
    vectors: np.ndarray  # (n, d) float32 rows of unit length, or zero if featureless
    topics: np.ndarray  # (n, t) float32 P(topic | photo)
    histograms: np.ndarray | None = None  # (n, h) float32, for the classic method


class Study:
    """Keeps the similarity and recent results, so a slider redoes only what depends on it.

    Threads may share one. Callers must not change what it returns.
    """

    def __init__(self, photos: PhotoArrays, method: Literal["robust", "classic"]) -> None:
        self._robust = method == "robust"
        features = photos.vectors if self._robust else photos.histograms
        if features is None:
            raise ValueError("The classic method needs histograms.")
        self.photos, self.method = photos, method
        self.sources, self.grouping = find_sources(photos.points, photos.owners, photos.taken)
        self._units = independent_units(photos.owners, photos.taken)
        self._ranker = Ranker(features, photos.points, self.sources if self._robust else None)
        self._entropies: Memo[tuple[float, float]] = Memo(1)
        self._regions: Memo[Regions] = Memo(REMEMBERED)
        self._world: Memo[np.ndarray] = Memo(REMEMBERED)
        self._orders: Memo[list[np.ndarray]] = Memo(REMEMBERED)
        self._shares: Memo[Share] = Memo(REMEMBERED)
        self._confounds: Memo[list[str]] = Memo(REMEMBERED)

    def find_regions(self, radius_km: float, count: int = 10) -> Regions:
        """The Mean-Shift clusters with the most sources (robust) or photos (classic)."""

        def find() -> Regions:
            voices = self.sources if self._robust else np.arange(len(self.sources))
            return self._counted(*largest_clusters(self.photos.points, voices, radius_km, count))

        return self._regions.get((radius_km, count), find)

    def regions_around(self, centres: np.ndarray, radius_km: float) -> Regions:
        """Each photo joins the nearest centre within the radius. A region may stay empty."""
        centres = np.array(centres, float).reshape(-1, 3)
        return self._counted(centres, labels_around(self.photos.points, centres, radius_km))

    def regions_of(self, labels: np.ndarray) -> Regions:
        """Regions that are given outright, as labels from 0, or -1 for none."""
        labels = np.array(labels, np.intp)
        return self._counted(centres_of(self.photos.points, labels), labels)

    def rank(self, regions: Regions, alpha: float, distinctive: bool = False) -> list[np.ndarray]:
        """For each region, photos best first: its own (robust), or all (classic).

        Distinctive order subtracts each photo's score under a worldwide bias. Featureless photos
        are left out.
        """
        key = (regions.key, alpha, distinctive)
        return list(
            self._orders.get(key, lambda: self._ranker.by_region(regions, alpha, distinctive))
        )

    def rank_world(self, alpha: float) -> np.ndarray:
        """Plain VisualRank: the photos most typical of the concept anywhere, best first."""
        return self._world.get(alpha, lambda: self._ranker.worldwide(alpha))

    def visual_regionality(self, tops: list[np.ndarray]) -> float | None:
        return visual_regionality(self.photos.topics, tops)

    def share(self, regions: Regions) -> Share:
        return self._shares.get(
            regions.key,
            lambda: regional_share(self.photos.vectors, regions, self.sources, self._units),
        )

    def plain_share(self, regions: Regions) -> float | None:
        """The share alone, without its test or interval."""
        visits = find_visits(self.photos.vectors, regions.labels, self.sources)
        return visits.share if visits else None

    def confounds(self, regions: Regions) -> list[str]:
        """Which of "service" and "season" also differ between the regions."""

        def find() -> list[str]:
            photos = self.photos
            dated = np.where(np.isnat(photos.taken), -1, regions.labels)
            candidates = {
                "service": (confounds.service_vectors(photos.services), regions.labels),
                "season": (confounds.season_vectors(photos.points, photos.taken), dated),
            }
            return [
                name
                for name, (vectors, labels) in candidates.items()
                if vectors.shape[1] > 1 and confounds.regions_differ(vectors, labels, self.sources)
            ]

        return list(self._confounds.get(regions.key, find))

    def entropies(self) -> tuple[float, float]:
        """Geographic and visual, in bits."""
        return self._entropies.get(
            None,
            lambda: (
                entropy.geographic_entropy(self.photos.points, self.sources),
                entropy.visual_entropy(self.photos.topics),
            ),
        )

    def telling_photos(self, regions: Regions, a: int, b: int) -> tuple[np.ndarray, np.ndarray]:
        """The photos of region `a` that most set it apart from `b`, and the reverse."""

        def telling(here: np.ndarray, there: np.ndarray) -> np.ndarray:
            scores = telling_scores(self.photos.vectors, self.sources, here, there)
            return best_first(scores, here, self.sources)

        usable = self.photos.vectors.any(axis=1)
        in_a, in_b = ((regions.labels == region) & usable for region in (a, b))
        return telling(in_a, in_b), telling(in_b, in_a)

    def largest_memory(self) -> int:
        """Roughly the bytes that it holds once everything is warm."""
        arrays = sum(array.nbytes for array in vars(self.photos).values() if array is not None)
        return arrays + self._ranker.largest_memory()

    def _counted(self, centres: np.ndarray, labels: np.ndarray) -> Regions:
        return Regions(centres, labels, count_sources(labels, self.sources, len(centres)))
