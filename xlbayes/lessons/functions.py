"""The lesson `functions`: a live example of each function that a formula mode supports."""

from dataclasses import replace
from functools import reduce
from itertools import groupby
from operator import and_
from typing import Any

import numpy as np

from xlbayes.catalog import CellFunction, cells, help, lambdas
from xlbayes.engine import CATALOGUE
from xlbayes.formula.evaluate import Values
from xlbayes.formula.expr import IF, Num, Op
from xlbayes.formula.sheet import if_error, is_number
from xlbayes.lessons.lesson import Lesson, Sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Whole
from xlbayes.workbook.page import Formulas, Page

_NAME, _FIELD, _RESULT, _FIRST_ARGUMENT = 2, 3, 4, 5
_RESULT_LOOK = style.RESULT.showing("#,##0.0000")
_SMALL = replace(style.HEADER, wrap=False, shrink=True, size=9)
_MOST_ROWS = 10  # of a result


def _page(formulas: Formulas) -> Page:
    shown = [each for each in CATALOGUE.values() if each.closed_form or formulas == "addin"]
    page = Page(
        "Functions", "Functions", [340, 96, 88, *[94] * max(len(each.example) for each in shown)]
    )
    page.long = True
    page.paragraph("Change a yellow cell, or select a result to see its formula.", style.LEAD)
    for subject, group in groupby(shown, help.subject):
        page.gap()
        page.paragraph(subject, style.HEADING)
        for function in group:
            _example(page, function, formulas)
    return page


def _example(page: Page, function: CellFunction, formulas: Formulas) -> None:
    top = page.row + 1
    page.put(top - 1, _NAME, function.name, replace(style.LABEL, bold=True))
    page.put(top - 1, _RESULT, "Result", _SMALL)
    page.put(top, _NAME, help.summary(function), style.NOTE, down=2)
    arguments: dict[str, Any] = {}
    for column, (p, value) in enumerate(
        zip(function.parameters, function.example, strict=False), _FIRST_ARGUMENT
    ):
        page.put(top - 1, column, p.name, _SMALL)
        cell = page.put(top, column, value, style.INPUT)
        arguments[p.name] = Whole(cell) if isinstance(value, list) else cell
    results = (
        [("", _closed_form(function, arguments, formulas))]
        if function.closed_form
        else _picked(function, arguments)
    )
    for row, (label, result) in enumerate(results, top):
        page.put(row, _FIELD, label, replace(style.LEAD, align="right", shrink=True, size=10))
        page.put(row, _RESULT, result, _RESULT_LOOK).by_name = True
    page.row = top + max(2, len(results), *(np.size(value) for value in function.example))


def _closed_form(function: CellFunction, arguments: dict[str, Any], formulas: Formulas) -> Num:
    call = function.trace(arguments)
    if formulas != "native":
        return call
    typed = reduce(
        and_,
        (
            is_number(arguments[p.name])
            for p in function.parameters
            if p.is_number and p.name in arguments
        ),
    )
    conditions = lambdas.allowed(function, arguments)
    value = IF(reduce(and_, conditions), call, "out of range") if conditions else call
    return IF(typed, if_error(value, "undefined"), "type numbers")


def _picked(function: CellFunction, arguments: dict[str, Any]) -> list[tuple[str, Num]]:
    """Parts of a result that the add-in computes, each picked out with INDEX."""

    def compute(*values: Values) -> Values:
        results = np.empty((1, 1), object)  # an example is the same in every copy
        results[0, 0] = cells.call(function, [each.T.tolist() for each in values])
        return results

    call = Op(function.name, compute, takes_text=True)(*arguments.values())
    index = Op(
        "INDEX",
        lambda table, row, column: np.array(
            [[table.item()[int(row.item()) - 1][int(column.item()) - 1]]]
        ),
        takes_text=True,
    )
    result = cells.call(
        function,
        [[[v] for v in each] if isinstance(each, list) else each for each in function.example],
    )
    if not isinstance(result, list):
        return [("", call)]
    if not function.fields:
        return [
            (f"row {row}", index(call, row, 1))
            for row in range(1, min(len(result), _MOST_ROWS) + 1)
        ]
    numeric = [column for column, value in enumerate(result[1]) if not isinstance(value, str)]
    return [(function.fields[column], index(call, 2, column + 1)) for column in numeric]


LESSON = Lesson(
    "functions",
    "The xlbayes functions",
    "An example of each function, with its arguments named. Where a function gives a whole column "
    "or table, the example picks values out of it with INDEX; on its own, it fills the cells it "
    "needs.",
    "The function reference in the xlbayes manual has every optional argument.",
    [Sheet("Functions", "One live example of each function, by subject.", _page)],
)
