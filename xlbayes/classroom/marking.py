"""Whose each file is, and what its answers earn. In doubt, no mark is given and the reason is."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from xlbayes.classroom import filenames
from xlbayes.classroom.handed_in import Entry, Script, Unusable
from xlbayes.classroom.key import Item, Key
from xlbayes.classroom.paper import Paper
from xlbayes.classroom.questions import shown
from xlbayes.classroom.submissions import Submission
from xlbayes.errors import InputError, fold, listing
from xlbayes.tables import text
from xlbayes.workbook.cell import Value

RIGHT, WRONG, BLANK = "right", "wrong", "blank"
_SPREADSHEET = re.compile(r"\.(xl\w+|ods|numbers|csv|zip)$", re.I)
_DATES = (36_526, 73_051)  # the years 2000 to 2100, as a spreadsheet counts days


@dataclass(frozen=True)
class Mark:
    typed: Value
    verdict: str
    points: float | None  # None where a person must decide


@dataclass
class Result:
    paper: Paper
    scripts: list[Submission] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # each leaves the total empty
    remarks: list[str] = field(default_factory=list)  # faults only if there is no script
    marks: list[Mark] = field(default_factory=list)

    @property
    def total(self) -> float | None:
        return (
            None if self.faults else round(math.fsum(mark.points or 0 for mark in self.marks), 10)
        )

    @property
    def is_untouched(self) -> bool:
        return {mark.verdict for mark in self.marks} == {BLANK}

    @property
    def status(self) -> str:
        if self.faults:
            return "; ".join(self.faults)
        blank = sum(mark.verdict == BLANK for mark in self.marks)
        return "; ".join(["ok", *[f"{blank} left blank"] * bool(blank), *self.remarks])


def mark_all(key: Key, submissions: Iterable[Submission]) -> tuple[list[Result], list[str]]:
    """A result for each student in the key, and a line for each file that is nobody's."""
    results = [Result(paper) for paper in key.papers]
    register = _Register(results)
    strays = [stray for submission in submissions if (stray := register.file(submission))]
    for result in results:
        if len(result.scripts) > 1:
            result.faults.append(f"duplicate: {listing(each.where for each in result.scripts)}")
        if not result.scripts:
            result.faults += result.remarks or ["missing: no file"] * (not result.faults)
        if not result.faults and (script := result.scripts[0].script):
            for item, expected in zip(key.items, result.paper.answers, strict=True):
                result.marks.append(mark := _mark(script, item, expected))
                if mark.points is None:
                    result.faults.append(f"check {item.id}: {mark.verdict}")
    return results, strays


class _Register:
    def __init__(self, results: list[Result]) -> None:
        self._by_id = {fold(r.paper.student.id): r for r in results}
        self._by_fingerprint = {r.paper.fingerprint: r for r in results}
        self._by_file = {fold(filenames.workbook_name(r.paper.student)): r for r in results}
        self._by_participant = {
            r.paper.student.moodle: r for r in results if r.paper.student.moodle
        }
        self._by_name: dict[str, list[Result]] = {}
        for result in results:
            self._by_name.setdefault(fold(result.paper.student.name), []).append(result)

    def file(self, submission: Submission) -> str | None:
        """Put it with its student. Returns a line about it if it has none."""
        where, script = submission.where, submission.script
        author = None
        if script:
            author = self._by_fingerprint.get(script.fingerprint) or self._by_id.get(script.id)
        in_folder, sender = self._sender(where, author)
        if not (script and author):
            name = re.split(r"[/\\]", where)[-1].rpartition(".")[0]
            why = (
                f"foreign file {where}: its student is not in the key"
                if script
                else f"unreadable file {where}: {submission.fault}"
            )
            if not (owner := sender or self._by_file.get(fold(f"{name}.xlsx"))):
                return why
            is_attachment = not script and not _SPREADSHEET.search(where)
            (owner.remarks if is_attachment else owner.faults).append(why)
        elif in_folder and sender is not author:
            author.remarks.append(f"wrong folder: this student's file is in another's, {where}")
            if sender:
                sender.faults.append(
                    f"wrong folder: {where} is the file of {author.paper.student.id}"
                )
        elif script.fingerprint != author.paper.fingerprint:
            author.faults.append(f"foreign file {where}: it has other questions or numbers")
        elif script.id != fold(author.paper.student.id):
            author.faults.append(
                f"foreign file {where}: its student ID was changed to {script.id!r}"
            )
        else:
            author.scripts.append(submission)
        return None

    def _sender(self, where: str, author: Result | None) -> tuple[bool, Result | None]:
        """Whether a Moodle folder tells who sent the file, and who that is in the key."""
        if not (folder := filenames.MOODLE_FOLDER.search(where)):
            return False, None
        if self._by_participant:
            return True, self._by_participant.get(folder[2])
        namesakes = self._by_name.get(fold(folder[1]), [])
        if any(each is author for each in namesakes):
            return True, author
        return bool(namesakes), namesakes[0] if len(namesakes) == 1 else None


def _mark(script: Script, item: Item, expected: float) -> Mark:
    entries = script.typed.get(fold(item.id), [])
    if len(entries) != 1:
        return Mark("", "its row is repeated" if entries else "its row is missing", None)
    return judge(entries[0], expected, item)


def judge(entry: Entry, expected: float, item: Item) -> Mark:
    if isinstance(entry, Unusable):
        return Mark("", f"it holds {entry.why}", None)
    if entry == "":
        return Mark("", BLANK, 0)
    try:
        typed = text.number(entry, "the entry") if isinstance(entry, str) else entry
    except InputError as error:
        return Mark(entry, str(error).partition(". Write")[0].rstrip("."), None)

    def fits(value: float) -> bool:
        return abs(value - expected) <= item.tolerance + 1e-12 * max(abs(expected), item.tolerance)

    if fits(typed):
        return Mark(entry, RIGHT, item.points)
    if fits(typed / 100) and abs(expected) <= 1 and (abs(typed) > 1 or not fits(0)):
        return Mark(entry, f"ambiguous: {shown(typed)} may mean {shown(typed)}%", None)
    if fits(typed * 100) and abs(expected) > 1 >= abs(typed) > 0:
        return Mark(entry, f"ambiguous: {shown(typed * 100)}% may mean {shown(typed * 100)}", None)
    if _DATES[0] <= typed <= _DATES[1] and typed.is_integer() and abs(expected) < 100:
        return Mark(entry, f"ambiguous: {shown(typed)} may be a number that became a date", None)
    return Mark(entry, WRONG, 0)
