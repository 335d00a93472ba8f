from statistics import NormalDist

import pytest

from tests.headless import books
from tests.support import load, named


def sheet(name, mode="native", values=True, **inputs):
    return load(books.made("sdt", mode)[1].fill(inputs), values=values)[name]


def test_formulas_read_like_the_textbook():
    native, addin = (sheet("ROC", mode, values=False) for mode in ("native", "addin"))
    assert (
        named(native, "hit_rate").value == '=IF(inputs_ok,NORMSDIST((dprime/2-criterion)/sigma),"")'
    )
    assert named(addin, "hit_rate").value == '=IF(inputs_ok,SDT_HIT(dprime,criterion,sigma),"")'


def test_the_roc_sheet():
    roc = sheet("ROC", dprime=1.5, criterion=0.25, sigma=2)
    noise, signal = NormalDist(), NormalDist(1.5, 2)
    expected = {
        "cut": 1,
        "hit_rate": 1 - signal.cdf(1),
        "miss_rate": signal.cdf(1),
        "fa_rate": 1 - noise.cdf(1),
        "cr_rate": noise.cdf(1),
        "beta": signal.pdf(1) / noise.pdf(1),
        "auc": 1 - (signal - noise).cdf(0),
    }
    assert {name: named(roc, name).value for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("prior", ["", "half", 20])
def test_an_unusable_input_gives_a_sentence_and_no_number(prior):
    observer = sheet("Ideal Observer", prior=prior)
    assert "must be a number from 0 to 1" in observer["B3"].value
    assert not named(observer, "expected_utility").value


@pytest.mark.parametrize(
    ("inputs", "words"),
    [({"prior": 1}, "always answer yes"), ({"prior": 0}, "always answer no"),
     ({"dprime": 0}, "always answer yes"), ({"payoff_hit": -20}, "always answer no")],
)  # fmt: skip
def test_an_undefined_criterion_says_what_to_do(inputs, words):
    assert named(sheet("Ideal Observer", **inputs), "optimal_criterion").value == words


@pytest.mark.parametrize(
    ("typed", "verdict"), [(0.16, "Right"), (0.2, "Not yet"), ("x", "Type a number")]
)
def test_a_problem_checks_its_answer(typed, verdict):
    assert named(sheet("Problems", problem_1=typed), "problem_1").offset(0, 1).value == verdict
