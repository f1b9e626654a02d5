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
from geovr_core.workflows import wording
from geovr_core.workflows.export import picture_bytes
from geovr_core.workflows.inquiry import Inquiry
from geovr_core.workflows.result import Region, Result
from geovr_core.workflows.terms import may_leave, notices
from geovr_ui import still_map
from geovr_ui.lettering import Lettering
from geovr_ui.report import settings_phrase

WIDTH, HEIGHT, PIXELS_PER_POINT = 1920, 1080, 4 / 3
MARGIN, CARD_WIDTH, GAP = 40, 390, 4
MAP_LEFT, MAP_TOP = (WIDTH - still_map.WIDTH) / 2, 330
MOST_REGIONS, PHOTOS_EACH = 10, 3
"""Together they keep within Flickr's 30 photos to a page."""
INK, MUTED, PANEL = "#1b2230", "#596377", "#f3f5f9"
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
    photos, passed_over = _photos(inquiry, any_licence)
    sheet, drawn = _Sheet(inquiry), still_map.still_map(inquiry, result)
    sheet.map(drawn)
    cards = sorted(drawn.badges[:MOST_REGIONS], key=lambda badge: badge[1][0])
    half = (len(cards) + 1) // 2
    for left, column in ((MARGIN, cards[:half]), (WIDTH - MARGIN - CARD_WIDTH, cards[half:])):
        pitch = min((HEIGHT - 2 * MARGIN + 18) / half, 340)
        top = (HEIGHT - pitch * len(column) + 18) / 2
        for row, (region, _, _) in enumerate(sorted(column, key=lambda badge: badge[1][1])):
            sheet.card(region, photos[region.number - 1], (left, top + row * pitch), pitch - 18)
    sheet.heading(result)
    warning = sheet.small_print(result, photos, passed_over)
    links = [photo.url for shown in photos for photo in shown if photo.url]
    metadata = {"Software": "GeoVR", "Title": result.concept, "Source": "\n".join(links)}
    metadata["Copyright"] = _credits(result, photos)
    return Poster(sheet.png(metadata), warning)


def _photos(inquiry: Inquiry, any_licence: bool) -> tuple[list[list[Photo]], bool]:
    """Each region's best photos that may leave the library, and whether better ones may not."""
    photos, passed_over = [], False
    for order in inquiry.study.orders(inquiry.resolved())[:MOST_REGIONS]:
        best = inquiry.store.photos.get(order[:200])
        photos.append([photo for photo in best if any_licence or may_leave(photo)][:PHOTOS_EACH])
        passed_over |= photos[-1] != best[:PHOTOS_EACH]
    return photos, passed_over


class _Sheet:
    def __init__(self, inquiry: Inquiry) -> None:
        self._pictures = inquiry.store.pictures
        self._noun = wording.source_noun(inquiry.result())
        self._figure = Figure((WIDTH / 72, HEIGHT / 72), 72 * PIXELS_PER_POINT, facecolor="white")
        self._axes = self._figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self._axes.set_axis_off()
        self._lettering = Lettering(self._axes)
        self._write = self._lettering.write

    def heading(self, result: Result) -> None:
        x, width = WIDTH / 2, still_map.WIDTH
        middle = {"ha": "center", "color": INK}
        y = self._write(result.concept, (x, 100), 72, (width, 1), weight="bold", **middle)
        y = self._write(wording.verdict_sentence(result), (x, y + 4), 25, (width, 2), **middle)
        score = wording.score_sentence(result) or ""
        self._write(score, (x, y + 6), 18, (width, 2), ha="center", color=MUTED)

    def map(self, drawn: still_map.StillMap) -> None:
        axes, corner = self._axes, np.array([MAP_LEFT, MAP_TOP])
        size = still_map.WIDTH, still_map.HEIGHT
        ground = drawn.frame.ground(2 * PIXELS_PER_POINT).reduce(2)
        self._paste(ground, MAP_LEFT, MAP_TOP + size[1])
        panel = Rectangle((MAP_LEFT, MAP_TOP), *size, fill=False, edgecolor="#dfe4ec")
        axes.add_patch(panel)
        for colour, ring in drawn.circles:
            circle = Polygon(ring + corner, facecolor=(colour, 0.16), edgecolor=colour)
            axes.add_patch(circle).set_clip_path(panel)
        for colour, spots in drawn.dots:
            xs, ys = (spots + corner).T
            axes.scatter(xs, ys, s=18, color=colour, linewidths=0, alpha=0.8)
        for region, centre, spot in drawn.badges:
            axes.plot(*(np.array([centre, spot]) + corner).T, color=region.colour, linewidth=1)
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
        counts = (
            wording.counted(region.photos, "photo"),
            wording.counted(region.sources, self._noun),
        )
        note = ", ".join(counts) + ", too few to score" * region.thin
        self._write(note, (x + 42, y + 21), 13, (CARD_WIDTH - 42, 1), color=MUTED)
        y, height = y + 44, height - 44
        if not photos:
            self._axes.add_patch(Rectangle((x, y), CARD_WIDTH, height, color=PANEL))
            middle = x + CARD_WIDTH / 2, y + height / 2 - 10
            self._write("No photo to share", middle, 15, (CARD_WIDTH, 1), ha="center", color=MUTED)
        for photo, (left, top, wide, tall) in zip(
            photos, _mosaic(len(photos), height), strict=True
        ):
            stored = self._pictures.path(photo.picture)
            picture = Image.open(BytesIO(picture_bytes(stored))).convert("RGB")
            size = round(wide * PIXELS_PER_POINT), round(tall * PIXELS_PER_POINT)
            if "-ND" in (photo.license or ""):  # No derivatives, so no cropping.
                picture = ImageOps.pad(picture, size, color=PANEL)
            self._paste(ImageOps.fit(picture, size), x + left, y + top + tall)

    def small_print(
        self, result: Result, photos: list[list[Photo]], passed_over: bool
    ) -> str | None:
        """Writes the basis and the credits, and returns a warning if letters are missing."""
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
        ending = [*notices(p for shown in photos for p in shown), warning or "", MAKERS]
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
        return f"{(photo.credit or 'unknown')[:60]}\N{LEFT-TO-RIGHT MARK}{licence}"

    each = [
        f"{number}: {', '.join(map(credit, shown))}."
        for number, shown in enumerate(photos, 1)
        if any(photo.credit or photo.license for photo in shown)
    ]
    return f"Photos by region, most of them cropped: {' '.join(each)}" if each else ""
