"""Text with formulas in braces: {d}, {SUM(yes)} or {p:0%}."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from xlbayes.errors import InputError, fold
from xlbayes.formula.expr import Apply, Expr, parts
from xlbayes.formula.sheet import rounded, shown
from xlbayes.questions.language import Name, Scope, functions, names_in, read
from xlbayes.workbook.cell import Value

_BRACES = re.compile(r"\{([^{}]*)\}")
_FORMATTED = re.compile(r'(.*):([^:"()]*)', re.S)
_FORMAT = re.compile(r"(#,##)?0(?:\.(0{1,15}))?(%|E\+0+)?", re.I)
_ROUNDING = ("ROUND", "ROUNDUP", "ROUNDDOWN", "INT")


class Shown(NamedTuple):
    """A formula in a text, and the spreadsheet's number format for it, if any."""

    formula: Expr
    format: str = ""
    is_exact: bool = False  # If not, and it has no format, it is shown to six digits.
    source: str = ""  # the formula as the template has it

    @property
    def written(self) -> str:
        return f"{{{self.source}:{self.format}}}" if self.format else f"{{{self.source}}}"

    @property
    def unrounded(self) -> Expr:
        """The formula without any ROUND, INT or the like."""
        plain: dict[str, Expr] = {}
        for part in parts(self.formula):
            plain[part.key] = part
            if isinstance(part, Apply):
                args = [plain[arg.key] for arg in part.args]
                plain[part.key] = args[0] if part.op.spelling in _ROUNDING else Apply(part.op, args)
        return plain[self.formula.key]

    @property
    def finer(self) -> list["Shown"]:
        """The same number with ever more digits. The last has all of them."""
        found = _FORMAT.fullmatch(self.format or "0")
        assert found
        start, end = f"{found[1] or ''}0.", found[3] or ""
        formats = [start + "0" * decimals + end for decimals in range(len(found[2] or "") + 1, 16)]
        return [Shown(self.unrounded, each) for each in (*formats, f"0.{'0' * 15}E+00")]

    def mend(self, number_format: str) -> str:
        """What to write so that the number is shown in another format."""
        if self.unrounded.key != self.formula.key:
            return f"{self.written} without rounding, in the format {number_format}"
        return self._replace(format=number_format).written

    def number(self, value: float) -> float:
        """The number that a student reads."""
        if value != value or (self.is_exact and not self.format):
            return value
        return float(self.text(value).replace(",", "").replace("%", "e-2"))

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
    """A text with formulas. Braces that mention no name or function, as in {1, 2}, stay text."""

    def __init__(self, text: str, names: Collection[str], exact: Collection[str] = ()) -> None:
        """`exact` names the variables that are shown with all their digits."""
        self._names = names
        self.pieces = [
            _in_braces(piece, names, exact) if at % 2 else piece
            for at, piece in enumerate(_BRACES.split(text))
        ]

    @property
    def formulas(self) -> list[Expr]:
        return [piece.formula for piece in self.pieces if isinstance(piece, Shown)]

    @property
    def longest(self) -> str:
        """A text of about the greatest length that any student will see."""
        return "".join(piece if isinstance(piece, str) else "0" * 12 for piece in self.pieces)

    def check(self) -> None:
        """Refuse a formula that would be printed as it stands, as after a slip in typing it."""
        for text in (piece for piece in self.pieces if isinstance(piece, str)):
            for inside in _BRACES.findall(text):
                if _looks_like_formula(inside):
                    read(_split(inside)[0], self._names)
            for opened in re.finditer(r"\{\s*(\w+)[^\s{}]*", _BRACES.sub("", text)):
                if fold(opened[1]) in map(fold, self._names):
                    raise InputError(f"{opened[0]} has no closing brace. Add one.")

    def each(self, scope: Scope) -> list[str]:
        """The text as each student reads it."""
        columns = [
            [piece] * scope.students
            if isinstance(piece, str)
            else map(piece.text, scope.each(piece.formula))
            for piece in self.pieces
        ]
        return list(map("".join, zip(*columns, strict=True)))


def check_plain(text: str, names: Collection[str], what: str) -> None:
    """Refuse a formula in a text that is the same for everyone, and so is never filled in."""
    for inside in _BRACES.findall(text):
        if _is_formula(inside, names) or _looks_like_formula(inside):
            raise InputError(
                f"{{{inside}}} would be printed as it stands, because {what} is the same for every "
                "student. Remove the braces, or show the number in a question's text."
            )


def _split(inside: str) -> tuple[str, str]:
    """The formula and the format in a pair of braces."""
    formatted = _FORMATTED.fullmatch(inside)
    return (formatted[1], formatted[2].strip()) if formatted else (inside, "")


def _is_formula(inside: str, names: Collection[str]) -> bool:
    """Whether braces are filled in. Issued sets depend on this rule, so it can never change."""
    words, calls = re.findall(r"\w+", fold(inside)), re.findall(r"([\w.]+)\s*\(", inside.upper())
    is_known = set(words) & set(map(fold, names)) or functions().keys() & calls
    return bool(is_known) or inside.strip().isidentifier()


def _looks_like_formula(inside: str) -> bool:
    """Whether braces would hold a formula if their words were names."""
    text, number_format = _split(inside)
    words = re.findall(r"[^\W\d]\w*", text)
    if words and (_FORMAT.fullmatch(number_format) or re.fullmatch(r"\s*[\w.]+\(.*\)\s*", text)):
        return True
    with suppress(InputError):
        return not number_format and bool(names_in(read(text, words)))
    return False


def _in_braces(inside: str, names: Collection[str], exact: Collection[str]) -> str | Shown:
    if not _is_formula(inside, names):
        return f"{{{inside}}}"
    text, number_format = _split(inside)
    if number_format and not _FORMAT.fullmatch(number_format):
        raise InputError(
            f"{{{inside}}} has the format {number_format!r}. Use one like 0, 0.00, 0.0% or #,##0."
        )
    formula = read(text, names)
    is_exact = isinstance(formula, Name) and formula.name in exact
    return Shown(formula, number_format, is_exact, text.strip())
