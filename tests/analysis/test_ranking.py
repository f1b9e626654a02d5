import numpy as np
import pytest
from sklearn.preprocessing import normalize

from geovr_core.analysis import ranking
from geovr_core.analysis.graph import Graph
from geovr_core.analysis.similarity import squared_cosines
from geovr_core.analysis.study import Study, telling_tags
from geovr_core.analysis.walk import Walk
from tests.analysis.concepts import WIDTH, arrays, concept, region_at, residents, studied

METHODS = pytest.mark.parametrize("method", ["robust", "classic"])


def test_sources_take_turns():
    photos = concept(*residents())
    study, regions = studied(photos)
    for region, order in enumerate(study.rank(regions, 0.85)):
        assert sorted(order) == np.flatnonzero(regions.labels == region).tolist()
        assert len(set(photos.owners[order[:12]])) == 12
    assert len(set(photos.owners[study.rank_world(0.85)[:48]])) == 48


@METHODS
def test_featureless_photos_never_represent(method):
    made = concept(*residents())
    blank = np.arange(len(made.points)) % 3 == 0
    study, regions = studied(
        arrays(made.points, made.vectors * ~blank[:, None], made.owners), method
    )
    orders = [*study.rank(regions, 0.85), *study.rank(regions, 0.85, True), study.rank_world(0.85)]
    for order in [*orders, *study.telling_photos(regions, 0, 1)]:
        assert len(order)
        assert not blank[order].any()


def test_a_graph_without_links_ranks_evenly_and_keeps_its_order():
    vectors = np.eye(5)
    ranks, _ = Walk(Graph(vectors, squared_cosines, np.arange(5)), np.ones((1, 5))).solve(0.85)
    np.testing.assert_allclose(ranks, 0.2)
    study, _ = studied(arrays(np.eye(3)[[0, 1, 2, 0, 1]], vectors))
    assert study.rank_world(0.85).tolist() == [0, 1, 2, 3, 4]


@pytest.fixture(scope="module")
def temples():
    """Every city shows the common look. A third of the first city's photographers show temples."""
    owners = np.arange(120)
    is_temple = owners % 12 == 0
    noise = np.random.default_rng(0).normal(0, 0.05, (120, WIDTH))
    vectors = normalize(np.eye(WIDTH)[is_temple.astype(int)] + noise)
    return arrays(concept(owners % 4, owners).points, vectors, owners), is_temple


def test_distinctive_order_brings_up_what_is_rare_elsewhere(temples):
    photos, is_temple = temples
    study, regions = studied(photos)
    home = region_at(regions, 0)
    assert is_temple[study.rank(regions, 0.85, distinctive=True)[home][:10]].all()
    assert not is_temple[study.rank_world(0.85)[:20]].any()


def test_telling_photos_show_what_the_other_region_lacks(temples):
    photos, is_temple = temples
    study, regions = studied(photos)
    home, away = region_at(regions, 0), region_at(regions, 1)
    here, there = study.telling_photos(regions, home, away)
    assert is_temple[here[:10]].all()
    assert set(regions.labels[there]) == {away}


def test_tags_count_photographers_and_not_photos():
    tags = [["mine"]] * 9 + [["shrine", "sky"]] * 3 + [["church", "sky"]] * 3 + [["shrine"], ["x"]]
    sources = np.r_[[0] * 9, 1:9]
    labels = np.repeat([0, 1, -1], [12, 4, 1])
    assert telling_tags(tags, sources, labels, 0, 1) == ([("shrine", 3, 1)], [("church", 3, 0)])
    assert telling_tags(tags, sources, labels, 2, 0)[0] == []


@pytest.mark.parametrize(("there", "listed"), [(10, []), (5, [("sky", 11, 5)])])
def test_a_tag_needs_more_than_a_slight_lead(there, listed):
    tags = [["sky"] * (number < users) for users in (11, there) for number in range(16)]
    assert telling_tags(tags, np.arange(32), np.repeat([0, 1], 16), 0, 1) == (listed, [])


@METHODS
@pytest.mark.parametrize("distinctive", [False, True])
def test_the_sketch_of_a_large_concept_keeps_the_top_ten(monkeypatch, method, distinctive):
    photos = concept(*residents(cities=5, each=170), effects=0.3)
    exact, regions = studied(photos, method)
    monkeypatch.setattr(ranking, "EXACT_UP_TO", 0)
    sketched = Study(photos, method)
    assert sketched.largest_memory() < exact.largest_memory()
    orders = (study.rank(regions, 0.85, distinctive) for study in (exact, sketched))
    for true, near in zip(*orders, strict=True):
        assert len(near) == len(true)
        assert len(np.intersect1d(true[:10], near[:10])) >= 8


@pytest.mark.parametrize("length", [0, 1])
def test_a_sketch_without_links_still_ranks(monkeypatch, length):
    monkeypatch.setattr(ranking, "EXACT_UP_TO", 0)
    vectors = concept(*residents()).vectors[:40] * length
    study, regions = studied(arrays(np.tile([1.0, 0, 0], (40, 1)), vectors))
    assert sorted(study.rank(regions, 0.85)[0]) == list(range(40 * length))
