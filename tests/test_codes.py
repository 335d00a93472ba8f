"""One rule for the same code, in files and in cells."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlbayes import roc_auc
from xlbayes.catalog.labels import label
from xlbayes.codes import code
from xlbayes.errors import InputError
from xlbayes.tables.columns import Codes

SAME = [
    ["1", "1.0", " 1", "01", "+1", "1e0", "1E0", "1,0", "1.", "TRUE", "true", "100%"],
    ["0", "-0", "0.00", "FALSE"],
    ["0.5", "0,5", ".5", "50%", "50 %", "5e-1"],
    ["-1", "−1", "-1.0"],
    ["100", "1e2"],
    ["1.234"],
    ["1,234"],
    ["1234"],
    ["Café", "CAFE\u0301 "],
    ["1_0"],
    ["10"],
]


def column(texts):
    return Codes.of("c", pl.Series(texts).cast(pl.Categorical))


@pytest.mark.parametrize("rule", [code, label])
def test_files_and_cells_agree(rule):
    found = [set(map(rule, spellings)) for spellings in SAME]
    assert [len(each) for each in found] == [1] * len(SAME)
    assert len(set.union(*found)) == len(SAME)


def test_text_in_a_cell_is_the_number_or_logical_value_that_it_spells():
    assert label("0,5") == label(0.5)
    assert label("−1") == label(-1)
    assert label("01") == label(True)
    assert [label(each) for each in ("", " ", "NaN")] == [None] * 3


@pytest.mark.parametrize("blank", [None, float("nan"), " "])
def test_a_cell_function_matches_labels_by_the_rule(blank):
    assert label(blank) is None
    assert roc_auc([4, 2, 3, 1, 9], [0.5, "0,5", "well", "Well", blank], "50%") == 0.75
    with pytest.raises(InputError, match="but they are 1, 'a', 'b'"):
        roc_auc([1, 2, 3, 4], [True, "a", "b", blank], "01")


def test_a_space_is_not_an_empty_cell_and_long_numbers_stay_apart():
    assert code(" ") == code("  ") != code("")
    assert code("1" * 40) != code("1" * 39 + "2")


def test_a_column_shows_its_own_spellings_in_natural_order():
    found = column(["p10", "TRUE", "p2", "007", "1.10", "0,5", "2.0", "2", "-3"])
    assert found.labels == ["-3", "0.5", "TRUE", "1.10", "2", "007", "p2", "p10"]
    assert column(["", " ", " "]).found() == "(empty) (1), (space) (2)"


@given(st.text("01,.e-+%aA ", max_size=6))
def test_a_code_is_its_own_code(text):
    assert code(code(text)) == code(text)
