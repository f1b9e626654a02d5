"""What Python users ask of a library, on the sample's planted truth."""

import numpy as np
import pytest

from geovr_core import GeoVRError, Library
from geovr_core.analysis.sphere import distance_km, unit_vectors

HOUSE, KYOTO = "house (drawn)", (35.0, 135.8)


@pytest.fixture(scope="module")
def library(sample_library, copy_of):
    return copy_of(sample_library)


def km_from_kyoto(photos):
    places = unit_vectors([p.lat for p in photos], [p.lon for p in photos])
    return distance_km(places, unit_vectors(*KYOTO))


def test_any_point_has_its_own_top_photos(library):
    found = library.around(HOUSE, *KYOTO, top=4)
    assert found.name == "Near Kyoto, Japan"
    assert len(found.representatives) == 4
    assert km_from_kyoto(found.representatives).max() <= 500
    assert library.around(HOUSE, -40, -130).representatives == []


def test_a_pin_comes_first_and_takes_its_photos(library):
    plain, pinned = library.analyze(HOUSE), library.analyze(HOUSE, pins=[KYOTO])
    assert (pinned.regions[0].lat, pinned.regions[0].lon) == pytest.approx(KYOTO)
    assert sum(r.photos for r in pinned.regions) == sum(r.photos for r in plain.regions)
    assert library.analyze(HOUSE, pins=[KYOTO], region_by="pins").verdict == "too few photos"


def test_the_grid_agrees_with_single_results(library):
    points = library.stability("flower (drawn)", ranks=True)
    assert len({(point.radius_km, point.alpha, point.top) for point in points}) == 144
    for point in points[::47]:
        settings = {"radius_km": point.radius_km, "alpha": point.alpha, "top": point.top}
        rows = library.rank(**settings)
        row = rows[point.rank - 1]
        assert (row.concept, row.regional_share) == ("flower (drawn)", point.regional_share)
    (chosen,) = (p for p in points if (p.radius_km, p.alpha, p.top) == (500, 0.85, 5))
    assert chosen.kept == 1


def test_precomputed_results_equal_fresh_ones(library, sample_library, copy_of):
    settings = {"radius_km": 250, "alpha": 0.7, "top": 20}
    assert library.precompute() == len(library.concepts())
    cached = library.analyze(HOUSE, **settings)
    assert cached.cached
    assert cached == copy_of(sample_library).analyze(HOUSE, **settings)


def test_a_photographer_can_be_excluded_and_restored(sample_library, copy_of):
    library = copy_of(sample_library)
    before = library.analyze(HOUSE)
    owner = before.regions[0].representatives[0].owner
    library.exclude(owner=owner)
    assert library.analyze(HOUSE).photographers == before.photographers - 1
    library.restore(owner=owner)
    assert library.analyze(HOUSE) == before


def test_a_repost_is_merged_and_can_be_counted_again(sample_library, copy_of, repost):
    library = copy_of(sample_library)
    before = library.analyze(HOUSE)
    original = before.regions[0].representatives[0]
    repost(library, original, HOUSE)
    ((first, copy),) = library.duplicates(HOUSE)
    assert first == original
    assert library.analyze(HOUSE).regional_share == before.regional_share
    library.restore(photo=copy.id, distinct=True)
    assert library.analyze(HOUSE).photos == before.photos + 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"radius_km": 0}, "radius must be from 1 to 3000 km"),
        ({"radius_km": np.nan}, "radius"),
        ({"alpha": 1}, "Alpha"),
        ({"top": 2.5}, "whole number"),
        ({"method": "fast"}, "robust, classic"),
        ({"features": "clip"}, "dinov2"),
        ({"features": "own"}, "vector of your own"),
        ({"pins": [(95, 0)]}, "latitude"),
        ({"years": (2010, 2000)}, "backwards"),
        ({"region_by": "column:mood"}, "column 'mood'"),
        ({"service": "flikr"}, "service 'flikr'"),
    ],
)
def test_a_bad_setting_is_named(library, settings, cause):
    with pytest.raises(GeoVRError, match=cause):
        library.analyze(HOUSE, **settings)


def test_a_missing_word_suggests_the_nearest(library, tmp_path):
    with pytest.raises(GeoVRError, match=r"nearest are: house \(drawn\)"):
        library.analyze("hose (drawn)")
    with pytest.raises(GeoVRError, match="empty"):
        Library(tmp_path).analyze("house")
    assert Library(tmp_path).rank() == []
