"""Everything that a result depends on, besides the photos."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

from geovr_core.errors import GeoVRError

Method = Literal["robust", "classic"]
Season = Literal["spring", "summer", "autumn", "winter"]

RADIUS_KM = (1, 3000)
ALPHA = (0.05, 0.99)
TOP = (1, 50)
REGIONS = (2, 30)

PUBLISHED_RADII = (50, 100, 250, 500, 750, 1000)
PUBLISHED_ALPHAS = (0.70, 0.75, 0.80, 0.85, 0.90, 0.95)
PUBLISHED_TOPS = (5, 10, 20, 50)

DENSITY, COMMON, COUNTRIES, PINS, COLUMN = "density", "common", "countries", "pins", "column:"


@dataclass(frozen=True)
class Settings:
    radius_km: float = 500
    alpha: float = 0.85
    """How much a photo's look counts against its place."""
    top: int = 5
    method: Method = "robust"
    features: str | None = None
    """By default a concept's own vectors if it has them, else the method's features."""
    regions: int = 10
    region_by: str = DENSITY
    """"density", "common" (the same for all concepts), "countries", "pins" or "column:NAME"."""
    pins: tuple[tuple[float, float], ...] = ()
    """Centres (lat, lon) of regions of one's own, which come before all others."""
    distinctive: bool = False
    """Prefer what sets a region apart to what is typical of it."""
    years: tuple[int, int] | None = None
    season: Season | None = None
    """As felt where the photo was taken."""
    service: str | None = None
    hidden: tuple[int, ...] = ()
    """Ids of photos to leave out."""

    def __post_init__(self) -> None:
        _check_range("The radius", self.radius_km, RADIUS_KM, " km")
        _check_range("Alpha", self.alpha, ALPHA)
        _check_count("The number of top photos", self.top, TOP)
        _check_count("The number of regions", self.regions, REGIONS)
        _check_count("The number of pins", len(self.pins), (0, REGIONS[1]))
        _check_choice("method", self.method, get_args(Method))
        if self.season is not None:
            _check_choice("season", self.season, get_args(Season))
        if not self.region_by.startswith(COLUMN):
            choices = (DENSITY, COMMON, COUNTRIES, PINS, f"{COLUMN}NAME")
            _check_choice("kind of regions", self.region_by, choices)
        for lat, lon in self.pins:
            check_point(lat, lon)
        if self.years and self.years[0] > self.years[1]:
            raise GeoVRError("The years run backwards. Give the earlier one first.")
        # Equal settings must spell one cache key, however they were typed.
        for name, value in {
            "radius_km": float(self.radius_km),
            "alpha": round(float(self.alpha), 6),
            "top": int(self.top),
            "pins": tuple((float(lat), float(lon)) for lat, lon in self.pins),
            "years": tuple(self.years) if self.years else None,
            "hidden": tuple(sorted(map(int, self.hidden))),
        }.items():
            object.__setattr__(self, name, value)

    @property
    def selection(self) -> tuple[object, ...]:
        """The settings that decide which photos count."""
        return self.method, self.years, self.season, self.service, self.hidden

    @property
    def layout(self) -> tuple[object, ...]:
        """The settings that decide the regions of those photos."""
        return self.radius_km, self.regions, self.region_by, self.pins

    @property
    def ordering(self) -> tuple[object, ...]:
        """The settings that decide the representatives of those regions."""
        return self.alpha, self.top, self.distinctive


def check_point(lat: float, lon: float) -> None:
    _check_range("A latitude", lat, (-90, 90))
    _check_range("A longitude", lon, (-180, 180))


def _check_range(what: str, value: float, limits: tuple[float, float], unit: str = "") -> None:
    if not limits[0] <= value <= limits[1]:
        raise GeoVRError(f"{what} must be from {limits[0]} to {limits[1]}{unit}, not {value:g}.")


def _check_count(what: str, value: int, limits: tuple[int, int]) -> None:
    if not isinstance(value, Integral):
        raise GeoVRError(f"{what} must be a whole number, not {value!r}.")
    _check_range(what, value, limits)


def _check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise GeoVRError(f"There is no {what} {value!r}. Use {', '.join(choices)}.")
