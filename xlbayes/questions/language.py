"""The formulas that templates hold, and their values for a whole class at once."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np

from xlbayes.catalog.formulas import Computed, in_formulas
from xlbayes.engine import CATALOGUE
from xlbayes.errors import InputError, brief, fold, pick
from xlbayes.formula.evaluate import Evaluator, Values, column_of
from xlbayes.formula.expr import IF, Apply, Expr, Ref, parts
from xlbayes.formula.functions import FUNCTIONS
from xlbayes.formula.parse import Function, parse
from xlbayes.formula.sheet import shown
from xlbayes.workbook.cell import Value

_BRACES = re.compile(r"\{([^{}]*)\}")


class Name(Ref):
    """A variable, by its name."""

    def __init__(self, name: str) -> None:
        self.name, self.key = name, f"${name}"


class StudentError(InputError):
    """A formula has no usable value for the student at this position."""

    def __init__(self, why: str, student: int) -> None:
        super().__init__(why)
        self.student = student


@cache
def _functions() -> dict[str, Function]:
    return FUNCTIONS | {name: in_formulas(function) for name, function in CATALOGUE.items()}


def read(text: str, names: Collection[str] = ()) -> Expr:
    """A formula that may use these names."""

    def name(word: str) -> Name:
        try:
            return Name(pick(word, names, "variable"))
        except InputError as error:
            raise InputError(f"{error} Questions see only what is under [variables].") from None

    return parse(text, name, _functions())


def names_in(expr: Expr) -> list[str]:
    """The names that a formula uses."""
    return [part.name for part in parts(expr) if isinstance(part, Name)]


class Scope(Evaluator):
    """The values of some names for each of several students."""

    def __init__(self, students: int = 1, values: Mapping[str, Sequence[Value]] = {}) -> None:
        super().__init__()
        self.students = students
        self._values = {name: column_of(each) for name, each in values.items()}

    def look_up(self, ref: Ref) -> Values:
        assert isinstance(ref, Name)
        return self._values[ref.name]

    def each(self, expr: Expr) -> list[Value]:
        """One value for each student."""
        values = self(expr)
        if values.shape[1] > 1:
            raise InputError("The formula gives several values where one is needed.")
        if (undefined := (values != values).ravel()).any():
            student = int(undefined.argmax())
            raise StudentError(self._why(expr, student), student)
        return np.broadcast_to(values.ravel(), self.students).tolist()  # type: ignore[no-any-return]

    def _why(self, expr: Expr, student: int) -> str:
        """The reason that the innermost part without a value has none."""

        def own(part: Expr) -> Values:
            values = self(part)
            return values[student % len(values)]  # type: ignore[no-any-return]

        while isinstance(expr, Apply):
            args = expr.args
            if expr.op is IF and own(args[0]).size == 1:
                args = [args[0], args[1] if own(args[0])[0] else args[2]]
            if (inner := next((a for a in args if (own(a) != own(a)).any()), None)) is not None:
                expr = inner
                continue
            if isinstance(expr.op.compute, Computed):
                try:
                    expr.op.compute.of_copy([own(arg) for arg in args])
                except InputError as error:
                    return str(error)
            if words := [value for arg in args for value in own(arg) if isinstance(value, str)]:
                return f"The formula has {brief(words[0])} where it needs one number."
            break
        return "The formula is undefined, as after a division by 0."


class Wording:
    """Text in which {name} stands for a variable's value."""

    def __init__(self, text: str, names: Collection[str]) -> None:
        self._pieces: list[str | Expr] = []
        for at, piece in enumerate(_BRACES.split(text)):
            self._pieces.append(_in_braces(piece, names) if at % 2 else piece)

    @property
    def formulas(self) -> list[Expr]:
        return [piece for piece in self._pieces if isinstance(piece, Expr)]

    @property
    def longest(self) -> str:
        """About as long as it gets."""
        return "".join(piece if isinstance(piece, str) else "0" * 12 for piece in self._pieces)

    def each(self, scope: Scope) -> list[str]:
        """As each student reads it."""
        columns = [
            [piece] * scope.students if isinstance(piece, str) else map(shown, scope.each(piece))
            for piece in self._pieces
        ]
        return list(map("".join, zip(*columns, strict=True)))


def _in_braces(inside: str, names: Collection[str]) -> str | Expr:
    if inside.strip().isidentifier():
        return read(inside, names)
    if set(re.findall(r"\w+", fold(inside))) & set(map(fold, names)):
        raise InputError(
            f"{{{inside}}} cannot be shown. Braces hold the name of one variable, and nothing else."
        )
    return f"{{{inside}}}"
