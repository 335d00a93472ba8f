"""Each student's total, or the reason that there is none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.classroom.marking.latest import Times, last
from xlbayes.classroom.platforms.platform import ListedStatus, Sender
from xlbayes.errors import listing
from xlbayes.formula.sheet import shown
from xlbayes.generator.student import Student
from xlbayes.generator.variants import Variant
from xlbayes.questions.question import Mark, Verdict


class Status(StrEnum):
    """Whether a student has a total, and if not, why."""

    OK = "ok"
    CHECK = "check"
    DUPLICATE = "duplicate"
    WRONG_FOLDER = "wrong folder"
    FOREIGN = "foreign"
    UNREADABLE = "unreadable"
    DRAFT = "draft"
    MISSING = "missing"


class Fault(NamedTuple):
    """One reason for a status."""

    status: Status
    words: str  # which follow the status

    def __str__(self) -> str:
        return f"{self.status}{self.words}"


class Work(NamedTuple):
    """A workbook that a student or their group handed in."""

    where: str
    entries: Entries
    sender: Sender | None
    times: Times
    variant: Variant  # the numbers that it has
    is_of_group: bool
    #: A student's own name for a file may look like a platform's, and then names nobody in the key.
    has_known_sender: bool = False


class CandidateFile(NamedTuple):
    """A file that may be the student's work, and the marks that it would earn."""

    work: Work
    marks: list[Mark]


@dataclass
class StudentResult:
    """One student's outcome."""

    variant: Variant

    # What was handed in.
    work: list[Work] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # all that they sent, readable or not
    #: The names of further files with their workbook, which a classmate may have handed in.
    copies: list[str] = field(default_factory=list)
    #: Copies of this student's workbook that others handed in, or whose ID was changed.
    doubtful: list[Work] = field(default_factory=list)
    #: The files among which the teacher may choose.
    options: list[CandidateFile] = field(default_factory=list)
    #: Classmates' workbooks that this student handed in, marked against the classmate's answers.
    borrowed: list[CandidateFile] = field(default_factory=list)
    unsure: str = ""  # why one who has no file may yet have handed one in
    notes: list[str] = field(default_factory=list)  # from the platform, such as how late it was
    listed: list[ListedStatus] = field(default_factory=list)  # what each list says of their work

    # What it earns.
    marked: Work | None = None  # the file that the marks are for
    marks: list[Mark] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # each leaves the total empty
    remarks: list[Fault] = field(default_factory=list)  # faults only if there is no answer
    leader: int | None = None  # the member of their group under whom its entries are decided

    # What the teacher and the rules make of that.
    adjustment: float = 0  # the sum of the teacher's, which is added to the marks
    whole_total: float = 0  # the teacher's, where there are no marks
    is_by_missing_rule: bool = False  # whether the whole total is the rule's
    comment: str = ""  # the teacher's, on the whole
    days_late: int | None = None  # that count, where there is a late rule and they are settled
    penalty: float = 0  # for those days
    is_excused: bool = False  # whether the teacher counted fewer days than there were

    @property
    def student(self) -> Student:
        return self.variant.student

    @property
    def total(self) -> float | None:
        marks = earned(self.marks) + self.adjustment - self.penalty
        points = marks if self.marks else self.whole_total
        return None if self.faults else max(0.0, round(points, 10))

    @property
    def is_flagged(self) -> bool:
        """Whether it is the file that is in doubt, and not just some entries."""
        return any(fault.status is not Status.CHECK for fault in self.faults)

    @property
    def has_marks(self) -> bool:
        """Whether a file that is beyond doubt was marked. Some of its entries may still wait."""
        return bool(self.marks) and not self.is_flagged

    @property
    def left_blank(self) -> int:
        return sum(mark.verdict is Verdict.BLANK for mark in self.marks)

    @property
    def last_file(self) -> str | None:
        """Where the workbook is that came after all their others, if that can be told."""
        found = last([each.times for each in self.work]) if self.work else []
        return self.work[found[0]].where if len(found) == 1 else None

    @property
    def is_unanswered(self) -> bool:
        return {mark.verdict for mark in self.marks} == {Verdict.BLANK}

    @property
    def status(self) -> Status:
        return self.faults[0].status if self.faults else Status.OK

    @property
    def explained(self) -> str:
        """The status, with its reasons."""
        if self.faults:
            return "; ".join(map(str, [*self.faults, *self.notes]))
        notes = [f"{self.left_blank} left blank"] if self.left_blank else []
        if not self.marks:
            notes.append(f"total given by {'the rules' if self.is_by_missing_rule else 'you'}")
        adjusted = [f"adjusted by {shown(self.adjustment)}"] if self.adjustment else []
        return "; ".join(map(str, [Status.OK, *self.notes, *notes, *self.remarks, *adjusted]))


def some_ids(results: Sequence[StudentResult], most: int) -> str:
    """The ids of the first few of these students, for a message."""
    return listing((result.student.id for result in results), most)


def earned(marks: Sequence[Mark]) -> float:
    """The sum of the points so far."""
    return round(math.fsum(mark.points or 0 for mark in marks), 10)


def waiting_entries(key: Key, marks: Sequence[Mark]) -> list[Fault]:
    """A fault for each entry that has no points yet."""
    return [
        Fault(Status.CHECK, f" {question.id}: {mark.why}")
        for question, mark in zip(key.questions, marks, strict=True)
        if mark.points is None
    ]
