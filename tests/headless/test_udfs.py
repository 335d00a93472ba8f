"""Every function through xlwings' own CallUDF and converters."""

import re
from datetime import datetime
from decimal import Decimal

import pytest
from openpyxl.utils import FORMULAE

from tests.headless.cases import BLANK, OMITTED, agree, cases, each_function, engine
from tests.headless.windows import COM_ERRORS, MISSING, call_udf, wizard
from tests.support import FISHER
from xlbayes.engine import CATALOGUE

VBA_WORDS = """
and any array as attribute boolean byref byte byval call case cdate circle close const
currency date debug decimal declare dim do double each else elseif empty end enum eqv erase error
event exit false fix for format friend function get global gosub goto if imp implements in input int
integer is lbound len let like line lock long loop lset me mod name new next not nothing null object
on open option optional or paramarray preserve print private property pset public put redim rem
resume return rset scale seek select set sgn shared single spc static step stop string sub tab then
time to true type typeof ubound unlock until variant wend while with write xor caller"""


def to_com(value):
    if isinstance(value, list):
        return tuple(map(to_com, value))
    if isinstance(value, str):
        return {OMITTED: MISSING, BLANK: None, **COM_ERRORS}.get(value, value)
    return float(value) if type(value) is int else value


@pytest.fixture
def cell(excel):
    def call(name, *args):
        padded = [*args, *[OMITTED] * (len(CATALOGUE[name].parameters) - len(args))]
        return excel(call_udf, name, to_com(padded))

    return call


@each_function
def test_the_table_of_cases(cell, function):
    for case in cases(function):
        assert agree(cell(case.name, *case.args), case.expected), case


def test_a_column_against_a_row_is_a_grid(cell):
    expected = [[engine("SDT_HIT", d, c) for c in (0, 1, 2)] for d in (1, 2)]
    assert agree(cell("SDT_HIT", [[1], [2]], [[0, 1, 2]]), expected)
    assert cell("SDT_HIT", [[1], [2]], [[0], [1], [2]]) == "#VALUE!"


@pytest.mark.parametrize("error", COM_ERRORS)
def test_an_error_passes_through(cell, error):
    assert cell("SDT_HIT", error, 0) == ("#VALUE!" if error in ("#SPILL!", "#CALC!") else error)


def test_currency_is_a_number_and_a_date_is_not(cell):
    assert cell("SDT_CUT", Decimal("1.5"), 0) == 0.75
    assert cell("SDT_CUT", datetime(2020, 1, 1), 0) == "#VALUE!"


@pytest.mark.parametrize("row", FISHER)
def test_fishers_table(cell, row):
    prior, payoffs, *expected = row
    c = cell("EU_CRITERION", 2, prior, *payoffs)
    found = [c, *(cell(name, 2, c, prior, *payoffs) for name in ("EU_VALUE", "EU_VARIANCE"))]
    found += [cell("SDT_POST", 2, c, prior), cell("EU_RISK_CRITERION", 2, prior, *payoffs)]
    assert found == pytest.approx(expected, rel=1e-9)


def test_the_wizard_has_help_for_everything(excel):
    registered, vba = excel(wizard)
    assert registered.keys() == CATALOGUE.keys()
    for name, entry in registered.items():
        assert f"Function {name}(" in vba
        for text in [entry["ret"]["doc"], *(arg["doc"] for arg in entry["args"])]:
            assert 20 < len(text) <= 255, (name, text)
            assert not text.startswith(("Positional argument", "Python function"))


@each_function
def test_names_are_safe_in_excel_and_vba(function):
    assert function.name not in FORMULAE
    names = [function.name.lower(), *(p.name for p in function.parameters)]
    assert len(set(names)) == len(names)
    for name in names:
        assert re.fullmatch("[a-z][a-z0-9_]*", name)
        assert name not in VBA_WORDS.split()
        assert not re.fullmatch(r"[a-z]{1,3}\d+|r\d*(c\d*)?|c\d*", name), "it looks like a cell"
