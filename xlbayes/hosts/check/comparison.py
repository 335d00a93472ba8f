"""The sheet that sets each value that came back beside the one that was stored."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlbayes.errors import NA, NUM, VALUE
from xlbayes.formula.expr import IF, Expr, Num, Op
from xlbayes.formula.sheet import count_of, first_of, if_error, is_number, join
from xlbayes.hosts.check.calls import Example
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Value, Whole
from xlbayes.workbook.page import Page

_SAME, _DIFFERS = "same", "DIFFERS"
_RELATIVE, _ABSOLUTE = 1e-9, 1e-12  # a number may be out by their sum
_ERROR_TYPES = {VALUE: 3, NUM: 6, NA: 7}
_NAME, _WHERE, _FOUND, _STORED, _VERDICT, _FAULT = 2, 3, 4, 5, 6, 8  # columns
_LOOK = style.DATUM.showing("0.0###########")


def when_opened(spelling: str) -> Op:
    """A function that only the spreadsheet program works out. Until it does, the value is 0."""
    return Op(spelling, lambda *_: np.zeros((1, 1)), takes_text=True)


error_type = when_opened("ERROR.TYPE")


class Tally(NamedTuple):
    """How the calls fared."""

    calls: int
    agreeing: Cell
    differing: Cell  # their names, each after a comma and a space


def comparison_page(examples: list[Example], answers: Expr) -> tuple[Page, Tally]:
    """A row for each value. They are compared only while the add-in `answers`."""
    page = Page("Comparison", "Comparison", [340, 110, 220, 220, 90])
    page.long, page.frozen_rows = True, 2
    headers = ["Call", "Cell in Calls", "Came back", "Stored", "Verdict"]
    page.line(*((header, style.HEADER) for header in headers))

    def compare(name: str, where: str, found: Num, stored: Value) -> Cell:
        page.put(page.row, _NAME, name)
        page.put(page.row, _WHERE, where, _LOOK)
        shown = page.put(page.row, _FOUND, IF(answers, found, ""), _LOOK)
        wanted = page.put(page.row, _STORED, stored, _LOOK)
        verdict = IF(_agree(shown, wanted), _SAME, _DIFFERS)
        page.row += 1
        return page.put(page.row - 1, _VERDICT, IF(answers, verdict, ""), _LOOK)

    faults, marks = [], []
    page.widths |= {_FAULT: 90, _FAULT + 1: 260}
    for row, (name, stored, around, filled) in enumerate(examples, page.row):
        verdicts = [
            compare(name, f"{cell.letter}{cell.row}", _in_words(cell), _stored_in_words(value))
            for cell, value in stored
        ]
        # A result that is too large spills into the cells around it.
        verdicts.append(compare(name, "Cells in use", when_opened("COUNTA")(around), filled))
        is_same = count_of(Whole(*verdicts), _SAME) == len(verdicts)
        mark = IF(answers, IF(is_same, _SAME, _DIFFERS), "")
        marks.append(page.put(row, _FAULT, mark, style.WORKING))
        fault = IF(marks[-1] == _DIFFERS, f", {name}", "")
        faults.append(page.put(row, _FAULT + 1, fault, style.WORKING))
    agreeing = page.put(2, _FAULT, count_of(Whole(*marks), _SAME), style.WORKING)
    differing = page.put(2, _FAULT + 1, join(*faults), replace(style.WORKING, shrink=True))
    return page, Tally(len(examples), agreeing, differing)


def _in_words(cell: Cell) -> Num:
    """A real error is put in words, so that text which only looks like one differs from it."""
    kinds = [(error_type(cell) == kind, _stored_in_words(e)) for e, kind in _ERROR_TYPES.items()]
    return if_error(cell, if_error(first_of(*kinds, otherwise="another error"), "another error"))


def _stored_in_words(value: Value) -> Value:
    return f"the error {value}" if value in _ERROR_TYPES else value


def _agree(found: Cell, stored: Cell) -> Num:
    if isinstance(stored.content, str):
        return when_opened("EXACT")(found, stored)
    return IF(is_number(found), abs(found - stored) <= _RELATIVE * abs(stored) + _ABSOLUTE, False)
