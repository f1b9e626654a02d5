"""How widely a concept spreads over the world, and over looks."""

import numpy as np

from geovr_core.analysis.groups import equal_voice

# Bands of equal height have equal area: 2,048 cells of about 500 km × 500 km.
BANDS, SECTORS = 32, 64


def entropy(mixes: np.ndarray) -> np.ndarray:
    """Shannon entropy in nats, along the last axis."""
    return -(mixes * np.log(np.where(mixes > 0, mixes, 1))).sum(axis=-1)


def geographic_entropy(points: np.ndarray, sources: np.ndarray) -> float:
    """Bits, of the sources over equal-area cells. A source is split among its photos' cells."""
    x, y, z = points.T
    band = np.minimum((z + 1) / 2 * BANDS, BANDS - 1).astype(int)
    # Half a sector's turn keeps the date line and the prime meridian inside a cell.
    sector = np.rint(np.arctan2(y, x) / (2 * np.pi) * SECTORS).astype(int) % SECTORS
    return _bits(np.bincount(band * SECTORS + sector, equal_voice(sources)))


def visual_entropy(topics: np.ndarray) -> float:
    """Bits, of the mean topic mix."""
    return _bits(topics.sum(axis=0, dtype=float))


def _bits(masses: np.ndarray) -> float:
    return abs(float(entropy(masses / masses.sum()) / np.log(2))) if masses.any() else 0.0
