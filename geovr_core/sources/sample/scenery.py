"""Sky, land and water."""

from math import sin

from PIL import Image, ImageColor

from geovr_core.sources.sample.pen import HEIGHT, INK, WHITE, WIDTH, Pen, mix, shade

GRASS, SAND, SNOW, SEA = "#7fb861", "#e9c286", "#f2f6fb", "#2f93bd"


def sky(pen: Pen) -> None:
    rng, light, glow = pen.rng, pen.light, pen.glow
    steps = [mix(light.zenith, light.horizon, min(1, row / 44)) for row in range(60)]
    column = Image.frombytes("RGB", (1, 60), b"".join(bytes(ImageColor.getrgb(c)) for c in steps))
    pen.sheet.paste(column.resize((WIDTH, HEIGHT), Image.Resampling.NEAREST))
    pen.tag(light.name)
    x, y = rng.choice((-1, 1)) * rng.uniform(25, 66), rng.uniform(88, 108)
    if light.name == "night":
        pen.tag("moon", "stars")
        for _ in range(45):
            glow.oval("#e8ecff", rng.uniform(-80, 80), rng.uniform(50, 120), rng.uniform(0.2, 0.5))
        glow.oval("#fff4cf", x, y, rng.uniform(4, 7))
    elif rng.random() < 0.7:
        pen.tag("sun")
        y, size = (y, rng.uniform(5, 8)) if light.hour < 17 else (y - 22, rng.uniform(9, 15))
        glow.oval(mix(steps[int(60 - y / 2)], "#fff3c4", 0.35), x, y, size * 1.5)
        glow.oval("#fff3c4", x, y, size)
    for _ in range(rng.randrange(2 if light.lamps else 4)):
        pen.tag("clouds")
        cloud = glow.at(rng.uniform(-75, 75), rng.uniform(76, 108), rng.uniform(0.7, 1.4))
        for x, radius in ((-9, 4), (-2, rng.uniform(6, 8)), (6, 5), (12, 2.5)):
            cloud.dome(
                mix(light.horizon, WHITE, 0.15 if light.lamps else 0.8), x, 0, radius, radius
            )
    if not light.lamps and rng.random() < 0.3:
        pen.tag("birds")
        flock = pen.at(rng.uniform(-55, 55), rng.uniform(98, 108))
        for x in (-9, 0, 8):
            bird = flock.at(x, rng.uniform(-5, 5))
            for wing in (-1, 1):
                bird.line(INK, 0.45, 0, 0, wing, 1.6, 2.8 * wing, 1.2)


def ridge(pen: Pen, colour: str, y: float, swell: float) -> None:
    """Rolling ground, from about `y` down."""
    phase, length = pen.rng.uniform(0, 7), pen.rng.uniform(16, 32)
    crest = [v for x in range(-84, 85, 3) for v in (x, y + swell * sin(phase + x / length))]
    pen.poly(colour, *crest, 84, -1, -84, -1)


def hills(pen: Pen, colour: str, y: float) -> None:
    pen.tag("hills")
    ridge(pen, mix(colour, pen.light.horizon, 0.6), y + pen.rng.uniform(14, 24), 7)
    ridge(pen, mix(colour, pen.light.horizon, 0.3), y + 8, 5)


def mountains(pen: Pen, colour: str, y: float, snowy: bool = True) -> None:
    pen.tag("mountains")
    rock = mix(colour, pen.light.horizon, 0.4)
    for x in pen.rng.sample(range(-70, 71, 28), pen.rng.randint(2, 4)):
        peak = pen.at(x + pen.rng.uniform(-9, 9), y, pen.rng.uniform(0.7, 1.25))
        flank = (0, 50, 12, 38, 20, 27, 25, 29, 44, 6, 75, -12)
        peak.poly(rock, *flank, -75, -12, -40, 14, -29, 28, -23, 25, -13, 37)
        peak.poly(shade(rock, 0.1), *flank, 14, -12, 3, 20, 6, 32)
        if snowy:
            peak.poly(SNOW, 0, 50.3, -13, 37, -7, 39, -3, 34, 2, 39, 7, 35, 12, 38)


def land(pen: Pen, colour: str, y: float) -> None:
    """Level ground at `y`, with a darker foreground."""
    ridge(pen, colour, y + 4, 1.5)
    ridge(pen, shade(colour, 0.1), y * 0.35, 3)
    for _ in range(12):
        tuft = pen.at(pen.rng.uniform(-78, 78), pen.rng.uniform(1, y - 3))
        for lean in (-1.2, 0, 1.2) if colour != SNOW else ():
            tuft.line(shade(colour, 0.25), 0.4, lean / 3, 0, lean, 2.2)


def water(pen: Pen, name: str, y: float, colour: str = SEA) -> None:
    pen.tag(name, "water")
    pen.box(mix(colour, pen.light.horizon, 0.25), 0, -1, 162, y + 1)
    ridge(pen, mix(colour, pen.light.horizon, 0.1), y * 0.5, 1.2)
    for _ in range(int(y / 2)):
        x, level = pen.rng.uniform(-78, 78), pen.rng.uniform(1, y - 2)
        pen.box(mix(colour, pen.light.horizon, 0.65), x, level, pen.rng.uniform(4, 14), 0.45)


def skyline(pen: Pen, y: float) -> None:
    pen.tag("city")
    for haze, tallest in ((0.65, 62), (0.35, 40)):
        wall = mix("#66709e", pen.light.horizon, haze)
        for x in range(-80, 81, 18):
            height = pen.rng.uniform(14, tallest)
            pen.box(wall, x, y, pen.rng.uniform(13, 19), height)
            for level in range(6, int(height) - 3, 6):
                pane = "#ffd873" if pen.light.lamps else mix(wall, WHITE, 0.4)
                pen.glow.box(pane, x + pen.rng.choice((-4, 0, 4)), y + level, 2, 2.6)


def countryside(pen: Pen, y: float) -> None:
    """Some landscape that could be anywhere."""
    sky(pen)
    if pen.rng.random() < 0.4:
        mountains(pen, "#6d7fb0", y)
    else:
        hills(pen, pen.rng.choice(("#4f9a78", "#7a9c59", "#7f8fbf")), y)
    pen.tag("grass")
    land(pen, pen.rng.choice((GRASS, "#a3c163", "#66ab74")), y)
