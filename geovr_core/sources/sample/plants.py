"""Trees, about 50 units tall, and flowers, about 60. Each stands at the pen's origin."""

from math import cos, radians, sin

from geovr_core.sources.sample.pen import WHITE, WOOD, Pen, mix, shade

LEAF = "#3f8f5a"


def _broadleaf(pen: Pen, colour: str, spread: float) -> None:
    for x, y in ((-0.7 * spread, 32.0), (0.6 * spread, 34), (-1, 40)):
        pen.line(WOOD, 1.7, 0, 6, 0, 20, x, y)
    pen.roof(WOOD, 0, 0, 4.5, 18, 2)
    for tone, y in ((shade(colour), 32), (colour, 36), (mix(colour, WHITE, 0.25), 41)):
        for step in (-1, -0.5, 0, 0.5, 1):
            x, lift = step * spread * 32 / y, pen.rng.uniform(-2, 2) - 4 * step**2
            pen.oval(tone, x + pen.rng.uniform(-2, 2), y + 2 + lift, pen.rng.uniform(4.5, 7.5))
    for _ in range(14):
        x, y = pen.rng.uniform(-spread, spread), pen.rng.uniform(28, 44)
        pen.oval(mix(colour, WHITE, 0.55), x, y, 0.7)


def cherry(pen: Pen) -> None:
    autumn = pen.month in (10, 11)
    pen.tag(*(("maple", "autumn") if autumn else ("cherry blossom",)))
    _broadleaf(pen, "#e2573b" if autumn else "#f7a8c0", 17)


def jacaranda(pen: Pen) -> None:
    pen.tag("jacaranda")
    _broadleaf(pen, "#9d7fdc", 19)


def linden(pen: Pen) -> None:
    pen.tag("linden")
    _broadleaf(pen, "#6aab4f", 11)


def fir(pen: Pen) -> None:
    pen.tag("fir")
    pen.box(WOOD, 0, 0, 3, 8)
    for tier in range(5):
        y, half = 6 + tier * 8, 14 - tier * 2.3
        pen.roof("#2f7560", 0, y, 2 * half, 16)
        pen.poly("#255d52", 0, y, half, y, 0, y + 16)


def cypress(pen: Pen) -> None:
    pen.tag("cypress")
    pen.box(WOOD, 0, 0, 1.8, 6)
    pen.blob("#3c7550", 0, 54, -7, 22, -5, 3, 5, 3, 7, 22, 0, 54)
    pen.blob("#2e5e47", 0, 54, 2, 22, -1, 3, 5, 3, 7, 22, 0, 54)


def acacia(pen: Pen) -> None:
    pen.tag("acacia")
    for x, y, width in ((-14, 33, 13), (14, 36, 14), (-1, 42, 19)):
        pen.line(WOOD, 1.7, 0, 0, 1, 18, x * 0.7, y - 8, x, y)
        pen.dome("#5c8540", x, y - 0.5, width, 5.5)
        pen.dome("#7ba04a", x - 2, y + 2, width * 0.7, 4)


def cactus(pen: Pen) -> None:
    pen.tag("cactus")
    for side in (-1, 1):
        y = pen.rng.uniform(12, 23)
        pen.line("#3f8f68", 5, 0, y, 10 * side, y, 10 * side, y + 6, 10 * side, y + 14)
        pen.oval("#3f8f68", 10 * side, y + 14, 2.5)
    pen.arch("#4fa577", 0, 0, 8, 46)
    for x in (-1.6, 1.6):
        pen.box("#3f8f68", x, 1, 0.5, 41)
    pen.oval("#f2668b", 1, 46, 1.6)


def palm(pen: Pen) -> None:
    pen.tag("palm")
    lean = pen.rng.uniform(-8, 8)
    pen.line("#96694a", 2.4, 0, 0, 0, 24, lean, 44)
    for side in (-1, 1):
        crown = pen.at(lean, 44, 1, side)
        for x, y, tone in ((13, -12, "#2d7551"), (20, -4, LEAF), (18, 6, "#56a85e"), (8, 12, LEAF)):
            crown.blob(tone, 0, 0, x * 0.5, y * 0.4 + 8, x, y, x, y, x * 0.6, y * 0.4 + 1, 0, -1)
        crown.oval(WOOD, 1.4, -1.5, 1.5)


def _stem(pen: Pen) -> Pen:
    """Draws a stem with two leaves, and gives a pen at its tip."""
    lean = pen.rng.uniform(-7, 7)
    pen.line(LEAF, 1.3, 0, -20, 0, 25, lean, 48)
    for side in (-1, 1):
        leaf = pen.at(0, pen.rng.uniform(2, 16), 1, side)
        leaf.blob("#4da567", 0, 0, 2, 12, 13, 18, 13, 18, 11, 5, 0, 0)
    return pen.at(lean, 48)


def _rays(head: Pen, colour: str, count: int, length: float, width: float) -> None:
    for petal in range(count):
        c, s = cos(radians(360 * petal / count + 18)), sin(radians(360 * petal / count + 18))
        outline = (
            (0, 0),
            (length * 0.7, width),
            (length * 1.15, 0),
            (length * 0.7, -width),
            (0, 0),
        )
        xy = [v for a, b in outline for v in (a * c - b * s, a * s + b * c)]
        head.blob(shade(colour, 0.06 * (petal % 2)), *xy)


def tulip(pen: Pen) -> None:
    head, colour = _stem(pen), pen.rng.choice(("#e8434f", "#f2789f", "#f58b3c"))
    head.blob(shade(colour), 0, 15, -7, 6, 0, -2, 7, 6, 0, 15)
    for side, tone in ((1, shade(colour, 0.07)), (-1, colour)):
        head.at(0, 0, 1, side).blob(tone, 6, 14, 9, 2, 2, -3, -4, 0, 0, 10, 6, 14)


def sunflower(pen: Pen) -> None:
    head = _stem(pen)
    _rays(head, "#ffc531", 16, 14, 3)
    head.oval(WOOD, 0, 0, 6)
    head.oval(shade(WOOD, 0.3), 0, 0, 3.6)


def daisy(pen: Pen) -> None:
    head = _stem(pen)
    _rays(head, WHITE, 12, 11, 2.6)
    head.oval("#f7b733", 0, 0, 3)


def lavender(pen: Pen) -> None:
    head = _stem(pen)
    for row in range(9):
        for side, tone in ((-1, "#a587e0"), (1, "#7f62c4")):
            head.oval(tone, side * (2.3 - row * 0.2), row * 2.8 - 6, 2.4 - row * 0.12, 1.6)
