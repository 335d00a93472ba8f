"""The formula language beside a spreadsheet engine that shares no code with it."""

import re

import formualizer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlbayes import InputError
from xlbayes.formula.functions import FUNCTIONS
from xlbayes.questions.language import Scope, read
from xlbayes.questions.wording import Wording

COLUMNS = {"x": [3, 1, 4, 1.5, 9], "y": [1, 0, 1, 1, 0], "w": ["a", "B", "b", "c", "a"]}
FORMULAS = """
ABS(-2.5)+SIGN(-3)+INT(-2.5)+SQRT(2)+EXP(1)+LN(3)+LOG10(20)+LOG(8,2)+LOG(100)+PI()+POWER(2,0.5)
FACT(5)+COMBIN(10,3)+MOD(-7,3)
ROUND(2.5,0)+ROUND(-0.125,2)+ROUND(1250,-2)+ROUNDUP(0.121,2)+ROUNDDOWN(-0.129,2)
SUM(x)+10*COUNT(x)+100*COUNT(w)+MIN(x)/7+MAX(x)/11+PRODUCT(x)+SUMSQ(x)
AVERAGE(x)+10*MEDIAN(x)+100*STDEV(x)+1000*STDEVP(x)
VAR(x)+10*VARP(x)+100*STDEV.S(x)+STDEV.P(y)+VAR.S(y)/3+VAR.P(y)/7
SUM(1,2)+MAX(1,5,2)*MIN(4,3)+AVERAGE(1,2)
SUMPRODUCT(x,y)+CORREL(x,y)+INDEX(x,3)+CHOOSE(2,10,20)
COUNTIF(x,">=3")+10*COUNTIF(w,"b")+100*COUNTIF(y,1)+1000*COUNTIF(w,"<>a")
COUNTIFS(x,">"&1,y,1)+10*SUMIF(y,1,x)+100*SUMIF(x,"<4")+SUMIFS(x,y,0,w,"a")/7
AVERAGEIF(y,1,x)+10*AVERAGEIF(x,">1")+100*AVERAGEIFS(x,y,1,x,"<4")
NORMSDIST(1)+10*NORMSINV(0.2)+NORM.S.DIST(1,FALSE)+NORM.S.INV(0.9)+NORM.S.DIST(0.5,TRUE)/3
NORMDIST(1,2,3,TRUE)+10*NORM.DIST(1,2,3,FALSE)+NORMINV(0.2,5,2)+NORM.INV(0.7,1,3)/7
BINOMDIST(3,10,0.4,FALSE)+10*BINOM.DIST(3,10,0.4,TRUE)
BETADIST(0.3,2,5)+10*BETAINV(0.3,2,5)+BETA.INV(0.6,3,1)/7
IF(AND(1<2,OR(FALSE,2>=3)),1,2)+IF(NOT(1<>1),10,20)+IFERROR(1/0,100)+IF(ISNUMBER("a"),1000,0)
IF(IF("Yes"="yes","n = "&2.5,"")="N = 2.5",1,2)
""".strip().splitlines()
OLDER = {
    "BINOMDIST": "BINOM.DIST",
    "BETAINV": "BETA.INV",
    "BETADIST(0.3,2,5": "BETA.DIST(0.3,2,5,TRUE",
}


def scope():
    found = Scope(1, {"p": [0.12345]})
    for name, column in COLUMNS.items():
        found.values[name] = np.array([column], object if name == "w" else float)
    return found


def value(text):
    return scope().each(read(text, [*COLUMNS, "p"]))[0]


def in_a_spreadsheet(text):
    book = formualizer.Workbook()
    book.add_sheet("S")
    for at, (name, column) in enumerate(COLUMNS.items()):
        for row, cell in enumerate(column, 1):
            book.set_value("S", row, at + 1, cell)
        text = re.sub(rf"\b{name}\b", f"{'ABC'[at]}1:{'ABC'[at]}5", text)
    for older, newer in OLDER.items():
        text = text.replace(older, newer)
    book.set_formula("S", 9, 9, f"={text}")
    return book.evaluate_cell("S", 9, 9)


@pytest.mark.parametrize("text", FORMULAS)
def test_as_a_spreadsheet_has_it(text):
    assert value(text) == pytest.approx(in_a_spreadsheet(text), rel=1e-9)


def test_every_function_is_compared():
    assert FUNCTIONS.keys() <= set(re.findall(r"([A-Z][\w.]*)\(", "".join(FORMULAS)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SUM(x * y) / SUM(y)", 8.5 / 3), ("SUM(MAX(x, 2))", 20), ("SUM(AND(y = 1, x > 2))", 2),
        ('AVERAGE(IF(y = 1, x, ""))', 8.5 / 3), ("IF(0.1 + 0.2 > 0.3, 1, 2)", 2),
        ("ROUND(1.005, 2)", 1.01), ("BINOMDIST(0, 5, 0, FALSE)", 1), ("ROC_AUC(x, y)", 0.5),
        ("INDEX(BAYES_FREQ(1000, 0.2, 0.7, 0.05), 2, 3)", 40), ("IF(y = y, 1, 1/0) * 0 + 1", None),
        ("INDEX(BAYES_SEQ(0.5, {0.75, 0.75}), 2)", 0.9), ("SUM(SDT_HIT(0 * x, 0))", 2.5),
        ("INDEX(x, 6)", None), ("SUM(1 / y)", None), ("SUM(x * {1, 2})", None), ("RAND()", None),
        ("INDEX(BAYES_FREQ(9, 0.2, 0.7), 2, 5)", None), ("SUM(1,,2)", None), ("STDEV(1)", None),
    ],
)  # fmt: skip
def test_columns_and_tables(text, expected):
    if expected is None:
        with pytest.raises(InputError):
            value(text)
    else:
        assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{p}", "0.12345"), ("{p:0%}", "12%"), ("{p:0.00%}", "12.35%"), ("{-p/100:0.00}", "0.00"),
        ("{SUM(x)*1000:#,##0}", "18,500"), ("{p/7}", "0.0176357"), ("{p:0.0E+00}", "1.2E-01"),
        ('{IF(p > 0, "a: b", "")}', "a: b"), ("{1, 2} {H, T} {}", "{1, 2} {H, T} {}"),
        ("{SQRT(4)}", "2"),
    ],
)  # fmt: skip
def test_braces(text, expected):
    assert Wording(text, [*COLUMNS, "p"], ["p"]).each(scope()) == [expected]


@given(st.integers(-(10**6), 10**6), st.integers(0, 4))
def test_a_half_is_rounded_away_from_0(whole, decimals):
    half = f"{whole}5e-{decimals + 1}"
    away = (abs(whole) + 1) * (-1 if whole < 0 else 1)
    assert value(f"ROUND({half}, {decimals})") == pytest.approx(away / 10**decimals, rel=1e-12)
