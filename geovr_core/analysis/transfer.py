"""Would regional training data help to recognise a word?

In each region, two classifiers learn to tell the word's photos from other photos: one from the
region, one from elsewhere. They get as many photos, by as many sources, and are tested on the
same photos of the region, by sources that neither has seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from geovr_core.executor import open_executor

MIN_SOURCES = 5
"""Of the word in a region, of the word elsewhere, and of other photos."""
MOST_EXAMPLES = 50
FOLDS, ROUNDS = 5, 40
WORTHWHILE = 0.01
"""The least gain in accuracy that counts as help."""
HELPS, NO_GAIN, UNCLEAR = "helps", "no gain", "unclear"


@dataclass(frozen=True)
class Gain:
    """Accuracy is the area under the ROC curve, in which every source weighs the same."""

    trained_there: float
    trained_elsewhere: float
    interval: tuple[float, float]
    """The 95% interval of `gain`."""

    @property
    def gain(self) -> float:
        return self.trained_there - self.trained_elsewhere

    @property
    def points(self) -> list[float]:
        """The gain and its interval's ends in percentage points, to one decimal and never -0."""
        return [round(100 * share, 1) + 0.0 for share in (self.gain, *self.interval)]

    @property
    def verdict(self) -> str:
        low, high = self.interval
        if low > 0 and self.gain >= WORTHWHILE:
            return HELPS
        return NO_GAIN if high < 2 * WORTHWHILE else UNCLEAR


@dataclass(frozen=True)
class RegionGain(Gain):
    region: int
    examples: int
    """The photos of the word that each classifier learned from."""
    local_others: bool
    """Whether the other photos were the region's own. If not, the region's general look, and not
    only the word's, adds to the gain."""


class _Pools(NamedTuple):
    """Row numbers of the photos that one classifier may learn from."""

    word: np.ndarray
    others: np.ndarray


class _Tested(NamedTuple):
    gain: RegionGain
    influence: np.ndarray
    voices: int


def regional_gains(
    vectors: np.ndarray,
    is_word: np.ndarray,
    sources: np.ndarray,
    regions: Sequence[np.ndarray],
    random_state: int = 0,
) -> tuple[Gain | None, list[RegionGain]]:
    """The gain of each region that has enough sources, and their mean, weighted by sources.

    `vectors` (n, d) have unit length, `sources` (n,) are small integers, and `is_word` and each
    of `regions` are masks (n,).
    """

    def enough(mask: np.ndarray) -> bool:
        return len(np.unique(sources[mask])) >= MIN_SOURCES

    def test(region: int) -> _Tested | None:
        inside = regions[region]
        if not (enough(is_word & inside) and enough(is_word & ~inside) and enough(~is_word)):
            return None
        local = enough(~is_word & inside) and enough(~is_word & ~inside)
        there, elsewhere = (
            _Pools(np.flatnonzero(is_word & side), np.flatnonzero(~is_word & (side | (not local))))
            for side in (inside, ~inside)
        )
        rng = np.random.default_rng([random_state, region])
        wins, examples = _cross_validate(vectors, sources, (there, elsewhere), rng)
        if not examples:
            return None
        at_home, away = np.nanmean(wins[0], axis=0).tolist()
        influence, voices = _influence(wins), _voices(wins)
        interval = _interval(at_home - away, influence, voices)
        gain = RegionGain(at_home, away, interval, region, examples, local)
        return _Tested(gain, influence, voices)

    with open_executor() as executor:
        found = list(filter(None, executor.map(test, range(len(regions)))))
    if not found:
        return None, []
    gains, influences, weights = zip(*found, strict=True)
    accuracies = [(gain.trained_there, gain.trained_elsewhere) for gain in gains]
    at_home, away = np.average(accuracies, 0, weights).tolist()
    tested = np.any([regions[gain.region] for gain in gains], axis=0)
    voices = min(len(np.unique(sources[mask])) for mask in (is_word & tested, ~is_word))
    interval = _interval(at_home - away, np.average(influences, 0, weights), voices)
    return Gain(at_home, away, interval), list(gains)


def _cross_validate(
    vectors: np.ndarray, sources: np.ndarray, arms: tuple[_Pools, _Pools], rng: np.random.Generator
) -> tuple[np.ndarray, int]:
    """How often each held-out source's photos are ordered rightly, and the usual training size.

    The array's axes are (word or others, source, arm), with NaN where a source was not tested.
    """
    count = sources.max() + 1
    wins, trials, sizes = np.zeros((2, count, 2)), np.zeros((2, count, 1)), []
    for _ in range(ROUNDS):
        drawn = [[_one_per_source(pool, sources, rng) for pool in arm] for arm in arms]
        fold = rng.integers(FOLDS, size=count)
        for rows in reversed(drawn[0]):
            fold[sources[rows]] = np.arange(len(rows)) % FOLDS
        for held in range(FOLDS):
            test = [rows[fold[sources[rows]] == held] for rows in drawn[0]]
            train = [[rows[fold[sources[rows]] != held] for rows in arm] for arm in drawn]
            words, others = (min(MOST_EXAMPLES, *map(len, p)) for p in zip(*train, strict=True))
            if not all((words, others, *map(len, test))):
                continue
            weights = np.transpose(
                [_fit(vectors[w[:words]], vectors[o[:others]]) for w, o in train]
            )
            margins = (vectors[test[0]] @ weights)[:, None] - vectors[test[1]] @ weights
            right = (np.sign(margins) + 1) / 2
            for side, rows in enumerate(test):
                wins[side, sources[rows]] += right.mean(axis=1 - side)
                trials[side, sources[rows]] += 1
            sizes.append(words)
    return wins / np.where(trials, trials, np.nan), round(np.mean(sizes)) if sizes else 0


def _one_per_source(rows: np.ndarray, sources: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A random photo of each source, in random order, so that a burst teaches as one photo."""
    rows = rng.permutation(rows)
    chosen = rows[np.unique(sources[rows], return_index=True)[1]]
    return rng.permutation(chosen)[: 10 * MOST_EXAMPLES]


def _fit(word: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The weights of a ridge classifier, solved in the dual since there are few photos."""
    photos = np.vstack([word, others])
    photos -= photos.mean(axis=0)
    targets = np.r_[np.full(len(word), 1 / len(word)), np.full(len(others), -1 / len(others))]
    return np.linalg.solve(photos @ photos.T + np.eye(len(photos)), targets) @ photos


def _voices(wins: np.ndarray) -> int:
    return int(np.isfinite(wins[..., 0]).sum(axis=1).min())


def _influence(wins: np.ndarray) -> np.ndarray:
    """How far each source pulls the gain, as in DeLong's test for two ROC curves."""
    gains = wins[..., 0] - wins[..., 1]
    tested = np.isfinite(gains).sum(axis=1, keepdims=True)
    pulls = (gains - np.nanmean(gains, axis=1, keepdims=True)) / np.maximum(tested - 1, 1)
    return np.nansum(pulls, axis=0)


def _interval(gain: float, influence: np.ndarray, voices: int) -> tuple[float, float]:
    from scipy.special import stdtrit

    # A source that is tested in one fold teaches in the others, which doubles the variance.
    reach = stdtrit(max(voices - 1, 1), 0.975) * np.sqrt(2 * np.sum(influence**2))
    return max(float(gain - reach), -1.0), min(float(gain + reach), 1.0)
