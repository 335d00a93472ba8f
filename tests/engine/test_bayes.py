from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbayes as xb
from tests.support import shared_rows
from xlbayes import udfs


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


def test_against_riskyr():
    for row in shared_rows("reference/bayes_ppv.csv"):
        prior, sensitivity, specificity = (float(row[key]) for key in ("prev", "sens", "spec"))
        found = udfs.BAYES_POST(
            [prior, 1 - prior], [sensitivity, specificity], [1 - specificity, 1 - sensitivity]
        )
        for value, peer in zip(found[0], (row["riskyr_ppv"], row["riskyr_npv"]), strict=True):
            assert value == (
                "#NUM!" if peer in ("NaN", "NA") else pytest.approx(float(peer), abs=1e-12)
            )


@given(st.lists(st.tuples(st.integers(1, 99), st.integers(1, 99)), min_size=1, max_size=30))
def test_a_sequence_against_exact_fractions(pieces):
    odds, expected = Fraction(1, 4), []
    for if_true, if_false in pieces:
        odds *= Fraction(if_true, if_false)
        expected.append(float(odds / (1 + odds)))
    assert xb.bayes_seq(0.2, *np.transpose(pieces) / 100) == pytest.approx(
        expected, rel=1e-12, abs=0
    )


def test_ten_thousand_pieces_go_to_certainty_and_back():
    path = xb.bayes_seq(0.3, [0.99] * 5000 + [0.01] * 5000)
    assert (path[4999], path[-1]) == (1, pytest.approx(0.3, rel=1e-7))


def test_a_sequence_with_blanks_certainty_and_impossible_evidence():
    assert xb.bayes_seq(0.5, [None, 0.75, None, 0.75]) == pytest.approx([0.5, 0.75, 0.75, 0.9])
    assert xb.bayes_seq(0, [0.9, 0.9]).tolist() == [0, 0]
    assert xb.bayes_seq(1, [0.1, 0.1]).tolist() == [1, 1]
    assert udfs.BAYES_SEQ(0.5, [[0.5, 0.0, 0.5]], [[0.0, 0.5, 0.5]]) == [[1, "#NUM!", "#NUM!"]]
    with pytest.raises(ValueError, match="could not have occurred"):
        xb.bayes_seq(0.5, [0.5, 0], [0.5, 0])


def test_many_hypotheses():
    assert xb.bayes_multi([5, 3, 2], [0.1, 0.4, 0.9]) == pytest.approx(np.array([5, 12, 18]) / 35)
    assert xb.bayes_multi([1e-200, 3e-200], [1e-200, 1e-200]) == pytest.approx([0.25, 0.75])
    assert udfs.BAYES_MULTI([[1], [None], [1]], [[0.5], [0.9], [0.5]]) == [[0.5], ["#N/A"], [0.5]]
    assert udfs.BAYES_MULTI([[1], [1]], [[0.5], [0.9], [0.5]]) == "#VALUE!"
    with pytest.raises(ValueError, match="no hypothesis"):
        xb.bayes_multi([1, 0], [0, 1])


def test_natural_frequencies():
    assert xb.bayes_freq(1000, 0.12, 110 / 120, 30 / 880) == pytest.approx((110, 10, 30, 850))
