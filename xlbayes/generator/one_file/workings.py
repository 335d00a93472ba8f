"""The cells that turn a typed id into that student's numbers."""

import string
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from xlbayes.catalog.formulas import Computed
from xlbayes.errors import InputError
from xlbayes.formula import sheet
from xlbayes.formula.evaluate import InCells
from xlbayes.formula.expr import AND, IF, OR, UFUNCS, Apply, Constant, Expr, Num, Op, lift
from xlbayes.formula.functions import FUNCTIONS, STATISTICS
from xlbayes.generator.draws import Draw
from xlbayes.generator.one_file import text
from xlbayes.generator.one_file.limits import within_limits
from xlbayes.generator.one_file.randomness import (
    CHARACTERS,
    MAX_COUNT,
    MAX_ID,
    PRIME,
    SheetRandomness,
)
from xlbayes.questions.language import Name, RandomDraw
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Value, Whole
from xlbayes.workbook.page import Page
from xlbayes.workbook.values import CellValues

SHEET = "Workings"

_SUMPRODUCT = Op("SUMPRODUCT", lambda *columns: np.sum(_product(columns), -1, keepdims=True))
_is_words = Op("ISTEXT", lambda x: np.isnan(sheet.numbers(x)), logical=True, takes_text=True)
_OF_CONDITIONS = AND, OR, UFUNCS[np.invert]


def _product(columns: Sequence[Num]) -> Num:
    return np.prod(np.broadcast_arrays(*columns), axis=0)


def data_check(columns: Sequence[Expr]) -> Num:
    """A whole number that changes with a column's sum, or with the length of its words."""
    sums = (
        FUNCTIONS["SUM"].build(each) + _SUMPRODUCT(text.length(each) * _is_words(each))
        for each in columns
    )
    total = sum(np.log(1 + abs(each + 0.37)) * (1 + at / 7) for at, each in enumerate(sums))
    return sheet.rounded(total * 100_000, 0)


class Recalculated(CellValues, InCells):
    """What the cells hold once a student's spreadsheet has worked them out."""


class WorkingsSheet:
    """The sheet of codes and variables, and the translation of a template's formulas to cells."""

    def __init__(self, randomness: SheetRandomness, typed: Cell) -> None:
        self._randomness = randomness
        self.page = page = Page(SHEET, SHEET, [200, 160, 40, 90, 90, 90, 90])
        page.long = True
        page.paragraph("This sheet turns your ID into your numbers. Leave it as it is.", style.NOTE)
        #: The cell or formula that each name stands for.
        self.names: dict[str, Expr] = {}
        self._list_column = page.last_column + 1
        student = self._line("ID", sheet.trimmed(text.substitute(typed, "\xa0", " ")))
        self.size = size = text.length(student)

        for column, label in enumerate(["From the end", "Character", "Weight 1", "Weight 2"], 5):
            page.put(3, column, label, style.HEADER)
        place = page.put(4, 5, list(range(1, MAX_ID + 1)), style.WORKING)
        character = text.middle(student, np.maximum(size + 1 - place, 1), 1)
        # Capitals follow CHARACTERS, so that the remainder gives each its small letter's position.
        # LOWER would depend on the language.
        position = text.find(character, f"{CHARACTERS}0{string.ascii_uppercase}") - 1
        code = IF(place > size, 0, sheet.if_error(position % len(CHARACTERS), -1))
        codes = page.put(4, 6, code, style.WORKING)
        codes.rows = MAX_ID
        is_usable = (size > 0) & (size <= MAX_ID) & (sheet.smallest(Whole(codes)) >= 0)
        self.is_ready = self._line("Usable", IF(is_usable, 1, 0)) == 1
        self._codes = []
        for number, weights in enumerate(randomness.weights, 1):
            listed = Whole(page.put(4, 6 + number, weights, style.WORKING))
            self._codes.append(
                self.hold(f"Code {number}", _SUMPRODUCT(Whole(codes), listed) % PRIME)
            )

    def hold(self, label: str, formula: Num) -> Cell:
        """A cell that is empty until there is an id."""
        return self._line(label, within_limits(IF(self.is_ready, formula, "")))

    def drawn(self, name: str, draw: Draw, is_evenly_spaced: bool) -> Num:
        """The formula of a variable that is fixed, chosen from a list, or taken in steps."""
        if draw.count > MAX_COUNT:
            raise InputError(f"One file can draw from at most {MAX_COUNT:,} values. Use fewer.")
        if draw.count == 1:
            return self._constant(draw.value(0))
        at = np.floor(self._randomness.draw(self._codes, name, -1) * draw.count)
        if is_evenly_spaced:
            low, second = (Decimal(repr(draw.value(each))) for each in (0, 1))
            decimals = -min(int(low.as_tuple().exponent), int(second.as_tuple().exponent), 0)
            return sheet.rounded(float(low) + at * float(second - low), decimals)
        self._list_column += 1
        self.page.put(3, self._list_column, name, style.HEADER)
        choices = list(map(draw.value, range(draw.count)))
        return sheet.index(
            Whole(self.page.put(4, self._list_column, choices, style.WORKING)), at + 1
        )

    def translated(self, formula: Expr, row: Num = 1) -> Num:
        """A template's formula, on cells. A comparison gives 1 or 0, as it does in the key."""
        found = self._on_cells(formula, row)
        return IF(found, 1, 0) if isinstance(found, Apply) and found.op.logical else found

    def _on_cells(self, formula: Expr, row: Num) -> Num:
        match formula:
            case RandomDraw():
                return self._randomness.draw(self._codes, formula.owner, formula.number, row)
            case Name():
                return self.names[formula.name]
            case Constant():
                return self._constant(formula.value)
        assert isinstance(formula, Apply)
        op = formula.op
        if op in (sheet.index, sheet.ARRAY) or (op in STATISTICS and len(formula.args) == 1):
            raise InputError(
                "In one file, what students are shown cannot be worked out down a column or "
                "list, as SUM, COUNTIF and INDEX do. Use that only in answers and solutions."
            )
        args = []
        for at, each in enumerate(formula.args):
            is_condition = op in _OF_CONDITIONS or (op is IF and at == 0)
            translate = self._on_cells if is_condition else self.translated
            args.append(translate(each, row))
        if isinstance(op.compute, Computed):
            return _traced(op.compute, args)
        if op is sheet.CONCATENATE:
            args = [each if _is_text(each) else text.written(each) for each in args]
        return Apply(op, args)

    def _constant(self, value: Value) -> Expr:
        return lift(text.joined([value]) if value and isinstance(value, str) else value * 1)

    def _line(self, label: str, formula: Num) -> Cell:
        self.page.put(self.page.row, 2, label)
        self.page.row += 1
        return self.page.put(self.page.row - 1, 3, formula)


def _is_text(formula: Expr) -> bool:
    if isinstance(formula, Constant):
        return isinstance(formula.value, str)
    return isinstance(formula, Apply) and formula.op is sheet.CONCATENATE


def _traced(computed: Computed, args: Sequence[Expr]) -> Expr:
    function = computed.function
    if not (function.closed_form and all(each.is_number for each in computed.parameters)):
        raise InputError(
            f"{function.name} has no plain formula, so one file cannot show its result. "
            "Use it only in answers and solutions."
        )
    given = dict(zip((p.name for p in computed.parameters), args, strict=True))
    return function.trace(given).body
