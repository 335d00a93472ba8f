"""What the sheets of the Bayes lesson show, against values worked out apart from them."""

from fractions import Fraction
from functools import cache
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.headless import books
from tests.headless.cells import Sheet
from tests.headless.engines import in_formualizer
from tests.support import load, named
from xlbayes.generator.build import workbook
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.formulas import formulas
from xlbayes.workbook.values import CellValues

COUNTS = "true_positives", "false_negatives", "false_positives", "true_negatives"


@cache
def made(name):
    book = Generator(Template(lesson="bayes", sheets=[name])).book
    return book, CompiledWorkbook(book)


def sheet(name, **inputs):
    return Sheet(made(name)[1].fill(inputs), name)


def shown(page, *names):
    return [named(page, name).value for name in names]


def column(page, header):
    """The numbers under that header in the workings."""
    (cells,) = (cells[3:] for cells in page.columns if cells[2] == header)
    return [value for value in cells if isinstance(value, int | float)]


def dots(page):
    return [len(column(page, f"Group {n}")) for n in (1, 2, 3, 4)]


def caption(page):
    return next(value for value in page.rows[27] if str(value).startswith("Each dot"))


def pieces(*pairs):
    """Evidence's inputs: these rows, and the others empty."""
    rows = [*pairs, *[("", "")] * (20 - len(pairs))]
    return {
        f"{name}_{number}": value
        for number, pair in enumerate(rows, 1)
        for name, value in zip(("p_if_true", "p_if_false"), pair, strict=True)
    }


def test_the_tree_and_the_icons_count_the_same_cases():
    page = sheet(
        "Bayes",
        event="defect",
        evidence="alarm",
        prior=0.12,
        p_if_true=11 / 12,
        p_if_false=3 / 88,
    )
    counts = shown(page, *COUNTS)
    assert counts == pytest.approx([110, 10, 30, 850])
    assert dots(page) == [110, 10, 30, 850]
    assert shown(page, "posterior", "posterior_negative") == pytest.approx([11 / 14, 1 / 86])
    assert named(page, "posterior").offset(0, -1).value == "P(defect | alarm)"


def test_impossible_evidence_is_said_in_words():
    assert shown(sheet("Bayes", p_if_true=0, p_if_false=0), "posterior") == ["cannot occur"]


def test_the_shortcuts_and_their_warning():
    page = sheet("Shortcuts")
    found = shown(
        page, "pros", "cons", "pros_cons", "average_loss", "pros_cons_loss", "pros_cons_gamble_loss"
    )
    assert found == pytest.approx([0.9, 0.85, 18 / 35, 5 / 9, 0, 7 / 9 - 0.6])
    assert not named(page, "warning").value
    assert "Avoid" in named(sheet("Shortcuts", prior=0.1, utility=0.1), "warning").value


def test_evidence_comes_back_from_near_certainty_and_skips_empty_rows():
    inputs = {"p_if_true_10": "", "p_if_false_10": ""}
    for n in range(1, 10):
        inputs |= {
            f"p_if_true_{n}": 0.9,
            f"p_if_false_{n}": 1e-4,
            f"p_if_true_{n + 10}": 1e-4,
            f"p_if_false_{n + 10}": 0.9,
        }
    page = sheet("Evidence", **inputs)
    assert shown(page, "posterior_9", "posterior") == pytest.approx([1, 0.2])
    assert not any(shown(page, "posterior_10", "posterior_20"))
    assert "needs both" in sheet("Evidence", p_if_true_4=0.5)["B3"].value


@pytest.mark.parametrize(
    ("page", "name", "textbook"),
    [
        ("Bayes", "p_evidence", "prior*p_if_true+(1-prior)*p_if_false"),
        ("Bayes", "posterior", "prior*p_if_true/p_evidence"),
        ("Bayes", "likelihood_ratio", "p_if_true/p_if_false"),
        ("Bayes", "posterior_odds", "prior_odds*likelihood_ratio"),
        ("Shortcuts", "weighted", "MIN(0.66*prior+0.41*p_if_true,1)"),
        ("Shortcuts", "pros_cons", "pros/(pros+cons)"),
        ("Evidence", "odds_20", "odds_before_20*ratio_20"),
        ("Evidence", "posterior", "posterior_odds/(1+posterior_odds)"),
    ],
)
def test_a_result_reads_like_the_textbook(page, name, textbook):
    written = {cell.name: texts[0] for cell, texts in formulas(made(page)[0].pages[0], "native")}
    assert f",{textbook}," in written[name]


def test_the_recession_forecast_in_odds():
    expected = {
        "p_evidence": 0.18,
        "p_no_evidence": 0.82,
        "prior_odds": 1 / 4,
        "likelihood_ratio": 14,
        "likelihood_ratio_negative": 6 / 19,
        "posterior_odds": 140 / 40,
        "posterior_odds_negative": 60 / 760,
    }
    assert shown(sheet("Bayes"), *expected) == pytest.approx(list(expected.values()))


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({"p_if_false": 0}, [0.25, "infinite", "infinite", 1]),
        ({"prior": 1}, ["infinite", 14, "infinite", 1]),
        ({"p_if_true": 0}, [0.25, 0, 0, 0]),
        ({"prior": 0, "p_if_false": 0}, [0, "infinite", "cannot occur", "cannot occur"]),
        ({"prior": 1, "p_if_true": 0}, ["infinite", 0, "cannot occur", "cannot occur"]),
    ],
)
def test_odds_that_are_no_number_are_said_in_words(inputs, expected):
    names = "prior_odds", "likelihood_ratio", "posterior_odds", "posterior"
    assert shown(sheet("Bayes", **inputs), *names) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("population", "drawn", "scale"),
    [
        (100, [14, 6, 4, 76], "one case"),
        (1500, [105, 45, 30, 570], "2 cases"),
        (1_000_000, [140, 60, 40, 760], "1000 cases"),
    ],
)
def test_the_dots_and_their_caption_follow_the_population(population, drawn, scale):
    page = sheet("Bayes", population=population)
    shares = [0.14, 0.06, 0.04, 0.76]
    assert shown(page, *COUNTS) == pytest.approx([population * each for each in shares])
    assert dots(page) == drawn
    assert caption(page) == f"Each dot is {scale}."


def test_a_fraction_of_a_case_asks_for_a_larger_population():
    assert "raise the population" in caption(sheet("Bayes", prior=0.0001))


def test_the_screening_template_has_whole_people_and_three_tests():
    book = load(workbook(books.SOURCES["rare-disease-screening"]))
    assert shown(book["Bayes"], *COUNTS) == pytest.approx([475, 25, 3980, 95_520])
    ill, well = 0.005 * 0.95 * 0.9 * 0.4, 0.995 * 0.04 * 0.02 * 0.9
    assert shown(book["Evidence"], "posterior") == pytest.approx([ill / (ill + well)])


def test_the_priors_that_bayes_would_need():
    found = shown(sheet("Shortcuts"), "threshold", "gamble_threshold")
    assert found == pytest.approx([1 / 15, 3 / 31])


def test_the_path_goes_as_far_as_the_evidence():
    page = sheet("Evidence")
    assert shown(page, "ratio_1", "odds_1", "likelihood_ratio", "posterior_odds") == pytest.approx(
        [7 / 3, 7 / 12, 2.8, 0.7]
    )
    assert set(column(page, "Piece")) == {0, 1, 2, 3}
    assert column(page, "Posterior")[:5] == pytest.approx([0.2, 7 / 19, 7 / 11, 7 / 17, 7 / 17])
    assert column(sheet("Evidence", **pieces(*[(0.6, 0.5)] * 20)), "Piece") == list(range(21))


tenths = st.integers(0, 10).map(lambda count: Fraction(count, 10))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(tenths, st.lists(st.none() | st.tuples(tenths, tenths), max_size=20))
def test_the_chain_of_odds_is_bayes_theorem_in_exact_fractions(prior, rows):
    def exact(rows):
        used = [row for row in rows if row]
        true, false = prior * prod(a for a, _ in used), (1 - prior) * prod(b for _, b in used)
        return float(true / (true + false)) if true + false else "cannot occur"

    inputs = pieces(*(map(float, row) if row else ("", "") for row in rows))
    evaluate = CellValues([inputs | {"prior": float(prior)}])
    found = {cell.name: evaluate(cell)[0, 0] for cell in made("Evidence")[0].pages[0].cells}
    assert found["posterior"] == pytest.approx(exact(rows))
    for number, row in enumerate(rows, 1):
        assert found[f"posterior_{number}"] == pytest.approx(exact(rows[:number]) if row else "")


@pytest.mark.parametrize(
    ("name", "inputs"),
    [
        ("Bayes", {"population": 12_345, "prior": 0.0001}),
        ("Bayes", {"population": 1, "prior": 1, "p_if_true": 0}),
        ("Bayes", {"p_if_false": 0}),
        ("Shortcuts", {"prior": 0.3, "utility": 0.5, "shortcut": "weighted"}),
        ("Evidence", pieces()),
        ("Evidence", pieces((0.5, 0), ("", ""), (0.2, 0.4), (0, 0.5), (0.3, 0.3))),
        ("Evidence", pieces(*[(0.6, 0.5)] * 20)),
        ("Evidence", pieces(*[(1, 1e-20)] * 20)),
        ("Evidence", {"p_if_true_4": 0.5}),
    ],
)
def test_an_independent_engine_agrees_after_inputs_change(name, inputs):
    book, compiled = made(name)
    data = compiled.fill({})
    cells = books.formula_cells(data)
    found = in_formualizer(data, cells, books.typed(book, inputs))
    assert not books.differences(found, books.stored(compiled.fill(inputs)), cells)
