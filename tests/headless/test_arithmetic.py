"""The templates' formulas beside real LibreOffice, where binary error could change a result."""

import io
import math
import random
import re
from decimal import Decimal

import openpyxl

from tests.headless.engines import in_libreoffice
from xlbayes.questions.language import Scope, read

COMPARISONS = ["=", "<>", "<", "<=", ">", ">="]
ROWS = 12  # of a column that a formula may use as x


class Formulas:
    """Random formulas of short decimals whose exact value is at an edge, or just beside one."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def decimal(self, places=None):
        places = self.pick([1, 2, 2, 3]) if places is None else places
        return Decimal(self.random.randint(1, self.pick([1, 1, 10]) * 10**places)).scaleb(-places)

    def giving(self, value, depth=None):
        """A calculation whose exact result is `value`."""
        depth = self.pick([1, 1, 2]) if depth is None else depth
        if not depth:
            return f"({value:f})"
        other, scale = self.decimal(), self.pick([10, 100, 1000, 20, 50])
        left, rest = self.pick(
            [
                (value - other, f"+{other}"),
                (value + other, f"-{other}"),
                (value * other, f"/{other}"),
                (value / scale, f"*{scale}"),
            ]
        )
        return f"({self.giving(left, depth - 1)}{rest})"

    def near(self, value):
        return self.giving(
            value + self.pick([0, 0, 0, 1, -1]) * Decimal(self.pick(["1e-3", "1e-9"]))
        )

    def whole(self, low, high):
        return Decimal(self.random.randint(low, high))

    def each_kind(self):
        """Pairs of a formula and the column that it calls x."""
        a, b, sign = self.decimal(), self.decimal(), self.pick(COMPARISONS)
        places, either = self.pick([-1, 0, 1, 2, 3]), self.pick([1, -1])
        step = self.whole(-300, 300).scaleb(-places)
        half = step + Decimal(5).scaleb(-places - 1)
        rate = self.whole(1, 99) / 100
        column = [self.decimal(1) for _ in range(ROWS)]
        formulas = [
            f"IF({self.near(a)}{sign}{self.giving(a)},1,0)",
            f"IF({self.near(a)}-{a}{sign}0,1,0)",
            f"SIGN({self.near(a)}+{self.giving(-a)})",
            f"INT({self.near(self.whole(-100, 100))})",
            f"MOD({self.near(b * self.whole(-20, 20))},{b * either})",
            f"ROUND({self.near(half)},{places})",
            f"ROUNDUP({self.near(step)},{places})",
            f"ROUNDDOWN({self.near(step)},{places})",
            f"ROUND(PI(),{self.giving(self.whole(1, 6))})",
            f'{self.near(a * either)}&""',
            f'({a}/{b}*1E{self.whole(-20, 20)})&""',
            f"CHOOSE({self.near(self.whole(2, 3))},10,20,30)",
            f"INDEX(x,{self.near(self.whole(2, ROWS))})",
            f"FACT({self.giving(self.whole(2, 9))})",
            f"COMBIN({self.giving(self.whole(6, 30))},{self.giving(self.whole(2, 4))})",
            f"BINOMDIST({self.giving(self.whole(2, 8))},{self.giving(self.whole(10, 30))},0.3,1)",
            f'COUNTIF(x,"{sign}"&{self.near(column[0])})',
            f"SUMIF(x,{self.near(column[0])})",
            f"SIGN(SUM({-a - b},{a},{b}))",
            f"INT(SUM(x)*10)+SIGN(SUM(x)-{sum(column)})/2",
            f"IF(AVERAGE(x)*{ROWS}{sign}{sum(column)},1,0)",
            f"SIGN(STDEV({a},{a},{a}))",
            f"SIGN(SDT_CRITERION({rate},{1 - rate}))",
        ]
        return [(formula, list(map(float, column))) for formula in formulas]


def in_the_key(formula, column):
    scope = Scope(1, {"x": column})
    scope.values["x"] = scope.values["x"].T
    (value,) = scope.each(read(formula, ["x"]), strict=False)
    return value


def in_a_spreadsheet(cases, folder):
    """A student works the criterion out as a textbook has it."""
    book = openpyxl.Workbook()
    for row, (formula, column) in enumerate(cases, 1):
        if "SDT_CRITERION" in formula:
            hit, false_alarm = formula.removeprefix("SIGN(SDT_CRITERION(").rstrip(")").split(",")
            formula = f"SIGN(-(NORMSINV({hit})+NORMSINV({false_alarm}))/2)"
        cells = f"B{row}:M{row}"
        book.active.append(["=" + formula.replace("(x", f"({cells}"), *column])
    book.save(data := io.BytesIO())
    (found,) = in_libreoffice([data.getvalue()], folder)
    return [found["Sheet", row, 1] for row in range(1, len(cases) + 1)]


def differences(seed, rounds, folder):
    formulas = Formulas(seed)
    cases = [case for _ in range(rounds) for case in formulas.each_kind()]
    return [
        (case[0], ours, theirs)
        for case, theirs in zip(cases, in_a_spreadsheet(cases, folder), strict=True)
        if not is_same(ours := in_the_key(*case), theirs)
    ]


def is_same(ours, theirs):
    if isinstance(ours, str) or isinstance(theirs, str):
        return ours == re.sub(r"(E[+-])0(\d\d)", r"\1\2", str(theirs))  # it writes 1E+020
    return math.isclose(ours, theirs, rel_tol=1e-12)


def test_formulas_at_the_edges_give_what_libreoffice_gives(tmp_path):
    assert differences(1, 100, tmp_path) == []
