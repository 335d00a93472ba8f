"""A sheet that calls the functions by name says so when the program does not have them."""

from xlbayes.engine import CATALOGUE
from xlbayes.formula.expr import IF
from xlbayes.formula.sheet import how_many, is_number
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Whole
from xlbayes.workbook.formulas import is_call, patterns
from xlbayes.workbook.page import Formulas, Page

MISSING = {
    "addin": "This sheet cannot calculate, because the xlbayes add-in is not running. "
    "Install it, or ask for a copy of this workbook with native formulas. ",
    "lambda": "This sheet cannot calculate, because this program has no LAMBDA. "
    "Open it in Excel 365 or 2024, or ask for a copy with native formulas. ",
}


def warn_if_missing(page: Page, mode: Formulas) -> None:
    """Add a trial call, and a warning that shows when it fails."""
    if mode == "native":
        return
    calls = [cell for cell, pattern in patterns(page, mode) if is_call(cell, pattern)]
    if not calls:
        return
    rows, columns = [cell.row for cell in calls], [cell.column for cell in calls]
    corners = (Cell(page.name, end(rows), end(columns), "", style.WORKING) for end in (min, max))
    # Some programs recalculate a cell only when what it refers to changes. So the trial refers to
    # the other calls, and is tried whenever they are.
    nothing = 0 * how_many(Whole(*corners))
    column = page.last_column + 2
    page.put(1, column, "A trial of the functions", style.WORKING)
    call = CATALOGUE["SDT_FA"].trace({"dprime": 0, "criterion": nothing})
    trial = page.put(2, column, call, style.WORKING)
    trial.by_name = True
    page.warn(IF(is_number(trial), "", MISSING[mode]))
