"""SIFT (Lowe 2004) as a bag of features: how often each of 500 kinds of small detail occurs."""

from collections.abc import Sequence

import numpy as np

from geovr_core.features.kind import FeatureKind, unit_length

WORDS, DESCRIPTOR = 500, 128
BATCH, STEPS = 4096, 50


def nearest_words(descriptors: np.ndarray, codebook: np.ndarray) -> np.ndarray:
    closeness = descriptors.astype(np.float32) @ codebook.T
    closeness -= np.square(codebook).sum(axis=1) / 2
    return closeness.argmax(axis=1)


class Sift(FeatureKind):
    """A row is the share of a picture's descriptors that falls on each word of the codebook."""

    name = "sift"
    label = "SIFT"
    learns = True

    def describe(self, picture: np.ndarray) -> np.ndarray:
        import cv2

        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        _, found = cv2.SIFT.create().detectAndCompute(grey, None)
        # OpenCV's descriptors are whole numbers below 256, so bytes lose nothing.
        return np.empty((0, DESCRIPTOR), np.uint8) if found is None else found.astype(np.uint8)

    def fit(self, descriptions: Sequence[np.ndarray]) -> np.ndarray:
        from sklearn.cluster import MiniBatchKMeans

        descriptors = np.vstack([np.empty((0, DESCRIPTOR), np.uint8), *descriptions])
        if len(descriptors) <= WORDS:
            # A repeated word is never the nearest, so the spare ones stay empty.
            return np.resize(descriptors, (WORDS, DESCRIPTOR)).astype(np.float32)
        sample = descriptors[
            np.random.default_rng(0).permutation(len(descriptors))[: BATCH * STEPS]
        ]
        means = MiniBatchKMeans(WORDS, batch_size=BATCH, random_state=0, compute_labels=False)
        return means.fit(sample.astype(np.float32)).cluster_centers_

    def encode(self, description: np.ndarray, model: np.ndarray) -> np.ndarray:
        counts = np.bincount(nearest_words(description, model), minlength=WORDS)
        return (counts / max(len(description), 1)).astype(np.float32)

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        """Square roots, centred on the mean of these very rows."""
        roots, described = np.sqrt(rows, dtype=np.float32), rows.any(axis=1)
        if described.sum() > 1:
            roots[described] -= roots[described].mean(axis=0, dtype=np.float64).astype(np.float32)
        return unit_length(roots)

    def histograms(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(rows, np.float32)


KIND = Sift()
