"""Excel's limits on one formula. A file that passes them needs repair when it is opened."""

from xlbayes.errors import InputError
from xlbayes.formula.expr import NEGATE, Apply, Expr, parts
from xlbayes.formula.render import Renderer
from xlbayes.workbook.cell import Cell, Whole

MAX_FORMULA = 8192  # characters
MAX_NESTING = 64  # functions inside one another
_SPELLED = Renderer(lambda part: "Workings!$C$1000" if isinstance(part, Cell | Whole) else None)


def within_limits(formula: Expr) -> Expr:
    """The same formula, unless Excel would refuse it."""
    if len(_SPELLED(formula)) > MAX_FORMULA - 100:
        raise InputError(
            f"In one file it needs a formula past Excel's limit of {MAX_FORMULA:,} characters. "
            "Shorten it, or split it."
        )
    if _nesting(formula) > MAX_NESTING:
        raise InputError(
            f"In one file it needs functions nested past Excel's limit of {MAX_NESTING} deep. "
            "Make a part of it a variable."
        )
    return formula


def _nesting(formula: Expr) -> int:
    depths: dict[str, int] = {}
    for part in parts(formula):
        if isinstance(part, Apply):
            is_function = not part.op.precedence and part.op is not NEGATE
            depths[part.key] = is_function + max((depths[arg.key] for arg in part.args), default=0)
        else:
            depths[part.key] = 0
    return depths[formula.key]
