"""LEARN_FIT, against a plain loop over trials and scipy's optimiser."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize
from scipy.special import log_expit

import xlbayes as xb
from xlbayes.engine.learner_fits import fit_learners

TOPS = 3, 10  # safe and risky


def value(learner, rate, top, paid):
    if learner == "recency":
        weights = (1 - rate) ** np.arange(len(paid), -1, -1)
        return weights @ [top / 2, *np.multiply(rate, paid)]
    if learner == "bayes":
        return (top + sum(paid)) / (len(paid) + 2)
    return sum(paid) / len(paid) if paid else top / 2


def lead(learner, rate, paid):
    safe, risky = (value(learner, rate, *each) for each in zip(TOPS, paid, strict=True))
    return (risky - safe) / 10


def leads(learner, rate, choices, payoffs):
    paid, found = ([], []), []
    for choice, payoff in zip(choices, payoffs, strict=True):
        found.append(lead(learner, rate, paid))
        if payoff == payoff:
            paid[choice].append(payoff)
    return np.array(found)


def play(learner, rng, trials, bias=0.5, sensitivity=8, rate=0.3):
    paid, made = ([], []), []
    for _ in range(trials):
        choice = int(rng.logistic() < bias + sensitivity * lead(learner, rate, paid))
        paid[choice].append(0 if choice and rng.random() > 0.3 else TOPS[choice])
        made.append((choice, paid[choice][-1]))
    return np.transpose(made)


def fit_all(people):
    choices, payoffs = np.hstack(people)
    lengths = np.array([each.shape[1] for each in people])
    return fit_learners(choices == 1, 1.0 * payoffs, lengths, np.tile([10.0, 3], (len(people), 1)))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.integers(0, 1), st.sampled_from([-2, 0, 1, 3, np.nan])),
        min_size=4,
        max_size=25,
    )
)
def test_the_likelihood_is_that_of_the_parameters_and_scipy_finds_none_better(trials):
    choices, payoffs = zip(*trials, strict=True)
    fit, signs = xb.learn_fit(choices, payoffs, 10, 3), 2 * np.array(choices) - 1

    def misfit(weights, x):
        return -log_expit(signs * (weights[0] + weights[1] * x)).sum()

    for at, learner in enumerate(["bayes", "hot-stove", "recency"], 1):
        x = leads(learner, np.nan_to_num(fit.rate[at]), choices, payoffs)
        height = fit.log_likelihood[at]
        assert -misfit([fit.bias[at], fit.sensitivity[at]], x) == pytest.approx(height, abs=1e-7)
        for rate in [0.001, 0.03, 0.33, 0.77, 1] if learner == "recency" else [0]:
            x = leads(learner, rate, choices, payoffs)
            best = optimize.minimize(misfit, [0, 1], (x,), bounds=[(-20, 20), (0, 200)])
            assert height >= -best.fun - 1e-7


@pytest.mark.parametrize(("at", "learner"), [(1, "bayes"), (2, "hot-stove"), (3, "recency")])
def test_simulated_people_are_recovered(at, learner):
    rng = np.random.default_rng(at)
    fits, _ = fit_all([play(learner, rng, 300) for _ in range(50)])
    assert np.median(fits.bias[:, at]) == pytest.approx(0.5, abs=0.2)
    assert np.median(fits.sensitivity[:, at]) == pytest.approx(8, rel=0.2)
    assert fits.best.sum(axis=0).argmax() == fits.bic.sum(axis=0).argmin() == at
    if learner == "recency":
        assert np.median(fits.rate[:, at]) == pytest.approx(0.3, abs=0.04)


def test_the_baseline_and_the_bic():
    fit = xb.learn_fit([1, 0, None, 1, 1], [4, 3, 99, 0, 4])
    assert fit.bias[0] == pytest.approx(np.log(3))
    assert fit.log_likelihood[0] == pytest.approx(np.log(27 / 256))
    assert fit.bic + 2 * fit.log_likelihood == pytest.approx(np.log(4) * np.array([1, 2, 2, 3]))


def test_choices_that_are_predicted_without_fail_reach_a_bound():
    fit = xb.learn_fit([1, 1, 1, 0, 0, 0, 0, 0], [10, 0, 0, 3, 3, 3, 3, 3])
    assert fit.log_likelihood[1:].min() > -0.1
    assert fit.at_bound.tolist() == [0, 1, 1, 1]
    always = xb.learn_fit([0] * 9, [0] * 9)
    assert (always.bias[0], always.best.tolist()) == (-20, [1, 0, 0, 0])


def test_the_unit_of_the_payoffs_is_no_matter():
    choices, payoffs = play("recency", np.random.default_rng(1), 60)
    plain, *others = (xb.learn_fit(choices, payoffs * unit).bic for unit in (1, 1e-300, 1e300))
    assert np.allclose(others, plain)


def test_unequal_series_are_fitted_as_if_alone_and_in_little_memory():
    rng = np.random.default_rng(4)
    people = [play("recency", rng, trials) for trials in [50, 5, 33, 64, 7] * 60]
    people.append(np.tile(people[0], 200))
    tracemalloc.start()
    fits, chances = fit_all(people)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20e6  # one array of every series padded to the longest would take 24 MB
    for at in range(5):
        assert fits.bic[at] == pytest.approx(xb.learn_fit(*people[at], 10, 3).bic, abs=1e-6)
    of_choices = np.where(people[0][0][:, None], chances[:50], 1 - chances[:50])
    assert np.log(of_choices).sum(axis=0) == pytest.approx(fits.log_likelihood[0])


def test_refusals():
    with pytest.raises(xb.InputError, match="needs 4 choices"):
        xb.learn_fit([1, 0, 1], [4, 3, 0])
    with pytest.raises(xb.InputError, match="safe_top is 2, but that option paid -3"):
        xb.learn_fit([1, 0, 1, 0], [4, -3, 0, -3], safe_top=2)


def test_the_simulated_recency_learner_by_hand():
    # It starts on 2 against 1.5. A loss leaves 1.6 at a rate of 0.2, but 1.4 at 0.3.
    slow, fast = (xb.learn_simulate("recency", 4, 0.8, 3, 3, 50_000, rate=r) for r in (0.2, 0.3))
    assert slow == pytest.approx([1, 1, 0.96], abs=0.005)
    assert fast == pytest.approx([1, 0.8, 0.8], abs=0.005)
    # Neither ever pays, so 2 and 1.5 are halved in turn.
    assert xb.learn_simulate("recency", 4, 0, 3, 4, 9, 0, 0, 0.5).tolist() == [1, 0, 1, 0]
