"""The Corel5K protocol: five words for each image, and means over words."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import average_precision_score

WORDS_PER_PHOTO = 5


@dataclass(frozen=True)
class Metrics:
    """Means over the `words` words that at least one test photo carries."""

    precision: float
    """A word that is never given has precision 0."""
    recall: float
    f1: float
    """Of the two means, not the mean of each word's."""
    words_recalled: int
    """Words given rightly at least once (N+)."""
    map: float
    """Mean average precision of the test photos, ranked for each word."""
    words: int


def top_words(scores: np.ndarray, count: int = WORDS_PER_PHOTO) -> np.ndarray:
    """Marks the best columns of each row. Of equal scores, the earlier column wins."""
    given = np.zeros(scores.shape, bool)
    np.put_along_axis(given, np.argsort(-scores, axis=1, kind="stable")[:, :count], True, axis=1)
    return given


def measure(truth: np.ndarray, given: np.ndarray, scores: np.ndarray) -> Metrics:
    """Compare given words and retrieval scores with the truth. All are (photos, words)."""
    present = truth.any(axis=0)
    truth, given = truth[:, present].astype(bool), given[:, present].astype(bool)
    hits = (truth & given).sum(axis=0)
    precision = float(np.mean(hits / np.maximum(given.sum(axis=0), 1)))
    recall = float(np.mean(hits / truth.sum(axis=0)))
    return Metrics(
        precision=precision,
        recall=recall,
        f1=2 * precision * recall / (precision + recall) if hits.any() else 0.0,
        words_recalled=int(np.count_nonzero(hits)),
        map=float(np.mean(list(map(average_precision_score, truth.T, scores[:, present].T)))),
        words=int(present.sum()),
    )
