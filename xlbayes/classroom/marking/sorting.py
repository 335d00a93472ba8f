"""Whose each file is, and which of a student's files is marked."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from xlbayes.classroom import filenames
from xlbayes.classroom.key import Key
from xlbayes.classroom.lists import ClassList
from xlbayes.classroom.marking.entries import Entries, NoQuestionsError, fullest
from xlbayes.classroom.marking.latest import after_their_list, last
from xlbayes.classroom.marking.marks import mark_all
from xlbayes.classroom.marking.one_file import OneFileCopies
from xlbayes.classroom.marking.results import (
    CandidateFile,
    Fault,
    Status,
    StudentResult,
    Work,
    waiting_entries,
)
from xlbayes.classroom.marking.senders import Origin, origins
from xlbayes.classroom.marking.submissions import HandedIn, Submission
from xlbayes.classroom.platforms.platform import ListedStatus
from xlbayes.classroom.register import PARTICIPANT, Register, as_listed
from xlbayes.errors import fold, listing
from xlbayes.generator.student import Student

_SPREADSHEET = re.compile(r"\.(xl\w+|f?ods|numbers|csv|zip|7z|rar)$", re.I)


def mark_class(
    key: Key, handed_in: HandedIn, *, latest: bool = False
) -> tuple[list[StudentResult], list[str]]:
    """A result for each student in the key, and a line for each file that is nobody's.

    The platform's lists tell of further identifiers, groups, drafts and lateness.
    """
    register = _register(key, handed_in.lists)
    sorter = _Sorter(key, register, handed_in.files)
    _apply_lists(sorter.results, handed_in.lists)
    _mark_clear_files(key, sorter.results, latest)
    _mark_doubtful_files(key, sorter)
    if key.template.rules.missing != "":
        for origin in origins(handed_in.litter, register, key.name):
            for at in origin.students:
                sorter.results[at].unsure = "the download has a receipt, text or file of theirs"
        _note_unsure(sorter)
    return sorter.results, sorter.strays


def _mark_clear_files(key: Key, results: Sequence[StudentResult], latest: bool) -> None:
    chosen = [(result, work) for result in results if (work := _to_mark(result, latest))]
    marked = _marked(key, [work for _, work in chosen])
    for (result, _), (work, marks) in zip(chosen, marked, strict=True):
        result.marked, result.variant = work, work.variant
        result.marks, result.faults = marks, waiting_entries(key, marks)
        if result.is_unanswered:  # The answers may be in the other file.
            result.faults += result.remarks


def _mark_doubtful_files(key: Key, sorter: "_Sorter") -> None:
    """The teacher is told what each would earn, so as to choose among them."""
    in_doubt = [
        (result.options, work)
        for result in sorter.results
        if result.is_flagged or not _fullest(result.work)
        for work in (*result.work, *result.doubtful)
    ]
    in_doubt += [(sender.borrowed, work) for sender, work in sorter.borrowed]
    marked = _marked(key, [work for _, work in in_doubt])
    for (candidates, _), candidate in zip(in_doubt, marked, strict=True):
        candidates.append(candidate)


def _register(key: Key, lists: Sequence[ClassList]) -> Register:
    """The key's students, with what each list in turn says of them."""
    register = key.register
    for listed in lists:
        people = {at: person for at, (_, person) in listed.rows_of(register).items()}
        groups = {fold(person.group) for person in people.values()} - {""}
        # A list that names a group has all its members.
        students = [
            replace(s, group="") if fold(s.group) in groups else s for s in register.students
        ]
        for at, person in people.items():
            students[at] = as_listed(students[at], person, has_groups=bool(groups))
        register = Register(students)
    return register


def _marked(key: Key, work: Sequence[Work]) -> list[CandidateFile]:
    marks = mark_all(key, [each.variant for each in work], [each.entries for each in work])
    return list(map(CandidateFile, work, marks))


def _fullest(copies: Sequence[Work]) -> Work | None:
    """The copy that includes all the others. Answers to other numbers are never included."""
    entries = fullest([each.entries for each in copies])
    whole = next((each for each in copies if each.entries is entries), None)
    others = (each for each in copies if whole and each.variant.answers != whole.variant.answers)
    return None if any(any(map(any, each.entries.typed.values())) for each in others) else whole


def _to_mark(result: StudentResult, latest: bool) -> Work | None:
    """The file to mark, if it is clear. Otherwise the result is given a fault."""
    work = _fullest(result.work)
    senders = {each.sender.person for each in result.work if each.sender}
    if latest and result.work and not work:
        work = _fullest([result.work[at] for at in last([each.times for each in result.work])])
    if not result.work:
        result.faults += result.remarks
        result.faults = result.faults or [Fault(Status.MISSING, ": no file")]
    elif not work or len(senders) > 1:
        result.faults.append(Fault(Status.DUPLICATE, f": {listing(w.where for w in result.work)}"))
    return None if result.faults else work


def _apply_lists(results: Sequence[StudentResult], lists: Sequence[ClassList]) -> None:
    """Hold back drafts, and note lateness. A list of another assignment says nothing of either."""
    register = Register([each.student for each in results])
    current = defaultdict[int, set[ListedStatus]](set)
    outdated = defaultdict[int, set[ListedStatus]](set)  # by a file that was handed in later
    for listed in lists:
        of_work: dict[int, ListedStatus] = {}
        of_rows = listed.platform.statuses(listed.table, [row.cells for row in listed.rows])
        for at, (row, person) in listed.rows_of(register).items():
            own = (work.sender for work in results[at].work if not work.is_of_group)
            numbers = {sender.person.newest(PARTICIPANT) for sender in own if sender} - {""}
            if not (said := of_rows[row]):
                continue
            results[at].unsure = (
                "their extension has not run out"
                if said.is_awaited
                else "the platform's list says that they uploaded something"
            )
            if not said.is_awaited and (not numbers or person.newest(PARTICIPANT) in numbers):
                of_work[at] = said
        resent = after_their_list(_gaps(results, of_work))
        for at, said in of_work.items():
            (outdated if at in resent else current)[at].add(said)
            # A list without groups cannot be of the assignment that a group handed work in for.
            is_group_work = any(work.is_of_group for work in results[at].work)
            if at not in resent and (listed.groups is not None or not is_group_work):
                results[at].listed.append(said)
    for at, result in enumerate(results):
        if not result.work:
            continue
        status = min(current[at] or outdated[at], key=_later_first, default=ListedStatus())
        result.notes += status.notes
        if outdated[at] and not current[at]:
            result.notes.append("handed in again since the platform's list was downloaded")
        if status.is_draft:
            result.faults.append(Fault(Status.DRAFT, ": it was uploaded, but never submitted"))
        if any(work.sender and work.sender.is_late for work in result.work):
            result.notes.append("late")


def _gaps(results: Sequence[StudentResult], said: dict[int, ListedStatus]) -> dict[int, float]:
    """The seconds from each time in a list to that of the student's last file in a download."""
    gaps = {}
    for at, status in said.items():
        times = [each.times.file for each in results[at].work if each.sender and each.times.file]
        if times and status.time:
            gaps[at] = (datetime.fromtimestamp(max(times)) - status.time).total_seconds()
    return gaps


def _later_first(status: ListedStatus) -> tuple[bool, timedelta, tuple[str, ...]]:
    """The later of two lists has a draft submitted, a resubmission, or lateness excused."""
    return status.is_draft, datetime.max - (status.time or datetime.min), status.notes


class _Workbook(NamedTuple):
    """A file that is some student's workbook, whoever sent it."""

    submission: Submission
    entries: Entries
    origin: Origin
    author: int


class _Sorter:
    """Puts each file with its student, or with every member of its group."""

    def __init__(self, key: Key, register: Register, submissions: Sequence[Submission]) -> None:
        self._key, self._register = key, register
        students = list(enumerate(register.students))
        self.results = [
            StudentResult(replace(key.variants[at], student=each)) for at, each in students
        ]
        self.strays: list[str] = []
        #: Each student who sent a classmate's workbook, with that workbook.
        self.borrowed: list[tuple[StudentResult, Work]] = []
        self._by_fingerprint = {each.fingerprint: at for at, each in enumerate(key.variants)}
        self._by_file = {fold(filenames.stem(each)): at for at, each in students}
        authors = [self._author(each.entries) if each.entries else None for each in submissions]
        typed = (
            s.entries.id
            for s, at in zip(submissions, authors, strict=True)
            if s.entries and at is not None
        )
        self._one_file = OneFileCopies(key, typed) if key.one_file else None
        self.origins = origins([each.where for each in submissions], register, key.name)
        for submission, author, origin in zip(submissions, authors, self.origins, strict=True):
            if not submission.entries or author is None:
                self._add_unmarkable(submission, origin)
            elif author in origin.students or not (origin.students or origin.is_stranger):
                self._add_own(_Workbook(submission, submission.entries, origin, author))
            else:
                self._add_borrowed(_Workbook(submission, submission.entries, origin, author))
        self._note_loose_copies()
        _choose_leaders(self.results, self.origins)
        _note_namesakes(self.results, self.origins)
        _note_unknown_groups(self.results, self.origins)

    def _author(self, entries: Entries) -> int | None:
        """Whose workbook it is."""
        by_id = self._register.with_id(entries.id)
        return by_id if self._key.one_file else self._by_fingerprint.get(entries.fingerprint, by_id)

    def _fault(self, entries: Entries, author: int) -> str:
        """Why a workbook cannot be marked against the key; "" if it can."""
        if self._one_file:
            return self._one_file.fault(entries)
        is_issued = entries.fingerprint == self._key.variants[author].fingerprint
        return "" if is_issued else "it has other questions or numbers"

    def _work(self, book: _Workbook, student: int) -> Work:
        """An author's workbook, as the work of a student."""
        submission, entries, origin, author = book
        drawn = self._one_file.variant(entries) if self._one_file else self._key.variants[author]
        variant = replace(drawn, student=self.results[student].student, drawn_for=drawn.student.id)
        times = submission.times._replace(platform=origin.sender.order if origin.sender else None)
        is_known = bool(origin.students)
        return Work(
            submission.where, entries, origin.sender, times, variant, origin.is_group, is_known
        )

    def _add_own(self, book: _Workbook) -> None:
        """A workbook that came from its author, from their group, or from no known sender."""
        submission, entries, origin, author = book
        why = self._fault(entries, author)
        has_other_id = not why and self._register.with_id(entries.id) != author
        for at in origin.students if origin.is_group else [author]:
            result = self.results[at]
            result.files.append(submission.where)
            if has_other_id:
                why = f"its student ID was changed to {entries.id!r}"
                result.doubtful.append(self._work(book, at))
            if why:
                result.faults.append(Fault(Status.FOREIGN, f" file {submission.where}: {why}"))
                continue
            if origin.sender and not origin.is_group:
                # An anonymous export knows the student only by the sender's account.
                account = Student("", identifiers=origin.sender.person.identifiers)
                student = result.student.updated(account)
                result.variant = replace(result.variant, student=student)
            result.work.append(self._work(book, at))

    def _add_borrowed(self, book: _Workbook) -> None:
        """A workbook that someone other than its author sent."""
        submission, entries, origin, author = book
        where, owner = submission.where, self.results[author]
        in_folder = origin.sender and origin.sender.platform.has_folders
        status = Status.WRONG_FOLDER if in_folder else Status.FOREIGN
        lead = f": {where}" if in_folder else f" file {where}:"
        if not self._fault(entries, author):
            work = self._work(book, author)
            owner.doubtful.append(work)
            self.borrowed += [(self.results[at], work) for at in origin.students]
        owner.remarks.append(Fault(status, f"{lead} another student handed in this one's workbook"))
        fault = Fault(status, f"{lead} it is the workbook of {owner.student.id}")
        self._add_fault(origin, where, fault)

    def _add_unmarkable(self, submission: Submission, origin: Origin) -> None:
        """A file that cannot be read, or that is the workbook of nobody in the key."""
        where = submission.where
        if submission.entries:
            why = self._one_file and self._one_file.fault(submission.entries, is_listed=False)
            fault = Fault(
                Status.FOREIGN, f" file {where}: {why or 'its student is not in the key'}"
            )
        else:
            fault = Fault(Status.UNREADABLE, f" file {where}: {submission.fault}")
        named = self._named(where)
        if not origin.students and named is not None:
            origin = Origin(students=frozenset({named}))
        is_attachment = not submission.entries and not _SPREADSHEET.search(where)
        is_workings = isinstance(submission.fault, NoQuestionsError) and named is None
        self._add_fault(origin, where, fault, is_harmless=is_attachment or is_workings)
        if not origin.students:
            self.strays.append(str(fault))

    def _named(self, where: str) -> int | None:
        """The student whose workbook was issued under the name of this file, or of its folder."""
        stems = (fold(part.rpartition(".")[0] or part) for part in reversed(where.split("/")))
        return next((self._by_file[stem] for stem in stems if stem in self._by_file), None)

    def _note_loose_copies(self) -> None:
        """Without a sender, only a file's name can show that it came from a classmate."""
        for at, result in enumerate(self.results):
            owner = result.student.id
            names = {each.where.rpartition("/")[2] for each in result.work}
            loose = (w.where.rpartition("/")[2] for w in result.work if not w.has_known_sender)
            for name in dict.fromkeys(loose):
                if (named := self._named(name)) not in (None, at):
                    self.results[named].unsure = f"{name} is the workbook of {owner}"
                    result.copies.append(name)
                elif named is None and len(names) > 1:
                    result.copies.append(name)

    def _add_fault(
        self, origin: Origin, where: str, fault: Fault, *, is_harmless: bool = False
    ) -> None:
        """Give the fault to the file's sender. If that may be several students, it is a remark."""
        is_sure = origin.is_group or len(origin.students) == 1
        for result in (self.results[at] for at in origin.students):
            result.files.append(where)
            (result.faults if is_sure and not is_harmless else result.remarks).append(fault)


def _note_unsure(sorter: _Sorter) -> None:
    """Say why a student without a file may have handed one in, so that no rule gives them 0."""
    results, origins = sorter.results, sorter.origins
    register = Register([each.student for each in results])
    sent: set[int | None] = {at for each in origins for at in each.students}
    sent |= {register.with_id(w.entries.id) for r in results for w in r.doubtful}
    teams = {fold(r.student.group) for r in results if r.status is not Status.MISSING}
    has_unknown_sender = any(each.sender and not each.students for each in origins)
    for at, result in enumerate(results):
        if sorter.strays:
            result.unsure = "a file of no student may be theirs"
        elif has_unknown_sender:
            result.unsure = "a sender who is not in the key may be this student, or their group"
        elif at in sent:
            result.unsure = "another student's file may be theirs"
        elif result.student.group and fold(result.student.group) in teams:
            result.unsure = "their group handed in a file"


def _choose_leaders(results: Sequence[StudentResult], found: Sequence[Origin]) -> None:
    """Members of a group who have the same files are decided under the first of them."""
    for members in {each.students for each in found if each.is_group}:
        leader = min(members, key=lambda at: results[at].student.id)
        for result in (results[at] for at in members - {leader}):
            if [w.where for w in result.work] == [w.where for w in results[leader].work]:
                result.leader = leader


def _note_namesakes(results: Sequence[StudentResult], found: Sequence[Origin]) -> None:
    """Say where a student without a file may be the sender of one."""
    for students in {each.students for each in found if not each.is_group}:
        namesakes = [results[at] for at in students]
        if without := [each.student.id for each in namesakes if not each.work]:
            for result in (each for each in namesakes if each.work):
                result.notes.append(f"the sender may be their namesake {listing(without)}")


def _note_unknown_groups(results: Sequence[StudentResult], found: Sequence[Origin]) -> None:
    """Folders of which none is a student's may be those of groups."""
    names = {o.sender.person.name for o in found if o.sender and o.sender.platform.has_folders}
    if len(names) > 1 and not any(each.students for each in found):
        note = f"if {min(names)} is a group, give the list of groups among the files"
        for result in results:
            if result.student.name and not result.work:
                result.notes.append(note)
