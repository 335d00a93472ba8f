"""A column's name may hold the sign that parts it from a value."""

import polars as pl
import pytest

from xlbayes import analyze
from xlbayes.analysis.options.parameters import Condition, equation, sides

NAME = "WFNS>=4"
TRIALS = pl.DataFrame(
    {"stimulus": ["old"] * 4 + ["new"] * 4, "said": ["old"] * 3 + ["new"] * 5, NAME: ["a", "b"] * 4}
)


def counts(data, response="said", **keywords):
    result = analyze.trials(data, stimulus="stimulus", signal="old", response=response, **keywords)
    return result.tables["results"].select("hits", "misses", "false_alarms").row(0)


@pytest.mark.parametrize("column", [NAME, "a<b", "plain", "wow!", "x [mm]"])
@pytest.mark.parametrize("value", ["1", "", "<=5", "=x"])
def test_an_equation_is_read_back(column, value):
    typed = equation(column, value)
    assert sides(typed) == Condition.of(typed) == (column, "=", value)


@pytest.mark.parametrize("given", [{NAME: "a"}, f"[{NAME}]=a"])
def test_keys_are_swapped(given):
    assert counts(TRIALS, swap_keys=given) == (1, 3, 2)


def test_a_value_is_missing():
    data = TRIALS.select("stimulus", pl.Series(NAME, ["late", "old", "old", *["new"] * 5]))
    assert counts(data, NAME, missing={NAME: "late"}) == (2, 1, 0)
