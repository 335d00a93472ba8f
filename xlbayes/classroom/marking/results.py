"""Whose each file is, and so each student's total or the reason that there is none."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from xlbayes.classroom import platforms
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries, NoQuestionsError, fullest
from xlbayes.classroom.marking.latest import Times, last
from xlbayes.classroom.marking.marks import mark_all
from xlbayes.classroom.marking.one_file import OneFileCheck
from xlbayes.classroom.marking.register import Register
from xlbayes.classroom.marking.submissions import Submission
from xlbayes.classroom.platforms.platform import Platform, Sender
from xlbayes.errors import fold, listing
from xlbayes.formula.sheet import shown
from xlbayes.generator.variants import Variant
from xlbayes.questions.question import Mark, Verdict

_SPREADSHEET = re.compile(r"\.(xl\w+|f?ods|numbers|csv|zip|7z|rar)$", re.I)


class Status(StrEnum):
    """Whether a student has a total, and if not, why."""

    OK = "ok"
    CHECK = "check"
    DUPLICATE = "duplicate"
    WRONG_FOLDER = "wrong folder"
    FOREIGN = "foreign"
    UNREADABLE = "unreadable"
    MISSING = "missing"


class Fault(NamedTuple):
    """One reason for a status."""

    status: Status
    words: str  # which follow the status

    def __str__(self) -> str:
        return f"{self.status}{self.words}"


class Work(NamedTuple):
    """A student's own workbook, as it was handed in."""

    where: str
    entries: Entries
    sender: Sender | None
    times: Times = Times()


class Option(NamedTuple):
    """A file in doubt, and what it would earn."""

    work: Work
    marks: list[Mark]


@dataclass
class Result:
    """One student's outcome."""

    variant: Variant
    work: list[Work] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # each leaves the total empty
    remarks: list[Fault] = field(default_factory=list)  # faults only if there is no answer
    marks: list[Mark] = field(default_factory=list)
    adjustment: float = 0  # the teacher's, to the total
    comment: str = ""  # the teacher's, on the whole
    #: Copies of this student's workbook that others handed in, or whose ID was changed.
    doubtful: list[Work] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)  # the files that the teacher may choose
    borrowed: list[Option] = field(default_factory=list)  # others' workbooks, marked as theirs

    @property
    def total(self) -> float | None:
        points = [self.adjustment, *(mark.points or 0 for mark in self.marks)]
        return None if self.faults else max(0.0, round(math.fsum(points), 10))

    @property
    def is_flagged(self) -> bool:
        """Whether it is the file that is in doubt, and not just some entries."""
        return any(fault.status is not Status.CHECK for fault in self.faults)

    def use(self, option: Option, key: Key) -> None:
        """Take the marks of one file, whatever was wrong with the others."""
        self.marks, self.faults = list(option.marks), checks(key, option.marks)
        self.remarks = []
        if option.work in self.work:  # feedback must never follow a file that another one sent
            self.work = [option.work]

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
            return "; ".join(map(str, self.faults))
        blank = sum(mark.verdict is Verdict.BLANK for mark in self.marks)
        notes = [f"{blank} left blank"] if blank else []
        if not self.marks:
            notes.append("total given by you")
        elif self.adjustment:
            notes.append(f"adjusted by {shown(self.adjustment)}")
        return "; ".join(map(str, [Status.OK, *notes, *self.remarks]))


def checks(key: Key, marks: Sequence[Mark]) -> list[Fault]:
    """A fault for each entry that has no points yet."""
    return [
        Fault(Status.CHECK, f" {question.id}: {mark.why}")
        for question, mark in zip(key.questions, marks, strict=True)
        if mark.points is None
    ]


def mark_class(
    key: Key, submissions: Iterable[Submission], *, latest: bool = False
) -> tuple[list[Result], list[str]]:
    """A result for each student in the key, and a line for each file that is nobody's."""
    sorter = _Sorter(key, list(submissions))
    chosen = [(r, entries) for r in sorter.results if (entries := _to_mark(r, latest))]
    marked = mark_all(key, [result.variant for result, _ in chosen], [each for _, each in chosen])
    for (result, _), marks in zip(chosen, marked, strict=True):
        result.marks, result.faults = marks, checks(key, marks)
        if result.is_unanswered:  # the answers may be in the other file
            result.faults += result.remarks
    in_doubt = [
        (result.options, result.variant, work)
        for result in sorter.results
        if result.is_flagged or not fullest([each.entries for each in result.work])
        for work in (*result.work, *result.doubtful)
    ] + [(sender.borrowed, owner.variant, work) for sender, owner, work in sorter.copies]
    marked = mark_all(key, [each[1] for each in in_doubt], [each[2].entries for each in in_doubt])
    for (options, _, work), marks in zip(in_doubt, marked, strict=True):
        options.append(Option(work, marks))
    return sorter.results, sorter.strays


def _to_mark(result: Result, latest: bool) -> Entries | None:
    """The student's work, unless there is a fault."""
    entries = fullest([each.entries for each in result.work])
    senders = {each.sender.accounts for each in result.work if each.sender}
    if latest and result.work and not entries:
        entries = fullest([result.work[at].entries for at in last([w.times for w in result.work])])
    if not result.work:
        result.faults += result.remarks
        result.faults = result.faults or [Fault(Status.MISSING, ": no file")]
    elif not entries or len(senders) > 1:
        result.faults.append(Fault(Status.DUPLICATE, f": {listing(w.where for w in result.work)}"))
    return None if result.faults else entries


class _Sorter:
    """Puts each file with its student."""

    def __init__(self, key: Key, submissions: list[Submission]) -> None:
        self.results = [Result(variant) for variant in key.variants]
        self.strays: list[str] = []
        self.copies: list[tuple[Result, Result, Work]] = []  # sender, owner and file
        self._register = Register(key)
        self._one_file = OneFileCheck(key) if key.one_file else None
        origins = [self._origin(each.where) for each in submissions]
        recognised: Counter[str] = Counter()
        for platform, _, who in origins:
            recognised[platform.name] += 1 if who else -1
        for submission, (platform, sender, who) in zip(submissions, origins, strict=True):
            entries = submission.entries
            if not entries or (author := self._register.author(entries)) is None:
                self._unmarkable(submission, who)
                continue
            if not who and sender and self._register.may_be(sender.name, author):
                who = {author}
            times = submission.times._replace(platform=sender.order if sender else None)
            work = Work(submission.where, entries, sender, times)
            # Where most senders are known, one who is not is somebody else.
            if author not in who and (who or recognised[platform.name] > 0):
                self._copied(work, author, who, platform.has_folders)
            else:
                self._own(work, self.results[author])

    def _origin(self, path: str) -> tuple[Platform, Sender | None, set[int]]:
        """The platform that a file came from, its sender, and the students who that may be."""
        found = [(p, s, self._register.candidates(p, s)) for p, s in platforms.origins(path)]
        known = [each for each in found if each[2]]
        return (known or found)[0] if found else (platforms.PLAIN, None, set())

    def _unmarkable(self, submission: Submission, senders: set[int]) -> None:
        where = submission.where
        if submission.entries:
            why = self._one_file and self._one_file.fault(submission.entries, None)
            why = why or "its student is not in the key"
            fault = Fault(Status.FOREIGN, f" file {where}: {why}")
        else:
            fault = Fault(Status.UNREADABLE, f" file {where}: {submission.fault}")
        is_attachment = not submission.entries and not _SPREADSHEET.search(where)
        named = self._register.named_in(where)
        is_workings = isinstance(submission.fault, NoQuestionsError) and named is None
        owners = senders or ({named} if named is not None else set())
        for result in (self.results[at] for at in owners):
            in_doubt = is_attachment or is_workings or len(owners) > 1
            (result.remarks if in_doubt else result.faults).append(fault)
        if not owners:
            self.strays.append(str(fault))

    def _copied(self, work: Work, author: int, senders: set[int], in_folder: bool) -> None:
        where = work.where
        status = Status.WRONG_FOLDER if in_folder else Status.FOREIGN
        lead = f": {where}" if in_folder else f" file {where}:"
        owner = self.results[author]
        is_altered = self._one_file and self._one_file.fault(work.entries, owner.variant.student.id)
        if work.entries.fingerprint == owner.variant.fingerprint and not is_altered:
            owner.doubtful.append(work)
            self.copies += [(self.results[at], owner, work) for at in senders]
        owner.remarks.append(Fault(status, f"{lead} another student handed in this one's workbook"))
        for result in (self.results[at] for at in senders):
            fault = Fault(status, f"{lead} it is the workbook of {owner.variant.student.id}")
            (result.faults if len(senders) == 1 else result.remarks).append(fault)

    def _own(self, work: Work, result: Result) -> None:
        why = ""
        if self._one_file:
            why = self._one_file.fault(work.entries, result.variant.student.id)
        elif work.entries.fingerprint != result.variant.fingerprint:
            why = "it has other questions or numbers"
        elif work.entries.id not in _spellings(result.variant.student.id):
            why = f"its student ID was changed to {work.entries.id!r}"
            result.doubtful.append(work)
        if not why:
            result.work.append(work)
            return
        result.faults.append(Fault(Status.FOREIGN, f" file {work.where}: {why}"))


def _spellings(student: str) -> set[str]:
    """Some programs save the id 007 as the number 7."""
    return {fold(student), student.lstrip("0") if student.isdigit() else fold(student)}
