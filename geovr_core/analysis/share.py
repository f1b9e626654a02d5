"""The regional share of a concept, with its interval, its test and its verdict."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from geovr_core.analysis.groups import equal_voice, group_codes
from geovr_core.analysis.jackknife import Jackknife
from geovr_core.analysis.regions import MIN_SOURCES, Regions
from geovr_core.analysis.shuffling import shuffle_parts, shuffle_share, smallest_p
from geovr_core.analysis.sources import Unit
from geovr_core.analysis.visits import Visits, find_visits, pair_contrasts

Verdict = Literal["regional", "no evidence", "untested", "too few photos", "one place"]

LEVEL = 0.01
ONE_PLACE = 0.9
SHOWN_SHUFFLES = 500


@dataclass(frozen=True)
class Share:
    """Lists have an entry for each region, None where that was not scored or not tested."""

    verdict: Verdict
    share: float | None = None
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    unit: Unit | None = None
    reason: str | None = None  # What is missing, when there is no score or no test.
    shuffles: int = 0
    shuffled: list[float] = field(default_factory=list)
    region_contrasts: list[float | None] = field(default_factory=list)
    region_p: list[float | None] = field(default_factory=list)
    pair_contrasts: list[list[float | None]] = field(default_factory=list)
    pair_p: list[list[float | None]] = field(default_factory=list)
    odd_region: int | None = None
    # What `shuffled` is to be compared with: the share among the units that the test used.
    tested_share: float | None = None


def regional_share(
    vectors: np.ndarray,
    regions: Regions,
    sources: np.ndarray,
    units: tuple[np.ndarray, Unit | None],
) -> Share:
    """Score by `sources`, and test by the independent `units` where there are enough."""
    k = len(regions.centres)
    if _in_one_place(regions.labels, sources):
        return _blank("one place", k)
    visits = find_visits(vectors, regions.labels, sources)
    if visits is None:
        reason = f"A score needs two regions with photos from {MIN_SOURCES} sources each."
        return replace(_blank("too few photos", k), reason=reason)

    codes, unit = units
    by_source = codes.min() >= 0 and np.array_equal(group_codes(codes), sources)
    tested = visits if by_source else find_visits(vectors, regions.labels, codes)
    result = _scored(visits, k)
    if tested is None or smallest_p(tested) >= LEVEL:
        return replace(result, interval=Jackknife(visits).interval(), reason=_missing(unit, codes))

    test, jackknife = shuffle_share(tested), Jackknife(tested)
    low, high = jackknife.interval(float(test.shares.var()))
    if not by_source:
        # Days of one trip look alike, which inflates their share. The interval admits both.
        ends = (low, high, *Jackknife(visits).interval())
        low, high = min(ends), max(ends)
    region_p, pair_p = shuffle_parts(tested)
    regional, leader = test.p_value <= LEVEL, jackknife.clear_leader()
    odd = regional and leader is not None and region_p[leader] <= LEVEL
    return replace(
        result,
        verdict="regional" if regional else "no evidence",
        interval=(low, high),
        p_value=test.p_value,
        unit=unit,
        shuffles=len(test.shares),
        shuffled=test.shares[:SHOWN_SHUFFLES].round(6).tolist(),
        tested_share=test.observed,
        region_p=_per_region(region_p, tested.scored, k),
        pair_p=_per_pair(pair_p, tested.scored, k),
        odd_region=int(tested.scored[leader]) if odd else None,
    )


def _in_one_place(labels: np.ndarray, sources: np.ndarray) -> bool:
    """A source is split among its photos, so that a traveller does not lie wholly everywhere."""
    voices = np.bincount(labels + 1, equal_voice(sources), minlength=2)
    return len(labels) >= MIN_SOURCES and voices[1:].max() >= ONE_PLACE * voices.sum() - 1e-9


def _blank(verdict: Verdict, k: int) -> Share:
    row, table = np.full(k, np.nan), np.full((k, k), np.nan)
    return Share(
        verdict,
        region_contrasts=_listed(row),
        region_p=_listed(row),
        pair_contrasts=_listed(table),
        pair_p=_listed(table),
    )


def _scored(visits: Visits, k: int) -> Share:
    return replace(
        _blank("untested", k),
        share=visits.share,
        region_contrasts=_per_region(visits.region_contrasts, visits.scored, k),
        pair_contrasts=_per_pair(pair_contrasts(visits.alike), visits.scored, k),
    )


def _missing(unit: Unit | None, codes: np.ndarray) -> str:
    if unit is None:
        return "The test needs to know who took the photos, and none names its photographer."
    if unit == "photographer":
        return "The test needs more known photographers: about five in each of two regions."
    if codes.max() < 0:
        return "The test needs dates to tell one person's trips apart, and these photos have none."
    return "The test needs more trips, a week or more apart: about five to each of two regions."


def _per_region(values: np.ndarray, scored: np.ndarray, k: int) -> list[float | None]:
    row = np.full(k, np.nan)
    row[scored] = values
    return _listed(row)


def _per_pair(values: np.ndarray, scored: np.ndarray, k: int) -> list[list[float | None]]:
    a, b = (scored[side] for side in np.triu_indices(len(scored), 1))
    table = np.full((k, k), np.nan)
    table[a, b] = table[b, a] = values
    return _listed(table)


def _listed(values: np.ndarray) -> list:
    """Plain floats, with None for NaN."""
    listed = values.astype(object)
    listed[np.isnan(values)] = None
    return listed.tolist()
