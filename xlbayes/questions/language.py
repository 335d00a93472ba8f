"""The formulas that templates hold, and their values for a whole class at once."""

from collections import ChainMap
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from xlbayes.catalog.formulas import Computed, TableCall, in_formulas, index
from xlbayes.engine import CATALOGUE
from xlbayes.errors import InputError, brief, fold, pick
from xlbayes.formula.evaluate import InCells, Values, column_of
from xlbayes.formula.expr import IF, Apply, Constant, Expr, Op, Ref, parts
from xlbayes.formula.functions import FUNCTIONS
from xlbayes.formula.parse import FormulaFunction, parse
from xlbayes.workbook.cell import Value

ROW = "ROW()"  # the name under which a scope holds the numbers of the data's rows


class Name(Ref):
    """A variable, a data column or an earlier question's answer, by its name."""

    def __init__(self, name: str) -> None:
        self.name, self.key = name, f"${name}"


class RandomDraw(Name):
    """One RAND() in the formula of a variable or column. They are numbered from 0 in each."""

    def __init__(self, owner: str, number: int) -> None:
        super().__init__(f"RAND({owner},{number})")
        self.owner, self.number = owner, number


class StudentError(InputError):
    """A formula has no usable value for the student at this position."""

    def __init__(self, why: str, student: int) -> None:
        super().__init__(why)
        self.student = student


@cache
def functions() -> dict[str, FormulaFunction]:
    """The spreadsheet's functions and the catalogue's, by name."""
    catalogue = {name: in_formulas(function) for name, function in CATALOGUE.items()}
    return FUNCTIONS | catalogue | {"INDEX": FormulaFunction(index, 2, 3)}


def read(text: str, names: Collection[str] = (), owner: str = "") -> Expr:
    """A formula that may use these names. RAND() needs an `owner` variable or column."""
    draws = count()

    def name(word: str) -> Expr:
        if fold(word) in ("true", "false") and fold(word) not in map(fold, names):
            return Constant(fold(word) == "true")
        return Name(pick(word, names, "variable"))

    def rand() -> Expr:
        if not owner:
            raise InputError("Luck can be drawn only in a variable or a data column. Put it there.")
        return RandomDraw(owner, next(draws))

    own = {
        "RAND": FormulaFunction(rand, 0, 0),
        "RANDBETWEEN": FormulaFunction(
            lambda low, high: low + np.floor(rand() * (high - low + 1)), 2, 2
        ),
        "ROW": FormulaFunction(lambda: Name(ROW), 0, 0),
    }
    formula = parse(text, name, ChainMap(own, functions()))
    if tables := [part for part in parts(formula) if isinstance(part, TableCall)]:
        called = tables[0].computed.function.name
        raise InputError(f"{called} gives several values. Pick one: INDEX({called}(…), 2, 1).")
    return formula


def names_in(expr: Expr) -> list[str]:
    """The names that a formula uses."""
    return [part.name for part in parts(expr) if isinstance(part, Name)]


class Scope(InCells):
    """The values of some names for each of several students, as a spreadsheet has them."""

    def __init__(self, students: int = 1, values: Mapping[str, Sequence[Value]] = {}) -> None:
        super().__init__()
        self.students = students
        #: Each name's values, by student and then by row.
        self.values = {name: column_of(each) for name, each in values.items()}
        #: What the students were given, if its arithmetic differs from that of the answers.
        self.issued: Issued | None = None

    def branch(self) -> "Scope":
        """A copy, in which names can be given other values before it is used."""
        scope = Scope(self.students)
        scope.values |= self.values
        scope.issued = self.issued
        return scope

    def some_of(self, students: list[int]) -> "Scope":
        """The values of the students at these positions, any of whom may come several times."""
        if students == list(range(self.students)):
            return self
        some = Scope(len(students))
        some.values = {n: v[students] if len(v) > 1 else v for n, v in self.values.items()}
        if self.issued:
            some.issued = self.issued.of(self.issued.some_of(students))
        return some

    def _compute(self, expr: Expr) -> Values:
        if self.issued and isinstance(expr, Apply) and expr.key in self.issued.shown:
            return self.issued(expr)
        return super()._compute(expr)

    def look_up(self, ref: Ref) -> Values:
        assert isinstance(ref, Name)
        return self.values[ref.name]

    def rows(self, expr: Expr, rows: int = 1, *, strict: bool = True) -> Values:
        """So many values for each student. Unless `strict`, an undefined one is NaN."""
        try:
            values = self(expr)
        except ValueError:
            raise InputError("The formula combines columns of different lengths.") from None
        if values.shape[1] not in (1, rows):
            wanted = "one is needed. Use SUM or the like" if rows == 1 else f"there are {rows} rows"
            raise InputError(
                f"The formula gives several values ({values.shape[1]}) where {wanted}."
            )
        if strict and self.issued and (values != values).any():
            values = np.where(values != values, self.issued.of(self)(expr), values)
        if strict and (undefined := (values != values).any(axis=1)).any():
            student = int(undefined.argmax())
            raise StudentError(self._why(expr, student), student)
        return np.broadcast_to(
            values if values.dtype == object else values + 0.0, (self.students, rows)
        )

    def each(self, expr: Expr, *, strict: bool = True) -> list[Value]:
        """One value for each student."""
        return self.rows(expr, strict=strict).ravel().tolist()

    def _why(self, expr: Expr, student: int) -> str:
        """Why the formula has no value, from the innermost part of it that has none."""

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


class Issued(Scope):
    """What was handed out, which keeps the arithmetic that it was made with.

    An answer uses the value that a text showed. It also falls back on this arithmetic where a
    spreadsheet's gives no value, so that a set that could be marked still can be.
    """

    def __init__(self, students: int, is_plain: Callable[[Op], bool], shown: Collection[str]):
        """`is_plain` says which operators are plain binary ones. `shown` has formulas' keys."""
        super().__init__(students)
        self._is_plain, self.shown = is_plain, shown

    def computing(self, op: Op) -> Callable[..., Any]:
        return op.compute if self._is_plain(op) else super().computing(op)

    def of(self, scope: Scope) -> "Issued":
        """The same arithmetic on the values of another scope."""
        other = Issued(scope.students, self._is_plain, self.shown)
        other.values |= scope.values
        return other
