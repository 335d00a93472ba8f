import pytest

import xlbayes as xb


def test_goodwins_examples():
    assert xb.bayes_post(0.2, 0.7) == pytest.approx(7 / 19)
    assert xb.bayes_post(0.2, 0.7, 0.05) == pytest.approx(7 / 9)
    assert xb.bayes_post(0.12, 110 / 120, 30 / 880) == pytest.approx(11 / 14)
    assert xb.sum_pros_cons(0.2, 0.7, 0.05) == pytest.approx(18 / 35)


def test_certainty_stays_and_impossible_evidence_is_refused():
    assert xb.bayes_post([0, 1], 0.7).tolist() == [0, 1]
    for args in [(0.5, 0, 0), (0, 1, 0), (1, 0, 0.5)]:
        with pytest.raises(ValueError, match="could not have occurred"):
            xb.bayes_post(*args)
