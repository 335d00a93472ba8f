"""Be the Forecaster, played as a student would, against exact fractions."""

import re
from fractions import Fraction
from functools import cache
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.headless import books
from tests.headless.cells import Sheet
from tests.headless.engines import in_formualizer
from tests.support import named
from xlbayes.lessons.bayes.forecaster import forecaster
from xlbayes.lessons.bayes.towns import telling_cases
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.page import Book
from xlbayes.workbook.values import CellValues

TOWNS = range(1, 11)
HALF = Fraction(1, 2)
RULES = {
    "bayes": lambda p, wet, dry: p * wet / (p * wet + (1 - p) * dry),
    "average": lambda p, wet, _: (p + wet) / 2,
    "weighted": lambda p, wet, _: min((66 * p + 41 * wet) / 100, 1),
    "pros_cons": lambda p, wet, dry: (p + wet) / (1 + wet + dry),
}
SHORTCUTS = list(RULES)[1:]
RULES |= {
    "likelihood": lambda _, wet, __: wet,
    "prior_alone": lambda p, *_: p,
    "equal_priors": lambda _, wet, dry: wet / (wet + dry),
}
#: Each rule's label, and some of the words for what it leaves out.
TOLD = {
    "bayes": ("Bayes' theorem", "leaves nothing out"),
    "average": ("Take the Average", "average leaves out the false alarms"),
    "weighted": ("The weighted update", "update leaves out the false alarms"),
    "pros_cons": ("Sum the Pros, Sum the Cons", "leaves out that they multiply"),
    "likelihood": ("The likelihood alone", "inverse fallacy. It leaves out the base rate"),
    "prior_alone": ("The prior alone", "leaves out the evidence"),
    "equal_priors": ("Bayes with equal priors", "rightly, but leave out the base rate"),
}
GUESSES = [70, 40, 55, 30, 60, 80, 45, 35, 65, 50]


@cache
def made():
    book = Book("Forecaster", [forecaster.make("native")])
    return book, CompiledWorkbook(book)


def entries(estimates, seed=1):
    return {"seed": seed} | {f"estimate_{n}": value for n, value in enumerate(estimates, 1)}


def play(estimates=(), seed=1):
    """The value of each named cell."""
    evaluate = CellValues([entries(estimates, seed)])
    values = [(cell.name, evaluate(cell)) for cell in made()[0].pages[0].cells]
    return {name: value.item() for name, value in values if name}


def exact(numbers):
    return tuple(Fraction(number).limit_denominator(100) for number in numbers)


def cases(seed=1):
    shown = play(seed=seed)
    return [exact(shown[f"{name}_{n}"] for name in ("prior", "if_wet", "if_dry")) for n in TOWNS]


def by(rule, seed=1):
    return [RULES[rule](*case) for case in cases(seed)]


def lost(posteriors, estimates):
    """The chance of a right forecast by Bayes, less that by the estimates."""
    pairs = zip(posteriors, estimates, strict=True)
    return sum(max(p, 1 - p) - (p if estimate > HALF else 1 - p) for p, estimate in pairs)


@pytest.mark.parametrize("seed", [0, 1, 1_000_000])
def test_the_results_follow_from_the_towns_shown(seed):
    shown, yours = play(GUESSES, seed), [Fraction(guess, 100) for guess in GUESSES]
    posteriors = by("bayes", seed)
    for rule in RULES:
        theirs = by(rule, seed)
        gap = sum(abs(a - b) for a, b in zip(yours, theirs, strict=True)) / 10
        assert [shown[f"{rule}_{n}"] for n in TOWNS] == pytest.approx(theirs)
        assert shown[f"{rule}_gap"] == pytest.approx(gap)
        assert shown[f"{rule}_loss"] == pytest.approx(lost(posteriors, theirs))
    assert shown["your_loss"] == pytest.approx(lost(posteriors, yours))
    assert f"You lost {round(float(lost(posteriors, yours)), 2):g} in utility" in shown["message"]


@pytest.mark.parametrize("rule", RULES)
def test_whoever_follows_a_rule_resembles_it(rule):
    label, left_out = TOLD[rule]
    shown = play([round(100 * estimate) for estimate in by(rule)])
    assert shown["resembles"] == label
    assert left_out in shown["leaves_out"]
    assert [shown[f"nearest_{n}"] for n in TOWNS] == pytest.approx(by(rule))
    assert shown["message"].startswith(f"The method most like you: {label}.")
    assert ("lost no utility" in shown["message"]) == (rule == "bayes")


def told_rightly(rule, noise, seeds):
    """The share of students, one for each seed, who follow a rule roughly and are told that one."""
    cells = {cell.name: cell for cell in made()[0].pages[0].cells}
    drawn = CellValues([entries([], seed) for seed in seeds])
    towns = [
        np.column_stack([drawn(cells[f"{name}_{n}"]).ravel() for n in TOWNS]).astype(float)
        for name in ("prior", "if_wet", "if_dry")
    ]
    meant = np.vectorize(RULES[rule], otypes=[float])(*towns)
    typed = np.random.default_rng(0).normal(meant, noise).clip(0, 1).round(2)
    played = CellValues([entries(*each) for each in zip(typed.tolist(), seeds, strict=True)])
    return np.mean(played(cells["resembles"]) == TOLD[rule][0])


@pytest.mark.parametrize("rule", RULES)
def test_a_noisy_student_is_told_the_rule_that_they_follow(rule):
    assert told_rightly(rule, 0.05, range(200)) > 0.9


def test_wild_estimates_are_not_said_to_be_like_any_method():
    assert play([0] * 10)["message"].startswith("No method is close to you.")


def test_every_case_tells_the_methods_apart():
    for case in map(exact, telling_cases()):
        posterior, *shortcuts = (RULES[rule](*case) for rule in ("bayes", *SHORTCUTS))
        assert min(abs(posterior - each) for each in shortcuts) > Fraction(1, 10)
        assert len({round(100 * each) for each in shortcuts}) == 3


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 999_999))
def test_any_seed_draws_ten_new_towns_at_which_each_shortcut_loses(seed):
    towns = cases(seed)
    assert len(set(towns)) == 10
    assert towns != cases(seed + 1)
    posteriors = [RULES["bayes"](*town) for town in towns]
    assert min(posteriors) < 0.2 < 0.8 < max(posteriors)
    assert all(lost(posteriors, [RULES[rule](*town) for town in towns]) for rule in SHORTCUTS)


def stored_numbers(estimates):
    """Every number in the cells and the chart, those within sentences too."""
    data = made()[1].fill(entries(estimates))
    chart = ZipFile(BytesIO(data)).read("xl/charts/chart1.xml").decode()
    texts = [*map(str, books.stored(data).values()), *re.findall(r"<(?:\w+:)?v>([^<]*)", chart)]
    return {round(float(n), 9) for text in texts for n in re.findall(r"\d+(?:\.\d+)?", text)}


@pytest.mark.parametrize("estimates", [[], GUESSES[:1], GUESSES[:9], [*GUESSES[:9], "high"]])
def test_nothing_is_revealed_before_the_last_estimate(estimates):
    # A whole percentage may as well be a prior or an entry.
    secrets = {round(float(e), 9) for rule in RULES for e in by(rule) if (100 * e).denominator > 1}
    assert len(secrets) > 15
    assert secrets <= stored_numbers(GUESSES)
    assert not secrets & stored_numbers(estimates)

    book, compiled = made()
    page = Sheet(compiled.fill(entries(estimates)), book.pages[0].name)
    results = [f"{rule}_{end}" for rule in RULES for end in (*TOWNS, "gap", "loss")]
    assert {named(page, name).value for name in (*results, "resembles", "your_loss")} == {"?"}
    assert not named(page, "leaves_out").value
    evaluate = CellValues([entries(estimates)])
    for series in book.pages[0].charts[0][0].series[1:]:
        assert all((values != values).all() for values in map(evaluate, (series.x, series.y)))


def test_it_says_how_far_you_are_and_asks_about_the_next_town():
    shown = play([0, 30, "", 20])
    prior, if_wet, if_dry = (100 * share for share in cases()[2])
    assert shown["answered"] == 3
    assert shown["message"].startswith(
        f"In town 3, {prior}% of days are wet. The barometer falls before {if_wet}% of the wet "
        f"days, and before {if_dry}% of the dry days."
    )


@pytest.mark.parametrize(
    ("typed", "read"),
    [([70, 0.7, 100, 0], [0.7, 0.7, 1, 0]), ([70, 1], [0.7, 0.01]), ([0.7, 1], [0.7, 1])],
)
def test_percentages_and_probabilities_are_both_understood(typed, read):
    shown = play(typed)
    assert [shown[f"yours_{n}"] for n in TOWNS[: len(typed)]] == pytest.approx(read)


@pytest.mark.parametrize("entry", ["high", " ", -5, 101])
def test_an_entry_that_cannot_be_read_is_pointed_out(entry):
    shown = play([50, entry, *GUESSES[2:]])
    assert shown["answered"] == 9
    assert shown["message"] == "Town 2: type a chance from 0 to 100, such as 70 for 70%."


@pytest.mark.parametrize(
    ("estimates", "seed"),
    [
        ([], 1),
        ([0, 1, 0.3], 7),
        (GUESSES, 1_000_000),
        ([0.5, 1, 0, *GUESSES[3:]], 0),
        (["high", -5, *GUESSES[2:]], 2),
        (GUESSES, ""),
    ],
)
def test_an_independent_engine_agrees(estimates, seed):
    book, compiled = made()
    data, typed = compiled.fill({}), entries(estimates, seed)
    cells = books.formula_cells(data)
    found = in_formualizer(books.with_wrong_values(data), cells, books.typed(book, typed))
    assert not books.differences(found, books.stored(compiled.fill(typed)), cells)
