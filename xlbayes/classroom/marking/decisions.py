"""The kinds of decision, and the codes that tie each to the work on which it was made.

Throughout, `marked` is a student's result before any decision.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from xlbayes import numerals
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.classroom.marking.results import CandidateFile, Status, StudentResult
from xlbayes.classroom.marking.store import (
    ADJUSTMENT,
    FILE,
    LATE,
    TOTAL,
    WHOLE_TOTAL,
    DecisionRow,
    digest,
)
from xlbayes.errors import InputError, fold, pick
from xlbayes.formula.sheet import shown
from xlbayes.questions.question import Mark, Question, Unusable, Verdict, points_of

MAX_DAYS = 1000
BETWEEN_TICKS = " ,;+&"  # what may stand between the letters of a rubric's lines


@dataclass(frozen=True)
class Decision:
    """What every kind has."""

    kind: ClassVar[str] = ""

    question: str
    code: str  # of the work that it holds for; "" for any
    comment: str
    typed: str  # what stands under points

    @property
    def in_words(self) -> str:
        """What was typed, for a reader who does not see the form that it was typed in."""
        return self.typed

    def replaces(self, other: "Decision") -> bool:
        """Whether the two settle the same matter, so that only one of them can hold."""
        return (type(self), self.question, self.code) == (type(other), other.question, other.code)


@dataclass(frozen=True)
class Comment(Decision):
    """Words for the student, on an entry or on the whole. It changes no points."""

    kind = "comment"


@dataclass(frozen=True)
class EntryPoints(Decision):
    """What one entry earns."""

    kind = "points"
    points: float


@dataclass(frozen=True)
class Ticks(EntryPoints):
    """The lines of a rubric that an answer in words meets. `typed` has their letters."""

    @property
    def in_words(self) -> str:
        return f"rubric {'line' if len(self.typed) == 1 else 'lines'} {', '.join(self.typed)}"


@dataclass(frozen=True)
class Adjustment(Decision):
    """Points added to the marks. A student may have several, each with a comment of its own."""

    kind = ADJUSTMENT
    points: float

    def replaces(self, other: Decision) -> bool:
        if not isinstance(other, Adjustment):
            return False
        is_repeated = self.points == other.points and not (self.comment and other.comment)
        return is_repeated or fold(self.comment) == fold(other.comment)


@dataclass(frozen=True)
class WholeTotal(Decision):
    """A total in place of any marks, for as long as the student's files are the same."""

    kind = WHOLE_TOTAL
    points: float


@dataclass(frozen=True)
class DaysLate(Decision):
    """The late days that count: fewer after an extension, and 0 for a waiver."""

    kind = LATE
    days: int


@dataclass(frozen=True)
class FileChoice(Decision):
    """Which of the student's files to mark."""

    kind = "file"
    content: str


@dataclass(frozen=True)
class Unclear(Decision):
    """A row that has no meaning until it is mended."""

    why: str
    written_kind: str


def parse(rows: Sequence[DecisionRow], key: Key, marked: StudentResult) -> list[Decision]:
    """What each of a student's rows means.

    Points for the total that do not say their kind are added to the marks, if there are any.
    """
    first = [_parse(row, key, marked, has_marks=True) for row in rows]
    codes = {(type(each), each.code) for each in first}
    is_chosen = (FileChoice, file_code(marked, sorted(distinct_files(marked)))) in codes
    if (is_chosen or not marked.is_flagged) and (WholeTotal, total_code(marked)) not in codes:
        return first
    return [_parse(row, key, marked, has_marks=False) for row in rows]


def _parse(row: DecisionRow, key: Key, marked: StudentResult, *, has_marks: bool) -> Decision:
    maxima = {question.id: question.points for question in key.questions}
    question, kind, code = row.question, row.kind, row.code
    try:
        question = pick(question, [*maxima, TOTAL, FILE, LATE], "question")
        # A row that was copied from another student or question has a code that says nothing.
        code = row.code if row.code.startswith(_prefix(marked, question)) else ""
        if asked := next((each for each in key.questions if each.id == question), None):
            if ticks := _ticks(row, code, asked):
                return ticks
            code = code.partition("-")[0]  # Points and comments hold whatever the rubric is.
        if not row.points:
            if question in maxima:
                return Comment(question, code, row.comment, "")
            return Comment(TOTAL, "", row.comment, "")
        if question == FILE:
            code = code or file_code(marked, list(distinct_files(marked)))
            return _file_choice(row, code, marked)
        points = numerals.number(row.points, "Points")
        if question == LATE:
            if row.points.endswith("%") or points not in range(MAX_DAYS + 1):
                raise InputError(
                    f"Points is {row.points}, but must be the whole days that count, or 0 for none."
                )
            return DaysLate(LATE, code, row.comment, shown(points), int(points))
        typed = row.points if row.points.endswith("%") else shown(points)
        if row.points.endswith("%"):
            points = round(points * maxima.get(question, key.worth), 10)
        if question in maxima:
            return EntryPoints(question, code, row.comment, typed, points)
        if fold(kind) in ("", Comment.kind, EntryPoints.kind):
            is_whole = code != _code(marked, TOTAL, "marked") if code else not has_marks
            kind = WHOLE_TOTAL if is_whole and not row.is_signed else ADJUSTMENT
        if pick(kind, [ADJUSTMENT, WHOLE_TOTAL], "kind") == ADJUSTMENT:
            return Adjustment(TOTAL, "", row.comment, typed, points)
        is_current = code in ("", _format_2_total_code(marked))
        code = total_code(marked) if is_current else code
        return WholeTotal(TOTAL, code, row.comment, typed, points)
    except InputError as error:
        return Unclear(question, code, row.comment, row.points, str(error), row.kind)


def _ticks(row: DecisionRow, code: str, question: Question) -> Ticks | None:
    """None unless the row has letters. Letters that were ticked on another rubric earn nothing."""
    letters = re.sub(rf"[\s{BETWEEN_TICKS}]", "", row.points).upper()
    lines = question.ticked_lines
    made_on = code.partition("-")[2]
    if not (letters[:1].isalpha() and (lines or made_on)):
        return None
    if made_on and f"-{made_on}" != rubric_code(question):
        return Ticks(question.id, code, row.comment, letters, 0)
    ticked = {letter: line for letter, line in lines.items() if letter in letters}
    if len(ticked) < len(letters):
        raise InputError(
            f"Points is {row.points}, but must be a number, or some of the rubric's letters "
            f"{''.join(lines)}, each once."
        )
    return Ticks(question.id, code, row.comment, "".join(ticked), points_of(ticked.values()))


def _file_choice(row: DecisionRow, code: str, marked: StudentResult) -> FileChoice:
    """The row has a number, and its code lists the contents of the files that were numbered."""
    listed = code.split("-")[1:]
    made_on = [(each.work.entries.typed, each.work.entries.displaced) for each in marked.options]
    if code == _code(marked, FILE, made_on):  # as format 2 wrote it
        listed = [content_code(each.work.entries) for each in marked.options]
    if not listed:  # No files were numbered, so the row is kept but chooses none.
        return FileChoice(FILE, code, row.comment, row.points, "")
    if (number := numerals.number(row.points, "Points")) not in range(1, len(listed) + 1):
        raise InputError(
            f"Points is {row.points}, but must be a file's number, 1 to {len(listed)}."
        )
    chosen, among = listed[int(number) - 1], sorted(set(listed))
    return FileChoice(
        FILE, file_code(marked, among), row.comment, str(among.index(chosen) + 1), chosen
    )


def content_code(entries: Entries) -> str:
    """A code for what was typed in a file, whatever its name and the program that saved it."""
    typed = sorted(
        (label, [e.why if isinstance(e, Unusable) else shown(e).split() for e in each])
        for label, each in entries.typed.items()
        if each != [""]
    )
    return digest([typed, entries.displaced])


def distinct_files(marked: StudentResult) -> dict[str, CandidateFile]:
    """The different files that the teacher may choose, by their content."""
    alike = defaultdict[str, dict[str, CandidateFile]](dict)
    for each in marked.options:
        entries = each.work.entries
        alike[content_code(entries)].setdefault(digest(entries.beside_essays), each)
    # The words beside an essay join the code only where files differ in nothing else, because
    # codes that users have stored were made without them.
    return {
        code + (words if len(files) > 1 else ""): each
        for code, files in alike.items()
        for words, each in files.items()
    }


def file_code(marked: StudentResult, contents: list[str]) -> str:
    """The code of a choice among these files."""
    return "-".join([_prefix(marked, FILE), *contents])


def entry_code(marked: StudentResult, question: str, mark: Mark) -> str:
    """The code of an entry, which is the same after another program has saved the file."""
    entry = "" if mark.verdict is Verdict.BLANK else " ".join(shown(mark.typed).split())
    return _code(marked, question, entry)


def rubric_code(question: Question) -> str:
    """What follows an entry's code, to tie ticks to the wording and order of the lines."""
    texts = [fold(line.text) for line in question.ticked_lines.values()]
    return f"-{digest(texts)}" if texts else ""


def total_code(marked: StudentResult, question: str = TOTAL) -> str:
    """The code of all that a student handed in."""
    work = [
        *marked.work,
        *marked.doubtful,
        *(each.work for each in (*marked.options, *marked.borrowed)),
    ]
    contents = sorted({content_code(each.entries) for each in work})
    return _code(marked, question, (marked.status is Status.MISSING, contents))


def _format_2_total_code(marked: StudentResult) -> str:
    entries = [each.work.entries.typed for each in (*marked.options, *marked.borrowed)]
    return _code(marked, TOTAL, [[str(fault.status) for fault in marked.faults], entries])


def _code(marked: StudentResult, question: str, about: object) -> str:
    return _prefix(marked, question) + digest([marked.variant.fingerprint, about])


def code_for_teammate(code: str, question: str, old: StudentResult, new: StudentResult) -> str:
    """One member's code for a group's file or entry, as another member has it."""
    prefix = _prefix(old, question)
    return _prefix(new, question) + code.removeprefix(prefix) if code.startswith(prefix) else code


def _prefix(marked: StudentResult, question: str) -> str:
    return "X" + digest([fold(marked.student.id), question])[:4]
