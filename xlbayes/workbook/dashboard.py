"""The layout of a live sheet: inputs and results on the left, figures beside them, and the
workings out of the way on the right."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from xlbayes.formula.expr import IF, Constant, Expr, Num, Ref, lift
from xlbayes.formula.sheet import first_of, join
from xlbayes.workbook import sliders, style
from xlbayes.workbook.cell import Cell, Content, Field, Whole
from xlbayes.workbook.chart import Chart
from xlbayes.workbook.page import LETTER, MARGIN, Box, Page
from xlbayes.workbook.style import Style

#: A chart, or something that draws itself in the cells of a box.
Figure: TypeAlias = Chart | Callable[[Box], object]
#: Conditions under which a result is undefined, each with the words to show instead.
Unless: TypeAlias = Sequence[tuple[Num, Num]]

_TOP = 4
_LABEL, _VALUE = 2, 3
_NOTE_LETTERS = 56  # in a line, with the widest font that may stand in for Calibri
_SLIDER_GAP = 42  # between the inputs and the stage, where sliders run on into it
#: What shows beside the inputs on a small screen. The page may go on below it.
STAGE = Box(row=_TOP, column=6, rows=25, columns=48)
ZOOM = 85
_ROW = 19  # pixels, down to the foot of the stage
SQUARE = STAGE._replace(columns=29)


class Dashboard(Page):
    """A page of inputs, results and charts."""

    def __init__(self, name: str, lead: Content, equation: str = "") -> None:
        super().__init__(name, name, [248, 96, 96, MARGIN, *[21] * STAGE.columns])
        self.zoom = ZOOM
        self.heights |= {1: 32} | dict.fromkeys(range(2, STAGE.row + STAGE.rows), _ROW)
        self.put(1, STAGE.column, equation, style.EQUATION, across=STAGE.columns)
        self.put(2, _LABEL, lead, style.LEAD)
        self.row = _TOP
        self._free_column = self.last_column + 2
        self._faults: list[Cell] = []
        self._has_warnings = False
        self._slider_room: list[tuple[Cell, Box]] = []
        self._checks = self._claim("Checks on the inputs", 260)
        self._step_names, self._steps = self._claim("Step", 150), 0
        self._claim("Its value", 190)
        self._status = self.put(3, _LABEL, lift(""), style.ALERT)
        self.ok = self.put(_TOP, self._checks, self._status == "", style.WORKING, name="inputs_ok")

    def heading(self, text: Content) -> None:
        self.put(self.row, _LABEL, text, replace(style.HEADING, shrink=True), across=3)
        self.row += 1

    def input(self, field: Field, label: Num = None) -> Cell:
        row = self._labelled(field.label if label is None else label)
        return self.input_at(row, _VALUE, field, 2, Box(row, _VALUE + 1, 1, 2))

    def input_at(
        self, row: int, column: int, field: Field, across: int = 1, slider: Box | None = None
    ) -> Cell:
        """An input anywhere. `slider` is the room for its scroll bar, if it is a number."""
        cell = self.put(row, column, field, style.INPUT, across=across, name=field.name)
        self.inputs[field.name] = field
        if field.domain and slider:
            self._slider_room.append((cell, slider))
        if field.domain or field.choices:
            self.require(field.usable(cell), f"{field.label} must be {field.allowed}.")
        return cell

    def add_sliders(self) -> None:
        self.widths[STAGE.column - 1] = _SLIDER_GAP
        table = self.table("Sliders")
        columns = [table.stack(header).put for header in sliders.COLUMNS]
        notes = []
        for cell, box in self._slider_room:
            if cell.column < box.column < cell.column + cell.span[1]:
                cell.span = (1, box.column - cell.column)
            bar, note = sliders.connect(cell, box, columns)
            self.scroll_bars.append(bar)
            notes.append(note)
        if notes:
            self.warn(first_of(*((note != "", note) for note in notes), otherwise=""))

    def warn(self, text: Content) -> None:
        if not self._has_warnings:  # from now on the status line says more than the faults
            row = _TOP + 1 + len(self._faults)
            self.ok.content = self.put(row, self._checks, self._status.content, style.WORKING) == ""
            self._has_warnings = True
        self._status.content = join(self._status.content, text)

    def entry(self, row: int, column: int, field: Field, across: int = 1) -> Cell:
        """A cell for the student's own answer. It is no input: it has no slider, and no check."""
        field = replace(field, label="")
        return self.put(row, column, field, style.INPUT, across=across, name=field.name)

    def advice(self, name: str, unless: Unless) -> Cell:
        """A named cell that says why results are undefined, or is "". Give it as their `unless`."""
        return self.long_step(name, first_of(*unless, otherwise=""))

    def long_step(self, name: str, value: Num) -> Cell:
        """A step whose formula is too long, or too dull, to show in the named cell itself."""
        return self.step(name, self.step(None, value))

    def step(self, name: str | None, value: Num) -> Cell:
        """A value among the workings. Formulas placed later refer to it, and do not repeat it."""
        row = _TOP + self._steps
        self._steps += 1
        self.put(row, self._step_names, name or "", style.WORKING)
        shown = value if isinstance(value, Cell) else IF(self.ok, value, "")
        cell = self.put(row, self._step_names + 1, shown, style.WORKING, name=name)
        cell.holds = _worth_holding(value)
        return cell

    def require(self, condition: Num, sentence: str) -> None:
        """Where the condition fails, the sheet shows the sentence and no results."""
        row = _TOP + 1 + len(self._faults)
        self._faults.append(
            self.put(row, self._checks, IF(condition, "", sentence + " "), style.WORKING)
        )
        self._status.content = join(*self._faults)

    def result(
        self,
        label: Content,
        value: Num,
        name: str | None = None,
        number: str = style.DECIMALS,
        unless: Cell | Unless = (),
    ) -> Cell:
        look = style.RESULT.showing(number)
        return self.result_at(self._labelled(label), _VALUE, value, look, 2, name, unless)

    def result_at(
        self,
        row: int,
        column: int,
        value: Num,
        look: Style,
        across: int = 1,
        name: str | None = None,
        unless: Cell | Unless = (),
    ) -> Cell:
        if not isinstance(unless, Cell) and unless:
            unless = self.advice(f"no_{name}" if name else f"advice_{self._steps}", unless)
        advice = unless if isinstance(unless, Cell) else None
        shown = value if advice is None else IF(advice == "", value, advice)
        cell = self.put(row, column, IF(self.ok, shown, ""), look, across=across, name=name)
        cell.by_name, cell.holds, cell.unless = True, _worth_holding(value), advice
        return cell

    def sentence(self, text: Num, name: str | None = None, lines: int = 2) -> Cell:
        """Live words."""
        cell = self.result_at(self.row, _LABEL, text, style.VERDICT, 3, name)
        cell.span = (lines, 3)
        self.row += lines
        return cell

    def note(self, text: Content, lines: int = 2) -> None:
        """Small print. Fixed words take more lines if they need them."""
        if isinstance(text, str):
            needed = sum(len(textwrap.wrap(each, _NOTE_LETTERS)) for each in text.split("\n"))
            lines = max(lines, needed)
        self.put(self.row, _LABEL, text, style.NOTE, across=3, down=lines)
        self.row += lines

    def matrix(
        self,
        columns: tuple[str, str],
        rows: Sequence[Content],
        place: Callable[[int, int, int], Cell],
    ) -> list[Cell]:
        """Two columns of cells, which `place(row, column, index)` fills in reading order."""
        for column, header in enumerate(columns, _VALUE):
            self.put(self.row, column, header, style.SHORT_HEADER)
        self.row += 1
        lines = [self._labelled(label) for label in rows]
        return [
            place(row, _VALUE + side, 2 * at + side)
            for at, row in enumerate(lines)
            for side in (0, 1)
        ]

    def table(self, title: str, rows: int = 1) -> "Workings":
        return Workings(self, title, rows)

    def show(
        self,
        *rows: Sequence[Figure],
        widths: Sequence[int] = (),
        heights: Sequence[int] = (),
        within: Box = STAGE,
    ) -> None:
        """Share the stage among rows of figures, evenly unless told their sizes in cells."""
        top = within.row
        for figures, height in zip(rows, heights or _even(within.rows, len(rows)), strict=True):
            left = within.column
            sizes = widths if len(widths) == len(figures) else _even(within.columns, len(figures))
            for figure, width in zip(figures, sizes, strict=True):
                box = Box(top, left, height, width)
                if isinstance(figure, Chart):
                    self.charts.append((figure, box))
                else:
                    figure(box)
                left += width
            top += height

    def _labelled(self, label: Content) -> int:
        self.put(self.row, _LABEL, label)
        self.row += 1
        return self.row - 1

    def _claim(self, header: str, width: int) -> int:
        """The next free column of the workings."""
        column = self._free_column
        self._free_column += 1
        self.widths[column] = width
        self.put(_TOP - 1, column, header, replace(style.HEADER, wrap=False))
        return column


class Workings:
    """Columns of workings that feed charts. They hold #N/A, which charts skip, where there is
    no value. Its columns must be added before the next table is begun."""

    def __init__(self, board: Dashboard, title: str, rows: int) -> None:
        self._board, self.rows = board, rows
        board._free_column += 1
        board.put(_TOP - 2, board._free_column, title, replace(style.HEADING, edges=""))

    def column(self, header: str, values: Num) -> Cell:
        """Fixed values, or one formula for every row."""
        board, column = self._board, self._claim(header)
        if isinstance(values, Expr):
            cell = board.put(_TOP, column, IF(board.ok, values, np.nan), style.WORKING)
            cell.holds = _worth_holding(values)
        else:
            fixed = np.round(np.broadcast_to(values, self.rows), 14).astype(float).tolist()
            cell = board.put(_TOP, column, fixed, style.WORKING)
        cell.rows, cell.table = self.rows, self
        return cell

    def steps(self, header: str, low: float, high: float) -> Cell:
        return self.column(header, np.linspace(low, high, self.rows))

    def stack(self, header: str, values: Sequence[Num] = ()) -> "Stack":
        stack = Stack(self._board, self._claim(header))
        for value in values:
            stack.add(value)
        return stack

    def _claim(self, header: str) -> int:
        return self._board._claim(header, max(84, int(LETTER * len(header)) + 16))


class Stack:
    """A column of workings with a formula of its own in each row, which may use the rows above."""

    def __init__(self, board: Dashboard, column: int) -> None:
        self._board, self._column = board, column
        self._cells: list[Cell] = []

    def add(self, value: Num) -> Cell:
        if isinstance(value, Expr) or np.isnan(value):
            value = IF(self._board.ok, value, np.nan)
        return self.put(value)

    def put(self, value: Content) -> Cell:
        """As `add`, whether or not the inputs are usable."""
        row = _TOP + len(self._cells)
        self._cells.append(self._board.put(row, self._column, value, style.WORKING))
        return self._cells[-1]

    def running_totals(self, values: Iterable[Num]) -> list[Num]:
        """0, and then a row for the sum so far after each value."""
        totals: list[Num] = [0]
        for value in values:
            totals.append(self.add(totals[-1] + value))
        return totals

    @property
    def whole(self) -> Whole:
        return Whole(*self._cells)


def _worth_holding(value: Num) -> Expr | None:
    return None if isinstance(expr := lift(value), Ref | Constant) else expr


def _even(length: int, parts: int) -> list[int]:
    return [(length + part) // parts for part in range(parts)]
