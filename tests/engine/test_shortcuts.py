import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbayes as xb
from xlbayes.engine.study import mutual_agreement

UTILITIES = [0.1, 0.3, 0.5, 0.7, 0.9]
inside = st.floats(0.01, 0.99)


def test_the_shortcuts():
    assert xb.take_average(0.2, 0.7) == pytest.approx(0.45)
    assert xb.weighted_update([0.2, 1], [0.7, 1]) == pytest.approx([0.419, 1])
    assert xb.bayes_threshold(0.7, 0.05) == pytest.approx(1 / 15)


@given(inside, inside, inside)
def test_the_threshold_is_the_prior_that_just_reaches_the_utility(if_true, if_false, utility):
    prior = xb.bayes_threshold(if_true, if_false, utility)
    assert xb.bayes_post(prior, if_true, if_false) == pytest.approx(utility)


def test_decisions_and_losses():
    assert xb.decision([0.5, 0.500001, 0.1 + 0.2], [0.5, 0.5, 0.3]).tolist() == [0, 1, 0]
    assert xb.utility_loss(0.8, [0.45, 0.55]) == pytest.approx([0.6, 0])
    assert xb.utility_loss(0.8, 0.45, [0.5, 0.9]) == pytest.approx([0.3, 0])
    assert xb.heuristic_safe([0.1, 0.9, 0.2, 0.1], [0.1, 0.9, 0.1, 0.9]).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("args", "cases", "wrong", "mean_loss", "when_wrong"),
    [
        (("pros-cons", "any"), 970_299, 53_803, 0.01205, 0.2173),
        (("average", "symmetric", UTILITIES), 49_005, 6_697, 0.01189, 0.0870),
        (("pros-cons", "asymmetric", UTILITIES), 4_802_490, 688_883, 0.01328, 0.0926),
    ],
)
def test_goodwins_studies(args, cases, wrong, mean_loss, when_wrong):
    study = xb.heuristic_study(*args)
    assert study[:3] == (cases, wrong, pytest.approx(1 - wrong / cases))
    assert (round(study.mean_loss, 5), round(study.loss_when_wrong, 4)) == (mean_loss, when_wrong)


def test_goodwins_other_figures():
    def wrong(*args, **options):
        return 100 * (1 - xb.heuristic_study("pros-cons", *args, **options).agreement)

    perfect = xb.heuristic_study("average", "symmetric")
    assert perfect.agreement == 1
    assert np.isnan(perfect.loss_when_wrong)
    assert round(wrong("any", priors=np.arange(101) / 100), 3) == 5.435
    assert [round(wrong("any", priors=prior), 2) for prior in (0.3, 0.7)] == [8.43, 8.48]
    assert round(wrong("asymmetric", 0.1, 0.02), 2) == 77.28
    assert np.round(mutual_agreement(), 4).tolist() == [0.9423, 0.9465]


def test_a_study_against_whole_numbers():
    p, a, b = np.meshgrid(*[np.arange(1, 20)] * 3)
    bayes, weighted = 7 * p * a > 3 * (20 - p) * b, 66 * p + 41 * a > 600
    assert xb.heuristic_study("weighted", "any", 0.3, grid_step=0.05)[:2] == (
        19**3,
        (bayes != weighted).sum(),
    )


def test_a_huge_study_is_refused():
    with pytest.raises(ValueError, match="500,000,000"):
        xb.heuristic_study("average", "any", grid_step=1e-4)
