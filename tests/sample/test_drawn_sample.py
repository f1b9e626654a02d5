from collections import Counter
from io import BytesIO
from itertools import islice

import numpy as np
import pytest
from PIL import Image

from geovr_core import Library
from geovr_core.analysis.sphere import distance_km, unit_vectors
from geovr_core.sources.sample import PLANTED, sample_records, sample_size
from geovr_core.sources.sample.plan import AREAS
from geovr_core.workflows.ingest import ingest
from geovr_core.workflows.sample import build_sample, needs_sample, remove_sample
from tests import reference

SHARES = {"strong": (0.4, 0.9), "weak": (0.06, 0.25), "none": (-0.05, 0.03), "burst": (-0.05, 0.03)}


def assert_planted_truth(result):
    planted = PLANTED[result.concept]
    assert result.verdict == planted.verdict
    assert not result.left_out
    towns = unit_vectors(*np.array([AREAS[area][0] for area in planted.areas]).T)
    centres = np.vstack([unit_vectors(region.lat, region.lon) for region in result.regions])
    assert len(centres) == len(towns)
    assert distance_km(towns[:, None], centres).min(axis=1).max() < 200
    if planted.truth != "landmark":
        low, high = SHARES[planted.truth]
        assert low < result.regional_share < high
        assert result.p_value < 0.002 if low > 0 else result.p_value > 0.05


@pytest.mark.parametrize("concept", PLANTED)
def test_the_pipeline_recovers_the_planted_truth(sample_library, concept):
    assert_planted_truth(sample_library.analyze(concept))


def test_the_weakest_truths_hold_at_another_seed(tmp_path):
    concepts, library = ("boat (drawn)", "car (drawn)"), Library(tmp_path)
    ingest(library.store, sample_records(seed=1, concepts=concepts))
    for concept in concepts:
        assert_planted_truth(library.analyze(concept))


def test_each_region_of_house_is_shown_by_its_own_style(sample_library):
    regions = sample_library.analyze("house (drawn)").regions
    styles = {
        region.name.split(", ")[-1]: {photo.title.split(",")[0] for photo in region.representatives}
        for region in regions
    }
    assert styles["Greece"] == {"White house with a blue dome"}
    assert styles["Sweden"] == {"Red cottage"}
    assert len(set().union(*styles.values())) == 8


def test_the_burst_fools_a_test_of_single_photos_but_not_the_representatives(sample_library):
    inquiry = sample_library.inquiry("car (drawn)")
    vectors = inquiry.study.selection.arrays.vectors
    each_alone = np.arange(len(vectors))
    share, p_value = reference.regional_share(vectors, inquiry.labels(), each_alone, shuffles=199)
    assert share > 0.05 and p_value <= 0.01
    havana = max(inquiry.result().regions, key=lambda region: region.photos)
    assert sum("van" in photo.tags for photo in havana.representatives) <= 1


def test_every_picture_is_labelled_as_drawn_and_free(sample_library):
    photos = sample_library.photos()
    assert len(photos) == sample_size() == len({photo.picture for photo in photos})
    assert all(p.drawn and p.owner.startswith("Drawn ") and p.license == "CC0" for p in photos)


def test_a_seed_gives_the_same_pictures_and_tags_tell_the_light():
    first, again, other = (list(islice(sample_records(seed), 12)) for seed in (0, 0, 1))
    assert [r.content for r in first] == [r.content for r in again] != [r.content for r in other]
    dark = Counter(
        (
            "night" in record.tags,
            Image.open(BytesIO(record.content)).convert("L").getpixel((0, 0)) < 80,
        )
        for record in first
    )
    assert dark == {(True, True): 2, (False, False): 10}


def test_the_sample_goes_without_a_trace_and_stays_away(sample_library, copy_of):
    store = copy_of(sample_library).store
    remove_sample(store)
    assert store.photos.count() == 0 and not store.concepts.all()
    assert not list(store.pictures.folder.rglob("*.jpg"))
    assert not needs_sample(store)


def test_a_stopped_build_is_taken_up_again(tmp_path):
    def stop(step, done, total):
        assert total == sample_size()
        raise KeyboardInterrupt

    store = Library(tmp_path).store
    with pytest.raises(KeyboardInterrupt):
        build_sample(store, stop)
    assert 0 < store.photos.count() < sample_size()
    assert needs_sample(store)
