"""Whose each file is, and which of a student's files is marked."""

import re
from collections import Counter
from collections.abc import Iterable

from xlbayes.classroom import platforms
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries, NoQuestionsError, fullest
from xlbayes.classroom.marking.latest import last
from xlbayes.classroom.marking.marks import mark_all
from xlbayes.classroom.marking.one_file import OneFileCheck
from xlbayes.classroom.marking.register import Register
from xlbayes.classroom.marking.results import Fault, Option, Result, Status, Work, checks
from xlbayes.classroom.marking.submissions import Submission
from xlbayes.classroom.platforms.platform import Platform, Sender
from xlbayes.errors import fold, listing

_SPREADSHEET = re.compile(r"\.(xl\w+|f?ods|numbers|csv|zip|7z|rar)$", re.I)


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
