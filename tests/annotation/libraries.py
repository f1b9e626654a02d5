"""A small library whose truth is known: tagged photos, an untagged folder, and a drawn sample."""

from dataclasses import replace
from itertools import islice

import pytest

from geovr_core.sources.record import LOCAL
from geovr_core.sources.sample import sample_records
from geovr_core.workflows.annotator import trained
from geovr_core.workflows.indexing import index
from geovr_core.workflows.ingest import ingest
from tests.conftest import built_once

KINDS = ("cat", "boat", "flower")
TAGGED, UNTAGGED = 30, 4
JUNK = ("Canon EOS 5D", "geo:lat=12", "2007")


def pictures(kind, count, seed=0):
    return list(islice(sample_records(seed, [f"{kind} (drawn)"]), count))


def own(record, path, **changes):
    return replace(record, path=path, service=LOCAL, **changes)


def holiday():
    """Four photos of each kind, by one person, with no tags. One of each has no position."""
    for kind in KINDS:
        for number, record in enumerate(pictures(kind, UNTAGGED, seed=1)):
            place = {} if number else {"lat": None, "lon": None}
            path = f"/holiday/{kind}{number}.jpg"
            yield own(record, path, owner="me", tags=(), concepts=("Holiday",), **place)


def tagged():
    for kind in KINDS:
        for number, record in enumerate(pictures(kind, TAGGED)):
            tags = (kind, *JUNK[: number % 4], *["<i>Pet"] * (kind == "cat"))
            yield own(record, f"/tagged/{kind}{number}.jpg", concepts=(kind,), tags=tags)
    (flower,) = pictures("flower", 1, seed=2)
    yield own(flower, "/tagged/misfiled.jpg", concepts=("cat",), tags=("rare",))


def drawn():
    return pictures("balloon", 10) + pictures("car", 10)


@pytest.fixture(scope="session")
def taught_library(tmp_path_factory):
    """With its annotator trained. Shared by all tests, so change only a `copy_of` it."""

    def build(store):
        ingest(store, [*tagged(), *holiday(), *drawn()])
        index(store)
        trained(store)

    return built_once(tmp_path_factory, "taught", build)
