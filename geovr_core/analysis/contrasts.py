"""What sets two regions apart: their most telling photos and tags."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from geovr_core.analysis.groups import equal_voice, group_codes, group_sums

TagCounts = list[tuple[str, int, int]]

MIN_TAG_Z = 1
# Keeps the pooled proportion below 1 for a tag that everybody uses.
_PRIOR = 0.5


def telling_scores(
    vectors: np.ndarray, sources: np.ndarray, here: np.ndarray, there: np.ndarray
) -> np.ndarray:
    """How much more each photo of `here` is like other sources' visits here than there.

    `here` and `there` are masks. Leaving a photo's own source out keeps it from voting for itself.
    """
    photos = np.flatnonzero(here)
    scores = np.zeros(len(vectors))
    codes = np.full(len(vectors), -1)
    codes[here | there] = group_codes(sources[here | there])
    count = codes.max(initial=-1) + 1
    for side, sign in ((here, 1), (there, -1)):
        visits = group_sums(vectors[side] * equal_voice(codes[side])[:, None], codes[side], count)
        present = np.bincount(codes[side], minlength=count) > 0
        own = codes[photos]
        likeness = vectors[photos] @ visits.sum(axis=0) - np.vecdot(vectors[photos], visits[own])
        scores[photos] += sign * likeness / np.maximum(present.sum() - present[own], 1)
    return scores


def telling_tags(
    tags: Sequence[Sequence[str]], sources: np.ndarray, labels: np.ndarray, a: int, b: int
) -> tuple[TagCounts, TagCounts]:
    """For regions `a` and `b`: (tag, sources using it here, sources using it there), best first.

    A tag needs two sources, and a lead over the other region of more than a standard error.
    """
    in_a, in_b = (_usage(tags, sources, np.flatnonzero(labels == region)) for region in (a, b))
    return _telling(*in_a, *in_b), _telling(*in_b, *in_a)


def _usage(
    tags: Sequence[Sequence[str]], sources: np.ndarray, photos: np.ndarray
) -> tuple[Counter[str], int]:
    uses = {(tag, sources[photo]) for photo in photos for tag in tags[photo]}
    return Counter(tag for tag, _ in uses), len(set(sources[photos]))


def _telling(here: Counter[str], all_here: int, there: Counter[str], all_there: int) -> TagCounts:
    def z_score(tag: str) -> float:
        """Of the difference between the two proportions."""
        pooled = (here[tag] + there[tag] + _PRIOR) / (all_here + all_there + 2 * _PRIOR)
        gap = here[tag] / all_here - there[tag] / max(all_there, 1)
        return gap / (pooled * (1 - pooled) * (1 / all_here + 1 / max(all_there, 1))) ** 0.5

    scores = {tag: z_score(tag) for tag, count in here.items() if count >= 2}
    ranked = sorted(scores, key=lambda tag: (-scores[tag], tag))
    return [(tag, here[tag], there[tag]) for tag in ranked if scores[tag] > MIN_TAG_Z]
