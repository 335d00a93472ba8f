"""Excel's limits on one formula. A file that passes them needs repair when it is opened."""

from xlbayes.errors import InputError
from xlbayes.formula.expr import Expr
from xlbayes.formula.render import Renderer
from xlbayes.workbook.cell import Cell, Whole

MAX_FORMULA = 8192  # characters
_SPELLED = Renderer(lambda part: "Workings!$C$1000" if isinstance(part, Cell | Whole) else None)


def within_limits(formula: Expr) -> Expr:
    """The same formula, unless Excel would refuse it."""
    if len(_SPELLED(formula)) > MAX_FORMULA - 100:
        raise InputError(
            f"In one file it needs a formula past Excel's limit of {MAX_FORMULA:,} characters. "
            "Shorten it, or split it."
        )
    return formula
