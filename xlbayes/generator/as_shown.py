"""The numbers as students read them, which a text may round, and the answers that they give."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlbayes.errors import InputError, brief
from xlbayes.formula.evaluate import Values, column_of
from xlbayes.formula.expr import Expr, Ref
from xlbayes.formula.sheet import numbers, shown
from xlbayes.generator.assignment import Assignment, Followed
from xlbayes.generator.definitions import Definitions
from xlbayes.questions.language import Name, Scope, names_in
from xlbayes.questions.wording import Shown
from xlbayes.workbook.cell import Value

_NOISE = 1e-13  # Numbers that differ by this share are the same.


class _Place(NamedTuple):
    """Where a text shows a number."""

    question: int | None  # None stands for the instructions.
    position: int


class _Miss(NamedTuple):
    """A wrong answer that a student would get by working from what is shown."""

    question: int
    student: int
    value: Value


class _Working(Scope):
    """A student's own working, which starts from the numbers that they read."""

    def __init__(self, scope: Scope, definitions: Definitions, read: Mapping[str, Values]) -> None:
        """`read` has the value of any part of a formula, by its key."""
        super().__init__(scope.students)
        self.values, self._definitions = scope.values, definitions
        self._known.update(read)

    def look_up(self, ref: Ref) -> Values:
        assert isinstance(ref, Name)
        definitions = self._definitions
        if ref.name not in definitions.formulas or ref.name in definitions.visible:
            return super().look_up(ref)  # The cells of the Data sheet hold every digit.
        rows = definitions.rows if ref.name in definitions.columns else 1
        return self.rows(definitions.formulas[ref.name], rows, strict=False)


class AsShown:
    """What the students in a scope read of each number that their answers use."""

    def __init__(
        self,
        assignment: Assignment,
        scope: Scope,
        instead: Mapping[_Place, Shown] = {},
        only: Collection[int] = (),
    ) -> None:
        """`instead` has other ways to show some numbers, and `only` the questions that matter."""
        self._questions = sorted(only or range(len(assignment.asked)))
        self._used = assignment.used_by(self._questions)
        self._assignment, self._scope = assignment, scope
        wordings = [
            (None, assignment.instructions),
            *enumerate(each.text for each in assignment.asked),
        ]
        self._pieces = {
            _Place(question, position): instead.get(_Place(question, position), piece)
            for question, wording in wordings
            for position, piece in enumerate(wording.pieces)
            if isinstance(piece, Shown)
        }
        #: For each part of a formula, by its key: its exact value, and what each place makes it.
        self._exact: dict[str, Values] = {}
        self._read: dict[str, dict[_Place, Values]] = defaultdict(dict)
        self._rounded: list[_Place] = []
        for place, piece in self._pieces.items():
            for part, values in self._revealed_by(piece):
                self._exact[part.key] = exact = numbers(scope.rows(part, strict=False))
                is_other = abs(values - exact) > _NOISE * abs(exact)
                self._read[part.key][place] = np.where(is_other | np.isnan(values), values, exact)
                if is_other.any() and place not in self._rounded:
                    self._rounded.append(place)

    @property
    def is_rounded(self) -> bool:
        """Whether any student reads a number that is not the exact one."""
        return bool(self._rounded)

    def followed(self, entries: Sequence[Sequence[Value | None]] | None = None) -> Followed:
        """As `Assignment.followed`, but from the numbers as they are shown."""
        return self._assignment.followed(self._scope, entries, self._working)

    def check(self) -> None:
        """Refuse rounding that takes an answer out of its tolerance, and say what would do."""
        if not self.is_rounded:
            return
        exact = self._assignment.followed(self._scope)
        if not (miss := self._first_miss(exact)):
            return
        concerned = {miss.question, *self._assignment.asked[miss.question].uses}

        def miss_with(instead: Mapping[_Place, Shown]) -> _Miss | None:
            return AsShown(self._assignment, self._scope, instead, concerned)._first_miss(exact)

        # With every other number in full, each in turn gets the fewest digits that will do.
        rounded = AsShown(self._assignment, self._scope, {}, concerned)._rounded
        chosen = {place: self._pieces[place].finer[-1] for place in rounded}
        for place in rounded:
            for piece in (self._pieces[place], *self._pieces[place].finer):
                chosen[place] = piece
                if not miss_with(chosen):
                    break
        first, *others = changed = [p for p in rounded if chosen[p] is not self._pieces[p]]
        at, student, found = miss_with({place: chosen[place] for place in others}) or miss
        piece, asked = self._pieces[first], self._assignment.asked[at]
        value = self._scope.each(piece.unrounded, strict=False)[student]
        text = piece.text(self._scope.each(piece.formula, strict=False)[student])
        mends = dict.fromkeys(self._pieces[place].mend(chosen[place].format) for place in changed)
        with self._assignment.in_text(first.question):
            raise InputError(
                f"{piece.written} shows {shown(value)} as {text}. A student who works from what is "
                f"shown gets {_answer(found)} for {asked.question.id}, where the key has "
                f"{_answer(exact[at][0][student])}. Write {', and '.join(mends)}."
            )

    def _first_miss(self, exact: Followed) -> _Miss | None:
        followed = self.followed()
        for at in self._questions:
            question, found = self._assignment.questions[at], followed[at][0]
            for student, (value, answer) in enumerate(zip(found, exact[at][0], strict=True)):
                has_answer = answer == answer  # which NaN is not
                if has_answer and value != answer and not question.is_right(value, answer):
                    return _Miss(at, student, value)
        return None

    def _working(self, question: int, scope: Scope) -> Scope:
        """A number is read in the question itself, or else wherever it has the most digits."""
        own = {
            part.key: self._nearest(part.key, question)
            for place, piece in self._pieces.items()
            if place.question == question
            for part in (piece.formula, piece.unrounded)
            if place in self._read.get(part.key, {})
        }
        return _Working(scope, self._assignment.definitions, self._anywhere | own)

    @cached_property
    def _anywhere(self) -> dict[str, Values]:
        return {key: self._nearest(key) for key in self._read}

    def _nearest(self, key: str, question: int | None = None) -> Values:
        """Each student's best reading of a part, in one question or else in any text."""
        exact, read = self._exact[key], self._read[key]
        seen = np.hstack([read[place] for place in read if question in (None, place.question)])
        best = np.nan_to_num(abs(seen - exact), nan=np.inf).argmin(axis=1, keepdims=True)
        values = np.take_along_axis(seen, best, axis=1)
        return np.where(np.isnan(values), exact, values)

    def _revealed_by(self, piece: Shown) -> Iterator[tuple[Expr, Values]]:
        """The parts of answers whose values a piece gives away. {100 * p} gives p too."""
        used, formula = self._used, piece.unrounded
        direct = [part for part in (piece.formula, formula) if part.key in used]
        names = [n for n in self._behind(formula) if n.key in used and n.key != formula.key]
        if not (direct or names):
            return
        values = self._scope.each(piece.formula, strict=False)
        if any(isinstance(value, str) for value in values):
            return
        read = column_of([piece.number(float(value)) for value in values])
        yield from ((part, read) for part in direct)
        for name in names:
            if self._scope.values[name.name].dtype != object:
                yield name, self._solved(formula, name, read)

    def _behind(self, formula: Expr) -> Iterator[Name]:
        """The variable of a formula that has only one, then that of its own formula, and so on."""
        definitions = self._assignment.definitions
        names = names_in(formula)
        while (
            len(names) == 1
            and names[0] in definitions.names
            and names[0] not in definitions.columns
        ):
            yield Name(names[0])
            own = definitions.formulas.get(names[0])
            names = [] if own is None else names_in(own)

    def _solved(self, formula: Expr, name: Name, read: Values) -> Values:
        """The value of `name` that makes a formula what was read, by Newton's method, or NaN."""

        def at(values: Values) -> Values:
            working = _Working(self._scope, self._assignment.definitions, {name.key: values})
            return numbers(working.rows(formula, strict=False))

        values = self._scope.rows(name, strict=False)
        with np.errstate(all="ignore"):
            for _ in range(3):
                step, here = 1e-6 * np.where(values == 0, 1, values), at(values)
                values = values + (read - here) * step / (at(values + step) - here)
        return np.where(np.isfinite(values), values, np.nan)


def _answer(value: Value) -> str:
    if isinstance(value, str):
        return brief(value)
    return f"{value:.8g}" if value == value else "no answer"
