"""Cells that formulas can refer to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import TypeAlias

from openpyxl.utils import get_column_letter

from xlbayes.catalog import Domain
from xlbayes.formula.expr import IF, Expr, Num, Ref
from xlbayes.formula.sheet import if_error, is_number
from xlbayes.workbook.style import Style

Value: TypeAlias = float | str  # "" is a blank


@dataclass(frozen=True)
class Field:
    """A value that each copy of a workbook may set for itself."""

    name: str
    default: Value = ""
    label: str = ""
    domain: Domain | None = None  # of a number; None for text
    choices: tuple[str, ...] = ()
    optional: bool = False  # a number that may be left blank
    #: A slider's lowest value, highest value and step, where the domain's ends would not suit.
    slider: tuple[float, float, float] | None = None

    @property
    def allowed(self) -> str:
        return str(self.domain) if self.domain else " or ".join(self.choices) or "any text"

    def usable(self, cell: Expr) -> Num:
        """The condition that a cell holds what is allowed."""
        if self.domain is None:
            return if_error(reduce(or_, (cell == choice for choice in self.choices)), False)
        inside = reduce(and_, self.domain.conditions(cell))
        return IF(is_number(cell), inside, self.optional and if_error(cell == "", False))


Content: TypeAlias = Expr | Field | Value | Sequence[Value]


class Cell(Ref):
    """A cell, or a run of cells down a column that share one formula."""

    def __init__(self, sheet: str, row: int, column: int, content: Content, style: Style) -> None:
        super().__init__()
        self.sheet, self.row, self.column = sheet, row, column
        self.content, self.style = content, style
        self.rows = len(content) if isinstance(content, list | tuple) else 1
        self.span = (1, 1)  # the rows and columns that it is merged over
        self.name: str | None = None
        self.link: str | None = None  # the sheet that a click leads to
        #: The expression that it holds. Later formulas refer to the cell instead of repeating it.
        self.holds: Expr | None = None
        #: The cell that may have words to show in place of its value. Only cells with the same
        #: `unless` can rely on that value.
        self.unless: Cell | None = None
        #: What may be typed in it.
        self.accepts = content if isinstance(content, Field) else None
        #: Whether the file holds only its value, and no formula.
        self.is_stored = isinstance(content, Field)
        self.by_name = False  # whether it may call the add-in
        self.spill = (1, 1)  # the rows and columns that its result fills
        self.is_spilled = False  # whether another cell's formula fills it
        self.table: object = None  # cells of one table refer to each other row by row

    @property
    def letter(self) -> str:
        return get_column_letter(self.column)

    @property
    def constants(self) -> Sequence[Value] | None:
        """The value of each row, unless it is a formula or a field."""
        if isinstance(self.content, Expr | Field):
            return None
        return [self.content] if isinstance(self.content, str | float | int) else self.content


class Whole(Ref):
    """All rows of a column, or neighbouring cells of one, as a range."""

    def __init__(self, *cells: Cell) -> None:
        self.cells = cells
        self.key = f"{cells[0].key}:{cells[-1].key}"

    @property
    def address(self) -> str:
        first, last = self.cells[0], self.cells[-1]
        return f"${first.letter}${first.row}:${last.letter}${last.row + last.rows - 1}"


class Neighbour(Ref):
    """A column, read one row above (-1) or below (1)."""

    def __init__(self, cell: Cell, offset: int) -> None:
        self.cell, self.offset = cell, offset
        self.key = f"{cell.key}[{offset}]"
