"""What is refused, and that the reason given is true of the input."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbayes as xb
from tests.headless.cases import RATES_FOR_COUNTS


def reason(function, *args):
    try:
        function(*args)
    except xb.InputError as error:
        return str(error)
    return ""


@pytest.mark.parametrize("name", RATES_FOR_COUNTS)
def test_rates_are_not_counts(name):
    assert " rate" in reason(getattr(xb, name.lower()), *RATES_FOR_COUNTS[name])


@pytest.mark.parametrize(
    "rates",
    [(0.9, 0.1, 0.3, 0.7), (1, 0, 0.3, 0.7), (0.67, 0.34, 6, 14), (0.45, 0.05, 0.15, 0.35)],
    ids=["plain", "perfect", "one class, rounded", "shares of all trials"],
)
def test_the_refusal_says_what_takes_rates(rates):
    assert "use SDT_DPRIME" in reason(xb.sdt_summary, *rates)
    assert "use BAYES_POST" in reason(xb.diagnostic_summary, *rates)


def test_fractional_and_tiny_counts_are_counts():
    assert xb.sdt_summary(18.5, 1.5, 0.5, 19.5, "none")[:2] == (0.925, 0.025)
    assert xb.sdt_summary(1, 0, 0, 1)[:2] == (0.75, 0.25)
    rates = xb.sdt_rate([18.5, 0.5, 0.9, 1, 0], [20, 20, 1.8, 1, 1], "none")
    assert rates.tolist() == [0.925, 0.025, 0.5, 1, 0]
    assert xb.sdt_fit([9.5, 3, 0.5], [0.5, 3, 9.5]).sigma == pytest.approx(1)


@pytest.mark.parametrize(
    ("noise", "signal", "words"),
    [
        ([47, 2, 26], [21, 0, 54], "the middle category (2) of signal is empty"),
        ([0, 9, 0, 0, 4], [0, 1, 2, 3, 4], "the middle categories (3, 4) of noise are empty"),
        ([9, 4, 0], [0, 4, 9], "overlap too little"),
        ([9, 4, 0], [3, 4, 9], "noise has only one rating, or two neighbouring ones"),
        ([30, 9, 4, 2], [None, 4, 9, 30], "signal count of category 1 is blank"),
        ([0.5, 0.8, 1], [0.1, 0.4, 1], "those for noise are rates"),
    ],
)
def test_why_ratings_are_not_fitted(noise, signal, words):
    assert words in reason(xb.sdt_fit, noise, signal)


def test_every_pattern_of_empty_categories_gets_a_true_reason():
    for noise, signal in product(product([0, 7], repeat=4), product([0, 12], repeat=4)):
        used = [{i for i, count in enumerate(each) if count} for each in (noise, signal)]
        said = reason(xb.sdt_fit, noise, signal)
        if not all(used):
            assert "both noise and signal" in said
        elif len(in_use := used[0] | used[1]) < 3:
            assert f"in use, not {len(in_use)}" in said
        elif max(used[0]) <= min(used[1]) or max(used[1]) <= min(used[0]):
            assert "overlap too little" in said
        else:
            true = []
            for own, other, (name, rival) in zip(
                used, used[::-1], [("noise", "signal"), ("signal", "noise")], strict=True
            ):
                inside = {i for i in in_use if min(own) < i < max(own)}
                if not inside & other:
                    true.append(f") of {rival}" if inside else f"{name} has only one")
            assert any(words in said for words in true) if true else not said


def all_at_ends(*rates):
    return set(rates) <= {0, 1}


REASONS = [
    (xb.bayes_post, "could not have", lambda p, t, f: p * t + (1 - p) * f == 0),
    (xb.bayes_threshold, "no prior would", lambda t, f, u: t * (1 - u) + f * u == 0),
    (xb.sdt_dprime, "is 0 or 1", lambda h, f: all_at_ends(h) or all_at_ends(f)),
    (xb.sdt_criterion, "is 0 or 1", lambda h, f: all_at_ends(h) or all_at_ends(f)),
    (xb.sdt_beta, "is 0 or 1", lambda h, f: all_at_ends(h) or all_at_ends(f)),
    (xb.sdt_aprime, "both rates are 0", lambda h, f: h == f and all_at_ends(h)),
    (xb.sdt_bpp, "each rate is 0 or 1", lambda h, f: all_at_ends(h, f)),
    (xb.sdt_bppd, "one rate is 0 and the other 1", lambda h, f: {h, f} == {0, 1}),
]


@pytest.mark.parametrize(("function", "words", "holds"), REASONS)
def test_a_reason_about_probabilities_is_given_exactly_when_it_holds(function, words, holds):
    for args in product([0, 1e-200, 0.3, 1], repeat=holds.__code__.co_argcount):
        said = reason(function, *args)
        assert words in said if holds(*map(Fraction, args)) else not said, args


@given(st.lists(st.integers(0, 2), min_size=4, max_size=4))
def test_the_missing_class_is_named(counts):
    missing = "signal" if not any(counts[:2]) else "noise" if not any(counts[2:]) else None
    for function in (xb.sdt_summary, xb.diagnostic_summary):
        said = reason(function, *counts)
        assert f"no {missing} trials" in said if missing else not said


def test_an_overflow_is_not_blamed_on_something_else():
    assert "too large" in reason(xb.learn_ignorant, 1e308, 0, 1, 1e9)
    assert "both 0" in reason(xb.learn_ignorant, 10, 0, 0, 0)


def test_why_attitudes_are_not_fitted():
    payoffs = [10, 50, 5], [-10, -5, -1], [-2, -1, -10], [5, 10, 2]
    assert "lies outside" in reason(xb.prospect_fit, 2, [5, 5, 5], 0.5, *payoffs)
    assert "no blank, not 1" in reason(xb.prospect_fit, 2, [1, None, np.nan], 0.5, *payoffs)
