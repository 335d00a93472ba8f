"""A question whose answer is one number."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Self

from msgspec import Meta, structs

from xlbayes.catalog import Domain
from xlbayes.errors import InputError, brief, count
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import first_of, is_number, rounded, shown
from xlbayes.numerals import in_doubt, number
from xlbayes.questions.language import StudentError
from xlbayes.questions.question import Entry, Mark, Question, TemplateColumn, Verdict
from xlbayes.questions.tolerance import Tolerance
from xlbayes.settings import within
from xlbayes.workbook.cell import Cell, Field, Value

#: Words that may be a number, or point to one.
_ATTEMPT = re.compile(
    r"^[#=]|∞|\b(zero|nought|nil|none|one|two|three|four|five|six|seven|eight|nine|\w*teen|ten|"
    r"eleven|twelve|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|"
    r"hundred|thousand|half|third|quarter|inf\w*|undefined|see|attached|above|"
    r"below|same|sheet)\b",
    re.I,
)
_DATES = (36_526, 73_051)  # the years 2000 to 2100, as a spreadsheet counts days


class NumberQuestion(Question, kw_only=True):
    """A number that is right within a tolerance."""

    kind = "number"
    how = "Type a number as 0.25, or as 25% with its sign. It is right within the tolerance."
    is_numeric = True
    columns = (TemplateColumn("tolerance", "Tolerance", 85, "0.01, or 2% of the answer"),)

    answer: str
    tolerance: Annotated[float | str, Meta(description='a number, or a share such as "2%"')] = ""

    @cached_property
    def within(self) -> Tolerance:
        return Tolerance.of(self.tolerance)

    @property
    def formula(self) -> str:
        return self.answer

    @property
    def written_tolerance(self) -> Value:
        return self.within.written

    @property
    def hint(self) -> str:
        return self.within.told

    def check(self) -> None:
        with within("tolerance"):
            Tolerance.of(self.tolerance)

    def check_answers(self, answers: Sequence[Value]) -> None:
        for student, answer in enumerate(answers):
            if isinstance(answer, str):
                raise StudentError(f"The answer is {brief(answer)}, not one number.", student)

    def warnings(self, answers: Sequence[Value]) -> list[str]:
        if not (lucky := sum(self.within.accepts_a_guess(float(each)) for each in answers)):
            return []
        return [
            f"In {self.id}, a guess of 0 is within the tolerance ({self.hint}) for "
            f'{count(lucky, "student")}. Leave the tolerance out, or give one such as "2%".'
        ]

    def as_issued(self, earlier: Question) -> Self:
        """Format 1 took no tolerance as ± 0.005 and "2%" as ± 0.02, and students were told so."""
        absolute = replace(self.within, kind="absolute")
        if isinstance(earlier, NumberQuestion) and earlier.within == absolute != self.within:
            return structs.replace(self, tolerance=earlier.tolerance)
        return self

    def field(self, name: str) -> Field:
        return Field(name, domain=Domain())

    def self_check(self, typed: Cell, answer: Value) -> Num:
        allowed = self.within.around(float(answer))
        near = rounded(abs(typed - float(f"{answer:.9g}")), 9) <= float(f"{allowed:.9g}")
        return first_of(
            (typed == "", self.hint),
            (~is_number(typed), "Type a number"),
            (near, "Right"),
            otherwise="Not yet",
        )

    def understood(self, entry: Entry) -> Value | None:
        if isinstance(entry, str):
            with suppress(InputError):
                return number(entry, "")
        return entry if isinstance(entry, float | int) else None

    def is_right(self, value: Value, answer: Value) -> bool:
        if isinstance(value, str) or isinstance(answer, str):
            return False
        return self.within.accepts(value, answer)

    def unexpected(self, entry: Value, answer: Value) -> Mark:
        if (
            isinstance(entry, str)
            and not _ATTEMPT.search(entry)
            and not any(map(str.isnumeric, entry))
        ):
            return Mark(entry, Verdict.NO_ATTEMPT, 0, "it is no attempt at a number")
        if isinstance(entry, str) and in_doubt(entry):
            why = f"the comma in {brief(entry)} could be a decimal mark or a thousands mark"
            return Mark(entry, Verdict.CHECK, why=why)
        try:
            typed = number(entry, "the entry") if isinstance(entry, str) else entry
        except InputError as error:
            return Mark(entry, Verdict.CHECK, why=str(error).rstrip("."))
        if not isinstance(answer, str) and (doubt := self._other_reading(typed, answer)):
            meant, why = doubt
            return Mark(entry, Verdict.CHECK, why=f"ambiguous: {why}", meant=meant)
        return Mark(entry, Verdict.WRONG, 0)

    def _other_reading(self, typed: float, answer: float) -> tuple[float | None, str] | None:
        """The right answer that could have been stored as this wrong one, and how."""

        def fits(value: float) -> bool:
            return self.within.accepts(value, answer)

        if fits(meant := typed / 100) and abs(answer) <= 1 and (abs(typed) > 1 or not fits(0)):
            return meant, f"{shown(typed)} may mean {shown(typed)}%"
        # A cell that once held a percentage adds the sign to whatever is typed next.
        if fits(meant := typed * 100) and abs(typed) <= 1 and not fits(0):
            return meant, f"{shown(meant)}% may mean {shown(meant)}"
        # The other language's decimal mark is taken to group digits: 0,802 is stored as 802.
        for decimals in [3] if fits(0) else range(3, 16):
            if abs(typed) >= 1 and fits(meant := typed / 10**decimals):
                return meant, f"{shown(typed)} may be {shown(meant)} with its decimal mark lost"
        if abs(answer) >= 1000 and fits(meant := typed * 1000):
            return meant, f"{shown(typed)} may be {shown(meant)} with a mark between its thousands"
        if _DATES[0] <= typed <= _DATES[1] and typed.is_integer() and abs(answer) < 100:
            return None, f"{shown(typed)} may be a number that became a date"
        return None
