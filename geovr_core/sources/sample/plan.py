"""What is drawn where, and so what the analysis should find."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from geovr_core.sources.sample import houses, subjects
from geovr_core.sources.sample.pen import Pen

Scene = Callable[[Pen], str]

AREAS = {
    "Japan": ((35.01, 135.77), (34.69, 135.80), (36.14, 137.25), (34.66, 133.92)),
    "Greece": ((37.98, 23.73), (36.42, 25.43), (37.45, 25.33), (37.57, 22.80), (38.37, 26.14)),
    "Sweden": ((59.33, 18.07), (59.86, 17.64), (60.61, 15.63), (59.27, 15.21), (58.41, 15.62)),
    "Netherlands": ((52.37, 4.90), (52.01, 4.36), (52.09, 5.12), (53.22, 6.57), (51.21, 3.22)),
    "Lesotho": ((-29.31, 27.48), (-29.29, 29.07), (-28.23, 28.31), (-30.40, 27.70)),
    "Mexico": ((19.43, -99.13), (19.04, -98.21), (21.02, -101.26), (20.59, -100.39)),
    "Brazil": ((-3.12, -60.02), (-3.14, -58.44), (-3.30, -60.62), (-4.09, -63.14)),
    "Australia": ((-27.47, 153.03), (-27.56, 151.95), (-26.19, 152.67), (-28.81, 153.28)),
    "California": ((37.77, -122.42), (36.60, -121.89), (38.58, -121.49), (36.97, -122.03)),
    "India": ((19.08, 72.88), (18.52, 73.86), (20.00, 73.79), (16.99, 73.31)),
    "Hong Kong": ((22.32, 114.17), (23.13, 113.26), (23.35, 116.68)),
    "Senegal": ((14.69, -17.45), (16.03, -16.49), (14.42, -16.97), (13.45, -16.58)),
    "Argentina": ((-34.60, -58.38), (-32.95, -60.65), (-34.90, -56.16)),
    "Cuba": ((23.11, -82.37), (23.04, -81.58), (22.15, -80.44)),
    "Giza": ((29.98, 31.13),),
}
"""The latitudes and longitudes of some towns in and around each area, the busiest first."""
HOMELANDS = tuple(AREAS)[:8]


@dataclass(frozen=True)
class Planted:
    """One concept's recipe."""

    truth: Literal["strong", "weak", "none", "landmark", "burst"]
    scenes: tuple[Scene, ...]
    areas: tuple[str, ...]
    photographers: int
    """In each area."""
    loyalty: float = 0
    """The share of an area's photographers who draw its own scene. The rest take turns at all."""
    repeats: int = 0
    """How many of an area's photographers give two pictures, not one."""
    burst: Scene | None = None
    """What one more photographer draws over and over in the first area."""

    @property
    def verdict(self) -> str:
        """What the robust method should say at its default settings."""
        verdicts = {"strong": "regional", "weak": "regional", "landmark": "one place"}
        return verdicts.get(self.truth, "no evidence")


_PORTS = ("Hong Kong", "California", "Sweden", "India", "Australia", "Argentina")
_GARDENS = ("Netherlands", "Argentina", "Japan", "Australia", "California", "India", "Senegal")
_ANYWHERE = ("Cuba", "Japan", "Netherlands", "India", "Senegal", "Argentina", "Australia")
_RALLY = partial(subjects.car, rally=True)

PLANTED = {
    "house (drawn)": Planted("strong", houses.STYLES, HOMELANDS, 16, loyalty=1, repeats=6),
    "tree (drawn)": Planted("strong", subjects.TREES, HOMELANDS, 12, loyalty=0.85, repeats=2),
    "boat (drawn)": Planted("weak", subjects.BOATS, _PORTS, 20, loyalty=0.45),
    "flower (drawn)": Planted("weak", subjects.FLOWERS, _GARDENS, 18, loyalty=0.45),
    "cat (drawn)": Planted("none", (subjects.cat,), _ANYWHERE, 12, repeats=2),
    "balloon (drawn)": Planted("none", (subjects.balloons,), _GARDENS, 12),
    "pyramid (drawn)": Planted("landmark", (subjects.pyramids,), ("Giza",), 30, repeats=6),
    "car (drawn)": Planted("burst", (subjects.car,), _ANYWHERE, 12, burst=_RALLY),
}
