"""The scenes of every concept but "house". Each draws a whole picture and returns its title."""

from collections.abc import Callable
from functools import partial

from geovr_core.sources.sample import plants, scenery
from geovr_core.sources.sample.pen import INK, WHITE, WOOD, Pen, mix, shade

PAINTS = {"red": "#e04b45", "blue": "#3577c9", "yellow": "#f5b841", "green": "#3fa37a"}
FURS = {"orange": "#ee9a4d", "black": "#3d3d52", "grey": "#9a9fb3", "white": "#f7efe2"}


def _stage(pen: Pen, y: float, smallest: float, largest: float) -> Pen:
    """A pen for the main subject, somewhere near the middle."""
    rng = pen.rng
    return pen.at(rng.uniform(-18, 18), y, rng.uniform(smallest, largest), rng.choice((-1, 1)))


def _grove(tree: Callable[[Pen], None], ground: str, pen: Pen) -> str:
    y, rng = pen.rng.uniform(16, 34), pen.rng
    scenery.sky(pen)
    rng.choice((scenery.hills, partial(scenery.mountains, snowy=False)))(pen, "#7887ab", y)
    scenery.land(pen, ground, y)
    for x in rng.sample(range(-70, 71, 20), rng.randint(1, 4)):
        tree(pen.at(x, y + 1, rng.uniform(0.4, 0.8)))
    told = len(pen.tags)
    tree(_stage(pen, y * 0.5, 1.4, 1.8))
    return pen.tags[told].capitalize()


def _meadow(flower: Callable[[Pen], None], pen: Pen) -> str:
    rng = pen.rng
    scenery.countryside(pen, rng.uniform(24, 48))
    for count, size in ((rng.randint(4, 8), 0.6), (rng.randint(2, 3), 1.35)):
        for place in range(count):
            x = (place + rng.uniform(0.25, 0.75)) / count * 130 - 65
            flower(pen.at(x, rng.uniform(-6, 8), size * rng.uniform(0.8, 1.2)))
    pen.tag(flower.__name__, "meadow")
    return f"{flower.__name__.capitalize()} meadow"


def _afloat(pen: Pen) -> Pen:
    y = pen.rng.uniform(34, 54)
    scenery.sky(pen)
    if pen.rng.random() < 0.7:
        pen.rng.choice((scenery.hills, scenery.mountains))(pen, "#5f86a3", y - 9)
    scenery.water(pen, "sea", y)
    boat = _stage(pen, y * 0.45, 1, 1.45)
    boat.oval(shade(scenery.SEA, 0.12), 0, 0, 34, 2.5)
    return boat


def yacht(pen: Pen) -> str:
    boat = _afloat(pen)
    boat.box(WOOD, 0, 6, 1, 54)
    boat.blob(WHITE, -1, 11, -1, 58, -1, 58, -17, 36, -24, 11)
    boat.blob(pen.paint(PAINTS), 1.5, 10, 1.5, 52, 1.5, 52, 20, 32, 26, 10)
    boat.roof(pen.paint(PAINTS), 0, 0, 42, 6, 56)
    boat.box(WHITE, 0, 6, 57, 1.3)
    pen.tag("yacht", "sail")
    return "Yacht"


def junk(pen: Pen) -> str:
    boat = _afloat(pen)
    for x, size in ((-20, 0.55), (21, 0.7), (0, 1)):
        sail = boat.at(x, 11, size)
        sail.box(WOOD, 2, -10, 1, 57)
        sail.blob("#cf4a35", 8, 0, 7, 36, 7, 36, -6, 46, -6, 46, -17, 26, -15, 0)
        for batten in range(5):
            sail.line("#7d2b26", 0.6, 7.5, batten * 7, -15 + batten**2 / 4, batten * 9.2)
    boat.blob(WOOD, -33, 14, -26, -2, 0, 0, 24, -2, 34, 11, 34, 11, 0, 4, -33, 14)
    pen.tag("junk", "sail", "red", "wooden")
    return "Junk"


def steamer(pen: Pen) -> str:
    boat, paint = _afloat(pen), pen.paint(PAINTS)
    for puff in range(4):
        boat.oval("#e6e6ee", -5 - puff * 6, 38 + puff * 3.5, 2.2 + puff)
    boat.box(paint, -3, 20, 7, 14)
    boat.box(INK, -3, 32, 7, 2.4)
    for level, width in ((9, 44), (17, 28)):
        boat.box(WHITE, 0, level, width, 8)
        boat.box(paint, 0, level + 7.2, width + 3, 1)
        for x in range(5 - width // 2, width // 2, 6):
            boat.window(WHITE, x, level + 2.5, 3, 3)
    boat.poly(INK, -28, 0, 25, 0, 34, 11, -31, 9)
    boat.roof(paint, -1.5, 0, 53, 2.5, 56)
    pen.tag("steamer", "smoke")
    return "Steamer"


def cat(pen: Pen) -> str:
    y, rng = pen.rng.uniform(14, 30), pen.rng
    if rng.random() < 0.5:
        scenery.countryside(pen, y + 8)
    else:
        scenery.sky(pen)
        scenery.skyline(pen, y)
        pen.box(rng.choice(("#c9705a", "#d9b38c", "#7f86a3")), 0, -1, 162, y + 2)
        pen.box("#efe3d0", 0, y - 2, 162, 3.5)
    body, fur = _stage(pen, y, 1.1, 1.55), pen.paint(FURS)
    title = f"{pen.tags[-1].capitalize()} cat"
    tip = rng.uniform(20, 32)
    body.line(shade(fur), 4, 8, 3, 26, 1, rng.uniform(18, 30), 16, tip, 27)
    body.oval(shade(fur), tip, 27, 2)
    body.blob(fur, -12, 0, -20, 8, -8, 38, 8, 38, 20, 8, 12, 0)
    body.oval(mix(fur, WHITE, 0.6), 0, 20, 5.5, 10)
    head = body.at(rng.uniform(-3, 3), 39)
    head.oval(fur, 0, 0, 13, 10.5)
    for side in (-1, 1):
        body.at(0, 0, 1, side).oval(mix(fur, WHITE, 0.6), 4.5, 1.5, 4, 2.4)
        half = head.at(0, 0, 1, side)
        half.poly(fur, 2, 9, 12, 17, 12.5, 2)
        half.poly("#f2a3a8", 6, 9, 10.7, 13.5, 11, 6)
        half.glow.oval("#c9e06b", 5.3, 1, 2.6, 2.3)
        half.oval(INK, 5.3, 1, 1, 2)
        half.line(shade(fur, 0.6), 0.4, 0, -3.5, 1, -6, 3.2, -5)
        for droop in (-2, -5):
            half.line(WHITE, 0.3, 6, -3.5, 18, droop)
    head.roof("#e87f8c", 0, -2, 3, -2)
    return title


def balloons(pen: Pen) -> str:
    rng = pen.rng
    scenery.countryside(pen, rng.uniform(8, 24))
    xs = rng.sample((-64, -48, 48, 64), rng.randrange(4))
    far = [pen.at(x, rng.uniform(45, 90), rng.uniform(0.25, 0.5)) for x in xs]
    for balloon in (*far, _stage(pen, rng.uniform(22, 38), 0.95, 1.35)):
        colours = pen.paint(PAINTS), rng.choice((WHITE, "#ffd98c", "#f7b3c2"))
        for x in (-3, 3):
            balloon.line(WOOD, 0.4, x, 4, x * 1.5, 12)
        balloon.roof(WOOD, 0, 0, 6, 5, 7.5)
        for stripe, half in enumerate((28, 22, 14, 5)):
            side = [(half / 6, 11), (half * 0.95, 32), (half * 0.95, 52), (half * 0.4, 62)]
            outline = [*side, *((-x, y) for x, y in reversed(side))]
            balloon.blob(colours[stripe % 2], *(v for point in outline for v in point))
    return "Hot-air balloon"


def pyramids(pen: Pen) -> str:
    y, rng = pen.rng.uniform(22, 42), pen.rng
    scenery.sky(pen)
    scenery.ridge(pen, mix(scenery.SAND, pen.light.horizon, 0.45), y + 8, 3)
    site = _stage(pen, y - 2, 0.8, 1.3)
    for x, size in ((-46, 0.45), (38, 0.7), (0, 1))[rng.randrange(3) :]:
        pyramid, edge = site.at(x, 0, size), rng.uniform(6, 20)
        pyramid.roof("#f0c274", 0, -5, 88, 55)
        for level in range(2, 48, 5):
            pyramid.box("#dfab5e", 0, level, (50 - level) * 1.58, 0.5)
        pyramid.poly("#bd8050", 0, 50, 44, -5, edge, -5)
    scenery.ridge(pen, scenery.SAND, y, 2)
    scenery.ridge(pen, "#dba86b", y * 0.45, 5)
    for x in rng.sample((-68, -56, 54, 66), rng.randrange(4)):
        plants.palm(pen.at(x, rng.uniform(2, 14), rng.uniform(0.6, 1.1)))
    pen.tag("desert", "sand")
    return "Pyramid"


def car(pen: Pen, rally: bool = False) -> str:
    """A car on a road, or at the `rally` where one photographer saw nothing but pink vans."""
    y, rng = pen.rng.uniform(26, 42), pen.rng
    if rally:
        scenery.sky(pen)
        scenery.water(pen, "sea", y + rng.uniform(8, 22))
        for x in rng.sample(range(-70, 71, 20), rng.randint(2, 4)):
            plants.palm(pen.at(x, y - 2, rng.uniform(0.9, 1.5)))
    else:
        scenery.countryside(pen, y)
        if rng.random() < 0.5:
            scenery.skyline(pen, y)
    pen.box("#5c5f75", 0, -1, 162, y + 1)
    for x in range(rng.randint(-90, -70), 90, 26):
        pen.box(WHITE, x, y * 0.2, 12, 1.1)
    body, paint = (
        _stage(pen, y * 0.45, 1.1, 1.6),
        pen.paint({"pink": "#f584b0"} if rally else PAINTS),
    )
    title = f"{pen.tags[-1].capitalize()} {'van' if rally else 'car'}"
    back, front, top = (-31, 29, 33) if rally else (rng.uniform(-29, -20), 17, rng.uniform(26, 30))
    body.blob(WHITE if rally else paint, back, 14, back + 1, top, 0, top, front - 4, top, front, 14)
    body.roof("#bfe3f0", (back + front) / 2 - 1, 18, front - back - 10, top - 21, front - back - 19)
    body.box(WHITE if rally else paint, -4, 17, 2, top - 19)
    body.blob(paint, -32, 5, -33, 18, -20, 18, 14, 18, 32, 17, 32, 5)
    body.box("#d9dce6", 0, 4.5, 67, 2)
    body.glow.oval("#ffe9a3", 29.5, 12, 1.8, 2.2)
    for x in (-19, 19):
        for colour, radius in ((INK, 6), (WHITE, 3.6), ("#9a9fb3", 2)):
            body.oval(colour, x, 5, radius)
    pen.tag("road", *(("van",) if rally else ()))
    return title


TREES = tuple(
    partial(_grove, tree, ground)
    for tree, ground in (
        (plants.cherry, "#8dba74"),
        (plants.cypress, "#c9c273"),
        (plants.fir, "#66ab74"),
        (plants.linden, scenery.GRASS),
        (plants.acacia, "#d9b35f"),
        (plants.cactus, scenery.SAND),
        (plants.palm, "#8dc46b"),
        (plants.jacaranda, "#a3c163"),
    )
)
FLOWERS = tuple(
    partial(_meadow, f) for f in (plants.tulip, plants.sunflower, plants.daisy, plants.lavender)
)
BOATS = (junk, yacht, steamer)
