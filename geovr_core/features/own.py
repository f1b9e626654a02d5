"""Vectors that the user brings, in place of ours."""

import numpy as np

from geovr_core.errors import GeoVRError
from geovr_core.features.kind import FeatureKind, unit_length


class Own(FeatureKind):
    name = "own"
    label = "Your own vectors"

    def describe(self, picture: np.ndarray) -> np.ndarray:
        raise GeoVRError("Your own vectors come with a table. Import it with --vectors.")

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        return unit_length(rows)


KIND = Own()
