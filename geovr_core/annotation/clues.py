"""What speaks for a word in a photo, and the small network that weighs it for all words alike."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy import sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize

_NEIGHBOUR_SHARPNESS = 20
_HIDDEN_UNITS = 32
_MOST_ALIKE = 20
_BATCH, _UPDATES = 256, 6000


class Knowledge(NamedTuple):
    """What a set of tagged photos says about each word."""

    weights: np.ndarray
    """(landmarks, words), of the kernel ridge regression."""
    landmark_words: np.ndarray
    """(landmarks, words). Zero for the landmarks that are held out."""
    centres: np.ndarray
    """(words, features): the direction of each word's mean photo."""
    companions: np.ndarray
    """(words, words): how often the column's word comes with the row's."""
    counts: np.ndarray

    def clues(self, points: np.ndarray, cosines: np.ndarray, kernel: np.ndarray) -> np.ndarray:
        """Of shape (photos, words, clues), given their cosines and kernel to the landmarks."""
        scores = kernel @ self.weights
        likeness = points @ self.centres.T
        closeness = np.exp(_NEIGHBOUR_SHARPNESS * (cosines - 1))
        votes = closeness @ self.landmark_words
        ranks = np.argsort(np.argsort(-scores, axis=1), axis=1).astype(np.float32)
        clues = np.broadcast_arrays(
            np.arcsinh(20 * scores),
            scores,
            np.log1p(ranks),
            scores.max(axis=1, keepdims=True),
            np.log1p(self.counts),
            likeness,
            likeness - likeness.max(axis=1, keepdims=True),
            np.log(normalize(votes, "max") + 1e-5),
            np.log(np.maximum(scores, 0) ** 2 @ self.companions + 1e-4),
        )
        return np.stack(clues, axis=-1)


def gather(
    weights: np.ndarray, labels: sparse.csr_array, sums: np.ndarray, landmarks: np.ndarray
) -> Knowledge:
    """`labels` has empty rows for held-out photos; `sums` adds up each word's other photos."""
    counts = labels.sum(axis=0)
    together = (labels.T @ labels).toarray()
    np.fill_diagonal(together, 0)
    companions = together / (counts[:, None] + 1)
    return Knowledge(weights, labels[landmarks].toarray(), normalize(sums), companions, counts)


class Judge(NamedTuple):
    """One hidden layer from clues to the log odds of a word."""

    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def probabilities(self, clues: np.ndarray) -> np.ndarray:
        units = clues.reshape(-1, clues.shape[-1]) @ self.hidden
        units += self.hidden_bias
        odds = np.maximum(units, 0, out=units) @ self.output + self.output_bias
        return special.expit(odds).reshape(clues.shape[:-1])


def train_judge(
    clues: np.ndarray, truth: np.ndarray, weights: np.ndarray, group_size: float, seed: int
) -> Judge:
    """From pairs of a held-out photo and a word. Log loss makes its output a probability."""
    # Photos of one group say much the same, so they are that much less evidence.
    penalty = 200 * min(group_size, _MOST_ALIKE) / len(clues)
    mean, spread = clues.mean(axis=0), clues.std(axis=0) + np.float32(1e-3)
    # However many pairs there are, training takes the same number of steps.
    drawn = np.random.default_rng(seed).choice(len(clues), _BATCH * _UPDATES // 4)
    standard = (clues[drawn] - mean) / spread
    network = MLPClassifier(
        [_HIDDEN_UNITS], alpha=penalty, batch_size=_BATCH, max_iter=2, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate in (1e-2, 1e-3):
            network.set_params(learning_rate_init=rate, warm_start=True)
            network.fit(standard, truth[drawn], sample_weight=weights[drawn])
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    return Judge(
        hidden / spread[:, None], hidden_bias - mean / spread @ hidden, output, output_bias
    )
