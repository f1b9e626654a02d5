"""SIFT (Lowe 2004) as a bag of features: how often each of 500 kinds of small detail occurs."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from geovr_core.executor import open_executor, run_all
from geovr_core.features.kind import FeatureKind, unit_length

WORDS, DESCRIPTOR = 500, 128
SAMPLE_SIZES = [20_000] * 15 + [50_000] * 4 + [150_000]
"""Early steps need few descriptors. These end as near the data as far more mini-batches do."""
BLOCK = 512


def _nearest_words(descriptors: np.ndarray, codebook: np.ndarray) -> np.ndarray:
    words, offsets = np.empty(len(descriptors), np.intp), np.square(codebook).sum(axis=1) / 2
    for start in range(0, len(descriptors), BLOCK):
        closeness = descriptors[start : start + BLOCK].astype(np.float32) @ codebook.T
        closeness -= offsets
        words[start : start + BLOCK] = closeness.argmax(axis=1)
    return words


def _move_to_means(codebook: np.ndarray, descriptors: np.ndarray, words: np.ndarray) -> None:
    from scipy.sparse import csr_array

    count = len(descriptors)
    members = csr_array((np.ones(count, np.float32), (words, np.arange(count))), (WORDS, count))
    sizes = members.sum(axis=1)[:, None]
    np.divide(members @ descriptors, sizes, out=codebook, where=sizes > 0)


@cache
def _keep_freed_memory() -> None:
    """Once it has seen a block this large freed, glibc keeps OpenCV's pyramids between pictures.

    Mapping them afresh took a third of SIFT's time. Other allocators ignore this.
    """
    np.empty(31 * 2**20, np.uint8)


class Sift(FeatureKind):
    """A row is the share of a picture's descriptors that falls on each word of the codebook."""

    name = "sift"
    label = "SIFT"
    learns = True

    def describe(self, picture: np.ndarray) -> np.ndarray:
        import cv2

        _keep_freed_memory()
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        _, found = cv2.SIFT.create().detectAndCompute(grey, None)
        # OpenCV's descriptors are whole numbers below 256, so bytes lose nothing.
        return np.empty((0, DESCRIPTOR), np.uint8) if found is None else found.astype(np.uint8)

    def fit(self, descriptions: Sequence[np.ndarray]) -> np.ndarray:
        """The codebook, by k-means steps on growing samples of the descriptors."""
        stride = 1 + sum(map(len, descriptions)) // sum(SAMPLE_SIZES)
        thinned = (found[::stride] for found in descriptions)
        descriptors = np.vstack([np.empty((0, DESCRIPTOR), np.uint8), *thinned])
        random = np.random.default_rng(0)

        def sample(size: int) -> np.ndarray:
            count = len(descriptors)
            return descriptors[random.choice(count, min(size, count), replace=False)]

        # Too few descriptors repeat. A repeated word is never the nearest, so it stays empty.
        codebook = np.resize(sample(WORDS), (WORDS, DESCRIPTOR)).astype(np.float32)
        nearest = partial(_nearest_words, codebook=codebook)
        with open_executor() as threads:
            for size in SAMPLE_SIZES if len(descriptors) > WORDS else ():
                chosen = sample(size)
                words = np.concatenate(list(run_all(threads, nearest, np.array_split(chosen, 8))))
                _move_to_means(codebook, chosen, words)
        return codebook

    def encode(self, description: np.ndarray, model: np.ndarray) -> np.ndarray:
        counts = np.bincount(_nearest_words(description, model), minlength=WORDS)
        return (counts / max(len(description), 1)).astype(np.float32)

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        """Square roots, centred on the mean of these very rows."""
        roots, described = np.sqrt(rows, dtype=np.float32), rows.any(axis=1)
        # Rows that are all the same would be left with nothing.
        if described.any() and np.ptp(roots[described], axis=0).any():
            roots[described] -= roots[described].mean(axis=0)
        return unit_length(roots)

    def histograms(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(rows, np.float32)


KIND = Sift()
