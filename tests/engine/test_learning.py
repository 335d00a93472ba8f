import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbayes as xb
from tests.support import shared_rows

X = np.linspace(0, 1, 11)


@pytest.mark.parametrize(
    ("wins", "trials", "density"),
    [
        (0, 0, 1 + 0 * X),
        (1, 1, 2 * X),
        (0, 1, 2 - 2 * X),
        (2, 2, 3 * X**2),
        (1, 2, 6 * X * (1 - X)),
        (0, 2, 3 * (1 - X) ** 2),
    ],
)
def test_figure_1(wins, trials, density):
    assert xb.learn_density(X, wins, trials) == pytest.approx(density)


def test_what_cannot_be():
    for call in [
        lambda: xb.learn_density(0, 0, 3, 0.5, 0.5),
        lambda: xb.learn_mean(5, 4),
        lambda: xb.learn_ignorant(9, 0, 0, 0),
    ]:
        with pytest.raises(ValueError, match="is undefined"):
            call()


@pytest.mark.parametrize(
    ("n", "bound"), [(100, 1e-12), (999_990, 1e-8), (10**7, 1e-10), (10**12, 1e-8)]
)
def test_densities_keep_their_digits_at_any_count(n, bound):
    k, x = 3 * n // 10, 0.3 + 0.5 / n**0.5
    with mpmath.workdps(50):
        share = float(mpmath.binomial(n, k) * mpmath.mpf(x) ** k * (1 - mpmath.mpf(x)) ** (n - k))
    assert xb.learn_population(k, n, x) == pytest.approx(share, rel=bound, abs=0)
    assert xb.learn_density([0, 1e-310, x], k, n) == pytest.approx(
        [0, 0, share * (n + 1)], rel=bound
    )


def test_a_million_trials():
    n, k = 10**6, 300_000
    assert xb.learn_above(xb.learn_quantile(0.975, k, n), k, n) == pytest.approx(0.025)
    assert xb.learn_above(0.001, 0, n // 10) == pytest.approx(0.999**100_001, rel=1e-9, abs=0)
    assert xb.learn_regions([1] * 5, k, n).tolist() == [0, 1, 0, 0, 0]


def test_against_r_on_masons_data():
    for row in shared_rows("reference/experience_mason.csv"):
        seen = int(row["rare_seen"]), int(row["risky_choices"])
        found = [*xb.learn_quantile([0.025, 0.5, 0.975], *seen), xb.learn_above(0.1, *seen)]
        assert found == pytest.approx([float(value) for value in list(row.values())[5:]], abs=1e-12)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=12), st.integers(0, 15), st.integers(0, 15))
def test_regions_against_updating_trial_by_trial(weights, wins, losses):
    belief, k, n = np.array(weights) / sum(weights), np.arange(1, len(weights) + 1), len(weights)
    for factor in [2 * k - 1] * wins + [2 * n - 2 * k + 1] * losses:
        belief = belief * factor / (belief @ factor)
    assert xb.learn_regions(weights, wins, wins + losses) == pytest.approx(belief)


def test_many_regions_tend_to_the_density():
    middles = (np.arange(1000) + 0.5) / 1000
    assert 1000 * xb.learn_regions([1] * 1000, 1, 2) == pytest.approx(
        6 * middles * (1 - middles), rel=1e-5
    )


@given(st.integers(0, 40), st.floats(0, 1))
def test_the_population_is_binomial(trials, chance):
    expected = [
        math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)
    ]
    assert xb.learn_population(range(trials + 1), trials, chance) == pytest.approx(expected)


def test_means():
    assert xb.learn_mean(3, 4, 2, 5) == pytest.approx(5 / 11)
    assert xb.learn_ignorant(10, [0, 12], [0, 4]) == pytest.approx([5, 3.4])


@pytest.mark.parametrize(
    ("learner", "shares", "rounding"),
    [
        ("bayes", (0.79195, 0.84263), 0),
        ("bayes-sure", (0, 0.27254), 0),
        ("hot-stove", (0.26790, 0.03222), 0),
        ("thompson", (0.81, 0.58), 0.01),
    ],
)
def test_the_learners_against_dynamic_programming(learner, shares, rounding):
    agents = 5000 if learner == "thompson" else 40_000
    for gamble, exact in zip([(4, 0.8), (32, 0.1)], shares, strict=True):
        error = math.sqrt(
            exact * (1 - exact) / agents
        )  # at most, as each learner's share is in 0 … 1
        assert (
            abs(xb.learn_simulate(learner, *gamble, 3, agents=agents).mean() - exact)
            <= 3 * error + rounding
        )


@pytest.mark.parametrize("learner", ["bayes", "thompson", "hot-stove"])
def test_two_equal_gambles_are_taken_equally(learner):
    assert xb.learn_simulate(learner, 0.3, 0.6, 0.1 + 0.2, 20, safe_chance=0.6) == pytest.approx(
        [0.5] * 20, abs=0.02
    )


def test_a_seed_repeats_and_a_huge_simulation_is_refused():
    runs = [xb.learn_simulate("thompson", 4, 0.8, 3, 9, 99, seed).tolist() for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    with pytest.raises(ValueError, match="100,000,000"):
        xb.learn_simulate("bayes", 4, 0.8, 3, 10_000, 100_000)


def test_a_quantile_in_the_far_tail():
    assert xb.learn_quantile(1e-100, 2, 3) == pytest.approx(
        (1e-100 / 4) ** (1 / 3), rel=1e-12, abs=0
    )  # 4x³ − 3x⁴
    with pytest.raises(ValueError, match="below 1e-100"):
        xb.learn_quantile(1e-277, 2, 3)
