import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from geovr_core.analysis import meanshift
from geovr_core.analysis.regions import largest_clusters
from geovr_core.analysis.sources import find_sources, independent_units
from geovr_core.analysis.sphere import distance_km, lat_lon, unit_vectors
from tests.analysis.concepts import CITIES, arrays, concept, days, looks, residents, studied


def at(*places):
    return arrays(unit_vectors(*np.transpose(places)), looks(np.arange(len(places))))


@given(st.floats(-89, 89), st.floats(-179.9, 179.9))
def test_degrees_survive_the_round_trip(lat, lon):
    np.testing.assert_allclose(np.ravel(lat_lon(unit_vectors(lat, lon))), (lat, lon), atol=1e-9)


def test_known_distances():
    paris, new_york, pole = unit_vectors([48.8566, 40.7128, 90], [2.3522, -74.006, 0])
    assert distance_km(paris, new_york) == pytest.approx(5837, abs=2)
    assert distance_km(pole, -pole) == pytest.approx(20015, abs=1)


@pytest.mark.parametrize(
    ("places", "centre"),
    [
        ([(-16.8, 179.999), (-16.8, -179.999)], (-16.8, 180)),
        ([(89.999, 0), (89.999, 180)], (90, 0)),
    ],
)
def test_a_region_spans_the_date_line_and_the_pole(places, centre):
    _, regions = studied(at(*places), radius_km=1)
    assert regions.labels.tolist() == [0, 0]
    assert distance_km(regions.centres, unit_vectors(*centre)) < 0.001


@given(st.integers(0, 1000), st.floats(1, 3000))
def test_regions_ignore_the_order_of_the_photos(seed, radius_km):
    random = np.random.default_rng(seed)
    # Rounded positions make ties, where order would show first.
    points = unit_vectors(*random.normal(0, radius_km / 80, (2, 150)).round(1))
    voices, order = random.integers(30, size=150), random.permutation(150)
    centres, labels = largest_clusters(points, voices, radius_km, 10)
    other_centres, other_labels = largest_clusters(points[order], voices[order], radius_km, 10)
    assert np.array_equal(centres, other_centres)
    assert np.array_equal(labels[order], other_labels)
    inside = labels >= 0
    assert distance_km(points[inside], centres[labels[inside]]).max() <= radius_km * 1.05


def test_classic_counts_photos_and_robust_counts_sources():
    photos = concept(np.repeat([0, 1], [50, 12]), np.r_[np.zeros(50, int), 1:13])
    assert studied(photos, "classic")[1].sources.tolist() == [1, 12]
    study, regions = studied(photos, "robust")
    assert regions.sources.tolist() == [12, 1]
    assert regions.thin.tolist() == [False, True]
    assert study.find_regions(500, count=1).labels.tolist() == [-1] * 50 + [0] * 12


def test_regions_around_points_keep_their_numbers_and_may_be_empty():
    cities, owners = residents(cities=2)
    study, _ = studied(concept(cities, owners))
    regions = study.regions_around(unit_vectors(*CITIES[[4, 1, 0]].T), 300)
    assert np.array_equal(regions.labels, 2 - cities)
    assert regions.sources.tolist() == [0, 12, 12]
    assert [len(order) for order in study.rank(regions, 0.85)] == [0, sum(cities), sum(1 - cities)]
    assert [value is None for value in study.share(regions).region_p] == [True, False, False]


def test_overlapping_circles_give_a_photo_to_the_nearer():
    study, _ = studied(at((0, 0.9), (0, 1.1), (0, 9)))
    assert study.regions_around(unit_vectors([0, 0], [0, 2]), 500).labels.tolist() == [0, 1, -1]


def test_given_labels_get_their_photos_centre():
    study, _ = studied(at((0, 179), (0, -179), (50, 8), (5, 5)))
    regions = study.regions_of([0, 0, 1, -1])
    assert distance_km(regions.centres, unit_vectors([0, 50], [180, 8])).max() < 0.01
    assert regions.sources.tolist() == [2, 1]


@pytest.mark.parametrize("radius_km", [50, 500, 3000])
def test_thinned_seeds_find_the_same_regions(shared_data, monkeypatch, radius_km):
    table = pd.read_csv(shared_data / "flickr-points.csv")
    points, owners = unit_vectors(table.lat, table.lon), table.owner.factorize()[0]
    _, thinned = largest_clusters(points, owners, radius_km, 10)
    monkeypatch.setattr(meanshift, "ALL_SEEDS_UP_TO", len(points))
    assert adjusted_rand_score(largest_clusters(points, owners, radius_km, 10)[1], thinned) > 0.98


def same_groups(codes, expected):
    return adjusted_rand_score(codes, expected) == 1


def test_a_personal_library_is_grouped_by_day_and_place():
    points = unit_vectors([48.86, 48.861, 48.86, 48.96], [2.34, 2.341, 2.34, 2.34])
    codes, grouping = find_sources(points, np.zeros(4, int), days([0, 0, 1, 0]))
    assert same_groups(codes, [0, 0, 1, 2])
    assert grouping == "day and place"
    codes, grouping = find_sources(points, np.full(4, -1), np.full(4, "NaT", "datetime64[s]"))
    assert same_groups(codes, [0, 0, 0, 1])
    assert grouping == "place"


def test_ten_photographers_are_sources_and_the_ownerless_go_by_day():
    points = unit_vectors(np.zeros(14), np.full(14, 30))
    owners = np.r_[0:10, 0, -1, -1, -1]
    codes, grouping = find_sources(points, owners, days([0] * 10 + [5, 0, 0, 1]))
    assert same_groups(codes, np.r_[0:10, 0, 10, 10, 11])
    assert grouping == "photographer, or else day and place"


def test_a_trip_ends_at_a_gap_of_a_week():
    taken = np.append(days([19, 0, 6, 12, 300]), np.datetime64("NaT", "s"))
    units, unit = independent_units(np.array([3, 3, 3, 3, -1, 3]), taken)
    assert (units.tolist(), unit) == ([1, 0, 0, 0, -1, -1], "trip")
