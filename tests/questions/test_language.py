"""A template's formulas: their values for each student, and why one has none."""

import math
import re

import numpy as np
import pytest

from xlbayes.errors import InputError
from xlbayes.questions.language import Issued, Scope, StudentError, names_in, read

VALUES = {"x": [4, 0, 9], "colour": ["red", "blue", "red"], "same": [7]}


def each(formula, scope=None, **options):
    scope = scope or Scope(3, VALUES)
    return scope.each(read(formula, scope.values), **options)


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("X + same", [11, 7, 16]),
        ("IF(True, x, 1) + IF(FALSE, 100, 0)", [4, 0, 9]),
        ('IF(x > 0, colour, "none")', ["red", "none", "red"]),
        ("INDEX({5, 6, 7}, 2)", [6, 6, 6]),
    ],
)
def test_a_value_for_each_student(formula, values):
    assert each(formula) == values


def test_a_variable_may_be_named_true_and_no_answer_is_minus_0():
    assert each("TRUE + false", Scope(1, {"True": [5]})) == [5]
    assert str(each("-x")) == "[-4.0, 0.0, -9.0]"


def test_each_rand_is_a_draw_of_its_own_and_whole_numbers_reach_both_ends():
    formula = read("RANDBETWEEN(3, 6) + 0 * RAND()", owner="die")
    draws = sorted(names_in(formula))
    assert draws == ["RAND(die,0)", "RAND(die,1)"]
    scope = Scope(5, dict.fromkeys(draws, (0, 0.24, 0.25, 0.75, 0.999)))
    assert scope.each(formula) == [3, 3, 4, 6, 6]


@pytest.mark.parametrize(
    ("formula", "owner", "words"),
    [
        ("RAND()", "", "only in a variable or a data column"),
        ("RAND(1)", "v", "RAND"),
        ("ROW(1)", "v", "ROW"),
        ("RANDBETWEEN(1)", "v", "RANDBETWEEN"),
        ("RANDBETWEEN(1, 2, 3)", "v", "RANDBETWEEN"),
        ("INDEX({1, 2})", "", "INDEX"),
        ("INDEX({1, 2}, 1, 1, 1)", "", "INDEX"),
        ("SDT_SUMMARY(8, 2, 3, 7)", "", "Pick one: INDEX(SDT_SUMMARY("),
    ],
)
def test_a_formula_that_cannot_be_read(formula, owner, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(formula, owner=owner)


@pytest.mark.parametrize(
    ("formula", "rows", "words"),
    [
        ("{1, 2}", 1, "several values (2) where one is needed"),
        ("{1, 2}", 3, "several values (2) where there are 3 rows"),
        ("{1, 2} + {1, 2, 3}", 3, "columns of different lengths"),
    ],
)
def test_a_formula_with_the_wrong_number_of_values(formula, rows, words):
    with pytest.raises(InputError, match=re.escape(words)):
        Scope().rows(read(formula), rows)


@pytest.mark.parametrize(
    ("formula", "student", "words"),
    [
        ("1 + same / x", 1, "division by 0"),
        ("SUM({1, 2} / x)", 1, "division by 0"),
        ("1 + 2 * colour", 0, "has 'red' where it needs one number"),
        ("IF(x > 0, 1, 2 * colour)", 1, "has 'blue' where"),
        ("IF(x = 0, 2 * colour, 1 / x)", 1, "has 'blue' where"),
        ("IF(x > 0, 1 / x, 2 * colour)", 1, "has 'blue' where"),
        ("IF(x = 0, 1 / x, IF(x > 0, 1, 2 * colour))", 1, "division by 0"),
        ("SUM(IF({1, 0} > 0, 1, 2 * colour))", 0, "has 'red' where"),
        ("1 + BAYES_POST(x / 8, 0.8, 0.1)", 2, "1.125"),
    ],
)
def test_the_first_student_without_a_value_and_the_reason(formula, student, words):
    with pytest.raises(StudentError, match=words) as refusal:
        each(formula)
    assert refusal.value.student == student
    assert math.isnan(each(formula, strict=False)[student])


def test_some_students_keep_their_own_values_and_a_branch_changes_none():
    scope = Scope(3, VALUES)
    assert each("x + same", scope.some_of([2, 2, 0])) == [16, 16, 11]
    assert each("x", Scope(2, {"x": [1, 2]}).some_of([1])) == [2]
    (branch := scope.branch()).values["x"] = np.array([[1.0]])
    assert (each("x + same", branch), each("x", scope)) == ([8, 8, 8], [4, 0, 9])


def test_an_older_set_keeps_the_binary_arithmetic_of_what_it_showed():
    """In binary, 0.29 × 100 is just under 29, and 0.1 + 0.2 is 2⁻⁵⁴ above 0.3."""
    scope = Scope(2, {"x": [0.29, 0.5]})
    shown = Issued(2, lambda _: True, [read("INT(x * 100)", ["x"]).key])
    scope.issued = shown.of(scope)
    assert each("INT(100 * x)", scope) == [29, 50]
    assert each("INT(x * 100) + 1", scope.branch()) == [29, 51]
    assert each("INT(x * 100)", scope.some_of([1, 0, 0])) == [50, 28, 28]
    assert each("1 / (0.1 + 0.2 - 0.3)", scope) == [2**54] * 2
    assert math.isnan(each("1 / (0.1 + 0.2 - 0.3)", scope, strict=False)[0])
