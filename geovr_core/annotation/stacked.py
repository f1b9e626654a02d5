"""The default annotator: kernel ridge and other clues, weighed on held-out photos."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import normalize

from geovr_core.annotation.base import Annotator, Labels
from geovr_core.annotation.clues import Judge, Knowledge, gather, train_judge
from geovr_core.annotation.metrics import WORDS_PER_PHOTO, top_words
from geovr_core.annotation.ridge import FoldedRidge
from geovr_core.progress import Progress, silent

_FOLDS = 5
_BATCH = 512
_JUDGE_PHOTOS = 6000
_CLOSE_RANKS, _FAR_WEIGHT = 12, 20
_WORTH_GIVING = 1 / 3
_STEP = "Learning words"


class StackedAnnotator(Annotator):
    """Gives calibrated probabilities from any features whose cosines are meaningful.

    Ridge regression with the kernel exp(`gamma` (cosine - 1)) scores every word, on at most
    `landmarks` photos as its basis. Each fold of the photos is scored by the other folds, and a
    small network learns from that how scores, neighbours, word frequency and co-occurrence turn
    into probabilities.

    Fitting takes time in photos × landmarks², and memory in landmarks². `held_out_` then holds
    each training photo's probabilities as the other folds see it.
    """

    def __init__(
        self,
        gamma: float = 1.5,
        ridge: float = 0.15,
        landmarks: int = 5000,
        random_state: int = 0,
    ) -> None:
        self.gamma = gamma
        self.ridge = ridge
        self.landmarks = landmarks
        self.random_state = random_state

    def fit(
        self,
        X: np.ndarray,
        y: Labels,
        groups: np.ndarray | None = None,
        progress: Progress = silent,
    ) -> "StackedAnnotator":
        """Photos of one group, such as a photographer's, are held out together."""
        X, labels = self._training_set(X, y)
        random = np.random.default_rng(self.random_state)
        chosen = random.permutation(len(X))[: self.landmarks]
        self.mean_ = X.mean(axis=0, dtype=float).astype(np.float32)
        self.landmarks_ = self._points(X[chosen])
        if groups is None or len(np.unique(groups)) < _FOLDS:
            groups = np.random.default_rng(self.random_state).permutation(len(X))
        folds = [fold for _, fold in GroupKFold(min(_FOLDS, len(X))).split(X, groups=groups)]
        steps = iter(range(1, 3 * len(folds) + 1))

        def advance() -> None:
            progress(_STEP, next(steps), 3 * len(folds))

        ridge = FoldedRidge(self._kernel(self.landmarks_ @ self.landmarks_.T).T, self.ridge)
        sums = np.zeros((len(folds), labels.shape[1], X.shape[1]), np.float32)
        for number, fold in enumerate(folds):
            batches = _batches(fold, 4 * _BATCH)
            ridge.add_fold((self._compare(X[rows])[2], labels[rows]) for rows in batches)
            sums[number] = sum(labels[rows].T @ self._points(X[rows]) for rows in batches)
            advance()
        self.knowledge_ = gather(ridge.weights(), labels, sums.sum(axis=0), chosen)
        others = []
        for number, fold in enumerate(folds):
            rest = np.delete(sums, number, axis=0).sum(axis=0)
            known = gather(ridge.weights(number), _blanked(labels, fold), rest, chosen)
            # Unscaled, the counts in use would be higher than any that the judge has seen.
            others.append(known._replace(counts=known.counts * (len(X) / (len(X) - len(fold)))))
            advance()
        del ridge

        pairs = [
            _telling_pairs(knowledge.clues(*self._compare(X[rows])), labels[rows], random)
            for fold, knowledge in zip(folds, others, strict=True)
            for rows in _batches(random.permutation(fold)[: _JUDGE_PHOTOS // _FOLDS])
        ]
        clues, truth, weights = map(np.concatenate, zip(*pairs, strict=True))
        group_size = len(X) / len(np.unique(groups))
        self.judge_ = train_judge(clues, truth, weights, group_size, self.random_state)
        self.held_out_ = np.empty(labels.shape, np.float32)
        for fold, knowledge in zip(folds, others, strict=True):
            for rows in _batches(fold):
                self.held_out_[rows] = self._probabilities(X[rows], knowledge)
            advance()
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        X = self._queries(X)
        batches = _batches(np.arange(len(X)))
        return np.vstack([self._probabilities(X[rows], self.knowledge_) for rows in batches])

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """Favours the rarer of two likely words, and the commoner of two unlikely ones.

        Each word weighs the same in F1, so a rare word has more to gain and more to lose.
        """
        best = np.sort(probabilities)[:, -WORDS_PER_PHOTO:].mean(axis=1, keepdims=True)
        gains = probabilities - _WORTH_GIVING * best
        return top_words(gains / np.sqrt(self.knowledge_.counts.clip(1)))

    def retrieve(self, X: np.ndarray, words: Sequence[int]) -> np.ndarray:
        """Given the photo, words are taken as independent."""
        return np.log(self.predict_proba(X)[:, list(words)].clip(1e-30)).sum(axis=1)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """All that prediction needs, for `numpy.savez`."""
        own = self.get_params() | {"mean_": self.mean_, "landmarks_": self.landmarks_}
        return own | self.knowledge_._asdict() | self.judge_._asdict()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "StackedAnnotator":
        model = cls(**{name: np.asarray(arrays[name]).item() for name in cls().get_params()})
        model.mean_, model.landmarks_ = arrays["mean_"], arrays["landmarks_"]
        model.knowledge_ = Knowledge(*(arrays[name] for name in Knowledge._fields))
        model.judge_ = Judge(*(arrays[name] for name in Judge._fields))
        model.n_features_in_ = len(model.mean_)
        return model

    def _points(self, X: np.ndarray) -> np.ndarray:
        return normalize(X.astype(np.float32, copy=False) - self.mean_, copy=False)

    def _kernel(self, cosines: np.ndarray) -> np.ndarray:
        return np.exp(self.gamma * (cosines - 1))

    def _compare(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        points = self._points(X)
        cosines = points @ self.landmarks_.T
        return points, cosines, self._kernel(cosines)

    def _probabilities(self, X: np.ndarray, knowledge: Knowledge) -> np.ndarray:
        return self.judge_.probabilities(knowledge.clues(*self._compare(X)))


def _batches(rows: np.ndarray, size: int = _BATCH) -> list[np.ndarray]:
    return np.array_split(rows, -(-len(rows) // size))


def _blanked(labels: sparse.csr_array, rows: np.ndarray) -> sparse.csr_array:
    kept = np.ones(labels.shape[0], np.float32)
    kept[rows] = 0
    return sparse.diags_array(kept, format="csr") @ labels


def _telling_pairs(
    clues: np.ndarray, labels: sparse.csr_array, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Clues, truth and weight of all true and close words, and of a sample of the far ones."""
    truth = labels.toarray() > 0
    close = truth | (np.argsort(np.argsort(-clues[..., 0], axis=1), axis=1) < _CLOSE_RANKS)
    kept = close | (random.random(truth.shape) < 1 / _FAR_WEIGHT)
    return clues[kept], truth[kept], np.where(close[kept], 1, _FAR_WEIGHT).astype(np.float32)
