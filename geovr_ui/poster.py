"""A concept on one slide: its map, with each region's photos beside it."""

from dataclasses import dataclass
from functools import partial
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon, Rectangle
from PIL import Image, ImageOps

from geovr_core.errors import GeoVRError
from geovr_core.library.photos import Photo
from geovr_core.library.pictures import Pictures
from geovr_core.workflows import wording
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Region, Result
from geovr_core.workflows.terms import best_to_share, notices
from geovr_ui import still_map
from geovr_ui.lettering import Lettering
from geovr_ui.report import open_picture, settings_phrase

WIDTH, HEIGHT, PIXELS_PER_POINT = 1920, 1080, 4 / 3
MARGIN, CARD_WIDTH, CARD_GAP, GAP = 40, 390, 18, 4
MAP_LEFT, MAP_TOP = (WIDTH - still_map.WIDTH) / 2, 330
MOST_REGIONS, PHOTOS_EACH = 10, 3
"""Together they keep within Flickr's 30 photos to a page."""
PHOTOS_IN_A_COLUMN = 9
INK, MUTED, PANEL = "#1b2230", "#596377", "#f3f5f9"
SEA, LAND = "#d9e4ee", "#fbfaf7"
MAKERS = "Made with GeoVR. Coasts: GSHHG. Place names: GeoNames."


@dataclass(frozen=True)
class Poster:
    png: bytes
    warning: str | None
    """What is amiss. The poster's own small print says it too."""


def make_poster(inquiry: Inquiry, any_licence: bool = False) -> Poster:
    result = inquiry.result()
    if not result.regions:
        raise GeoVRError(f"{result.concept!r} has no regions to show. Add photos with a position.")
    per_column = (min(len(result.regions), MOST_REGIONS) + 1) // 2
    count = PHOTOS_EACH if per_column > 1 else 2 * PHOTOS_IN_A_COLUMN // len(result.regions)
    ranks = best_to_share(inquiry, count, any_licence)[:MOST_REGIONS]
    photos = [list(shelf) for shelf in ranks]
    passed_over = any(not shelf or max(shelf.values()) > len(shelf) for shelf in ranks)
    sheet, drawn = _Sheet(inquiry.store.pictures, result), still_map.still_map(inquiry)
    sheet.map(drawn)
    pitch = (HEIGHT - 2 * MARGIN + CARD_GAP) / per_column
    sides = (MARGIN, WIDTH - MARGIN - CARD_WIDTH)
    for left, column in zip(sides, _columns(drawn, photos), strict=True):
        top = (HEIGHT - pitch * len(column) + CARD_GAP) / 2
        for row, (region, shown) in enumerate(column):
            sheet.card(region, shown, (left, top + row * pitch), pitch - CARD_GAP)
    sheet.heading()
    warning = sheet.small_print(photos, passed_over)
    links = [photo.url for shown in photos for photo in shown if photo.url]
    metadata = {"Software": "GeoVR", "Title": result.concept, "Source": "\n".join(links)}
    metadata["Copyright"] = _credits(result, photos)
    return Poster(sheet.png(metadata), warning)


def _columns(
    drawn: still_map.StillMap, photos: list[list[Photo]]
) -> list[list[tuple[Region, list[Photo]]]]:
    """The western and the eastern regions, from north to south. A lone region fills both."""
    badges = sorted(drawn.badges[: len(photos)], key=lambda badge: badge.anchor[0])
    if len(badges) == 1 and len(photos[0]) > 1:
        return [[(badges[0].region, photos[0][side::2])] for side in (0, 1)]
    half = (len(badges) + 1) // 2
    columns = (sorted(side, key=lambda b: b.anchor[1]) for side in (badges[:half], badges[half:]))
    return [[(b.region, photos[b.region.number - 1]) for b in column] for column in columns]


class _Sheet:
    """A figure whose unit is one point, with y downwards."""

    def __init__(self, pictures: Pictures, result: Result) -> None:
        self._pictures, self._result = pictures, result
        self._figure = Figure((WIDTH / 72, HEIGHT / 72), 72 * PIXELS_PER_POINT, facecolor="white")
        self._axes = self._figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self._axes.set_axis_off()
        self._lettering = Lettering(self._axes)
        self._write = self._lettering.write

    def heading(self) -> None:
        result, x, width = self._result, WIDTH / 2, still_map.WIDTH
        middle = {"ha": "center", "color": INK}
        size = self._lettering.fitting_size(result.concept, width, (32, 72))
        y = self._write(result.concept, (x, 172 - size), size, (width, 1), weight="bold", **middle)
        y = self._write(wording.verdict_sentence(result), (x, y + 4), 25, (width, 2), **middle)
        score = wording.score_sentence(result) or ""
        self._write(score, (x, y + 6), 18, (width, 2), ha="center", color=MUTED)

    def map(self, drawn: still_map.StillMap) -> None:
        axes, corner = self._axes, np.array([MAP_LEFT, MAP_TOP])
        size = still_map.WIDTH, still_map.HEIGHT
        land = drawn.frame.land(2 * PIXELS_PER_POINT).reduce(2)
        self._paste(ImageOps.colorize(land, SEA, LAND), MAP_LEFT, MAP_TOP + size[1])
        panel = Rectangle((MAP_LEFT, MAP_TOP), *size, fill=False, edgecolor="#dfe4ec")
        axes.add_patch(panel)
        for colour, ring in drawn.circles:
            circle = Polygon(ring + corner, facecolor=(colour, 0.16), edgecolor=colour)
            axes.add_patch(circle).set_clip_path(panel)
        for colour, spots in drawn.dots:
            xs, ys = (spots + corner).T
            axes.scatter(xs, ys, s=18, color=colour, linewidths=0, alpha=0.8)
        for region, anchor, spot in drawn.badges:
            axes.plot(*(np.array([anchor, spot]) + corner).T, color=region.colour, linewidth=1)
            self._badge(region, MAP_LEFT + spot[0], MAP_TOP + spot[1], still_map.BADGE)
        if bar := drawn.frame.scale_bar:
            (length, label), (x, y) = bar, (MAP_LEFT + 16, MAP_TOP + still_map.HEIGHT)
            axes.plot((x, x + length), (y - 14, y - 14), color=MUTED, linewidth=2)
            self._write(label, (x, y - 34), 13, (200, 1), color=MUTED)

    def card(
        self, region: Region, photos: list[Photo], at: tuple[float, float], height: float
    ) -> None:
        x, y = at
        self._badge(region, x + 16, y + 18, 16)
        self._write(
            region.name, (x + 42, y - 3), 19, (CARD_WIDTH - 42, 1), weight="bold", color=INK
        )
        note = wording.region_counts(self._result, region, ", ")
        note += ", too few to score" * region.thin
        self._write(note, (x + 42, y + 21), 13, (CARD_WIDTH - 42, 1), color=MUTED)
        y, height = y + 44, height - 44
        if not photos:
            self._axes.add_patch(Rectangle((x, y), CARD_WIDTH, height, color=PANEL))
            middle = x + CARD_WIDTH / 2, y + height / 2 - 10
            self._write("No photo to share", middle, 15, (CARD_WIDTH, 1), ha="center", color=MUTED)
        for photo, (left, top, wide, tall) in zip(
            photos, _mosaic(len(photos), height), strict=True
        ):
            picture = open_picture(self._pictures.path(photo.picture))
            size = round(wide * PIXELS_PER_POINT), round(tall * PIXELS_PER_POINT)
            if "-ND" in (photo.license or ""):  # No derivatives, so no cropping.
                picture = ImageOps.pad(picture, size, color=PANEL)
            self._paste(ImageOps.fit(picture, size), x + left, y + top + tall)

    def small_print(self, photos: list[list[Photo]], passed_over: bool) -> str | None:
        """Writes the basis and the credits, and returns a warning if letters are missing."""
        result = self._result
        notes = [wording.confound_sentence(result), wording.basis_sentence(result)]
        notes.append(f"{settings_phrase(result.settings)}.")
        if len(result.regions) > MOST_REGIONS:
            notes.append(f"Photos are shown for the first {MOST_REGIONS} regions.")
        if passed_over:
            notes.append("Photos with no open licence were passed over.")
        y, width = MAP_TOP + still_map.HEIGHT + 18.0, still_map.WIDTH
        write = partial(self._write, ha="center", color=MUTED)
        y = write(" ".join(filter(None, notes)), (WIDTH / 2, y), 15, (width, 4), color=INK)
        write(_credits(result, photos), (WIDTH / 2, y + 8), 11, (width, int(HEIGHT - 62 - y) // 15))
        warning = None
        if missing := len(self._lettering.missing):
            letters = wording.counted(missing, "character")
            warning = f"This computer has no font for {letters}, shown as “?”."
        ending = [*notices({p.service for shown in photos for p in shown}), warning or "", MAKERS]
        write(" ".join(ending), (WIDTH / 2, HEIGHT - MARGIN - 11), 11, (width, 2))
        return warning

    def png(self, metadata: dict[str, str]) -> bytes:
        file = BytesIO()
        self._figure.savefig(
            file, format="png", metadata=metadata, pil_kwargs={"compress_level": 3}
        )
        return file.getvalue()

    def _paste(self, picture: Image.Image, left: float, bottom: float) -> None:
        """Pixel for pixel, beneath all that is drawn."""
        corner = round(left * PIXELS_PER_POINT), round((HEIGHT - bottom) * PIXELS_PER_POINT)
        self._figure.figimage(np.asarray(picture), *corner, zorder=-1)

    def _badge(self, region: Region, x: float, y: float, radius: float) -> None:
        self._axes.add_patch(Circle((x, y), radius, color=region.colour, ec="white", zorder=3))
        size = 1.15 * radius
        style = {"ha": "center", "color": "white", "weight": "bold", "zorder": 4}
        self._write(str(region.number), (x, y - 0.65 * size), size, (99, 1), **style)


def _mosaic(count: int, height: float) -> list[tuple[float, float, float, float]]:
    """Left, top, width and height of each photo. Given the room, the best one is large."""
    if count and height > CARD_WIDTH:
        large, half = 0.75 * CARD_WIDTH, (CARD_WIDTH + GAP) / 2
        pitch = min((height - large) / max(count // 2, 1), half)
        spots = (divmod(place, 2) for place in range(count - 1))
        small = [(x * half, large + GAP + y * pitch, half - GAP, pitch - GAP) for y, x in spots]
        return [(0, 0, CARD_WIDTH, large), *small]
    if count == 3 and height > 170:
        large, low = 0.66 * CARD_WIDTH, (height - GAP) / 2
        small = [(large + GAP, top, CARD_WIDTH - large - GAP, low) for top in (0, low + GAP)]
        return [(0, 0, large, height), *small]
    pitch = (CARD_WIDTH + GAP) / max(count, 1)
    return [(place * pitch, 0, pitch - GAP, height) for place in range(count)]


def _credits(result: Result, photos: list[list[Photo]]) -> str:
    if result.drawn:
        return "These are drawings from GeoVR’s sample (CC0), and say nothing of the real places."

    def credit(photo: Photo) -> str:
        licence = f" ({photo.license[:32]})" if photo.license else ""
        name = photo.credit or "unknown"
        return f"{name[:60]}{'…' * (len(name) > 60)}\N{LEFT-TO-RIGHT MARK}{licence}"

    each = [
        f"({number}) {', '.join(map(credit, shown))}."
        for number, shown in enumerate(photos, 1)
        if any(photo.credit or photo.license for photo in shown)
    ]
    return f"Photos by region, most of them cropped: {' '.join(each)}" if each else ""
