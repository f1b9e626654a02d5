import numpy as np
import pytest

from geovr_core.analysis.transfer import regional_gains
from geovr_core.features.kind import unit_length


def world(seed, worldwide=0.3, regional=0.0, place=0.0, style=0.0, photos_each=2):
    """Four regions of 15 photographers, who all photograph the word and other things."""
    rng = np.random.default_rng(seed)
    sources = np.repeat(np.arange(60), 2 * photos_each)
    is_word, labels = np.arange(len(sources)) % 2 == 0, sources % 4

    def looks(count):
        return rng.normal(size=(count, 48))

    word = worldwide * looks(1) + regional * looks(4)[labels] + style * looks(60)[sources]
    vectors = is_word[:, None] * word + place * looks(4)[labels] + looks(len(sources))
    return unit_length(vectors), is_word, sources, [labels == region for region in range(4)]


@pytest.mark.parametrize("seed", range(3))
def test_a_regional_look_makes_regional_data_help(seed):
    overall, regions = regional_gains(*world(seed, regional=0.7))
    assert overall.verdict == "helps"
    assert overall.trained_there > 0.9 > overall.trained_elsewhere
    assert all(region.gain > 0 and region.examples == 12 for region in regions)


def test_a_word_that_is_plain_everywhere_gains_nothing():
    overall, _ = regional_gains(*world(0, worldwide=1.5))
    assert overall.verdict == "no gain"
    assert overall.trained_elsewhere > 0.99


@pytest.mark.parametrize("trap", [{}, {"place": 0.7}, {"style": 1.5, "photos_each": 15}])
def test_neither_a_places_general_look_nor_bursts_count_as_help(trap):
    gains = [regional_gains(*world(seed, **trap))[0] for seed in range(8)]
    assert sum(gain.verdict == "helps" for gain in gains) <= 1
    assert np.mean([gain.gain for gain in gains]) < 0.03


def test_regions_with_too_few_photographers_are_left_out():
    vectors, is_word, sources, regions = world(0)
    thin = regions[0] & (sources < 16)
    assert regional_gains(vectors, is_word, sources, [thin]) == (None, [])
    _, gains = regional_gains(vectors, is_word, sources, [thin, regions[1]])
    assert [gain.region for gain in gains] == [1]


def test_other_photos_come_from_anywhere_where_the_region_has_none():
    vectors, is_word, sources, regions = world(0, regional=0.7)
    _, gains = regional_gains(vectors, is_word, sources, [regions[0] & is_word, regions[1]])
    assert [gain.local_others for gain in gains] == [False, True]


@pytest.mark.parametrize("region_by", ["density", "countries", "column:site", "common"])
def test_the_library_tells_a_regional_word_from_a_worldwide_one(planted, region_by):
    shrine = planted.training("shrine", region_by=region_by)
    assert shrine.verdict == "helps"
    assert [gain.local_others for _, gain in shrine.regions] == [True] * 4
    assert planted.training("ball", region_by=region_by).verdict == "no gain"


def test_a_cached_answer_is_the_same(planted):
    assert planted.training("shrine", radius_km=77) == planted.training("shrine", radius_km=77)


def test_a_lone_concept_is_told_what_is_missing(plant):
    answer = plant({"shrine": (0, 1)}).training("shrine")
    assert answer.verdict == "untested"
    assert "second concept" in answer.to_json()["answer"]
