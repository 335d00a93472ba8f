"""What every kind of question has, and what marking it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, ClassVar, NamedTuple, TypeAlias

from msgspec import Meta, Struct, to_builtins

from xlbayes.formula.expr import Num
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Value
from xlbayes.workbook.style import Style

Id = Annotated[
    str, Meta(pattern=r"^[A-Za-z0-9_]{0,40}$", description="at most 40 letters, digits and _")
]
Points = Annotated[float, Meta(ge=0, le=1e6, description="a number from 0 to 1,000,000")]


@dataclass(frozen=True)
class Unusable:
    """A cell that holds neither a number nor text."""

    why: str


#: What a student left in a cell.
Entry: TypeAlias = float | str | Unusable


class Verdict(StrEnum):
    """What became of one entry."""

    RIGHT = "right"
    WRONG = "wrong"
    BLANK = "blank"
    CHECK = "to check"


class Mark(NamedTuple):
    """What one entry earns."""

    typed: Value
    verdict: Verdict
    points: float | None = None  # None where the teacher must decide
    why: str = ""


class Question(Struct, kw_only=True, dict=True):
    """A question's settings, as a template gives them."""

    kind: ClassVar[str]
    #: Of the cell that the student types in.
    look: ClassVar[Style] = style.INPUT

    id: Id = ""
    text: str
    points: Points = 1
    solution: str = ""

    @property
    def settings(self) -> dict[str, Any]:
        return {"kind": self.kind, **to_builtins(self, enc_hook=float)}

    @property
    def formula(self) -> str:
        """That of the right answer; "" where there is none."""
        return ""

    @property
    def hint(self) -> str:
        """What students read beside the cell. It is the same whatever their answer."""
        raise NotImplementedError

    def check(self) -> None:
        """Refuse settings that have the right types but no meaning."""

    def check_answers(self, answers: Sequence[Value]) -> None:
        """Refuse any student's right answer that could not be given."""

    def field(self, name: str) -> Field:
        """What the cell accepts."""
        return Field(name)

    def self_check(self, typed: Cell, answer: Value) -> Num:
        """What stands beside the cell where students check their own answers."""
        return self.hint

    def is_right(self, entry: Value, answer: Value) -> bool:
        return False

    def mark(self, entry: Value, answer: Value) -> Mark:
        """What an entry that is not blank earns."""
        raise NotImplementedError
