"""Numbers as people write them: one that is typed, and a column of them."""

import numpy as np
import polars as pl
import pytest

from xlbayes import AmbiguityError, InputError, numerals
from xlbayes.codes import code, has_odd_case, unused
from xlbayes.tables.numbers import Notation, Texts, as_written, blank, numbers

NAN = float("nan")


def texts(cells, missing=(), decimal_comma=False):
    return Texts(pl.Series(cells.split("|")), missing, decimal_comma, "row {}".format)


@pytest.mark.parametrize(
    ("cells", "said", "values", "unit"),
    [
        (" 1 |−2|1e3|NA|None|", {}, [1, -2, 1000, NAN, NAN, NAN], ""),
        ("1|nan", {}, [1, NAN], ""),
        ("0,5|1,250", {}, [0.5, 1.25], ""),
        ("50%|7,5 %|5\u00a0%|6\u202f%|0|", {}, [50, 7.5, 5, 6, 0, NAN], "%"),
        ("50%|20", {"bare": "percent"}, [50, 20], "%"),
        ("57.3%|0.2", {"bare": "fraction"}, [0.573, 0.2], ""),
        ("1,234|−1,234,567.5|7", {"thousands": "comma"}, [1234, -1234567.5, 7], ""),
        ("1.234|1.234,5|7", {"thousands": "point"}, [1234, 1234.5, 7], ""),
        ("1.234|980", {"thousands": "point"}, [1234, 980], ""),
        ("1.234|0.5", {"thousands": "point"}, [1.234, 0.5], ""),
        ("1,234|0.5|980", {"thousands": "none"}, [1.234, 0.5, 980], ""),
        ("2.125|21", {}, [2.125, 21], ""),
        ("1.250|980|1000", {}, [1.25, 980, 1000], ""),
        ("1.250|980|0.5", {}, [1.25, 980, 0.5], ""),
        ("1.250|" * 100 + "980|0.5", {}, [1.25] * 100 + [980, 0.5], ""),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_column_is_read_as_it_was_written(cells, said, values, unit):
    found = as_written(texts(cells), Notation(**said))
    np.testing.assert_equal((found.values, found.unit), (values, unit))


@pytest.mark.parametrize(
    ("cells", "missing", "values"),
    [
        ("1|99|99.0", ["99"], [1, NAN, NAN]),
        ("0,5|-9.0|Skip", ["-9", "skip"], [0.5, NAN, NAN]),
        ("99%|99", ["99"], [0.99, NAN]),
        ("0.5|50%", ["50%"], [0.5, NAN]),
        ("1.250|999", ["999"], [1.25, NAN]),
        ("57.3%|12.3456789012345%", [], [0.573, 0.123456789012345]),
    ],
)
def test_missing_codes_say_nothing_of_how_the_others_are_written(cells, missing, values):
    np.testing.assert_equal(numbers(texts(cells, missing)), values)


def test_semicolons_settle_a_decimal_comma():
    assert list(numbers(texts("1,250|2,500", decimal_comma=True))) == [1.25, 2.5]


@pytest.mark.parametrize(
    ("cells", "evidence", "answers"),
    [
        ("7|1,250|2,500", "row 1 is '1,250', where", "thousands=comma thousands=none"),
        ("0,5|0.5", "row 0 is '0,5', but row 1 is '0.5'.", "thousands=none"),
        ("1,250|0.5", "but row 1", "thousands=comma thousands=none"),
        ("0,5|1.250", "but row 1", "thousands=point thousands=none"),
        ("7|1,234,567", "row 1 is '1,234,567'.", "thousands=comma"),
        ("1.234,5", "row 0 is '1.234,5'.", "thousands=point"),
        ("4|1.000|10", "row 1 is '1.000', but row 2 is '10'.", "thousands=point thousands=none"),
        ("-1.250|500.000||-999", "but row 3 is '-999'.", "thousands=point thousands=none"),
        (
            "5%|9|9",
            "row 1 is '9', but 1 other row of that column has",
            "bare=percent bare=fraction missing=9",
        ),
        (
            "5%|6%|0|9|8",
            "row 3 is '9', but 2 other rows of that column have",
            "bare=percent bare=fraction",
        ),
    ],
)
def test_what_could_be_read_in_two_ways_is_asked_about(cells, evidence, answers):
    with pytest.raises(AmbiguityError) as asked:
        numbers(texts(cells), Notation())
    assert evidence in asked.value.evidence
    expected = [dict([each.split("=")]) for each in answers.split()]
    assert [each.options for each in asked.value.readings] == [*expected, {}]
    assert asked.value.readings[-1].meaning.startswith("Something else")
    with pytest.raises(AmbiguityError, match="Whichever it is") as asked:
        numbers(texts(cells))
    assert [each.options for each in asked.value.readings] == [{}] * (len(expected) + 1)


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        *((each, "not a number") for each in ("fast", "inf", "%", "1,23,4", "##")),
        *((each, "a spreadsheet's error") for each in ("#DIV/0!", "#NV", "###", "Err:502")),
    ],
)
def test_a_cell_that_is_no_number_is_named_with_the_way_to_leave_it_out(cell, words):
    with pytest.raises(InputError, match=f"^row 1 is '{cell}', .*{words}.*missing='{cell}'"):
        numbers(texts(f"1|{cell}|other"))
    assert np.isnan(numbers(texts(f"1|{cell}", [cell]))[1])


def test_the_usual_spellings_of_a_missing_value():
    usual = ["", " ", " NA ", "n/a", "#N/A", "<NA>", "NaN", "NULL", "#NULL!", ".", "[]", "None"]
    assert list(blank(pl.Series([*usual, "none", "0", "-"]))) == [True] * 12 + [False] * 3


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1.000", [1, 1000]),
        ("−1,250", [-1.25, -1250]),
        ("0.250", [0.25]),
        ("1.000,5", [1000.5]),
        (" 1\u00a0234 567.5", [1234567.5]),
        ("12'345", [12345]),
        ("1.234.5", []),
        ("many", []),
    ],
)
def test_every_number_that_typed_text_could_mean(typed, meant):
    assert numerals.readings(typed) == meant


def test_a_number_is_written_so_that_it_has_one_reading():
    written = map(numerals.beyond_doubt, [1.234, 0.234, 1234.0, 1.5])
    assert list(written) == ["1.2340", "0.234", "1234", "1.5"]
    assert [numerals.in_doubt(each) for each in ("−1,234", "1,234 %", "0,234")] == [1, 1, 0]


def test_identifiers_that_look_like_numbers_are_not_worked_out():
    assert [code(each) for each in ("1E23", "1E234")] == ["1" + "0" * 23, "1e234"]
    assert [code("0" * zeros + "7") for zeros in (26, 27)] == ["7", "0" * 27 + "7"]
    assert code("−X") == "-x"


def test_letter_case_carries_meaning_only_where_it_is_odd():
    assert not any(map(has_odd_case, ["easy", "Easy 2", "EASY_hard", "NoGo", "Émile", "漢字"]))
    assert all(map(has_odd_case, ["aB", "easy R_3xYz"]))


def test_a_name_that_is_taken_gets_the_next_number():
    assert [unused(each, {"a", "b", "b_2"}) for each in "ABC"] == ["A_2", "B_3", "C"]
