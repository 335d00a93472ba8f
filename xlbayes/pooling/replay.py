"""A lesson's sheet, worked out again from what each player typed."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from xlbayes.formula.evaluate import Values
from xlbayes.formula.expr import Expr
from xlbayes.formula.sheet import numbers
from xlbayes.workbook.cell import Cell, Whole
from xlbayes.workbook.page import Page
from xlbayes.workbook.values import CellValues, Copy


class Replay:
    """What the sheet's own formulas give, with a row for each player."""

    def __init__(self, page: Page, copies: Sequence[Copy]) -> None:
        self._page, self._players = page, len(copies)
        self._values, self._rows = CellValues(copies), np.arange(len(copies))
        self.cells = {cell.name: cell for cell in page.cells if cell.name}

    def only(self, rows: Sequence[int]) -> "Replay":
        """The same for some of the players, keeping what has been worked out."""
        some = copy(self)
        some._rows = self._rows[list(rows)]
        return some

    def __getitem__(self, name: str) -> Values:
        """A named cell's number, or NaN where it shows words."""
        return numbers(self.shown(name))

    def shown(self, name: str) -> Values:
        """A named cell's number or words."""
        return self.of(self.cells[name])[:, 0]

    def each(self, name: str, turns: range) -> Values:
        """The cells `name_1`, `name_2` and so on."""
        return np.column_stack([self[f"{name}_{turn}"] for turn in turns])

    def workings(self, table: str, header: str) -> Values:
        """A column of the workings, by its table's title and its own header."""
        # One pass over the cells finds the title, then the header, and then the cells under it.
        cells = (cell for cell in self._page.cells if cell.column > self._page.last_column)
        next(cell for cell in cells if _reads(cell, table))
        column = next(cell for cell in cells if _reads(cell, header)).column
        below = [cell for cell in cells if cell.column == column]
        for cell in below:  # in order, so that a long chain does not recurse
            self._values(cell)
        return numbers(self.of(Whole(*below)))

    def of(self, formula: Expr) -> Values:
        """Any formula over the sheet's cells."""
        values = self._values(formula)
        return np.broadcast_to(values, (self._players, values.shape[1]))[self._rows]


def _reads(cell: Cell, text: str) -> bool:
    return isinstance(cell.content, str) and cell.content == text
