"""A sheet as a grid of placed cells and charts, and a book of them."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Content, Field
from xlbayes.workbook.chart import Chart
from xlbayes.workbook.style import Style

Formulas: TypeAlias = Literal["native", "lambda", "addin"]

LINE = 20  # the height of a row, in pixels like every length here
MARGIN = 12
LETTER = 7.8  # a letter's mean width in DejaVu Sans, which stands in where Calibri is missing


class Box(NamedTuple):
    """A rectangle of cells."""

    row: int
    column: int
    rows: int
    columns: int


class ScrollBar(NamedTuple):
    """A slider, which writes a whole number from 0 to `steps` into the cell `position`."""

    box: Box
    position: Cell
    start: Cell  # holds the position that it opens at
    steps: int
    label: str


class Page:
    """Column 1 is a margin and row 1 the title. `widths` gives the printed columns from 2 on."""

    def __init__(self, name: str, title: str | Field | None, widths: Sequence[int]) -> None:
        self.name = name
        self.widths = dict(enumerate([MARGIN, *widths], 1))
        self.heights = {} if title is None else {1: 36}
        self.cells: list[Cell] = []
        self.charts: list[tuple[Chart, Box]] = []
        self.scroll_bars: list[ScrollBar] = []
        self.inputs: dict[str, Field] = {}
        self.last_column = len(self.widths)
        self.row = 2  # the next free one
        self.frozen_rows = 0
        self.zoom = 100
        self.long = False  # whether it may print on several pages
        #: The name of the group that its charts show. If its input `group` chooses one by number,
        #: from 1, the names of them all: images are then drawn for each.
        self.groups: Sequence[str] = ()
        self.each_person = False  # whether those groups are participants, of several
        if title is not None:
            self.put(1, 2, title, style.TITLE)

    def put(
        self,
        row: int,
        column: int,
        content: Content,
        look: Style = style.LABEL,
        *,
        across: int = 1,
        down: int = 1,
        name: str | None = None,
    ) -> Cell:
        cell = Cell(self.name, row, column, content, look)
        cell.span, cell.name = (down, across), name
        self.cells.append(cell)
        return cell

    def line(self, *items: tuple[Content, Style], fit: Sequence[str] = ()) -> list[Cell]:
        """Fill the next row; the last item takes the rest of it. The row grows to fit its text,
        and to fit `fit`, the text that its fields may come to hold."""
        cells = []
        for column, (content, look) in enumerate(items, 2):
            across = self.last_column - column + 1 if column == len(items) + 1 else 1
            cells.append(self.put(self.row, column, content, look, across=across))
            if look.wrap:
                texts = fit if isinstance(content, Field) else [content]
                width = sum(self.widths[column + step] for step in range(across))
                tallest = max((_height(t, width) for t in texts if isinstance(t, str)), default=0)
                self.heights[self.row] = max(self.heights.get(self.row, LINE), tallest)
        self.row += 1
        return cells

    def height_of(self, text: str, column: int) -> int:
        """The height that a row needs to show this text in a column."""
        return _height(text, self.widths[column])

    def paragraph(self, text: Content, look: Style = style.PROSE) -> Cell:
        return self.line((text, look))[0]

    def add_sliders(self) -> None:
        """Put a scroll bar beside each numeric input. A plain page has none."""

    def warn(self, text: Content) -> None:
        """Show a warning, which may be "", in row 3. It stops no result."""
        self.put(3, 2, text, style.ALERT)

    def gap(self) -> None:
        self.row += 1

    def size(self, box: Box) -> tuple[int, int]:
        """A box's width and height."""
        columns = range(box.column, box.column + box.columns)
        rows = range(box.row, box.row + box.rows)
        return sum(self.widths[c] for c in columns), sum(self.heights.get(r, LINE) for r in rows)

    @property
    def last_row(self) -> int:
        """The last row that is printed."""
        printed = [cell for cell in self.cells if cell.column <= self.last_column]
        ends = [cell.row + cell.rows + cell.span[0] - 2 for cell in printed]
        return max(ends + [box.row + box.rows - 1 for _, box in self.charts])


def _height(text: str, width: int) -> int:
    lines = sum(len(textwrap.wrap(line, int(width / LETTER))) or 1 for line in text.split("\n"))
    return min(lines * LINE + 6, 545)  # the tallest row that Excel allows


@dataclass
class Book:
    """The pages of one workbook."""

    title: str
    pages: list[Page] = field(default_factory=list)
    formulas: Formulas = "native"
