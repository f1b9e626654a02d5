"""Text on a Matplotlib figure, in any script that some font of this computer covers."""

import logging
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

PREFERRED = ("Inter", "Segoe UI", "Arial", "Liberation Sans", "DejaVu Sans")
LINE_HEIGHT = 1.35
LONGEST_TEXT = 5000

# It would complain of every fallback font that has no bold.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


class Lettering:
    """Writes on axes whose unit is one point, with y downwards."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._ruler = RendererAgg(1, 1, axes.figure.dpi)
        self._families = [_families()[0]]
        self.missing: set[str] = set()
        """The letters that no font has. Each was written as a question mark."""

    def write(
        self, text: str, at: tuple[float, float], size: float, room: tuple[float, int], **style: Any
    ) -> float:
        """From the top of its first line, within `room`: a width and a number of lines.

        Returns the y below it.
        """
        text, (x, y) = self._printable(text), at
        font = self._font(size, style.pop("weight", "normal"))
        for line in self._wrap(text, font, *room):
            # Without the mark, an English sentence that starts with a Hebrew word runs backwards.
            marked = f"\N{LEFT-TO-RIGHT MARK}{line}"
            self._axes.text(x, y + size, marked, font=font, parse_math=False, **style)
            y += size * LINE_HEIGHT
        return y

    def fitting_size(self, text: str, width: float, sizes: tuple[float, float]) -> float:
        """The largest of a range of sizes at which bold text takes one line, or else the least."""
        least, most = sizes
        wide = self._width(self._printable(text), self._font(most, "bold"))
        return min(most, max(least, 0.98 * most * width / max(wide, 1)))

    def _font(self, size: float, weight: str) -> FontProperties:
        return FontProperties(family=list(self._families), size=size, weight=weight)

    def _printable(self, text: str) -> str:
        spaced = " ".join(text[:LONGEST_TEXT].split())
        letters = [letter for letter in spaced if unicodedata.category(letter) != "Cc"]
        for letter in dict.fromkeys(letters):
            if _first_with(letter, self._families) or letter in self.missing:
                continue
            if family := _first_with(letter, _families()):
                self._families.append(family)
            else:
                self.missing.add(letter)
        return "".join("?" if letter in self.missing else letter for letter in letters)

    def _wrap(self, text: str, font: FontProperties, width: float, most: int) -> list[str]:
        lines: list[str] = []
        while text and len(lines) < most:
            fits = min(len(text), int(4 * width / font.get_size()))
            while fits > 1 and (wide := self._width(text[:fits], font)) > width:
                fits = max(1, min(fits - 1, int(fits * width / wide)))
            if fits < len(text) and len(lines) == most - 1:
                return [*lines, f"{text[: fits - 2].rstrip(' ,')}…"]
            if fits < len(text) and " " in text[fits // 2 : fits + 1]:
                fits = text.rindex(" ", 0, fits + 1)
            lines.append(text[:fits])
            text = text[fits:].lstrip()
        return lines

    def _width(self, text: str, font: FontProperties) -> float:
        pixels = self._ruler.get_text_width_height_descent(text, font, ismath=False)[0]
        return pixels * 72 / self._ruler.dpi


@cache
def _families() -> list[str]:
    """The preferred first, then those without serifs. Last Resort has a box for every letter."""
    installed = {font.name for font in fontManager.ttflist if "Last" not in font.name}
    others = sorted(installed, key=lambda name: ("Sans" not in name, "Mono" in name, name))
    return [name for name in PREFERRED if name in installed] + others


def _first_with(letter: str, families: Iterable[str]) -> str | None:
    return next(
        (name for name in families if get_font(_file(name)).get_char_index(ord(letter))), None
    )


@cache
def _file(family: str) -> str:
    return findfont(FontProperties(family=[family]))
