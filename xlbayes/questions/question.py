"""What every kind of question has, and what marking it gives."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeAlias

from msgspec import Meta, Struct, to_builtins

from xlbayes.formula.expr import Num
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Value
from xlbayes.workbook.style import Style

Id = Annotated[
    str, Meta(pattern=r"^[A-Za-z0-9_]{0,40}$", description="at most 40 letters, digits and _")
]
Points = Annotated[float, Meta(ge=0, le=1e6, description="a number from 0 to 1,000,000")]
Share = Annotated[float, Meta(ge=0, le=1, description="a share from 0 to 1")]


@dataclass(frozen=True)
class Unusable:
    """A cell that holds neither a number nor text."""

    why: str
    text: str = ""  # as the cell shows it, where that is known


#: What a student left in a cell.
Entry: TypeAlias = float | str | Unusable


class Verdict(StrEnum):
    """What became of one entry."""

    RIGHT = "right"
    FOLLOWED = "follows through"  # from the student's own earlier entries
    MISTAKE = "known mistake"
    WRONG = "wrong"
    BLANK = "blank"
    NO_ATTEMPT = "no attempt"
    CHECK = "to check"


class Mark(NamedTuple):
    """What one entry earns."""

    typed: Value
    verdict: Verdict
    points: float | None = None  # None where the teacher must decide
    why: str = ""  # for the teacher
    feedback: str = ""  # for the student
    mistake: int | None = None  # its position among the question's
    comment: str = ""  # the teacher's, for the student
    meant: Value | None = None  # what a doubtful entry may stand for, where that is known
    is_percentage: bool = False  # whether the rules read 69 as 69%
    ticks: str = ""  # the letters of the rubric's lines that the teacher ticked


class Alternative(NamedTuple):
    """An entry besides the right answer that earns something, or gets feedback."""

    value: Value
    credit: float
    verdict: Verdict
    feedback: str = ""
    mistake: int | None = None


class Mistake(Struct, kw_only=True):
    """A wrong answer that the teacher foresees."""

    answer: str
    credit: Share = 0
    feedback: str = ""


class RubricLine(Struct, kw_only=True, frozen=True):
    """One thing that earns points in an answer in words."""

    text: str
    points: Points = 1


def points_of(lines: Iterable[RubricLine]) -> float:
    """What these lines earn together."""
    return round(sum(line.points for line in lines), 10)


class TemplateColumn(NamedTuple):
    """A column of a template workbook, and the setting that it holds."""

    key: str
    heading: str
    width: int
    help: str = ""
    choices: tuple[str, ...] = ()
    is_list: bool = False  # A cell holds several items, such as yes; no.


class Question(Struct, kw_only=True, dict=True):
    """A question's settings, as a template gives them."""

    kind: ClassVar[str]
    #: The style of the cell that the student types in.
    look: ClassVar[Style] = style.INPUT
    #: The lines of text that the cell has room for.
    lines: ClassVar[int] = 1
    #: How to answer, for the top of the sheet.
    how: ClassVar[str] = ""
    #: Whether the right answer is a number. Otherwise the key stores it as text.
    is_numeric: ClassVar[bool] = False
    #: Whether the student's words may run on into the cells beside the answer's.
    is_essay: ClassVar[bool] = False
    #: The columns that this kind's own settings add to a template workbook.
    columns: ClassVar[tuple[TemplateColumn, ...]] = ()

    id: Id = ""
    text: str
    points: Points = 1
    solution: str = ""
    mistakes: list[Mistake] = []
    #: The share of the points for an entry that follows from a slip; by default the template's.
    follow_through: Share | None = None

    @property
    def settings(self) -> dict[str, Any]:
        given = to_builtins(self, enc_hook=float)
        return {"kind": self.kind, **{name: v for name, v in given.items() if v is not None}}

    @property
    def formula(self) -> str:
        """The formula of the right answer, or "" where there is none."""
        return ""

    @property
    def ticked_lines(self) -> dict[str, RubricLine]:
        """The lines of its rubric, by the letters with which the marker ticks them."""
        return {}

    @property
    def written_tolerance(self) -> Value:
        """What the key shows under tolerance, where the teacher may correct it."""
        return ""

    @property
    def hint(self) -> str:
        """What students read beside the cell. It is the same whatever their answer."""
        raise NotImplementedError

    def as_formula(self, text: str, names: Collection[str]) -> str:
        """An answer as a template gives it, in the formula language."""
        return text

    def check(self) -> None:
        """Refuse settings that have the right types but no meaning."""

    def check_answers(self, answers: Sequence[Value]) -> None:
        """Refuse any student's right answer that could not be given."""

    def warnings(self, answers: Sequence[Value]) -> list[str]:
        """What the teacher should know before handing out a set with these right answers."""
        return []

    def as_issued(self, earlier: "Question") -> Self:
        """This question, keeping any setting that an older xlbayes read differently."""
        return self

    def field(self, name: str) -> Field:
        """What the cell accepts."""
        return Field(name)

    def self_check(self, typed: Cell, answer: Value) -> Num:
        """What stands beside the cell where students check their own answers."""
        return self.hint

    def understood(self, entry: Entry) -> Value | None:
        """The value that an entry stands for, if it is clear."""
        return None

    def is_right(self, value: Value, answer: Value) -> bool:
        return False

    def unexpected(self, entry: Value, answer: Value) -> Mark:
        """What an entry earns that is neither the answer nor an alternative."""
        raise NotImplementedError

    def mark(self, entry: Entry, answer: Value, alternatives: Sequence[Alternative] = ()) -> Mark:
        """What an entry earns. In doubt, no mark is given and the reason is."""
        typed = entry.text if isinstance(entry, Unusable) else entry
        if (value := self.understood(entry)) is not None:
            known = [Alternative(answer, 1, Verdict.RIGHT), *alternatives]
            if fitting := [each for each in known if self.is_right(value, each.value)]:
                best = max(fitting, key=lambda each: each.credit)
                points = round(self.points * best.credit, 10)
                return Mark(typed, best.verdict, points, "", best.feedback, best.mistake)
        if isinstance(entry, Unusable) and value is None:
            return Mark(typed, Verdict.CHECK, why=f"it holds {entry.why}")
        if entry == "":
            return Mark("", Verdict.BLANK, 0)
        earning = [answer, *(each.value for each in alternatives if each.credit)]
        marks = [self.unexpected(typed, each) for each in dict.fromkeys(earning)]
        return next((mark for mark in marks if mark.verdict is Verdict.CHECK), marks[0])
