"""What every cell holds, in each of several copies of a workbook."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from xlbayes.formula.evaluate import Evaluator, Values
from xlbayes.formula.expr import Expr, Ref
from xlbayes.workbook.cell import Cell, Field, Neighbour, Value, Whole

#: The fields that one copy sets, by name.
Copy: TypeAlias = Mapping[str, Value]


def evaluator(copies: Sequence[Copy]) -> Evaluator:
    """Evaluate cells in the order they were placed, so that long chains do not recurse."""

    def look_up(ref: Ref) -> Values:
        match ref:
            case Whole(cells=cells):
                blocks = [evaluate(cell) for cell in cells]
                depth = max(map(len, blocks))
                return np.hstack([np.broadcast_to(b, (depth, b.shape[1])) for b in blocks])
            case Neighbour(cell=cell, offset=offset):
                shifted = np.roll(evaluate(cell), -offset, axis=1)
                shifted[:, 0 if offset < 0 else -1] = np.nan
                return shifted
            case Cell(content=Field(name=name, default=default)):
                return _array([copy.get(name, default) for copy in copies]).T
            case Cell(content=Expr() as formula):
                values = evaluate(formula)
                return np.broadcast_to(values, (len(values), ref.rows))
        assert isinstance(ref, Cell)
        return _array(ref.content if isinstance(ref.content, list | tuple) else [ref.content])

    evaluate = Evaluator(look_up)
    return evaluate


def _array(values: Sequence[object]) -> Values:
    return np.array([values], dtype=object if str in map(type, values) else float)
