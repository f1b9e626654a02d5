from io import BytesIO

import numpy as np
import pytest

from geovr_core import Library
from geovr_core.errors import GeoVRError
from geovr_core.workflows.annotator import latest, ready, trained
from geovr_core.workflows.ingest import ingest
from geovr_core.workflows.labels import TooFewTags
from geovr_core.workflows.search import (
    doubted_members,
    related_words,
    search,
    showcase,
    whereabouts,
)
from tests.annotation.libraries import KINDS, TAGGED, UNTAGGED, drawn, holiday, own, pictures


def paths(hits):
    return {hit.photo.path for hit in hits}


def holiday_photos(kind):
    return {f"/holiday/{kind}{number}.jpg" for number in range(UNTAGGED)}


def test_it_learns_clean_words_but_no_folder_name_and_nothing_drawn(taught_library):
    model = ready(taught_library.store)
    assert model.words == ["<i>pet", "boat", "cat", "flower"]
    assert model.model.photos == 3 * TAGGED + 1


def test_the_stored_annotator_holds_only_plain_arrays(taught_library):
    store = taught_library.store
    stored = np.load(BytesIO(store.models.load(ready(store).model).data), allow_pickle=False)
    assert {stored[name].dtype.kind for name in stored} == {"f", "i", "U"}


@pytest.mark.parametrize("kind", ["cat", "boat"])
def test_a_search_finds_the_untagged_photos(taught_library, kind):
    hits = taught_library.search(kind, limit=UNTAGGED, untagged=True)
    assert paths(hits) == holiday_photos(kind)
    assert all(hit.confidence > 0.5 and not hit.tagged for hit in hits)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("CATS", ["cat"]),
        ("#cat  boat", ["cat", "boat"]),
        ("cat, Canon EOS 5D;cat", ["cat", "canon eos 5d"]),
    ],
)
def test_a_query_is_read_as_people_type_it(taught_library, query, words):
    assert search(ready(taught_library.store), [query]).words == words


def test_a_word_too_rare_to_learn_finds_its_tagged_photos(taught_library):
    (hit,) = taught_library.search("rare")
    assert (hit.photo.path, hit.confidence, hit.tagged) == ("/tagged/misfiled.jpg", None, True)


@pytest.mark.parametrize(
    ("query", "cause"),
    [("bote", "try: boat"), ("balloon", "No photo has"), (" , ", "1 to 20"),
     (" ".join("abcdefghijklmnopqrstu"), "1 to 20")],
)  # fmt: skip
def test_a_bad_query_says_why(taught_library, query, cause):
    with pytest.raises(GeoVRError, match=cause):
        taught_library.search(query)


def test_words_that_never_meet_have_no_best_match_to_save(taught_library, copy_of):
    with pytest.raises(GeoVRError, match="no photo to save"):
        copy_of(taught_library).save_search("odd", "cat", "boat", "flower")


def test_suggestions_and_positions(taught_library):
    store = taught_library.store
    found = search(model := ready(store), ["cat"])
    assert related_words(model, found)[0] == "<i>pet"
    shown = showcase(model, 9)
    assert len(set(shown.values())) == 4
    assert "boat" in store.photos.get([shown["boat"]])[0].path
    lat, _, services = whereabouts(store, found.ids)
    np.testing.assert_equal(lat, np.array([p.lat for p in store.photos.get(found.ids)], float))
    assert services == {"local"}


def test_a_saved_search_is_a_study_and_teaches_nothing(taught_library, copy_of):
    library = copy_of(taught_library)
    before = ready(library.store).model
    concept = library.save_search("My boats", "boat")
    predicted = library.store.photos.get(library.store.concepts.predicted_members(concept))
    assert {photo.path for photo in predicted} == holiday_photos("boat")
    assert concept.photos == TAGGED + UNTAGGED
    assert library.analyze("My boats").regions

    model = trained(library.store)
    assert not {photo.picture_id for photo in predicted} & model.labels.lessons.keys()
    assert model.model == before
    with pytest.raises(GeoVRError, match="already"):
        library.save_search("my BOATS", "cat")
    assert library.store.concepts.get("My boats").photos == concept.photos


def test_a_misfiled_photo_is_unlikely(taught_library):
    hidden = taught_library.unlikely_members("cat")
    assert [photo.path for photo in taught_library.store.photos.get(hidden)] == [
        "/tagged/misfiled.jpg"
    ]
    with pytest.raises(GeoVRError, match="not learned"):
        taught_library.unlikely_members("Holiday")


def test_new_photos_are_scored_without_training_and_excluded_ones_go(taught_library, copy_of):
    library = copy_of(taught_library)
    store, before = library.store, ready(library.store).model
    ingest(store, [own(pictures("cat", 1, seed=3)[0], "/new.jpg", tags=(), concepts=("cat",))])
    assert ready(store) is None
    assert store.photos.find("/new.jpg").id not in doubted_members(
        latest(store), store.concepts.get("cat")
    )
    library.exclude(photo="/holiday/cat1.jpg")
    hits = {hit.photo.path: hit for hit in library.search("cat", limit=None)}
    assert hits["/new.jpg"].confidence > 0.5
    assert "/holiday/cat1.jpg" not in hits
    assert ready(store).model == before


def test_a_renamed_concept_is_learned_and_the_sample_stays_apart(taught_library, copy_of):
    library = copy_of(taught_library)
    library.rename("boat", "ship")
    assert paths(library.search("ship", limit=UNTAGGED, untagged=True)) == holiday_photos("boat")
    mine = ready(library.store).model
    sample = trained(library.store, drawn=True)
    assert {"balloon", "car"} <= set(sample.words)
    assert not set(KINDS) & set(sample.words)
    assert ready(library.store).model == mine


def test_too_few_tags_say_what_to_do_before_any_work(tmp_path):
    library = Library(tmp_path, progress=lambda *step: pytest.fail("it began to work"))
    ingest(library.store, [*holiday(), *drawn()])
    with pytest.raises(TooFewTags, match="import tagged photos"):
        library.search("cat")
