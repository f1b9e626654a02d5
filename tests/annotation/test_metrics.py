import numpy as np
import pytest

from geovr_core.annotation.metrics import measure, top_words


def test_a_case_worked_on_paper():
    # The last word is on no photo, so it is left out. The third is never given.
    truth = np.array([[1, 0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 0]])
    scores = np.array([[9, 1, 0, 0], [2, 8, 1, 0], [3, 2, 2, 0.0]])
    found = measure(truth, top_words(scores, 1), scores)
    assert found.precision == pytest.approx((1 / 2 + 1 + 0) / 3)
    assert found.recall == pytest.approx((1 / 2 + 1 + 0) / 3)
    assert found.f1 == pytest.approx(1 / 2)
    assert (found.words_recalled, found.words) == (2, 3)
    assert found.map == pytest.approx(((1 + 2 / 3) / 2 + 1 + 1 / 3) / 3)


def test_no_hit_scores_zero():
    truth = np.eye(2)
    assert measure(truth, 1 - truth, -truth).f1 == 0


def test_ties_give_five_words_and_no_more():
    assert top_words(np.zeros((1, 7))).tolist() == [[True] * 5 + [False] * 2]
