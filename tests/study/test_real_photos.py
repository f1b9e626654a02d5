"""The whole path, from a table of real photos to verdicts, against the plain reference."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests import reference

# A plain trial of the method on these photos, with no duplicates merged.
TRIAL = {
    "street": 0.090, "mountain": 0.083, "monument": 0.070, "museum": 0.055, "field": 0.047,
    "park": 0.020, "shop": 0.017, "house": 0.003, "room": -0.008,
}  # fmt: skip


@pytest.fixture(scope="module")
def library(flickr_library, copy_of):
    return copy_of(flickr_library)


def test_the_ranking_is_about_the_trials(library):
    rows = {row.concept: row for row in library.rank()}
    assert len(rows) == 16
    for word, share in TRIAL.items():
        assert rows[word].regional_share == pytest.approx(share, abs=0.006)
        assert rows[word].verdict == ("regional" if share >= 0.02 else "no evidence")
        assert rows[word].q_value >= rows[word].p_value


def test_monuments_of_beijing_italy_and_angkor_are_apart(library):
    result = library.analyze("monument")
    assert result.regions[result.odd_region - 1].name == "Near Beijing, China"
    tags = [{t for photo in r.representatives for t in photo.tags} for r in result.regions]
    homes = [
        next(place for place, found in enumerate(tags) if found & wanted)
        for wanted in ({"beijing"}, {"italy", "italia"}, {"angkor", "cambodia", "angkorwat"})
    ]
    assert len(set(homes)) == 3
    sides = library.compare("monument", homes[0] + 1, homes[1] + 1).sides
    assert [side.tags[0].tag for side in sides] == ["china", "italy"]


@pytest.mark.parametrize(("word", "radius"), [("street", 500), ("water", 250)])
def test_robust_results_are_the_references(library, word, radius):
    inquiry = library.inquiry(word, radius_km=radius, alpha=0.9)
    result, photos, labels = inquiry.result(), inquiry.study.selection.arrays, inquiry.labels()
    _, expected = reference.regions(photos.points, radius, photos.owners)
    largest = (expected >= 0) & (expected < 6)  # Small regions tie for the last places.
    assert adjusted_rand_score(expected[largest], labels[largest]) >= 0.98

    vectors, labels = photos.vectors.astype(float), labels.astype(int)
    similarity = reference.robust_similarity(vectors, photos.owners)
    tops = reference.robust_top(similarity, labels, photos.owners, 0.9, 5)
    shown = [[photo.id for photo in region.representatives] for region in result.regions]
    assert shown == [inquiry.study.ids[top].tolist() for top in tops]
    share, p_value = reference.regional_share(vectors, labels, photos.owners, shuffles=199)
    assert result.regional_share == pytest.approx(share, rel=1e-4)
    assert result.p_value == pytest.approx(p_value, abs=0.02)
    score = reference.visual_regionality(photos.topics.astype(float), tops)
    assert result.visual_regionality == pytest.approx(score, rel=1e-4)


def test_classic_results_are_the_references(library):
    inquiry = library.inquiry("monument", method="classic", features="dinov2")
    result, photos = inquiry.result(), inquiry.study.selection.arrays
    assert np.bincount(photos.owners).max() <= 20
    centres = reference.unit_vectors(*np.array([(r.lat, r.lon) for r in result.regions]).T)
    similarity = reference.histogram_intersection(photos.histograms.astype(float))
    tops = reference.classic_top(similarity, photos.points, centres, 0.85, 5)
    shown = [[photo.id for photo in region.representatives] for region in result.regions]
    assert shown == inquiry.study.ids[tops].tolist()
    score = reference.visual_regionality(photos.topics.astype(float), tops)
    assert result.visual_regionality == pytest.approx(score, rel=1e-4)


def test_a_word_is_set_against_the_other_photos(library):
    street, room = library.analyze("street").background, library.analyze("room").background
    assert 0.01 < street.share < 0.035
    assert street.exceeded
    assert not room.exceeded


def test_colours_stay_when_the_radius_moves_a_little(library):
    before, after = (
        {region.name: region.colour for region in library.analyze("street", radius_km=km).regions}
        for km in (500, 450)
    )
    kept = before.keys() & after.keys()
    assert len(kept) >= 7
    assert all(before[name] == after[name] for name in kept)
    assert len(set(after.values())) == len(after)


def test_filters_keep_the_right_photos(library):
    def shown(**settings):
        result = library.analyze("street", top=50, **settings)
        return [photo for region in result.regions for photo in region.representatives]

    assert {photo.taken[:4] for photo in shown(years=(2006, 2007))} == {"2006", "2007"}
    months = {(photo.lat > 0, int(photo.taken[5:7])) for photo in shown(season="summer")}
    assert months
    assert months <= {(True, 6), (True, 7), (True, 8), (False, 12), (False, 1), (False, 2)}
    assert library.analyze("street", service="commons").verdict == "too few photos"


def test_common_regions_are_the_same_for_every_word(library):
    street, water = (library.analyze(word, region_by="common") for word in ("street", "water"))
    assert [(r.name, r.lat) for r in street.regions] == [(r.name, r.lat) for r in water.regions]


def test_regions_can_be_countries_or_a_column(library):
    countries = library.analyze("monument", region_by="countries").regions
    assert {"United States", "Italy", "China"} <= {region.name for region in countries}
    settings = library.analyze("shop", region_by="column:setting").regions
    assert {region.name for region in settings} <= {"indoor", "urban", "nature"}
    assert sum(region.photos for region in settings) == library.analyze("shop").photos
