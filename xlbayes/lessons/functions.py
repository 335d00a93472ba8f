"""The lesson `functions`: a live example of each function that a formula mode supports."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from itertools import groupby
from operator import and_
from typing import Any

import numpy as np

from xlbayes.catalog import CellFunction, cells, help, lambdas
from xlbayes.catalog.cells import Result
from xlbayes.engine import CATALOGUE
from xlbayes.formula.evaluate import column_of
from xlbayes.formula.expr import IF, Num, Op, lift
from xlbayes.formula.sheet import if_error, is_number
from xlbayes.lessons.lesson import Lesson, Sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Whole
from xlbayes.workbook.page import Formulas, Page

_NAME, _FIELD, _RESULT, _FIRST_ARGUMENT = 2, 3, 4, 5
_RESULT_LOOK = style.RESULT.showing("#,##0.0000")
_SMALL = replace(style.HEADER, wrap=False, shrink=True, size=9)
_BESIDE = replace(style.LEAD, align="right", shrink=True, size=10)
_FIELD_LOOK = replace(_SMALL, fill=style.PAPER)


def _page(formulas: Formulas) -> Page:
    shown = [each for each in CATALOGUE.values() if each.closed_form or formulas == "addin"]
    columns = max(max(len(each.example), len(each.fields) - 2) for each in shown)
    page = Page("Functions", "Functions", [340, 96, 88, *[94] * columns])
    page.long = True
    page.paragraph("Change a yellow cell, or select a result to see its formula.", style.LEAD)
    if formulas != "native":
        _grid(page)
    for subject, group in groupby(shown, help.subject):
        page.gap()
        page.paragraph(subject, style.HEADING)
        for function in group:
            _example(page, function, formulas)
    return page


def _grid(page: Page) -> None:
    function, dprimes, criteria = CATALOGUE["SDT_HIT"], [0.5, 1, 2], [-1, -0.5, 0, 0.5, 1]
    page.gap()
    page.paragraph("Ranges in place of numbers", style.HEADING)
    top = page.row + 1
    page.put(top - 1, _NAME, "SDT_HIT of a column and a row", replace(style.LABEL, bold=True))
    about = "One formula, in the first result, fills the grid: dprime down, criterion across."
    page.put(top, _NAME, about, style.NOTE, down=2)
    down = page.put(top, _FIELD, dprimes, style.INPUT)
    across = [page.put(top - 1, at, each, style.INPUT) for at, each in enumerate(criteria, _RESULT)]
    result = cells.call(function, [[[each] for each in dprimes], [criteria]])
    _spill(page, top, _RESULT, function, [Whole(down), Whole(*across)], result)
    page.row = top + len(dprimes)


def _example(page: Page, function: CellFunction, formulas: Formulas) -> None:
    top = page.row + 1
    page.put(top - 1, _NAME, function.name, replace(style.LABEL, bold=True))
    given = [[[v] for v in each] if isinstance(each, list) else each for each in function.example]
    result = cells.call(function, given)
    is_table = bool(function.fields)
    if not is_table:
        page.put(top - 1, _RESULT, "Result", _SMALL)
    page.put(top, _NAME, help.summary(function), style.NOTE, down=2)
    arguments: dict[str, Any] = {}
    for column, (p, value) in enumerate(
        zip(function.parameters, function.example, strict=False), _FIRST_ARGUMENT
    ):
        page.put(top - 1, column, p.name, _SMALL)
        cell = page.put(top, column, value, style.INPUT)
        arguments[p.name] = Whole(cell) if isinstance(value, list) else cell
    longest = max(map(np.size, function.example))
    page.row = top + max(2, longest)
    if function.closed_form:
        page.put(top, _FIELD, "", _BESIDE)
        value = _closed_form(function, arguments, formulas)
        page.put(top, _RESULT, value, _RESULT_LOOK).by_name = True
    elif is_table:  # under its arguments
        page.put(page.row, _NAME, "Result", _BESIDE)
        rows = _spill(page, page.row, _FIELD, function, arguments.values(), result)
        # A table of several rows may grow with other data, by a row for each value.
        page.row += 1 + (max(rows, longest + 2) if rows > 2 else rows)
    else:
        rows = _spill(page, top, _RESULT, function, arguments.values(), result)
        page.row = max(page.row, top + rows)


def _spill(
    page: Page, top: int, left: int, function: CellFunction, args: Iterable[Num], result: Result
) -> int:
    """Place a call with the cells that it fills, and return the number of their rows."""
    rows = result if isinstance(result, list) else [[result]]
    # An example is the same in every copy.
    call = Op(function.name, lambda *_: column_of(rows[0][:1]), takes_text=True)(*args)
    for down, row in enumerate(rows):
        look = _FIELD_LOOK if function.fields and down == 0 else _RESULT_LOOK
        for across, value in enumerate(row):
            if down or across:
                page.put(top + down, left + across, lift(value), look).is_spilled = True
            else:
                first = page.put(top, left, call, look)
                first.by_name, first.spill = True, (len(rows), len(row))
    return len(rows)


def _closed_form(function: CellFunction, arguments: dict[str, Any], formulas: Formulas) -> Num:
    call = function.trace(arguments)
    if formulas != "native":
        return call
    numeric = [p.name for p in function.parameters if p.is_number and p.name in arguments]
    typed = reduce(and_, (is_number(arguments[name]) for name in numeric))
    conditions = lambdas.allowed(function, arguments)
    value = IF(reduce(and_, conditions), call, "out of range") if conditions else call
    return IF(typed, if_error(value, "undefined"), "type numbers")


LESSON = Lesson(
    "functions",
    "The xlbayes functions",
    "An example of each function, with its arguments named. Where a function gives a whole column "
    "or table, the formula is in its first cell, and fills the cells it needs.",
    "The function reference in the xlbayes manual has every optional argument.",
    [Sheet("Functions", "One live example of each function, by subject.", _page)],
)
