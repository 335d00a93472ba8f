"""What a template works out for each student before any question: derived variables, and data."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter

import numpy as np

from xlbayes.errors import InputError, listing, pick, place
from xlbayes.formula.expr import Expr, parts
from xlbayes.formula.sheet import CONCATENATE
from xlbayes.generator.draws import formula_of
from xlbayes.generator.randomness import Randomness
from xlbayes.generator.template import Template
from xlbayes.questions.language import ROW, Issued, RandomDraw, Scope, names_in, read
from xlbayes.settings import within
from xlbayes.workbook.cell import Value

_VALUES_AT_ONCE = 200_000  # students × rows


class Definitions:
    """The formulas of the derived variables and data columns, each after those that it uses."""

    def __init__(self, template: Template) -> None:
        data = template.data
        self.rows = data.rows if data else 1
        self.columns = list(data.columns) if data else []
        with within("data", "hide"):
            hidden = {pick(name, self.columns, "column") for name in data.hide} if data else set()
            self.visible = [name for name in self.columns if name not in hidden]
        self.names = [*template.variables, *self.columns]
        formulas = {}
        for name in self.names:
            with self.placed(name):
                if data and name in self.columns:
                    formulas[name] = read(str(data.columns[name]), self.names, name)
                elif (text := formula_of(template.variables[name])) is not None:
                    formulas[name] = read(text, self.names, name)
        self.formulas = {name: formulas[name] for name in self._in_order(formulas)}
        self.derived = [name for name in template.variables if name in formulas]
        #: The variables that are fixed or drawn.
        self.given = [name for name in template.variables if name not in formulas]
        self.is_of_older_set = template.is_of_older_set
        #: The formulas whose values students read in the texts. The assignment sets them.
        self.shown: Sequence[Expr] = []

    @property
    def at_once(self) -> int:
        """How many students to work out together."""
        return max(1, _VALUES_AT_ONCE // self.rows)

    def scope(
        self, randomness: Randomness, students: Sequence[str], values: Sequence[Mapping[str, Value]]
    ) -> Scope:
        """Every name's value for these students, from their `given` variables."""
        scope = Scope(len(students), {name: [each[name] for each in values] for name in self.given})
        scope.values[ROW] = np.arange(1.0, self.rows + 1)[None]
        scope.issued = self._issued(randomness, scope)
        issued, seen = scope.issued or scope, self._seen()
        for name, formula in self.formulas.items():
            rows = self.rows if name in self.columns else 1
            draws = [part for part in parts(formula) if isinstance(part, RandomDraw)]
            for draw in draws:
                issued.values[draw.name] = randomness.uniform(students, name, draw.number, rows)
            with self.placed(name):
                issued.values[name] = issued.rows(formula, rows)
                # A step that students work out for themselves is part of the answer.
                is_worked_out = scope.issued and not draws and name not in seen
                found = scope.rows(formula, rows) if is_worked_out else issued.values[name]
                scope.values[name] = found
        return scope

    def _issued(self, randomness: Randomness, scope: Scope) -> Issued | None:
        """The arithmetic of what is handed out, where it is not that of the answers."""
        shown = {formula.key for formula in self.shown}
        if randomness.in_sheet:
            # The student's spreadsheet computes it, but rounds a number joined by &.
            return Issued(scope.students, lambda op: op is CONCATENATE, shown).of(scope)
        if self.is_of_older_set:
            return Issued(scope.students, lambda _: True, shown).of(scope)
        return None

    def _seen(self) -> set[str]:
        """The names that students see. {100 * p} shows p, but {SUM(evidence)} shows no column."""
        alone = (names[0] for names in map(names_in, self.shown) if len(names) == 1)
        return {*self.visible, *(name for name in alone if name not in self.columns)}

    def unknown(self, personal: Collection[str]) -> set[str]:
        """The names whose values a student neither sees nor can work out from what they see."""
        seen = self._seen()
        unknown = set(personal) - seen
        for name, formula in self.formulas.items():
            is_drawn = any(isinstance(part, RandomDraw) for part in parts(formula))
            if name not in seen and (is_drawn or unknown & set(names_in(formula))):
                unknown.add(name)
        return unknown

    def _in_order(self, formulas: Mapping[str, Expr]) -> list[str]:
        uses = {name: sorted(formulas.keys() & names_in(each)) for name, each in formulas.items()}
        try:
            return list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            circle = error.args[1]
            with self.placed(circle[0]):
                raise InputError(f"It depends on itself: {listing(circle)}.") from None

    @contextmanager
    def placed(self, name: str) -> Iterator[None]:
        """Say that an error is in this variable or column."""
        is_column = name in self.columns
        keys = ("data", "columns", name) if is_column else ("variables", name)
        with within(*keys), place(f"{'column' if is_column else 'variable'} {name}"):
            yield
