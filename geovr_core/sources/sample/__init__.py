"""The sample: drawn pictures at real places, with a planted truth for each concept."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import cycle
from random import Random
from typing import NamedTuple

from geovr_core.sources.pixels import encode
from geovr_core.sources.record import SAMPLE, PhotoRecord
from geovr_core.sources.sample.pen import LIGHTS, Light, Pen
from geovr_core.sources.sample.plan import AREAS, PLANTED, Planted, Scene

__all__ = ["PLANTED", "sample_records", "sample_size"]

BURST = 40
PHOTOGRAPHERS_PER_AREA = 30


class _Shot(NamedTuple):
    scene: Scene
    light: Light
    photographer: int
    town: tuple[float, float]
    day: datetime


def sample_records(
    seed: int = 0, concepts: Iterable[str] = tuple(PLANTED)
) -> Iterator[PhotoRecord]:
    """Draws the sample, one picture at a time. A seed always gives the same pictures."""
    for concept in concepts:
        rng = Random(f"{concept} {seed}")
        for number, shot in enumerate(list(_shots(PLANTED[concept], rng)), 1):
            yield _draw(concept, number, shot, rng)


def sample_size() -> int:
    """How many records `sample_records` yields."""
    return sum(1 for planted in PLANTED.values() for _ in _shots(planted, Random(0)))


def _shots(planted: Planted, rng: Random) -> Iterator[_Shot]:
    for place, area in enumerate(planted.areas):
        first = list(AREAS).index(area) * PHOTOGRAPHERS_PER_AREA + 1
        people = rng.sample(range(first, first + PHOTOGRAPHERS_PER_AREA), planted.photographers)
        # Scenes and lights are dealt in turn, so that chance gives no area a look of its own.
        own, scenes = planted.scenes[place % len(planted.scenes)], cycle(planted.scenes)
        lights = cycle(rng.sample(LIGHTS, len(LIGHTS)))
        towns = cycle((AREAS[area][0], *AREAS[area]))
        for turn, person in enumerate(people):
            scene = own if turn < planted.loyalty * len(people) else next(scenes)
            for _ in range(2 if turn < planted.repeats else 1):
                yield _Shot(scene, next(lights), person, next(towns), _some_day(rng))
    if planted.burst:
        visitor, day = len(AREAS) * PHOTOGRAPHERS_PER_AREA + 1, _some_day(rng)
        for _ in range(BURST):
            yield _Shot(planted.burst, rng.choice(LIGHTS), visitor, AREAS[planted.areas[0]][0], day)


def _some_day(rng: Random) -> datetime:
    return datetime(2016, 1, 1) + timedelta(days=rng.randrange(3650))


def _draw(concept: str, number: int, shot: _Shot, rng: Random) -> PhotoRecord:
    word = concept.split()[0]
    pen = Pen(rng, shot.light, shot.day.month, tags=[word])
    title = shot.scene(pen)
    lat, lon = (round(degrees + rng.uniform(-0.015, 0.015), 5) for degrees in shot.town)
    return PhotoRecord(
        path=f"drawn:{word}/{number:03}",
        lat=lat,
        lon=lon,
        concepts=(concept,),
        owner=f"Drawn photographer {shot.photographer}",
        taken=shot.day.replace(hour=shot.light.hour, minute=rng.randrange(60)).isoformat(),
        title=f"{title}, {shot.light.name}",
        tags=tuple(dict.fromkeys(pen.tags)),
        license="CC0",
        license_url="https://creativecommons.org/publicdomain/zero/1.0/",
        service=SAMPLE,
        content=encode(pen.picture()),
    )
