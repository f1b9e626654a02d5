import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

import numpy as np
import pytest

from geovr_core.analysis.memo import Memo
from geovr_core.analysis.sphere import unit_vectors
from geovr_core.analysis.study import Study
from tests.analysis.concepts import CITIES, arrays, concept, days, looks, residents, studied, take

METHODS = pytest.mark.parametrize("method", ["robust", "classic"])


def everything(study, radius_km=500, alpha=0.85):
    regions = study.find_regions(radius_km)
    orders = [order.tolist() for order in study.rank(regions, alpha)]
    return {
        "orders": orders,
        "world": study.rank_world(alpha).tolist(),
        "score": study.visual_regionality([order[:5] for order in orders]),
        "confounds": study.confounds(regions),
        "entropies": study.entropies(),
        **asdict(study.share(regions)),
    }


@METHODS
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("count", "verdict"), [(0, "too few photos"), (1, "too few photos"), (20, "one place")]
)
def test_no_photo_one_photo_and_one_point(method, count, verdict):
    photos = arrays(unit_vectors([35] * 20, [136] * 20), looks(np.arange(20)))
    found = everything(Study(take(photos, slice(count)), method))
    assert [sorted(order) for order in found["orders"]] == [list(range(count))] * (count > 0)
    assert (found["verdict"], found["score"], found["entropies"][0]) == (verdict, None, 0)


@METHODS
@pytest.mark.filterwarnings("error")
def test_photos_that_are_all_featureless(method):
    photos = concept(*residents())
    found = everything(Study(arrays(photos.points, photos.vectors * 0, photos.owners), method))
    assert (found["orders"], found["score"], found["share"]) == ([[]] * 4, None, 0)
    assert found["verdict"] == "no evidence"


@METHODS
def test_results_are_json_and_ignore_the_order_of_photos_and_owners(method):
    photos = concept(*residents(), effects=0.15)
    random = np.random.default_rng(0)
    order = random.permutation(len(photos.owners))
    mixed = take(replace(photos, owners=random.permutation(48)[photos.owners]), order)
    found, again = (everything(Study(each, method)) for each in (photos, mixed))
    assert json.loads(json.dumps(found, allow_nan=False))["p_value"] == again["p_value"]
    assert [top[:10] for top in found["orders"]] == [list(order[o[:10]]) for o in again["orders"]]
    assert (found["shuffled"], found["pair_p"]) == (again["shuffled"], again["pair_p"])
    for name in ("share", "interval", "score", "entropies"):
        assert found[name] == pytest.approx(again[name], rel=1e-5)


def test_threads_share_a_study():
    photos = concept(*residents(6), effects=0.2)
    settings = [(radius, alpha) for alpha in (0.3, 0.85) for radius in range(20, 3000, 250)]
    shared = Study(photos, "robust")
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda setting: everything(shared, *setting), settings))
    assert found == [everything(Study(photos, "robust"), *setting) for setting in settings]


def test_a_memo_forgets_what_was_used_longest_ago():
    memo, made = Memo(2), []
    for key in "abacab":
        memo.get(key, lambda key=key: made.append(key))
    assert made == list("abcb")


def confounds(cities, owners, **columns):
    study, regions = studied(concept(cities, owners, **columns))
    return study.confounds(regions)


def test_a_service_that_follows_the_regions_is_noted():
    cities, owners = residents()
    assert confounds(cities, owners, services=cities % 2) == ["service"]
    assert confounds(cities, owners, services=owners // 4 % 2) == []


def test_one_prolific_photographer_does_not_make_a_confound():
    cities, owners = residents()
    cities, owners = np.r_[cities, [0] * 200], np.r_[owners, [0] * 200]
    assert confounds(cities, owners, services=(owners == 0).astype(int)) == []


def test_seasons_mind_the_hemisphere():
    cities, owners = residents(cities=5)
    south = CITIES[cities, 0] < 0
    spread = np.random.default_rng(0).integers(60, size=len(owners))
    assert confounds(cities, owners, taken=days(spread)) == ["season"]
    assert confounds(cities, owners, taken=days(spread + 182 * south)) == []


def test_entropies_count_sources_and_topics():
    owners = np.r_[0:12, [0] * 50]
    points = unit_vectors(*CITIES[owners % 4].T)
    photos = arrays(points, looks(owners), owners)
    topics = np.full((len(owners), 8), 1 / 8, np.float32)
    assert Study(replace(photos, topics=topics), "robust").entropies() == pytest.approx((2, 3))
