"""The annotators' speed, accuracy and memory. Its parts: hlac, corel, flickr and memory."""

import json
import math
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.model_selection import GroupKFold
from threadpoolctl import threadpool_limits

from benchmarks.flickr3k import FOLDER
from benchmarks.timing import child_memory, seconds
from geovr_core.annotation.metrics import measure, top_words
from geovr_core.annotation.stacked import StackedAnnotator
from geovr_core.annotation.vocabulary import MOST_WORDS, fold, is_word, label_matrix, shared_words
from geovr_core.features.content import KIND
from geovr_core.features.hlac import Factor, color_hlac, patterns
from geovr_core.library.store import Store
from geovr_core.workflows.annotate import content_of, describe_files
from geovr_core.workflows.annotator import trained
from geovr_core.workflows.evaluate import METHODS, read_splits
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.search import search

COREL = FOLDER.with_name("corel5k")
Row = dict[str, object]


def tuned_hlac(picture: np.ndarray) -> np.ndarray:
    """The fastest NumPy form that we found: float32 planes, shared pair products, and BLAS dots."""
    height, width, _ = picture.shape
    planes = picture.transpose(2, 0, 1).astype(np.float32)

    @cache
    def product(*factors: Factor) -> np.ndarray:
        *rest, (down, right, channel) = factors
        if rest:
            return product(*rest) * product(factors[-1])
        return planes[channel, 1 + down : height - 1 + down, 1 + right : width - 1 + right].ravel()

    return np.array(
        [
            product(*rest) @ product(last) if rest else product(last).sum()
            for *rest, last in patterns(2)
        ]
    )


def plain_hlac(picture: np.ndarray) -> np.ndarray:
    """The definition, with each feature as one expression on whole arrays."""
    height, width, _ = picture.shape
    planes = picture.transpose(2, 0, 1).astype(np.float32, order="C")
    sums = []
    for factors in patterns(2):
        first, *rest = (
            planes[channel, 1 + down : height - 1 + down, 1 + right : width - 1 + right]
            for down, right, channel in factors
        )
        sums.append(math.prod(rest, start=first).sum())
    return np.array(sums)


def hlac() -> Iterator[Row]:
    for file in (COREL / "images" / "0000.jpg", FOLDER / "images" / "1000269685.jpg"):
        picture = np.asarray(Image.open(file).convert("RGB"))
        times = []
        for method in (color_hlac, plain_hlac, tuned_hlac):
            np.testing.assert_allclose(method(picture), color_hlac(picture), rtol=1e-3)
            timer = timeit.Timer(partial(method, picture), timer=time.thread_time)
            with threadpool_limits(1):
                times.append(min(timer.repeat(15, 1)))
        yield {
            "Picture": "{1}×{0}".format(*picture.shape),
            "Compiled, ms": 1000 * times[0],
            "× vectorised NumPy": times[1] / times[0],
            "× NumPy with shared products and BLAS": times[2] / times[0],
        }


@contextmanager
def timed(row: Row, step: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    row[f"{step}, s"] = time.perf_counter() - wall
    row[f"{step}, CPU s"] = time.process_time() - cpu


def corel() -> Iterator[Row]:
    train, test = read_splits(COREL / "labels.csv")
    words = sorted(set().union(*train.tags))
    for name, (describe, make_annotator) in METHODS.items():
        row: Row = {"Features": name}
        with timed(row, "Train on 4,500 files"):
            features = describe_files(train.files, describe)
            annotator = make_annotator().fit(features, label_matrix(train.tags, words))
        with timed(row, "Annotate 499 files"):
            scores = annotator.predict_proba(describe_files(test.files, describe))
        truth = label_matrix(test.tags, words).toarray()
        yield row | asdict(measure(truth, annotator.choose(scores), scores))


def flickr() -> Iterator[Row]:
    """Five folds of photographers. Each fold's words come from the other four alone."""
    photos = pd.read_csv(FOLDER / "photos.csv", keep_default_na=False)
    cached = Path(tempfile.gettempdir()) / f"geovr-flickr3k-content-{KIND.version}.npy"
    if not cached.exists():
        np.save(cached, describe_files([FOLDER / path for path in photos.path], content_of))
    features, owners = np.load(cached), photos.owner.to_numpy()
    tags = np.array([set(filter(is_word, fold(own).split())) for own in photos.tags])
    rows = []
    for train, test in GroupKFold(5).split(features, groups=owners):
        words = shared_words(list(tags[train]), list(owners[train]))[:MOST_WORDS]
        labels = label_matrix(list(tags), words).toarray()
        train, test = (part[labels[part].any(axis=1)] for part in (train, test))
        annotator = StackedAnnotator().fit(features[train], labels[train], owners[train])
        noise = np.random.default_rng(0).random(labels[test].shape)
        for name, scores, choose in (
            ("default", annotator.predict_proba(features[test]), annotator.choose),
            ("commonest words, random order", labels[train].sum(axis=0) + noise, top_words),
        ):
            found = measure(labels[test], choose(scores), scores)
            rows.append({"Annotator": name, "Test photos": len(test)} | asdict(found))
    yield from pd.DataFrame(rows).groupby("Annotator", as_index=False).mean().to_dict("records")


def memory(photos: int = 100_000) -> Iterator[Row]:
    """A library's whole training, from stored features to stored words, in a fresh process."""
    with tempfile.TemporaryDirectory() as folder:
        store = Store(folder)
        _fill(store, photos)
        row: Row = {"Library": f"{photos:,} photos, {MOST_WORDS:,} words"}
        command = ["-m", "geovr_ui", "search", "word1", "--library", folder]
        with child_memory() as peak:
            row["Train, s"] = seconds(
                subprocess.run, [sys.executable, *command], check=True, capture_output=True
            )
        row["Peak GB"] = peak[0] / 1000
        search(model := trained(store), ["word2"])
        row["A search, ms"] = 1000 * min(timeit.repeat(lambda: search(model, ["word1"]), number=1))
        yield row


def _fill(store: Store, photos: int) -> None:
    """Each photo has five words, and its features are the sum of theirs, with noise."""
    random = np.random.default_rng(0)
    width = len(content_of(np.zeros((8, 8, 3), np.uint8)))
    looks = random.standard_normal((MOST_WORDS, width), np.float32)
    name = str(FeatureSet(KIND).rows_name(store))
    for ids in np.array_split(np.arange(1, photos + 1), 100):
        words = (MOST_WORDS * random.random((len(ids), 5)) ** 2).astype(int)
        rows = looks[words].sum(axis=1) + 3 * random.standard_normal((len(ids), width), np.float32)
        with store.catalogue.transaction() as connection:
            for number, own in zip(ids.tolist(), words, strict=True):
                connection.execute("INSERT INTO pictures VALUES (?1, ?1, 1, 1, 1, '')", [number])
                connection.execute(
                    """INSERT INTO photos (path, picture_id, service, owner, tags, columns)
                    VALUES (?1, ?1, 'local', ?1 / 20, ?2, '{}')""",
                    [number, json.dumps([f"word{word}" for word in own])],
                )
            store.features.add(name, zip(ids.tolist(), rows, strict=True))


def main() -> None:
    parts = {part.__name__: part for part in (hlac, corel, flickr, memory)}
    for name in sys.argv[1:] or parts:
        print(pd.DataFrame(parts[name]()).to_markdown(index=False, floatfmt=".3g"), end="\n\n")


if __name__ == "__main__":
    main()
