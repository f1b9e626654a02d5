"""Flat shapes on a sheet of 160 by 120 units, with x = 0 in the middle and y upwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import NamedTuple, Self

from PIL import Image, ImageColor, ImageDraw

UNIT = 9
"""Pixels to a unit. The finished picture has a third as many, which smooths its edges."""
WIDTH, HEIGHT = 160 * UNIT, 120 * UNIT
WHITE, INK, WOOD = "#fffaf0", "#2f3046", "#6b4636"
Point = tuple[float, float]


class Light(NamedTuple):
    """A time of day."""

    name: str
    hour: int
    zenith: str
    horizon: str
    cast: str
    """The colour that it lends to everything."""
    strength: float
    lamps: bool = False


LIGHTS = (
    Light("day", 11, "#4aa8e0", "#d5f0f7", WHITE, 0),
    Light("day", 14, "#7cc4ea", "#f1f7ee", WHITE, 0),
    Light("morning", 8, "#74c7c4", "#fff1c9", "#ffe9b8", 0.07),
    Light("sunset", 18, "#f2807b", "#ffe0a3", "#e8704f", 0.13),
    Light("dusk", 19, "#6c68b5", "#ffc3ae", "#6b4d96", 0.18, lamps=True),
    Light("night", 22, "#1b2a63", "#6f93cf", "#22348c", 0.24, lamps=True),
)


@lru_cache(4096)
def mix(colour: str, other: str, share: float) -> str:
    """`colour`, moved by `share` of the way to `other`."""
    channels = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


def shade(colour: str, share: float = 0.16) -> str:
    return mix(colour, "#2b2350", share)


def rounded(points: Sequence[Point]) -> list[Point]:
    """Chaikin's corner cutting, which keeps both ends in place."""
    for _ in range(3):
        cuts = [
            (x + (u - x) * t, y + (v - y) * t)
            for (x, y), (u, v) in pairwise(points)
            for t in (0.25, 0.75)
        ]
        points = [points[0], *cuts, points[-1]]
    return list(points)


@dataclass(frozen=True)
class Pen:
    """Draws one picture and collects the words that describe it. `xy` is x, y, x, y..."""

    rng: Random
    light: Light
    month: int
    sheet: Image.Image = field(default_factory=lambda: Image.new("RGB", (WIDTH, HEIGHT)))
    tags: list[str] = field(default_factory=list)
    origin: Point = (WIDTH / 2, HEIGHT)
    scale: float = UNIT
    facing: int = 1
    glowing: bool = False

    def at(self, x: float, y: float, scale: float = 1, facing: int = 1) -> Self:
        """A pen whose origin is here. A `facing` of -1 mirrors what it draws."""
        origin = self._pixels(x, y)[0]
        return replace(self, origin=origin, scale=self.scale * scale, facing=self.facing * facing)

    @property
    def glow(self) -> Self:
        """A pen for things that shine, whose colours the light leaves alone."""
        return replace(self, glowing=True)

    def tag(self, *words: str) -> None:
        self.tags.extend(words)

    def paint(self, colours: dict[str, str]) -> str:
        """One of these named colours, whose name becomes a tag."""
        name = self.rng.choice(list(colours))
        self.tag(name)
        return colours[name]

    def poly(self, colour: str, *xy: float) -> None:
        self._draw.polygon(self._pixels(*xy), self._lit(colour))

    def blob(self, colour: str, *xy: float) -> None:
        """A polygon that is rounded everywhere but at its first and last corners."""
        self._draw.polygon(rounded(self._pixels(*xy)), self._lit(colour))

    def line(self, colour: str, width: float, *xy: float) -> None:
        """A straight line through two points, or a curve guided by more."""
        points = self._pixels(*xy) if len(xy) == 4 else rounded(self._pixels(*xy))
        self._draw.line(points, self._lit(colour), max(1, round(width * self.scale)), "curve")

    def box(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        """Centred on x and standing on y, as are roofs and arches."""
        self.roof(colour, x, y, width, height, width)

    def roof(
        self, colour: str, x: float, y: float, base: float, rise: float, top: float = 0
    ) -> None:
        a, b = base / 2, top / 2
        self.poly(colour, x - a, y, x + a, y, x + b, y + rise, x - b, y + rise)

    def arch(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        self.box(colour, x, y, width, height - width / 2 + 0.1)
        self.dome(colour, x, y + height - width / 2, width / 2, width / 2)

    def oval(self, colour: str, x: float, y: float, rx: float, ry: float = 0) -> None:
        self._draw.ellipse(self._bounds(x, y, rx, ry or rx), self._lit(colour))

    def dome(self, colour: str, x: float, y: float, rx: float, ry: float) -> None:
        self._draw.chord(self._bounds(x, y, rx, ry), 180, 360, self._lit(colour))

    def window(self, frame: str, x: float, y: float, width: float, height: float) -> None:
        self.box(frame, x, y - 0.7, width + 1.4, height + 1.4)
        if self.light.lamps and self.rng.random() < 0.85:
            self.glow.box("#ffd873", x, y, width, height)
        else:
            self.box("#3f5f80", x, y, width, height)
        self.box(frame, x, y, 0.4, height)
        self.box(frame, x, y + height * 0.55, width, 0.4)

    def picture(self) -> Image.Image:
        return self.sheet.reduce(3)

    @property
    def _draw(self) -> ImageDraw.ImageDraw:
        return ImageDraw.ImageDraw(self.sheet)

    def _lit(self, colour: str) -> str:
        return colour if self.glowing else mix(colour, self.light.cast, self.light.strength)

    def _pixels(self, *xy: float) -> list[Point]:
        (left, bottom), across = self.origin, self.scale * self.facing
        pairs = zip(xy[::2], xy[1::2], strict=True)
        return [(left + x * across, bottom - y * self.scale) for x, y in pairs]

    def _bounds(self, x: float, y: float, rx: float, ry: float) -> tuple[float, ...]:
        (u, v), a, b = self._pixels(x, y)[0], rx * self.scale, ry * self.scale
        return u - a, v - b, u + a, v + b
