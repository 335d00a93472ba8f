"""What every cell holds, in each of several copies of a workbook."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from xlbayes.formula.evaluate import Evaluator, Values, column_of
from xlbayes.formula.expr import Expr, Ref
from xlbayes.formula.sheet import side_by_side
from xlbayes.workbook.cell import Cell, Field, Neighbour, Value, Whole

#: The fields that one copy sets, by name. That of a column has a value for each row.
Copy: TypeAlias = Mapping[str, Value | Values]


class CellValues(Evaluator):
    """Evaluate cells in the order they were placed, so that long chains do not recurse."""

    def __init__(self, copies: Sequence[Copy]) -> None:
        super().__init__()
        self._copies = copies

    def look_up(self, ref: Ref) -> Values:
        match ref:
            case Whole(cells=cells):
                return np.asarray(side_by_side(*map(self, cells)))
            case Neighbour(cell=cell, offset=offset):
                shifted = np.roll(self(cell), -offset, axis=1)
                shifted[:, 0 if offset < 0 else -1] = np.nan
                return shifted
            case Cell(content=Field(name=name, default=default), rows=rows) if rows > 1:
                blank = np.full(rows, default, object)
                return np.array([copy.get(name, blank) for copy in self._copies])
            case Cell(content=Field(name=name, default=default)):
                return column_of([copy.get(name, default) for copy in self._copies])
            case Cell(content=Expr() as formula):
                values = self(formula)
                return np.broadcast_to(values, (len(values), ref.rows))
        assert isinstance(ref, Cell)
        return column_of(ref.content if isinstance(ref.content, list | tuple) else [ref.content]).T
