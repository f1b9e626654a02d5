"""pLSA (Hofmann 1999): each photo's histogram as a mixture of topics that all photos share."""

import numpy as np

from geovr_core.executor import open_executor, run_all
from geovr_core.progress import Progress, silent

TOPICS, FIT_STEPS, FOLD_STEPS = 300, 100, 50
BLOCK = 256
"""Photos worked on at once: their arrays stay in the processor's cache."""
FLOOR = np.float32(1e-18)
"""EM drives most shares towards zero. Below this, their products are denormal and very slow."""


def fit_topics(histograms: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """P(word | topic), of shape (topics, words), by EM from a fixed random start."""
    histograms = np.asarray(histograms[histograms.any(axis=1)], np.float32)
    random = np.random.default_rng(0)
    words = _shares(random.random((TOPICS, histograms.shape[1])).astype(np.float32))
    mix = _shares(random.random((len(histograms), TOPICS)).astype(np.float32))

    def improve(block: slice) -> np.ndarray:
        """Update these photos' mixes, and return their pull on the topics."""
        ratio = _ratio(histograms[block], mix[block], words)
        pull = mix[block].T @ ratio
        mix[block] = _shares(mix[block] * (ratio @ words.T))
        return pull

    with open_executor() as threads:
        for step in range(FIT_STEPS):
            words = _shares(words * sum(run_all(threads, improve, _blocks(len(histograms)))))
            progress("Learning topics", step + 1, FIT_STEPS)
    return words


def fold_in(histograms: np.ndarray, words: np.ndarray) -> np.ndarray:
    """P(topic | photo), of shape (photos, topics). A histogram of zeros gets zeros."""
    histograms, words = np.asarray(histograms, np.float32), np.asarray(words, np.float32)
    words = np.maximum(words, FLOOR)
    mixes = np.zeros((len(histograms), len(words)), np.float32)
    for block in _blocks(len(histograms)):
        mix = np.full_like(mixes[block], 1 / len(words))
        for _ in range(FOLD_STEPS):
            mix *= _ratio(histograms[block], mix, words) @ words.T
            mix = _shares(mix)
        mixes[block] = np.where(mix > FLOOR, mix, 0)
    return mixes


def _blocks(count: int) -> list[slice]:
    return [slice(start, start + BLOCK) for start in range(0, count, BLOCK)]


def _ratio(histograms: np.ndarray, mix: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Each word's observed share over the share that the model expects."""
    expected = mix @ words
    return np.divide(histograms, np.maximum(expected, 1e-12, out=expected), out=expected)


def _shares(rows: np.ndarray) -> np.ndarray:
    """The rows scaled in place to sum to 1."""
    rows /= np.maximum(rows.sum(axis=1, keepdims=True), FLOOR)
    return np.maximum(rows, FLOOR, out=rows)
