from functools import cache
from io import BytesIO
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from benchmarks.duplicates import EDITS, Photos, saved
from geovr_core.analysis.duplicates import find_duplicates
from geovr_core.features.dinov2 import KIND
from geovr_core.features.fingerprint import fingerprint
from geovr_core.features.kind import unit_length
from geovr_core.sources.sample import sample_records
from tests.features.pictures import scene

MORNING = np.datetime64("2020-05-01T09:00:00")


def by_strangers(vectors, fingerprints):
    """Photos of one place at one moment, each by another photographer."""
    count = len(vectors)
    points = np.tile([1.0, 0, 0], (count, 1))
    return Photos(vectors, fingerprints, np.arange(count), points, np.full(count, MORNING))


def described(pictures):
    pictures = [np.asarray(picture) for picture in pictures]
    rows = np.array([KIND.describe(picture) for picture in pictures])
    return by_strangers(KIND.vectors(rows), np.array([fingerprint(each) for each in pictures]))


def sweep(count, degrees):
    """Unrelated fingerprints, with vectors that turn by so many degrees from each to the next."""
    angles = np.radians(degrees) * np.arange(count)
    prints = np.array([fingerprint(scene(seed, (96, 72))) for seed in range(count)])
    return by_strangers(np.c_[np.cos(angles), np.sin(angles)], prints)


def labels(photos, features="dinov2"):
    return find_duplicates(*photos, features).tolist()


@cache
def with_copies():
    random, original = np.random.default_rng(0), Image.fromarray(scene(0))
    copies = [saved(edit(original, random), 85) for edit in EDITS.values()]
    return described([scene(1), original, scene(2), *copies])


def test_edited_reposts_join_the_original_and_alike_pictures_do_not():
    assert labels(with_copies()) == [0, 1, 2] + [1] * len(EDITS)


@given(st.permutations(range(3 + len(EDITS))))
def test_groups_do_not_depend_on_the_order(order):
    found = np.array(labels(with_copies().take(np.array(order))))
    truth = pd.Series(labels(with_copies()))[order].to_numpy()
    assert np.array_equal(found, (truth[:, None] == truth).argmax(axis=1))


@pytest.mark.parametrize("features", ["sift", "own"])
def test_other_vectors_prove_nothing_but_copies_are_still_found(features):
    count = 3 + len(EDITS)
    photos = with_copies()._replace(vectors=np.full((count, 4), 1e6), owners=np.zeros(count, int))
    assert labels(photos, features) == [0, 1, 2] + [1] * len(EDITS)


@pytest.mark.parametrize(("margins", "colour"), [(10, "white"), ((0, 60), "black")])
def test_a_frame_or_letterbox_leaves_the_fingerprint_alone(margins, colour):
    framed = ImageOps.expand(Image.fromarray(scene(0)), margins, colour)
    assert np.array_equal(fingerprint(np.asarray(framed)), fingerprint(scene(0)))


def test_a_copy_with_blown_highlights_is_found():
    levels = np.random.default_rng(0).uniform(60, 200, (24, 24))
    levels[:10] = 210 + (levels[:10] - 60) / 4
    prints = np.array([levels, np.minimum(1.25 * levels, 255)], np.uint8).reshape(2, -1)
    assert labels(by_strangers(np.ones((2, 1)), prints)) == [0, 0]


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 255))
def test_a_flat_picture_of_any_size_is_not_taken_for_a_frame(height, width, level):
    assert fingerprint(np.full((height, width, 3), level, np.uint8)).tolist() == [level] * 576


@pytest.mark.parametrize(
    ("change", "merged"),
    [
        ({}, True),
        ({"owners": np.array([-1, -1])}, True),
        ({"owners": np.array([0, 1])}, False),
        ({"taken": MORNING + np.array([0, 3600])}, False),
        ({"taken": np.array(["NaT", "NaT"], "datetime64[s]")}, False),
        ({"taken": np.array(["2020-05-01", "2020-05-01"], "datetime64[s]")}, False),
        ({"points": np.array([[1, 0, 0], [1, 0.001, 0]])}, False),
        ({"vectors": np.array([[1, 0], [0.7, 0.714]])}, False),
    ],
)
def test_a_burst_is_one_look_photographer_place_and_time(change, merged):
    burst = sweep(2, 20)._replace(owners=np.array([0, 0]), taken=MORNING + np.array([0, 5]))
    assert labels(burst._replace(**change)) == [0, 0 if merged else 1]


def test_a_slow_pan_does_not_chain_into_one_group():
    pan = sweep(60, 3)._replace(owners=np.zeros(60, int), taken=MORNING + np.arange(60))
    sizes = np.unique(labels(pan), return_counts=True)[1]
    assert 3 * sizes.max() < 90 and len(sizes) < 10


def test_hundreds_of_copies_are_one_group():
    assert labels(sweep(2, 1).take(np.arange(600) % 2)) == [0, 1] * 300


@pytest.mark.parametrize("count", [0, 1, 3])
@pytest.mark.parametrize("features", ["dinov2", "own"])
def test_photos_without_pictures_stay_apart(count, features):
    photos = by_strangers(np.ones((count, 1)), np.zeros((count, 576), np.uint8))
    assert labels(photos, features) == list(range(count))


def test_different_drawings_of_one_subject_stay_apart():
    records = list(islice(sample_records(), 66))
    photos = described(Image.open(BytesIO(record.content)) for record in records)
    assert np.sort((photos.vectors @ photos.vectors.T).ravel())[-2 * len(records)] > 0.9
    assert labels(photos) == list(range(len(records)))


def test_copies_are_found_among_too_many_photos_to_compare_all():
    random = np.random.default_rng(0)
    vectors = unit_length(random.normal(size=(8000, 64)))
    photos = by_strangers(vectors, random.integers(256, size=(8000, 576), dtype=np.uint8))
    copies = photos.take(np.arange(200))
    nudged = unit_length(copies.vectors + random.normal(0, 0.04, (200, 64)))
    found = np.array(labels(photos.plus(copies._replace(vectors=nudged))))
    assert np.array_equal(found[:8000], np.arange(8000))
    assert (found[8000:] == np.arange(200)).mean() > 0.97


def test_real_photos_of_one_kind_of_place(shared_data):
    folder, random = shared_data / "flickr3k", np.random.default_rng(0)
    table = pd.read_csv(folder / "photos.csv").query("concept == 'monument'")
    paths = table.drop_duplicates("owner").path[: 3 * len(EDITS)]
    originals = [Image.open(folder / path).convert("RGB") for path in paths]
    edits = list(EDITS.values()) * 3
    copies = [edit(picture, random) for picture, edit in zip(originals, edits, strict=True)]
    found = np.reshape(labels(described(originals + copies)), (2, -1))
    assert found[0].tolist() == list(range(len(originals)))
    assert (found[0] == found[1]).mean() > 0.9
