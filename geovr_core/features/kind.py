"""What a kind of features must offer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from geovr_core.errors import GeoVRError


class WeightsUnavailable(GeoVRError):
    """A pretrained model's weights can be neither found nor downloaded."""


class FeatureKind(ABC):
    """Turns pictures into the rows that a library stores, and rows into what analysis needs.

    Instances hold no state, and their methods run on one core in many threads at once.
    """

    name: str
    label: str
    version: int = 1
    """Raise it when stored rows would differ: libraries then compute them again."""
    learns: bool = False
    """Whether `encode` needs a model that `fit` learns from the library's own photos."""

    def prepare(self) -> None:  # noqa: B027
        """Fetch what `describe` needs, or raise a GeoVRError that says what is missing."""

    @abstractmethod
    def describe(self, picture: np.ndarray) -> np.ndarray:
        """The description of one RGB picture of shape (height, width, 3)."""

    def fit(self, descriptions: Sequence[np.ndarray]) -> np.ndarray:
        """The model that `encode` needs. It is called once, so it may use every core."""
        return np.empty(0, np.float32)

    def encode(self, description: np.ndarray, model: np.ndarray) -> np.ndarray:
        """The float32 row to store for one picture."""
        return description

    @abstractmethod
    def vectors(self, rows: np.ndarray) -> np.ndarray:
        """Float32 rows of unit length, for cosines. A picture with no features gets zeros."""

    def histograms(self, rows: np.ndarray) -> np.ndarray:
        """Float32 rows that sum to 1, for intersection and topics, or zeros as in `vectors`."""
        vectors = self.vectors(rows)
        parts = np.hstack([np.maximum(vectors, 0), np.maximum(-vectors, 0)])
        return parts / np.maximum(parts.sum(axis=1, keepdims=True), np.float32(1e-12))


def unit_length(rows: np.ndarray) -> np.ndarray:
    """The rows scaled to length 1. Rows of zeros stay zeros."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1e-12))
