"""A train and test split that keeps each photographer on one side."""

import numpy as np


def held_out(
    voices: np.ndarray, regions: np.ndarray, share: float, random_state: int = 0
) -> np.ndarray:
    """Which photos are for testing: whole voices, as near to `share` of each region as they come.

    `voices` and `regions` (n,) are small integers.
    """
    photos = np.zeros((voices.max() + 1, regions.max() + 1))
    np.add.at(photos, (voices, regions), 1)
    parts = photos / np.maximum(photos.sum(axis=0), 1)
    missing, tested = np.full(parts.shape[1], share), np.zeros(len(parts), bool)
    for voice in np.random.default_rng(random_state).permutation(len(parts)):
        after = missing - parts[voice]
        keeps_training = (after > share - 1 + 1e-9).all()
        if keeps_training and after @ after < missing @ missing:
            tested[voice], missing = True, after
    return tested[voices]
