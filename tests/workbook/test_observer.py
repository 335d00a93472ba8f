"""The sheets Counts and Be the Observer."""

from collections import Counter
from functools import cache
from math import log
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.headless import books
from tests.headless.engines import in_formualizer, in_libreoffice
from tests.support import load, named
from xlbayes.formula.sheet import numbers
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.values import CellValues

COUNTS, OBSERVER = "Counts", "Be the Observer"
OUTCOMES = "hits", "misses", "false_alarms", "correct_rejections"
z = NormalDist().inv_cdf


@cache
def made(sheet, mode="native"):
    book = Generator(Template(lesson="sdt", sheets=[sheet], formulas=mode)).book
    return book, CompiledWorkbook(book)


def results(sheet, **typed):
    evaluate = CellValues([typed])
    values = [(cell.name, evaluate(cell)) for cell in made(sheet)[0].pages[0].cells]
    return {name: value[0, 0] for name, value in values if name}


def column(title, copies):
    """A column of Be the Observer's workings, for each copy."""
    cells = made(OBSERVER)[0].pages[0].cells
    top = next(c for c in cells if c.row == 3 and isinstance(c.content, str) and c.content == title)
    return CellValues(copies)(next(c for c in cells if (c.row, c.column) == (4, top.column)))


def counted(*counts, **typed):
    return results(COUNTS, **dict(zip(OUTCOMES, counts, strict=True)), **typed)


def answers(words):
    return {f"response_{trial}": word for trial, word in enumerate(words, 1)}


def above(cut, **inputs):
    """The answers of a student who says yes to each reading above a cut."""
    return answers("yes" if x > cut else "no" for x in column("Reading", [inputs])[0])


def test_counts_lead_step_by_step_to_dprime_and_criterion():
    expected = {
        "signal_trials": 20, "noise_trials": 25, "raw_hit_rate": 0.9, "raw_fa_rate": 0.24,
        "hit_rate": 0.880952, "fa_rate": 0.25, "z_hit": 1.179761, "z_fa": -0.674490,
        "dprime": 1.854251, "criterion": -0.252636,
        "verdict": "Better than chance, and leaning towards yes.",
    }  # fmt: skip
    found = counted(18, 2, 6, 19)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("counts", "correction", "rates"),
    [((20, 0, 0, 10), "half", (0.975, 0.05)), ((0, 20, 10, 0), "half", (0.025, 0.95)),
     ((18, 2, 6, 14), "half", (0.9, 0.3)), ((18, 2, 6, 14), "none", (0.9, 0.3)),
     ((19, 0, 0, 9), "loglinear", (0.975, 0.05))],
)  # fmt: skip
def test_each_correction(counts, correction, rates):
    found, (z_hit, z_fa) = counted(*counts, correction=correction), map(z, rates)
    assert (found["hit_rate"], found["fa_rate"]) == pytest.approx(rates)
    assert (found["dprime"], found["criterion"]) == pytest.approx(
        (z_hit - z_fa, -(z_hit + z_fa) / 2)
    )


@pytest.mark.parametrize(
    ("counts", "correction", "words"),
    [((20, 0, 6, 14), "none", "H is 1: choose a correction"),
     ((18, 2, 0, 14), "none", "F is 0: choose a correction"),
     ((0, 0, 6, 14), "loglinear", "Buzz: no trials"), ((18, 2, 0, 0), "half", "Noise: no trials"),
     ((0.9, 0.1, 0.3, 0.7), "loglinear", ""), ((18, "", 6, 14), "loglinear", "")],
)  # fmt: skip
def test_undefined_counts_give_no_number(counts, correction, words):
    found = counted(*counts, correction=correction, signal_name="Buzz")
    assert (found["dprime"], found["criterion"], found["verdict"]) == (words, words, "")


def test_the_formulas_of_counts_read_like_the_textbook():
    sheet = load(made(COUNTS)[1].fill({}), values=False)[COUNTS]
    assert ",z_hit-z_fa," in named(sheet, "dprime").value
    assert ",NORMSINV(hit_rate)," in named(sheet, "z_hit").value
    assert ",hits/signal_trials," in named(sheet, "raw_hit_rate").value


def test_the_readings_are_what_the_student_is_told_to_expect():
    game = {"dprime": 2, "prior": 0.3} | answers(["no"] * 40)
    copies = [game | {"seed": seed} for seed in range(250)]
    readings, signal = column("Reading", copies), column("Was a signal", copies) == 1
    assert signal.mean() == pytest.approx(0.3, abs=0.015)
    for kind, mean in (signal, 2), (~signal, 0):
        assert (readings[kind].mean(), readings[kind].std()) == pytest.approx((mean, 1), abs=0.05)
    assert len(np.unique(readings, axis=0)) == 250


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.lists(st.booleans(), min_size=40, max_size=40))
def test_both_observers_are_scored_on_the_same_readings(seed, said):
    pays = {"hit": 7, "miss": -3, "false_alarm": -11, "correct_rejection": 2}
    typed = {"seed": seed, "dprime": 1.2, "prior": 0.6}
    typed |= {f"payoff_{name}": value for name, value in pays.items()}
    typed |= answers("yes" if each else "no" for each in said)
    found, signal = results(OBSERVER, **typed), column("Was a signal", [typed])[0] == 1
    cut = 0.6 + log(0.4 * 13 / (0.6 * 10)) / 1.2
    for who, yes in ("your", said), ("ideal", column("Reading", [typed])[0] > cut):
        tally = Counter(zip(signal, yes, strict=True))
        counts = [tally[state, answer] for state in (True, False) for answer in (True, False)]
        z_hit, z_fa = (z((a + 0.5) / (a + b + 1)) for a, b in (counts[:2], counts[2:]))
        assert [found[f"{who}_{name}"] for name in OUTCOMES] == counts
        assert found[f"{who}_dprime"] == pytest.approx(z_hit - z_fa)
        assert found[f"{who}_criterion"] == pytest.approx(-(z_hit + z_fa) / 2)
        assert found[f"{who}_payoff"] == np.dot(counts, list(pays.values()))


@pytest.mark.parametrize(
    ("inputs", "ideal"),
    [({"dprime": -2, "payoff_hit": -10}, lambda x: x < -1), ({"dprime": 0}, lambda x: x == x),
     ({"payoff_hit": -30}, lambda x: x != x)],
)  # fmt: skip
def test_the_ideal_observer_plays_on_where_no_criterion_is_best(inputs, ideal):
    copies = [inputs | answers(["no"] * 40)]
    assert (column("Ideal said yes", copies) == ideal(column("Reading", copies))).all()


def test_a_game_without_signals_has_a_payoff_and_no_dprime():
    found = results(OBSERVER, prior=0, **answers(["yes"] + ["no"] * 39))
    assert (found["your_dprime"], found["ideal_criterion"]) == ("all Noise", "all Noise")
    assert (found["your_payoff"], found["ideal_payoff"]) == (190, 200)
    assert found["verdict"] == "The ideal observer earned 10 more on the same readings."


@pytest.mark.parametrize("given", [0, 1, 39])
def test_nothing_stored_depends_on_the_truth_until_the_last_answer(given):
    """With a d′ of 0 the prior changes the truth and the ideal answers, but not the readings."""
    book, compiled = made(OBSERVER)
    typed = {"dprime": 0} | answers(["yes"] * given)
    one, other = (books.stored(compiled.fill(typed | {"prior": p})) for p in (0.1, 0.9))
    differing = {cell for cell in one.keys() | other.keys() if one.get(cell) != other.get(cell)}
    assert differing == books.typed(book, {"prior": 0}).keys()


def test_nothing_stored_depends_on_the_payoffs_until_the_last_answer():
    book, compiled = made(OBSERVER)

    def differing(given):
        typed = answers(["yes"] * given)
        one, other = (books.stored(compiled.fill(typed | {"payoff_hit": p})) for p in (1, 90))
        return {cell for cell in one.keys() | other.keys() if one.get(cell) != other.get(cell)}

    assert differing(39) == books.typed(book, {"payoff_hit": 0}).keys() < differing(40)


def test_answers_count_as_people_type_them():
    typed = results(OBSERVER, **answers(["y", "N", "Yes", " no ", "YES"] * 8))
    chosen = results(OBSERVER, **answers(["yes", "no", "yes", "no", "yes"] * 8))
    assert typed["your_hits"] + typed["your_false_alarms"] == 24
    assert typed["your_dprime"] == chosen["your_dprime"]


def test_an_unclear_answer_is_pointed_out_and_holds_the_results_back():
    typed = answers(["yes"] * 40) | {"response_7": "not sure", "response_30": 1}
    found = results(OBSERVER, **typed)
    assert found["progress"].startswith("38 of 40 judged. Reading 7:")
    assert found["your_payoff"] == "?"
    assert list(books.stored(made(OBSERVER)[1].fill(typed)).values()).count("yes or no?") == 2


def plays(sheet):
    if sheet == COUNTS:
        yield from ({"misses": 0, "correction": each} for each in ("loglinear", "half", "none"))
        yield {"hits": 0, "misses": 0, "signal_name": "Buzz"}
        yield {"hits": "ten"}
    else:
        yield answers(["Y", " no", "maybe", 1, "n"])
        yield above(0.75)
        yield above(0, seed=77, dprime=3) | {"seed": 77, "dprime": 3, "payoff_miss": -2.5}
        yield above(1) | {"prior": 1}
        yield above(1) | {"seed": ""}


@pytest.mark.parametrize("sheet", [COUNTS, OBSERVER])
def test_a_chart_has_no_heights_without_places_for_them(sheet):
    """Spreadsheets would draw them at x = 1, 2, and so on."""
    for typed in plays(sheet):
        evaluate = CellValues([typed])
        for chart, _ in made(sheet)[0].pages[0].charts:
            for series in chart.series:
                x, y = (np.isnan(numbers(evaluate(data))) for data in (series.x, series.y))
                assert y[x].all(), (typed, chart.title, series.name)


@pytest.mark.parametrize("mode", ["native", "addin"])
@pytest.mark.parametrize("sheet", [COUNTS, OBSERVER])
def test_formualizer_agrees_after_inputs_and_answers_change(sheet, mode):
    book, compiled = made(sheet, mode)
    data = compiled.fill({})
    cells = books.formula_cells(data)
    for typed in plays(sheet):
        found = in_formualizer(data, cells, books.typed(book, typed))
        assert not books.differences(found, books.stored(compiled.fill(typed)), cells), typed


@pytest.mark.parametrize("sheet", [COUNTS, OBSERVER])
def test_libreoffice_agrees_after_inputs_and_answers_change(sheet, tmp_path):
    files = [made(sheet)[1].fill(typed) for typed in plays(sheet)]
    recalculated = in_libreoffice(list(map(books.with_wrong_values, files)), tmp_path)
    for data, found in zip(files, recalculated, strict=True):
        assert not books.differences(found, books.stored(data), books.formula_cells(data))


def test_at_the_defaults_ignoring_the_payoffs_costs_the_student():
    found = results(OBSERVER, **above(0.75))
    assert found["your_payoff"] < found["ideal_payoff"]
    assert found["ideal_criterion"] < found["your_criterion"]
