"""Eight ways to build a house, each in its own landscape."""

from collections.abc import Callable

from geovr_core.sources.sample import plants, scenery
from geovr_core.sources.sample.pen import INK, WHITE, WOOD, Pen, mix, shade

BRIGHT = {"pink": "#ee6f8f", "yellow": "#f5b841", "turquoise": "#3db5ad", "orange": "#ee8347"}


def _plot(pen: Pen, y: float, tree: Callable[[Pen], None]) -> Pen:
    """Plants trees on both sides, and gives a pen for the house between them."""
    rng = pen.rng
    x = rng.uniform(-12, 12)
    for side in rng.sample((-1, 1, 1, -1), rng.randint(2, 3)):
        tree(pen.at(x + side * rng.uniform(50, 72), y + rng.uniform(0, 2), rng.uniform(0.85, 1.45)))
    return pen.at(x, y - 2, rng.uniform(1.25, 1.7), rng.choice((-1, 1)))


def _path(house: Pen, colour: str, x: float) -> None:
    """Winds from the door at `x` out of the picture."""
    bend = x + house.rng.uniform(-16, 16)
    house.blob(colour, x - 3, 0, bend - 7, -7, x - 16, -28, x + 16, -28, bend + 7, -7, x + 3, 0)


def _ground_level(pen: Pen) -> float:
    """Paints the sky, and chooses where the ground begins."""
    scenery.sky(pen)
    return pen.rng.uniform(14, 28)


def minka(pen: Pen) -> str:
    y = _ground_level(pen)
    scenery.mountains(pen, "#6f7fb8", y + 12)
    scenery.land(pen, "#8dba74", y)
    house, tile = _plot(pen, y, plants.cherry), pen.rng.choice(("#46506b", "#3f5f66", "#5a4f5e"))
    _path(house, "#d9d3c3", 0)
    house.box("#a9a5a3", 0, 0, 58, 2)
    for floor in range(pen.rng.randint(1, 2)):
        storey = house.at(0, 2 + floor * 23, 1 - floor * 0.27)
        storey.box("#f6ead2", 0, 0, 52, 18)
        for x in (-19.5, -6.5, 6.5, 19.5):
            storey.window(WOOD, x, 4, 8, 8)
            storey.box(WOOD, x + 6 * (1 if x > 0 else -1), 0, 1.3, 18)
        storey.box(WOOD, 0, 0, 53, 2.2)
        for side in (-1, 1):
            half = storey.at(0, 16, 1, side)
            half.blob(tile, 0, 13, 18, 13, 18, 13, 24, 4, 36, 2.5, 36, 2.5, 31, -1, 20, 0, 0, 0)
            for x in range(2, 18, 3):
                half.line(mix(tile, WHITE, 0.18), 0.4, x, 12, x * 1.15, 5, x * 1.6, 0.8)
            half.glow.oval("#f2593f", 29, -4, 1.9, 2.5)
        storey.box(shade(tile, 0.3), 0, 28.5, 39, 1.6)
    pen.tag("tiled roof", "lanterns", "wooden")
    return "Timber house with a tiled roof"


def cycladic(pen: Pen) -> str:
    y = _ground_level(pen)
    scenery.ridge(pen, mix("#8c8fb5", pen.light.horizon, 0.5), y + 26, 8)
    scenery.water(pen, "sea", y + 26, "#1f7fc4")
    scenery.land(pen, "#e6d8bd", y)
    house, blue, rng = _plot(pen, y, plants.cypress), "#2266c4", pen.rng
    tall, wing = rng.uniform(27, 36), rng.uniform(15, 21)
    _path(house, "#f7f1e3", -8)
    house.dome(blue, -6, tall + 1.5, 12, 12)
    house.dome(mix(blue, WHITE, 0.15), -8, tall + 1.5, 8, 10.5)
    house.box("#dfe3ef", -6, 0, 29, tall + 2)
    house.box(WHITE, -8, 0, 25, tall + 2)
    house.box("#dfe3ef", 19, 0, 24, wing)
    house.box(WHITE, 17, 0, 20, wing)
    for step in range(6):
        house.box("#eef0f5", -33 + step * 2.4, 0, 2.6, 2.4 * (step + 1))
    house.arch(blue, -8, 0, 8, 14)
    for x, level in ((-13, tall - 9), (-3, tall - 9), (13, 6), (22, 6)):
        house.window(blue, x, level, 3.6, 5)
    for _ in range(34):
        along, drop = rng.uniform(16, 32), rng.random() ** 2
        house.oval(rng.choice(("#e0408c", "#f272ae")), along, wing + 1 - drop * (along - 17), 1.7)
    pen.tag("white", "blue", "dome", "flowers")
    return "White house with a blue dome"


def cottage(pen: Pen) -> str:
    y, winter = _ground_level(pen), pen.month in (11, 12, 1, 2, 3)
    scenery.hills(pen, "#3f6f85", y)
    for x in range(-80, 81, 9):
        plants.fir(pen.at(x, y + 3, pen.rng.uniform(0.3, 0.5)))
    scenery.land(pen, scenery.SNOW if winter else scenery.GRASS, y)
    house, red = _plot(pen, y, plants.fir), pen.rng.choice(("#b8382f", "#c9493a", "#a33434"))
    roof, wall = scenery.SNOW if winter else "#474a5c", pen.rng.uniform(18, 24)
    _path(house, "#cfdcef" if winter else "#e3d3a8", -4)
    house.box(shade(red), 24, 0, 22, 14)
    house.poly(roof, 12, 13.5, 38, 13.5, 33, 22, 12, 22)
    house.box("#7d6a6a", -14, wall, 4.5, 18)
    house.poly(red, -23, 0, 15, 0, 15, wall, -4, wall + 19, -23, wall)
    for x in range(-20, 15, 3):
        house.box(shade(red, 0.12), x, 0, 0.4, wall + 18 - abs(x + 4))
    for side in (-1, 1):
        half = house.at(-4, 0, 1, side)
        half.box(WHITE, 18.4, 0, 1.6, wall)
        half.poly(WHITE, 0, wall + 17.5, 21, wall - 3, 22, wall - 1, 0, wall + 21)
        half.poly(roof, 0, wall + 19.3, 22, wall - 2.5, 23.5, wall - 0.5, 0, wall + 22.5)
        half.window(WHITE, 11, 6, 5.5, 7)
    house.window(WHITE, -4, wall + 1, 5.5, 7)
    house.window(WHITE, 25, 5, 7, 5)
    house.box(WHITE, -4, 0, 8.4, 14)
    house.box("#2f6b5e", -4, 0, 6.4, 13)
    pen.tag("red", "wooden", "forest", "snow" if winter else "grass")
    return "Red cottage"


def canal(pen: Pen) -> str:
    y, rng = _ground_level(pen), pen.rng
    row, count = pen.at(rng.uniform(-8, 8), y, rng.uniform(1.15, 1.45)), rng.randint(3, 5)
    for side in (-1, 1):
        plants.linden(row.at(side * (count * 10 + 12), 0, 0.8))
    bricks = rng.sample(("#a8483a", "#3f4a63", "#d9a05b", "#7a4a42", "#c96a4a", "#49706b"), count)
    for place, brick in enumerate(bricks):
        house, floors = row.at((place - count / 2 + 0.5) * 20, 0), rng.randint(3, 4)
        top, stepped = floors * 11 + 2, rng.random() < 0.5
        house.box(brick, 0, 0, 19.6, top)
        for step in range(4 if stepped else 1):
            house.box(WHITE, 0, top + step * 3.4, 20 - step * 4.6, 0.9)
            house.box(brick, 0, top + step * 3.4 + 0.9, 15 - step * 4, 2.6)
        if not stepped:
            house.arch(WHITE, 0, top + 3.5, 11.5, 11)
            house.arch(brick, 0, top + 3, 9.5, 10.5)
        house.window(WHITE, 0, top + 3.5, 2.4, 3.6)
        for floor in range(floors):
            for x in (-5.8, 0, 5.8):
                house.window(WHITE, x, 4 + floor * 11, 3, 6)
        house.box(INK, 5.8, 0, 3.4, 10)
    scenery.water(pen, "canal", y - 3, "#3a7f96")
    pen.box("#8a7370", 0, y - 4, 162, 4.2)
    pen.tag("brick", "gables", "city")
    return "Gabled houses on a canal"


def rondavel(pen: Pen) -> str:
    y = _ground_level(pen)
    scenery.mountains(pen, "#a8766b", y - 2, snowy=False)
    scenery.land(pen, "#d9b35f", y)
    yard, clay = _plot(pen, y, plants.acacia), pen.rng.choice(("#c9703f", "#d98f52", "#b85c40"))
    for x, level, size in ((26, 3, 0.62), (-29, 3, 0.5), (-2, 0, 1))[pen.rng.randrange(2) :]:
        house = yard.at(x, level, size)
        house.box(shade(clay), 0, 0, 38, 20)
        house.box(clay, -3, 0, 32, 20)
        for mark in range(-16, 17, 4):
            house.roof(WHITE if mark % 8 else INK, mark, 2, 4, 4)
        house.arch(WHITE, -2, 0, 10, 15)
        house.arch("#3d7f8c", -2, 0, 7.5, 13.7)
        house.window(WHITE, 10.5, 9, 3.5, 4)
        for tier, straw in enumerate(("#a8813f", "#bd964c", "#d1ab5c")):
            half, eave = 25 - tier * 7.5, 19 + tier * 7
            house.blob(straw, -half, eave, 0, eave - 3.5, half, eave, half, eave, 0, 43, 0, 43)
            house.roof(straw, 0, eave, 2 * half, 43 - eave)
    pen.tag("thatched roof", "round", "clay")
    return "Round house with a thatched roof"


def casa(pen: Pen) -> str:
    y = _ground_level(pen)
    scenery.hills(pen, "#b0728a", y + 4)
    scenery.land(pen, scenery.SAND, y)
    house, wall, tall = _plot(pen, y, plants.cactus), pen.paint(BRIGHT), pen.rng.uniform(27, 33)
    _path(house, "#d99a6c", 0)
    house.dome(WHITE, 0, tall, 13, 9.5)
    house.box(WHITE, 0, 0, 60, tall + 1.5)
    house.dome(wall, 0, tall - 0.2, 11.5, 8)
    house.box(wall, 0, 0, 57, tall)
    house.box(shade(wall, 0.35), 0, 0, 57, 5)
    house.oval(WHITE, 0, tall + 1.5, 2.4)
    house.arch(WHITE, 0, 0, 14, 20)
    house.arch(WOOD, 0, 0, 11, 18.5)
    for x in (-18, 18):
        house.window(WHITE, x, 8, 7.5, 10)
        house.roof("#b5482f", x, 19, 13, 2.6, 10)
    for flag in range(-7, 8):
        colour = (*BRIGHT.values(), WHITE, "#7a55b8")[flag % 6]
        house.roof(colour, flag * 3.8, tall - 5 + flag**2 / 13, 3.2, -3.4)
    pen.tag("bunting", "desert", "arch")
    return "Painted house with bunting"


def stilts(pen: Pen) -> str:
    y, rng = _ground_level(pen), pen.rng
    scenery.hills(pen, "#2d7f5e", y + 6)
    for x in range(-80, 81, 9):
        pen.oval(rng.choice(("#2d7551", "#3f8f5a", "#56a05a")), x, y + 8, rng.uniform(7, 13))
    house, wall = _plot(pen, y + 2, plants.palm).at(0, -7), pen.paint(BRIGHT)
    scenery.water(pen, "river", y + 5, "#3f9c94")
    for x in range(-24, 25, 8):
        house.box(WOOD, x, 0, 1.4, 15)
        house.box("#2f7a78", x, -4, 1.4, 4)
    house.box(wall, 0, 15, 42, 18)
    for level in range(17, 33, 3):
        house.box(shade(wall), 0, level, 42, 0.4)
    house.box(WOOD, 0, 14, 54, 1.8)
    house.box(shade(WOOD, 0.4), 0, 15.8, 7, 13)
    for x in (-13, 13):
        house.window(WHITE, x, 21, 6, 6)
    house.roof("#b8935a", 0, 31, 56, 15, 26)
    for x in range(-12, 13, 2):
        house.line("#96733f", 0.5, x, 45, x * 2.2, 30)
    house.blob("#8c4a32", 8, 0, 14, -5, 32, -5, 38, 0)
    pen.tag("stilts", "thatched roof", "wooden", "forest", "canoe")
    return "House on stilts"


def queenslander(pen: Pen) -> str:
    y = _ground_level(pen)
    scenery.hills(pen, "#5f9aa3", y - 3)
    scenery.land(pen, "#a3c163", y)
    house = _plot(pen, y, plants.jacaranda)
    tin = pen.rng.choice(("#c4503f", "#4f8273", "#8496a8"))
    _path(house, "#e3d3a8", 0)
    house.box("#5c5563", 0, 0, 58, 8)
    house.box(pen.rng.choice(("#ecd9a8", "#b7d3c9", "#c3d3e6")), 0, 8, 58, 18)
    for x in (-18, 0, 18):
        house.window(WHITE, x, 12, 6, 9)
    for x in range(-30, 31, 2):
        house.box(WHITE, x, 0, *((1.2, 26) if x % 12 == 6 else (0.6, 14)))
    for level in (7.5, 13.5, 24):
        house.box(WHITE, 0, level, 61, 1.1)
    house.roof(shade(tin, 0.1), 0, 25, 68, 4, 54)
    house.roof(tin, 0, 29, 54, 14, 14)
    house.roof(WHITE, 0, 25, 24, 11)
    house.roof(shade(tin), 0, 26.3, 16, 7.4)
    for step in range(5):
        house.box(shade(WHITE, 0.15 * (step % 2)), 0, step * 1.6, 15 - step, 1.7)
    pen.tag("veranda", "tin roof", "wooden", "grass")
    return "House with a veranda"


STYLES = (minka, cycladic, cottage, canal, rondavel, casa, stilts, queenslander)
