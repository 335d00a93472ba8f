"""What students read in place of braces. The formats are a spreadsheet's."""

import math
import re

import pytest

from xlbayes.errors import InputError
from xlbayes.questions.language import Scope
from xlbayes.questions.wording import Wording, check_plain


def piece(text, exact=()):
    return Wording(text, ["p"], exact).pieces[1]


@pytest.mark.parametrize(
    ("text", "value", "said", "read"),
    [
        ("{p}", 1 / 3, "0.333333", 0.333333),
        ("{P + 0}", 12345.678, "12345.7", 12345.7),
        ("{p}", -1234567.8, "-1234568", -1234568),
        ("{p:0}", 2.5, "3", 3),
        ("{p: 0.00 }", 1.005, "1.01", 1.01),
        ("{p:0.0}", -0.04, "0.0", 0),
        ("{p:0%}", 0.995, "100%", 1),
        ("{p:0.0%}", 0.1234, "12.3%", 0.123),
        ("{p:#,##0}", 1234567.2, "1,234,567", 1234567),
        ("{p:0.0}", 1234.56, "1234.6", 1234.6),
        ("{p:0.00e+00}", 0.00012345, "1.23E-04", 0.000123),
    ],
)
def test_a_number_in_its_format(text, value, said, read):
    assert Wording(f"Is {text}?", ["p"]).each(Scope(1, {"p": [value]})) == [f"Is {said}?"]
    assert piece(text).number(value) == read
    assert math.isnan(piece(text).number(math.nan))


def test_only_a_drawn_variable_without_a_format_has_all_its_digits():
    wording = Wording("{p} {p + 0} {q} {p:0.0} {w} {w:0%}", ["p", "q", "w"], exact=["p"])
    scope = Scope(2, {"p": [0.12345678, 2], "q": [0.12345678, 3], "w": ["red", "blue"]})
    assert wording.each(scope) == [
        "0.12345678 0.123457 0.123457 0.1 red red",
        "2 2 3 2.0 blue blue",
    ]
    assert [piece(text, ["p"]).number(1 / 3) for text in ("{p}", "{p:0.0}")] == [1 / 3, 0.3]
    assert len(wording.formulas) == 6


def test_room_is_left_for_a_number_of_twelve_characters():
    assert len(Wording("Is {p}?", ["p"]).longest) == len("Is -1.23457E-10?")


@pytest.mark.parametrize("text", ["{1, 2}", "{H, T}", "{}", "{ 3 }", "{a: b}", "{1:0}", "an {x"])
def test_braces_that_are_plain_text(text):
    wording = Wording(text, ["p"])
    wording.check()
    check_plain(text, ["p"], "the title")
    assert (wording.each(Scope(2)), wording.longest) == ([text] * 2, text)


def test_a_function_needs_no_variable_and_a_colon_may_be_in_its_text():
    assert Wording('{sqrt (16)} {IF(1, "a:b", "c")}', []).each(Scope()) == ["4 a:b"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{priro}", "priro"),
        ("{priro:0%}", "priro"),
        ("{1 - priro}", "priro"),
        ("{SQROOT(4)}", "SQROOT"),
        ("{p:percent}", "has the format 'percent'"),
        ("{1, 2} and {P:0% of them", "{P:0% has no closing brace"),
    ],
)
def test_a_slip_in_braces_is_refused(text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        Wording(text, ["p"]).check()


@pytest.mark.parametrize("inside", ["p", "p, 2", "priro:0%", "2 * priro"])
def test_a_title_holds_no_formula(inside):
    with pytest.raises(InputError, match=re.escape(f"{{{inside}}} would be printed as it stands")):
        check_plain(f"Set {{{inside}}}", ["p"], "the title")


@pytest.mark.parametrize(
    ("text", "first", "last", "steps"),
    [
        ("{p}", "0.0", "0.000000000000000", 15),
        ("{p:0.0%}", "0.00%", "0.000000000000000%", 14),
        ("{p:#,##0.00}", "#,##0.000", "#,##0.000000000000000", 13),
    ],
)
def test_the_formats_that_are_suggested_add_a_digit_at_a_time(text, first, last, steps):
    *formats, whole = piece(text).finer
    assert (formats[0].format, formats[-1].format, len(formats)) == (first, last, steps)
    assert whole.text(1e-20 / 3) == "3.333333333333333E-21"


@pytest.mark.parametrize(
    ("text", "advice", "unrounded"),
    [
        ("{ p / 2 :0%}", "{p / 2:0.0%}", 0.625),
        ("{2 * ROUND(p, 0)}", "{2 * ROUND(p, 0)} without rounding, in the format 0.0%", 2.5),
        ("{INT(p):0}", "{INT(p):0} without rounding, in the format 0.0%", 1.25),
    ],
)
def test_how_to_mend_a_number_that_is_shown_too_coarsely(text, advice, unrounded):
    assert piece(text).mend("0.0%") == advice
    assert Scope(1, {"p": [1.25]}).each(piece(text).unrounded) == [unrounded]
