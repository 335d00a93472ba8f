"""Text with formulas in braces: {d}, {SUM(yes)} or {p:0%}."""

import re
from collections.abc import Collection
from typing import NamedTuple

from xlbayes.errors import InputError, fold
from xlbayes.formula.expr import Expr
from xlbayes.formula.sheet import rounded, shown
from xlbayes.questions.language import Name, Scope, functions, read
from xlbayes.workbook.cell import Value

_BRACES = re.compile(r"\{([^{}]*)\}")
_FORMATTED = re.compile(r'(.*):([^:"()]*)', re.S)
_FORMAT = re.compile(r"(#,##)?0(?:\.(0{1,15}))?(%|E\+0+)?", re.I)


class Shown(NamedTuple):
    """A formula in a text, and the spreadsheet's number format for it, if any."""

    formula: Expr
    format: str = ""
    is_exact: bool = False  # or else, without a format, it gets six digits

    def text(self, value: Value) -> str:
        if isinstance(value, str) or not (found := _FORMAT.fullmatch(self.format)):
            return shown(value if isinstance(value, str) or self.is_exact else _short(value))
        grouped, decimals, kind = found[1], len(found[2] or ""), (found[3] or "").upper()
        if kind.startswith("E"):
            return f"{value:.{decimals}E}"
        value = rounded(value * 100 if kind else value, decimals) + 0.0
        return f"{value:{',' if grouped else ''}.{decimals}f}{kind}"


def _short(value: float) -> float:
    return float(f"{value:.6g}" if abs(value) < 1e5 else f"{value:.0f}")


class Wording:
    """Braces that mention no name or function, as in {1, 2}, are plain text."""

    def __init__(self, text: str, names: Collection[str], exact: Collection[str] = ()) -> None:
        """`exact` names the variables that are shown with all their digits."""
        self.pieces = [
            _in_braces(piece, names, exact) if at % 2 else piece
            for at, piece in enumerate(_BRACES.split(text))
        ]

    @property
    def formulas(self) -> list[Expr]:
        return [piece.formula for piece in self.pieces if isinstance(piece, Shown)]

    @property
    def longest(self) -> str:
        """About as long as it gets."""
        return "".join(piece if isinstance(piece, str) else "0" * 12 for piece in self.pieces)

    def each(self, scope: Scope) -> list[str]:
        """As each student reads it."""
        columns = [
            [piece] * scope.students
            if isinstance(piece, str)
            else map(piece.text, scope.each(piece.formula))
            for piece in self.pieces
        ]
        return list(map("".join, zip(*columns, strict=True)))


def _in_braces(inside: str, names: Collection[str], exact: Collection[str]) -> str | Shown:
    formatted = _FORMATTED.fullmatch(inside)
    text, number_format = (formatted[1], formatted[2].strip()) if formatted else (inside, "")
    words, calls = re.findall(r"\w+", fold(inside)), re.findall(r"([\w.]+)\s*\(", inside.upper())
    is_formula = set(words) & set(map(fold, names)) or functions().keys() & calls
    if not (is_formula or inside.strip().isidentifier()):
        return f"{{{inside}}}"
    if number_format and not _FORMAT.fullmatch(number_format):
        raise InputError(
            f"{{{inside}}} has the format {number_format!r}. Use one like 0, 0.00, 0.0% or #,##0."
        )
    formula = read(text, names)
    return Shown(formula, number_format, isinstance(formula, Name) and formula.name in exact)
