"""GeoVisualRank, in its classic and its robust form."""

from collections.abc import Callable, Hashable

import numpy as np

from geovr_core.analysis.graph import Graph
from geovr_core.analysis.groups import equal_voice, group_codes, turns
from geovr_core.analysis.memo import Memo
from geovr_core.analysis.regions import Regions
from geovr_core.analysis.similarity import intersections, squared_cosines
from geovr_core.analysis.sketch import RANK, Sketch
from geovr_core.analysis.walk import Flow, Walk

EXACT_UP_TO = 10_000
SHORTLIST = 32
REMEMBERED_WALKS = 8
_WALK_BYTES_PER_PHOTO = 600


class Ranker:
    """Orders one concept's photos: robustly if it is given `sources`, else the classic way.

    `features` are unit vectors for the robust method and histograms for the classic one.
    """

    def __init__(self, features: np.ndarray, points: np.ndarray, sources: np.ndarray | None):
        self._features, self._points, self._sources = features, points, sources
        self._usable = np.asarray(features.any(axis=1))
        self._exact = len(features) <= EXACT_UP_TO
        self._graph: Memo[Graph] = Memo(1)
        self._walks: Memo[Walk] = Memo(REMEMBERED_WALKS)

    def by_region(self, regions: Regions, alpha: float, distinctive: bool) -> list[np.ndarray]:
        if not len(regions.centres):
            return []
        walk = self._walk(regions.key, lambda: self._biases(regions))
        ranks, arrivals = walk.solve(alpha)
        if distinctive:
            everywhere = self._walk("world", self._world_bias).solve(alpha)
            ranks, arrivals = ranks - everywhere.ranks, arrivals - everywhere.arrivals
        robust = self._sources is not None
        return [
            self._order(Flow(*flow), self._usable & (bias > 0), None if robust else alpha)
            for *flow, bias in zip(ranks, arrivals, walk.biases, strict=True)
        ]

    def worldwide(self, alpha: float) -> np.ndarray:
        ranks, arrivals = self._walk("even", lambda: np.ones((1, len(self._points)))).solve(alpha)
        return self._order(Flow(ranks[0], arrivals[0]), self._usable, alpha)

    def largest_memory(self) -> int:
        count = len(self._points)
        links = 4 * (count if self._exact else RANK)
        return count * (links + REMEMBERED_WALKS * _WALK_BYTES_PER_PHOTO)

    def _links(self) -> Graph:
        kernel = intersections if self._sources is None else squared_cosines
        kind = Graph if self._exact else Sketch
        return self._graph.get(None, lambda: kind(self._features, kernel, self._sources))

    def _walk(self, key: Hashable, biases: Callable[[], np.ndarray]) -> Walk:
        return self._walks.get(key, lambda: Walk(self._links(), biases()))

    def _biases(self, regions: Regions) -> np.ndarray:
        if self._sources is None:
            return distance_biases(self._points, regions.centres)
        return source_biases(regions, self._sources)

    def _world_bias(self) -> np.ndarray:
        even = np.ones(len(self._points)) if self._sources is None else equal_voice(self._sources)
        return even[None]

    def _order(self, flow: Flow, eligible: np.ndarray, alpha: float | None) -> np.ndarray:
        """By rank, of which `alpha` times the arrivals are a part; with None, by arrivals alone."""
        scores = flow.arrivals if alpha is None else flow.ranks
        order = best_first(scores, eligible, self._sources)
        graph = self._links()
        if not isinstance(graph, Sketch):
            return order
        # A sketch finds the good photos but blurs their order, so those get their true links.
        best = np.union1d(order[:SHORTLIST], best_first(scores, eligible, None)[:SHORTLIST])
        scores = scores.copy()
        scores[best] += (alpha or 1) * (graph.arrivals(flow.ranks, best) - flow.arrivals[best])
        return best_first(scores, eligible, self._sources)


def distance_biases(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Classic: exp(-distance in radians) from each centre, of shape (k, n)."""
    return np.exp(-np.arccos(np.clip(centres @ points.T, -1, 1)))


def source_biases(regions: Regions, sources: np.ndarray) -> np.ndarray:
    """Robust: equal mass for each source of each region, of shape (k, n)."""
    inside = np.flatnonzero(regions.labels >= 0)
    labels = regions.labels[inside]
    biases = np.zeros((len(regions.centres), len(sources)))
    biases[labels, inside] = equal_voice(group_codes(labels, sources[inside]))
    return biases


def best_first(scores: np.ndarray, eligible: np.ndarray, sources: np.ndarray | None) -> np.ndarray:
    """The eligible photos by falling score. With `sources`, those take turns."""
    photos = np.flatnonzero(eligible)
    falling = -scores[photos]
    order = np.argsort(falling)
    if not np.diff(falling[order]).all():  # Only ties need the stable sort, which is far slower.
        order = np.argsort(falling, kind="stable")
    photos = photos[order]
    if sources is None:
        return photos
    return photos[np.argsort(turns(sources[photos]), kind="stable")]
