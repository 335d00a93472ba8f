import re
from functools import cache
from math import log
from statistics import NormalDist

import pytest

from tests.headless import books
from tests.headless.cells import Sheet
from tests.support import load, named
from xlbayes.generator.template import Template
from xlbayes.workbook.values import CellValues


@cache
def as_built():
    return load(books.built("sdt", "native"), values=False)


def results(page, *names):
    return [named(page, name).value for name in names]


def sheet(name, **inputs):
    return Sheet(books.made("sdt", "native")[1].fill(inputs), name)


def test_formulas_read_like_the_textbook():
    native, addin = as_built()["ROC"], load(books.built("sdt", "addin"), values=False)["ROC"]
    assert (
        named(native, "hit_rate").value == '=IF(inputs_ok,NORMSDIST((dprime/2-criterion)/sigma),"")'
    )
    call = named(addin, "hit_rate").value
    assert call.text == '=IF(inputs_ok,SDT_HIT(dprime,criterion,sigma),"")'


@pytest.mark.parametrize(
    ("page", "name", "words"),
    [("Ideal Observer", "optimal_criterion", "LN(best_beta)/dprime"),
     ("Ideal Observer", "best_beta", "noise_stake/signal_stake"),
     ("Ideal Observer", "expected_utility", "prior*utility_on_signal+(1-prior)*utility_on_noise"),
     ("Ideal Observer", "utility_on_signal", "hit_rate*payoff_hit+miss_rate*payoff_miss"),
     ("Risk Attitude", "prospect_criterion", "LN(felt_best_beta)/dprime"),
     ("Hypothesis Testing", "power", "NORMSDIST(expected_z-critical_z)")],
)  # fmt: skip
def test_a_result_is_written_in_its_steps(page, name, words):
    assert words in named(as_built()[page], name).value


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


def test_at_its_defaults_the_risk_averse_observer_is_stricter_than_the_ideal_one():
    observer = sheet("Ideal Observer")
    found = results(observer, "best_beta", "optimal_criterion", "optimal_utility")
    assert found == pytest.approx([1 / 6, -0.8958797346, 24.33767599])
    assert named(observer, "risk_criterion").value == pytest.approx(-0.5015, abs=0.01)


def test_loss_aversion_moves_the_criterion_at_the_defaults():
    for aversion in 1, 2.25:
        beta = (1 + aversion) * 5**0.88 / (50**0.88 + aversion * 10**0.88)
        page = sheet("Risk Attitude", loss_aversion=aversion)
        assert named(page, "prospect_criterion").value == pytest.approx(log(beta) / 2)


def test_phantom_vibrations_has_the_papers_figures_and_speaks_of_vibrations():
    template = Template.load(books.SOURCES["phantom-vibrations"])
    book = load(books.built("phantom-vibrations", "native"))
    assert named(book["Ideal Observer"], "optimal_criterion").value == pytest.approx(-0.3465735903)
    at_best = sheet("Ideal Observer", **template.inputs, criterion=-0.3465735903)
    found = results(at_best, "expected_utility", "variance", "posterior_yes")
    assert found == pytest.approx([5.325708433, 34.13682968, 0.7801278693])
    for name in "ROC", "Ideal Observer", "Risk Attitude":
        words = " ".join(str(cell.value) for cell in book[name]["B"]).lower()
        assert "vibration" in words
        assert not re.search("signal|noise", words)


def test_labels_outlast_a_blank_name_and_a_bad_input():
    roc = sheet("ROC", signal_name="", noise_name="Calm", dprime="")
    labels = [roc[f"B{named(roc, name).row}"].value for name in ("hit_rate", "fa_rate")]
    assert labels == ["Signal: hit, miss", "Calm: false alarm, rejection"]


@pytest.mark.parametrize(
    ("name", "inputs", "errors"),
    [("ROC", {"dprime": 1.5, "criterion": 0.275, "sigma": 0.8}, ("miss_rate", "fa_rate")),
     ("Hypothesis Testing", {"effect": 0.3}, ("type_2_rate", "type_1_rate")),
     ("Hypothesis Testing", {"effect": 0.3, "tails": 1}, ("type_2_rate", "type_1_rate"))],
)  # fmt: skip
def test_the_shaded_errors_are_their_share_of_each_curve(name, inputs, errors):
    (page,) = (page for page in books.made("sdt", "native")[0].pages if page.name == name)
    evaluate = CellValues([inputs])
    miss, alarm, _, _, noise, signal, _ = (evaluate(s.y).sum() for s in page.charts[0][0].series)
    expected = results(sheet(name, **inputs), *errors)
    # Half a step of the curve at its tallest holds 0.01.
    assert [miss / signal, alarm / noise] == pytest.approx(expected, abs=0.01)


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
