"""What every cell holds, in each of several copies of a workbook."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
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

    def __init__(self, copies: Sequence[Copy], varying: Collection[str] | None = None) -> None:
        """Given the `varying` fields, what follows from the others alone has a single copy."""
        super().__init__()
        self._copies, self._varying = copies, varying

    def for_copies(self, copies: Sequence[Copy]) -> "CellValues":
        """The same for other copies, keeping what has been worked out for all of them."""
        values = CellValues(copies, self._varying)
        values._known = dict(self._known_for_all)
        return values

    @cached_property
    def _known_for_all(self) -> dict[str, Values]:
        return {key: values for key, values in self._known.items() if len(values) == 1}

    def _copies_for(self, name: str) -> Sequence[Copy]:
        varies = self._varying is None or name in self._varying
        return self._copies if varies else self._copies[:1]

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
                return np.array([copy.get(name, blank) for copy in self._copies_for(name)])
            case Cell(content=Field(name=name, default=default)):
                return column_of([copy.get(name, default) for copy in self._copies_for(name)])
            case Cell(content=Expr() as formula):
                values = self(formula)
                is_whole = values.shape[1] == ref.rows
                return values if is_whole else np.broadcast_to(values, (len(values), ref.rows))
        assert isinstance(ref, Cell)
        return column_of(ref.content if isinstance(ref.content, list | tuple) else [ref.content]).T
