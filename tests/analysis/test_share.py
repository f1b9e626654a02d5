from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from geovr_core.analysis import shuffling
from geovr_core.analysis.dealer import Dealer
from geovr_core.analysis.discoveries import q_values
from geovr_core.analysis.visits import contrasts, find_visits
from tests.analysis.concepts import (
    arrays,
    concept,
    days,
    looks,
    region_at,
    residents,
    share_of,
    studied,
    take,
)


def test_a_regional_word_is_shuffled_long_enough_to_stand_alone_among_350():
    share = share_of(concept(*residents(), effects=0.5))
    assert (share.verdict, share.unit, share.reason) == ("regional", "photographer", None)
    assert 0 < share.interval[0] < share.share < share.interval[1]
    assert q_values([share.p_value] + [0.9] * 349)[0] < 0.05
    assert len(share.shuffled) == 500
    assert max(share.shuffled) < share.tested_share


def test_a_plain_word_stops_early():
    share = share_of(concept(*residents()))
    assert share.verdict == "no evidence"
    assert share.shuffles == 999
    assert share.odd_region is None


def test_false_alarms_and_coverage_hold_their_levels():
    shares = [share_of(concept(*residents(seed=seed), seed=seed)) for seed in range(200)]
    assert 0.01 <= np.mean([share.p_value <= 0.05 for share in shares]) <= 0.09
    assert np.mean([min(share.region_p) <= 0.05 for share in shares]) <= 0.09
    assert np.mean([np.nanmin(np.array(s.pair_p, float)) <= 0.05 for s in shares]) <= 0.09
    assert 0.9 <= np.mean([low < 0 < high for low, high in (s.interval for s in shares)]) <= 0.98


def test_the_interval_ignores_how_owners_are_numbered():
    photos = concept(*residents())
    renumbered = replace(photos, owners=photos.owners * 7 + 3)
    assert share_of(renumbered).interval == share_of(photos).interval


def test_one_photographers_burst_is_not_regional():
    photos = concept(*residents())
    burst = take(photos, np.r_[0 : len(photos.owners), [0] * 300])
    before, after = share_of(photos), share_of(burst)
    assert after.verdict == "no evidence"
    assert after.share == pytest.approx(before.share, abs=0.005)


def test_a_landmark_is_one_place():
    owners = np.arange(60)
    share = share_of(concept(np.repeat([0, 1, 2], [54, 3, 3]), owners))
    assert (share.verdict, share.share, share.region_p) == ("one place", None, [None] * 3)
    assert share_of(concept(np.repeat([0, 1, 2], [53, 4, 3]), owners)).share is not None


def test_photographers_who_all_go_everywhere_are_not_in_one_place():
    share = share_of(concept(np.tile(np.arange(4), 12), np.repeat(np.arange(12), 4), effects=0.5))
    assert share.verdict == "regional"


def test_one_scorable_region_is_too_few():
    share = share_of(concept(np.repeat([0, 1, 2], [8, 2, 2]), np.arange(12)))
    assert (share.verdict, share.share) == ("too few photos", None)
    assert "two regions" in share.reason


@pytest.mark.parametrize(("each", "verdict"), [(4, "untested"), (5, "regional")])
def test_the_test_waits_until_it_can_reach_one_percent(each, verdict):
    """Two regions of four split in 35 ways, and two of five in 126."""
    cities = np.repeat([0, 1, 2, 3], [each, each, 2, 2])
    share = share_of(concept(cities, np.arange(len(cities)), effects=3))
    assert share.verdict == verdict
    assert share.share > 0.5


def test_hidden_photographers_give_a_share_but_no_test():
    photos = concept(*residents(), effects=0.5)
    share = share_of(replace(photos, owners=np.full_like(photos.owners, -1)))
    assert (share.verdict, share.p_value, share.unit) == ("untested", None, None)
    assert share.interval[0] < share.share < share.interval[1]
    assert "photographer" in share.reason


def test_ownerless_photos_count_in_the_share_but_not_in_the_test():
    cities, owners = residents()
    known = concept(cities, owners)
    unknown = concept(cities, owners, effects=3, seed=1)
    mixed = arrays(
        np.vstack([known.points, unknown.points]),
        np.vstack([known.vectors, unknown.vectors]),
        np.r_[owners, np.full_like(owners, -1)],
    )
    share = share_of(mixed)
    assert share.share > 0.2
    assert share.p_value == pytest.approx(share_of(known).p_value, abs=0.07)


def one_persons_trips(trips, effects):
    """Each trip has a style of its own, and five days in one city."""
    trip = np.repeat(np.arange(trips), 5)
    photos = concept(trip % 3, trip, effects, taken=days(30 * trip + np.arange(len(trip)) % 5))
    return replace(photos, owners=np.zeros_like(trip))


def test_one_persons_library_is_tested_by_trip():
    assert share_of(one_persons_trips(18, effects=0.7)).verdict == "regional"
    share = share_of(one_persons_trips(18, effects=0))
    assert (share.verdict, share.unit) == ("no evidence", "trip")
    # The days of one trip look alike. Neither the interval nor the histogram may rest on that.
    assert share.interval[0] < 0 < share.share
    assert share.tested_share < max(share.shuffled)


def test_one_trip_to_each_region_cannot_be_tested():
    photos = one_persons_trips(3, effects=1)
    assert share_of(photos).verdict == "untested"
    assert "more trips" in share_of(photos).reason
    assert "dates" in share_of(replace(photos, taken=np.full_like(photos.taken, "NaT"))).reason


def test_the_odd_region_out():
    study, regions = studied(concept(*residents(5, 20), effects=[0, 0, 0.7, 0, 0, 0]))
    share, odd = study.share(regions), region_at(regions, 2)
    assert share.odd_region == odd
    pair_p = np.array(share.pair_p, float)
    assert np.nanmax(pair_p[odd]) <= 0.01
    assert np.nanmin(np.delete(np.delete(pair_p, odd, 0), odd, 1)) > 0.05


def test_no_region_is_odd_when_all_differ():
    share = share_of(concept(*residents(5, 8), effects=0.4))
    assert (share.verdict, share.odd_region) == ("regional", None)


def test_identical_photos_have_no_share():
    photos = concept(*residents())
    share = share_of(replace(photos, vectors=photos.vectors[np.zeros(len(photos.owners), int)]))
    assert (share.verdict, share.p_value) == ("no evidence", 1)
    assert share.share == pytest.approx(0, abs=1e-4)


def test_very_many_visits_are_tested_on_a_sample(monkeypatch):
    cities = np.repeat([0, 1, 2], [300, 300, 5])
    photos = concept(cities, np.arange(len(cities)), effects=0.3)
    whole = share_of(photos)
    monkeypatch.setattr(shuffling, "MAX_VISITS", 100)
    sampled = share_of(photos)
    assert (sampled.verdict, sampled.share) == ("regional", whole.share)
    assert None not in sampled.region_p
    assert np.std(sampled.shuffled) > np.std(whole.shuffled)


def test_large_regions_of_one_look_do_not_overflow():
    labels = np.arange(2400) % 2
    visits = find_visits(np.eye(2, dtype=np.float32)[labels], labels, np.arange(2400))
    assert Dealer(visits).shares(100)[0] == pytest.approx(1, abs=0.05)


@given(st.integers(0, 1000))
def test_both_ways_of_scoring_a_deal_agree(seed):
    random = np.random.default_rng(seed)
    owners = random.integers(50, size=200)
    visits = find_visits(looks(owners, seed), random.integers(4, size=200), owners)
    tables, shares = Dealer(visits).tables(100), Dealer(visits).shares(100)
    np.testing.assert_allclose(shares, contrasts(tables, [visits.sizes] * 100)[0], atol=1e-4)
    assert shares[0] == pytest.approx(visits.share, abs=0.2 * shares.std())


@given(st.lists(st.none() | st.floats(0, 1), max_size=20))
def test_q_values_are_benjamini_hochbergs(p_values):
    found = q_values(p_values)
    assert [q is None for q in found] == [p is None for p in p_values]
    expected = false_discovery_control([p for p in p_values if p is not None])
    np.testing.assert_allclose([q for q in found if q is not None], expected, atol=1e-12)
