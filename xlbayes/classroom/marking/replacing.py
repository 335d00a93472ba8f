"""Writing over a gradebook without losing what the teacher typed in it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from xlbayes import files
from xlbayes.classroom.marking import gradebook, store
from xlbayes.classroom.marking.store import SHEET, DecisionRow
from xlbayes.errors import InputError, fold, option
from xlbayes.files.alike import are_alike
from xlbayes.tables.archive import DAMAGE
from xlbayes.tables.table import MAX_BYTES, read_table, sheet_names
from xlbayes.workbook import typed
from xlbayes.workbook.zipping import is_untouched

HANDED_IN = "among the files that hold the students' work"


def protect(inputs: Mapping[Path, str], outputs: Sequence[Path], column: str = "") -> None:
    """Refuse to write over an input. Earlier results may be kept among the submissions."""
    files.protect({path: what for path, what in inputs.items() if what != HANDED_IN}, outputs)
    files.protect(inputs, (path for path in outputs if not _is_result(path, column)))


def _is_result(path: Path, column: str) -> bool:
    """Whether it is a gradebook, feedback, a table of grades, or an upload of this column."""
    with suppress(InputError):
        if names := sheet_names(path):
            return names == ["Feedback"] or {gradebook.GRADES, "Answers"} <= set(names)
        header = fold("|".join(read_table(path, [column or "status"]).header))
        return header.endswith("|total|status") or (bool(column) and fold(column) in header)
    return False


def write(
    output: Path, data: bytes, applied: Sequence[DecisionRow], *, is_source: bool, force: bool
) -> list[str]:
    """Write the file, and return notes. `is_source` says that the decisions were read from it."""
    old = files.read(output, MAX_BYTES) if output.is_file() else data
    if are_alike(output.name, old, data):
        files.write(output, data, force=force)
        return []
    is_gradebook = output.suffix.lower() == ".xlsx"
    has_unapplied = not _are_all_applied(output, applied if is_gradebook else [])
    if has_unapplied and not force:
        advice = f"To use them, add {option('decisions', str(output))}. " if is_gradebook else ""
        raise InputError(f"{output} holds decisions of yours. {advice}Or choose another name.")
    notes = []
    if has_unapplied or (is_gradebook and (force or is_source) and _has_other_edits(output, old)):
        names = (output.with_stem(f"{output.stem}-before-{number}") for number in count(1))
        copy = next(name for name in names if not name.exists())
        files.write(copy, old)
        notes = [
            f"The decisions in the old {output} were not applied, and are kept in {copy}. To use "
            f"them, add {option('decisions', str(copy))}."
            if has_unapplied
            else f"What you typed outside the yellow cells is not applied, and is kept in {copy}."
        ]
    files.write(output, data, force=force or (is_source and is_gradebook))
    return notes


def _are_all_applied(path: Path, applied: Sequence[DecisionRow]) -> bool:
    """Whether every decision in the file, if it has any, is among these."""
    try:
        return {row.seal for row in store.read(path)} <= {"", *(row.seal for row in applied)}
    except InputError:  # a damaged gradebook, or a file of some other kind
        with suppress(InputError):
            return SHEET not in sheet_names(path, hidden=True)
        return True


def _has_other_edits(path: Path, data: bytes) -> bool:
    """Sheets or columns that were added to a gradebook, or points typed over its formulas."""
    with suppress(InputError, *DAMAGE):
        names = set(sheet_names(path, hidden=True))
        if SHEET not in names or is_untouched(data):
            return False
        if gradebook.GRADES not in names or not names <= gradebook.SHEETS:
            return True
        header, *rows = typed.without_formulas(data, gradebook.GRADES)
        decisions = typed.without_formulas(data, SHEET)
        beside = (row[decisions[0].index("entry code") + 1 :] for row in decisions)
        others = [header[header.index("status") + 1 :], *(row[2:] for row in rows), *beside]
        return any(cell is not None for cells in others for cell in cells)
    return False
