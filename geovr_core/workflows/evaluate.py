"""An annotator's figures on a table of tagged photos, by the Corel5K protocol."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from geovr_core.annotation.base import Annotator
from geovr_core.annotation.cca import CcaAnnotator
from geovr_core.annotation.metrics import Metrics, measure
from geovr_core.annotation.stacked import StackedAnnotator
from geovr_core.annotation.vocabulary import MOST_WORDS, by_use, fold, label_matrix
from geovr_core.errors import GeoVRError
from geovr_core.features.hlac import scene_hlac
from geovr_core.progress import Progress, silent
from geovr_core.sources.files import Files
from geovr_core.sources.table_columns import choose_columns
from geovr_core.sources.table_file import load_table
from geovr_core.sources.text import split_tags
from geovr_core.workflows.annotate import Describe, content_of, describe_files

METHODS: dict[str, tuple[Describe, Callable[[], Annotator]]] = {
    "dinov2": (content_of, StackedAnnotator),
    "hlac": (scene_hlac, CcaAnnotator),
}
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}


@dataclass(frozen=True)
class Split:
    files: list[Path]
    tags: list[set[str]]


def evaluate(table: Path, features: str = "dinov2", progress: Progress = silent) -> Metrics:
    """Learn from the training rows of a table of `path, split, tags`; measure on its test rows."""
    if features not in METHODS:
        raise GeoVRError(f"There is no annotator for {features!r}. Use {' or '.join(METHODS)}.")
    describe, make_annotator = METHODS[features]
    train, test = read_splits(table)
    words = sorted(word for word, _ in by_use(train.tags)[:MOST_WORDS])
    truth = label_matrix(test.tags, words).toarray()
    if not truth.any():
        raise GeoVRError("No test row has a tag that a training row has. Check the tags column.")
    rows = describe_files(train.files + test.files, describe, progress)
    taught, asked = np.split(rows, [len(train.files)])
    progress("Learning words", 0, 1)
    annotator = make_annotator().fit(taught, label_matrix(train.tags, words))
    probabilities = annotator.predict_proba(asked)
    return measure(truth, annotator.choose(probabilities), probabilities)


def read_splits(table: Path) -> tuple[Split, Split]:
    frame = load_table(table)
    columns = choose_columns(list(frame)) | {
        fold(name): name for name in frame if fold(name) == "split"
    }
    if missing := [role for role in ("path", "split", "tags") if role not in columns]:
        raise GeoVRError(f"{table} has no {missing[0]} column. It needs path, split and tags.")
    splits, files = {"train": Split([], []), "test": Split([], [])}, Files()
    tags = split_tags(frame[columns["tags"]])
    cells = zip(frame.index, frame[columns["path"]], frame[columns["split"]], tags, strict=True)
    for number, written, split, own in cells:
        if fold(split) not in _SPLITS:
            raise GeoVRError(f"Row {number} has the split {split!r}. Use train or test.")
        if (file := files.locate(written, table.resolve().parent)) is None:
            raise GeoVRError(f"Row {number} names {written!r}, which is not there. Mend its path.")
        splits[_SPLITS[fold(split)]].files.append(file)
        splits[_SPLITS[fold(split)]].tags.append(set(map(fold, own)))
    train, test = splits.values()
    if len(train.files) < 2 or not test.files:
        raise GeoVRError(f"{table} needs two rows or more with the split train, and one with test.")
    return train, test
