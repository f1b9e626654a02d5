"""The parts of the page's address, which holds the whole view."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_args

from geovr_core.errors import GeoVRError
from geovr_core.features import feature_kind
from geovr_core.workflows import settings as limits
from geovr_core.workflows.settings import Method, Season, Settings, check_point
from geovr_ui import tab

Value = TypeVar("Value")
Point = tuple[float, float]


@dataclass(frozen=True)
class Parameter(Generic[Value]):
    """One part of the address. Text that cannot be read gives the default."""

    name: str
    default: Value
    read: Callable[[str], Value]
    write: Callable[[Any], str] = str
    clears: tuple[str, ...] = ("page",)
    """Other parts, which lose their meaning when this one changes."""

    def get(self) -> Value:
        with suppress(KeyError, ValueError, OverflowError, GeoVRError):
            return self.read(tab.current().parts[self.name])
        return self.default

    def set(self, value: Value) -> None:
        change(dict.fromkeys(self.clears) | self.changed_to(value))

    def changed_to(self, value: Value | None) -> dict[str, str | None]:
        """For `change`, or for an element's data-set."""
        return {self.name: None if value in (None, self.default) else self.write(value)}

    def bound(
        self, shown: Any = ..., on_change: Callable[[Any], None] | None = None
    ) -> dict[str, Any]:
        """Keywords that tie a widget to it. Give what is `shown` where that is not its value."""
        value = self.get() if shown is ... else shown
        return {"key": tab.current().widget_key(self.name, value, on_change or self.set)}

    def bound_value(
        self, shown: Any = ..., on_change: Callable[[Any], None] | None = None
    ) -> dict[str, Any]:
        """With a `value` too: a widget that loads late, after a second run, starts from that."""
        return self.bound(shown, on_change) | {"value": self.get() if shown is ... else shown}


def change(parts: Mapping[str, object]) -> None:
    """The next run shows it. None removes a part."""
    here = tab.current()
    here.move(here.page, merged(here.parts, parts))


def fill_in(parts: Mapping[str, object]) -> None:
    """What the page chose, as it drew, where the address left it open."""
    here = tab.current()
    here.parts = merged(here.parts, parts)
    tab.show_address(here)


def go_to(page: str, parts: Mapping[str, object]) -> None:
    """The next run opens the page, with these changes to the shared parts."""
    tab.current().move(page, merged(shared_parts(), parts))


def merged(parts: Mapping[str, str], changes: Mapping[str, object]) -> dict[str, str]:
    both = {**parts, **changes}
    return {name: str(value) for name, value in both.items() if value not in (None, "")}


def within(kind: Callable[[float], Value], ends: tuple[float, float]) -> Callable[[str], Value]:
    return lambda text: kind(min(ends[1], max(ends[0], float(text))))


def one_of(*choices: Any) -> Callable[[str], Any]:
    return lambda text: choices[choices.index(text)]


def switch(name: str) -> Parameter[bool]:
    return Parameter(name, False, lambda text: text == "1", lambda _: "1")


def text(name: str, clears: tuple[str, ...] = ("page",)) -> Parameter[str | None]:
    return Parameter(name, None, str, clears=clears)


def number(name: str) -> Parameter[int | None]:
    return Parameter(name, None, within(int, (0, 2**53)), clears=())


def _read_point(text: str) -> Point:
    lat, lon = map(float, text.split(","))
    check_point(lat, lon)
    return lat, lon


def _write_point(point: Point) -> str:
    return f"{point[0]},{point[1]}"


def _read_years(text: str) -> tuple[int, int]:
    first, last = sorted(map(int, text.split("-")))
    return first, last


def _read_grouping(text: str) -> str:
    return Settings(region_by=text).region_by


WORD = text("word", clears=("page", "region", "photo", "focus", "first", "second"))
RADIUS = Parameter("radius", 500.0, within(float, limits.RADIUS_KM), "{:g}".format)
ALPHA = Parameter("alpha", Settings.alpha, within(float, limits.ALPHA), "{:g}".format)
TOP = Parameter("top", Settings.top, within(int, limits.TOP))
METHOD: Parameter[Method] = Parameter("method", "robust", one_of(*get_args(Method)))
FEATURES: Parameter[str | None] = Parameter("features", None, lambda name: feature_kind(name).name)
REGIONS = Parameter("regions", Settings.regions, within(int, limits.REGIONS))
REGION_BY = Parameter("by", Settings.region_by, _read_grouping)
PINS: Parameter[tuple[Point, ...]] = Parameter(
    "pins",
    (),
    lambda text: tuple(map(_read_point, text.split("_")))[: limits.REGIONS[1]],
    lambda pins: "_".join(map(_write_point, pins)),
)
DISTINCTIVE = switch("distinctive")
YEARS: Parameter[tuple[int, int] | None] = Parameter(
    "years", None, _read_years, lambda years: f"{years[0]}-{years[1]}"
)
SEASON: Parameter[Season | None] = Parameter("season", None, one_of(*get_args(Season)))
SERVICE = text("service")
HIDE_UNLIKELY = switch("likely")
STREETS = switch("streets")

SHARED = (
    WORD, RADIUS, ALPHA, TOP, METHOD, FEATURES, REGIONS, REGION_BY, PINS, DISTINCTIVE, YEARS,
    SEASON, SERVICE, HIDE_UNLIKELY, STREETS,
)  # fmt: skip
"""The parts that go along from page to page."""

PAGE = Parameter("page", 1, within(int, (1, 10**9)), clears=())
PHOTO = number("photo")
FOCUS = number("focus")
REGION = text("region")
POINT: Parameter[Point | None] = Parameter("point", None, _read_point, _write_point)
WORLD = switch("world")
VERSUS = text("versus")
DIALOG = text("dialog", clears=())


def shared_parts() -> dict[str, str]:
    parts = tab.current().parts
    return {part.name: parts[part.name] for part in SHARED if part.name in parts}


def settings() -> Settings:
    return Settings(
        radius_km=RADIUS.get(),
        alpha=ALPHA.get(),
        top=TOP.get(),
        method=METHOD.get(),
        features=FEATURES.get(),
        regions=REGIONS.get(),
        region_by=REGION_BY.get(),
        pins=PINS.get(),
        distinctive=DISTINCTIVE.get(),
        years=YEARS.get(),
        season=SEASON.get(),
        service=SERVICE.get(),
    )
