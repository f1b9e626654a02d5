"""What an analysis answers."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from geovr_core.library.photos import Photo
from geovr_core.workflows.settings import Settings


@dataclass(frozen=True)
class Region:
    number: int
    """From 1."""
    name: str
    colour: str
    lat: float
    lon: float
    photos: int
    sources: int
    thin: bool
    """It has too few sources to be scored."""
    round: bool
    """It is a circle of the radius, not a country or a column's value."""
    contrast: float | None
    """The regional share of this region against the others."""
    p_value: float | None
    """Of that contrast, adjusted for the number of regions."""
    representatives: list[Photo] = field(repr=False)


@dataclass(frozen=True)
class Background:
    """The regional share of the library's other photos, at the same settings."""

    share: float
    photos: int
    exceeded: bool
    """Whether the concept's whole interval lies above it."""


@dataclass(frozen=True)
class Result:
    concept: str
    drawn: bool
    settings: Settings
    features: str
    photos: int
    """Those that count. `left_out` has the rest."""
    photographers: int
    left_out: dict[str, int]
    """By cause: unplaced, excluded, filtered, pending, duplicates or over_quota."""
    grouping: str
    """What counts as one source."""
    verdict: str
    reason: str | None
    """What a test would need, where there was none."""
    regional_share: float | None
    interval: tuple[float, float] | None
    p_value: float | None
    test_unit: str | None
    shuffles: int
    visual_regionality: float | None
    geographic_entropy: float
    visual_entropy: float
    confounds: list[str]
    """What else differs between the regions: service, season."""
    odd_region: int | None
    """The number of the region that stands out, if one does."""
    regions: list[Region]
    pair_contrasts: list[list[float | None]] = field(repr=False)
    pair_p_values: list[list[float | None]] = field(repr=False)
    shuffled_shares: list[float] = field(repr=False)
    tested_share: float | None
    """What those are compared with. It is the share itself unless the test has other units."""
    cached: bool = field(compare=False)
    _find_background: Callable[["Result"], Background | None] = field(repr=False, compare=False)

    @property
    def coverage(self) -> float:
        """The share of the counted photos that lie inside a region."""
        return sum(region.photos for region in self.regions) / max(self.photos, 1)

    @cached_property
    def background(self) -> Background | None:
        """None where the library has too few other photos. Computed when first asked for."""
        return self._find_background(self)

    def to_json(self) -> dict[str, Any]:
        plain = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return plain | {
            "settings": asdict(self.settings),
            "coverage": self.coverage,
            "background": self.background and asdict(self.background),
            "regions": [
                vars(region) | {"representatives": [p.to_json() for p in region.representatives]}
                for region in self.regions
            ],
        }
