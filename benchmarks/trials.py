"""Concepts with a known truth, made by dealing real photographers' photos to made-up regions."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from benchmarks import flickr3k
from geovr_core.analysis.groups import group_codes
from geovr_core.analysis.meanshift import mean_shift
from geovr_core.analysis.sphere import chord, unit_vectors
from geovr_core.analysis.study import PhotoArrays
from geovr_core.features.kind import unit_length

RADIUS_KM = 500
REGIONS = 10
LAT = np.tile([35.0, -20.0], REGIONS // 2)
LON = np.arange(REGIONS) * 36.0 - 162
Random = np.random.Generator


@dataclass(frozen=True)
class Pool:
    """Real photos, and for each photographer the photos of each real visit."""

    vectors: np.ndarray
    owners: np.ndarray
    taken: np.ndarray
    visits: list[list[np.ndarray]]

    def photographers(self, random: Random, count: int) -> list[list[np.ndarray]]:
        return [self.visits[owner] for owner in random.permutation(len(self.visits))[:count]]

    def one_visit_each(self, random: Random, count: int) -> list[np.ndarray]:
        return [own[random.integers(len(own))] for own in self.photographers(random, count)]

    def place(self, random: Random, groups: list[np.ndarray], regions: np.ndarray) -> PhotoArrays:
        """Each group of photos goes to its region, to a spot of its own a few km wide."""
        sizes = [len(group) for group in groups]
        photos, region = np.concatenate(groups), np.repeat(regions, sizes)
        offset = np.repeat(random.normal(0, 0.3, (len(groups), 2)), sizes, axis=0)
        offset += random.normal(0, 0.02, offset.shape)
        return PhotoArrays(
            points=unit_vectors(LAT[region] + offset[:, 0], LON[region] + offset[:, 1]),
            owners=self.owners[photos],
            taken=self.taken[photos],
            services=np.zeros(len(photos), int),
            vectors=self.vectors[photos],
            topics=np.zeros((len(photos), 1), np.float32),
        )


def load_pool() -> Pool:
    photos, vectors = flickr3k.load()
    owners = photos.owner.factorize()[0]
    _, places = mean_shift(unit_vectors(photos.lat, photos.lon), chord(RADIUS_KM))
    visits = [
        [np.flatnonzero((owners == owner) & (places == place)) for place in np.unique(own)]
        for owner in range(owners.max() + 1)
        for own in [places[owners == owner]]
    ]
    return Pool(vectors, owners, photos.taken.to_numpy("datetime64[s]"), visits)


def stay_at_home(pool: Pool, random: Random) -> PhotoArrays:
    groups = [np.concatenate(own) for own in pool.photographers(random, 60)]
    return pool.place(random, groups, random.integers(REGIONS, size=len(groups)))


def travellers(pool: Pool, random: Random) -> PhotoArrays:
    """Each photographer's real visits go to different regions."""
    chosen = [own[:REGIONS] for own in pool.photographers(random, 120) if len(own) > 1]
    regions = np.concatenate([random.permutation(REGIONS)[: len(own)] for own in chosen])
    return pool.place(random, [visit for own in chosen for visit in own], regions)


def one_large_region(pool: Pool, random: Random) -> PhotoArrays:
    """40 whole visits in one region, and five regions of four one-photo visits."""
    visits = pool.one_visit_each(random, 60)
    groups = visits[:40] + [random.choice(visit, 1) for visit in visits[40:]]
    return pool.place(random, groups, np.repeat(np.arange(6), [40, 4, 4, 4, 4, 4]))


def one_photographer_each(pool: Pool, random: Random) -> PhotoArrays:
    chosen = pool.photographers(random, int(random.integers(2, REGIONS + 1)))
    return pool.place(random, [np.concatenate(own) for own in chosen], np.arange(len(chosen)))


def owners_hidden(pool: Pool, random: Random) -> PhotoArrays:
    photos = stay_at_home(pool, random)
    return replace(photos, owners=np.full_like(photos.owners, -1))


def one_persons_trips(pool: Pool, random: Random) -> PhotoArrays:
    """Forty real visits become one person's trips, two months apart, each keeping its days."""
    trips = pool.one_visit_each(random, 40)
    photos = pool.place(random, trips, random.integers(6, size=len(trips)))
    days = [
        60 * number + group_codes(pool.taken[trip].astype("datetime64[D]"))
        for number, trip in enumerate(trips)
    ]
    taken = np.datetime64("2015-01-01", "s") + np.concatenate(days).astype("timedelta64[D]")
    return replace(photos, owners=np.zeros_like(photos.owners), taken=taken)


NULL_DESIGNS: dict[str, Callable[[Pool, Random], PhotoArrays]] = {
    "each photographer in one region": stay_at_home,
    "travellers": travellers,
    "one large region beside small ones": one_large_region,
    "one photographer per region": one_photographer_each,
    "owners hidden": owners_hidden,
    "one person's trips": one_persons_trips,
}


def planted(pool: Pool, random: Random, share: float) -> PhotoArrays:
    """Ten regions of ten photographers, each region's vectors moved in a random direction."""
    visits = pool.one_visit_each(random, 10 * REGIONS)
    regions = np.arange(len(visits)) % REGIONS
    photos = pool.place(random, visits, regions)
    directions = unit_length(random.normal(size=(REGIONS, pool.vectors.shape[1])))
    # A step of length e adds e² to W, and to the squared length; B stays at the mean's square.
    between = np.square(pool.vectors.mean(axis=0)).sum()
    step = np.sqrt(share * (1 - between) / (1 - share))
    moves = step * np.repeat(directions[regions], [len(visit) for visit in visits], axis=0)
    return replace(photos, vectors=unit_length(photos.vectors + moves).astype(np.float32))
