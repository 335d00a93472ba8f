"""A class as it was marked without the teacher, and what their decisions make of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.decisions import (
    Adjustment,
    Decision,
    EntryPoints,
    Unclear,
    code_for_teammate,
    parse,
)
from xlbayes.classroom.marking.marks import mark_all
from xlbayes.classroom.marking.matches import note_matches
from xlbayes.classroom.marking.outcome import Item, Outcome, outcome
from xlbayes.classroom.marking.results import StudentResult
from xlbayes.classroom.marking.sorting import mark_class
from xlbayes.classroom.marking.store import FILE, LATE, PERSONAL, TOTAL, DecisionRow
from xlbayes.classroom.marking.submissions import HandedIn
from xlbayes.classroom.register import Register
from xlbayes.errors import InputError, brief, fold, pick
from xlbayes.questions.question import Verdict


class Marking:
    """The results before any decision."""

    def __init__(self, key: Key, handed_in: HandedIn, *, latest: bool = False) -> None:
        self.key, self.handed_in, self.latest = key, handed_in, latest
        self.results, self.strays = mark_class(key, handed_in, latest=latest)
        self.matches = note_matches(key, self.results)
        self._register = Register([result.student for result in self.results])
        self._ids = [question.id for question in key.questions]
        self._order = {name: at for at, name in enumerate([FILE, *self._ids, LATE, TOTAL])}

    def decided(self, rows: Iterable[DecisionRow]) -> tuple[list[StudentResult], list[Item]]:
        """Each student's result, and the items in the order of the questions."""
        own, unknown = defaultdict[int, list[DecisionRow]](list), []
        for row in sorted({row._replace(was="", unread=()) for row in rows if not row.is_empty}):
            if (at := self._student_of(row)) is None:
                unknown.append(_of_no_student(row))
            else:
                own[at].append(row)
        given = {at: self._parsed(at, each) for at, each in own.items()}
        leaders = {at: r.leader for at, r in enumerate(self.results) if r.leader is not None}
        for at, leader in leaders.items():  # A group's members share its leader's decisions.
            old, new = self.results[leader], self.results[at]
            given.setdefault(at, []).extend(
                replace(each, code=code_for_teammate(each.code, each.question, old, new))
                for each in given.get(leader, [])
                if each.question not in PERSONAL
            )
        outcomes = self._outcomes(given, range(len(self.results)))
        for at in leaders:
            outcomes[at].items[:] = (i for i in outcomes[at].items if i.question in PERSONAL)
        items = [*(item for each in outcomes for item in each.items), *unknown]
        items.sort(key=lambda item: (self._order.get(item.question, -1), item.question))
        return [each.result for each in outcomes], items

    def _student_of(self, row: DecisionRow) -> int | None:
        """The student whom a row is about. A group's file and entries are decided under one."""
        at = self._register.with_id(row.id)
        leader = None if at is None or fold(row.question) in PERSONAL else self.results[at].leader
        return at if leader is None else leader

    def _parsed(self, student: int, rows: list[DecisionRow]) -> list[Decision]:
        """The student's decisions. A row in a teammate's name gets this student's code."""
        marked, own = self.results[student], []
        for row in rows:
            at = self._register.with_id(row.id)
            named = marked if at is None else self.results[at]
            own.append(row._replace(code=code_for_teammate(row.code, row.question, named, marked)))
        return parse(own, self.key, marked)

    def _outcomes(self, given: dict[int, list[Decision]], students: Iterable[int]) -> list[Outcome]:
        """Students with a ruling on a doubtful entry that later questions use are marked again."""
        key, found, again, ruled_by = self.key, {}, {}, []
        used = {at for asked in key.assignment.asked for at in asked.uses}
        for at in students:
            marked = self.results[at]
            result, items = found[at] = outcome(key, marked, given.get(at, []))
            rulings = {
                self._ids.index(item.question): item.points
                for item in items
                if item.kind == EntryPoints.kind and item.points is not None
            }
            ruled_on = (result.marks[n] for n in used & rulings.keys())
            if result.marked and any(mark.verdict is Verdict.CHECK for mark in ruled_on):
                again[at] = result.marked
                ruled_by.append(rulings)
        variants = [work.variant for work in again.values()]
        entries = [work.entries for work in again.values()]
        for at, marks in zip(again, mark_all(key, variants, entries, ruled_by), strict=True):
            found[at] = outcome(key, self.results[at], given[at], marks)
        return list(found.values())

    def changed(
        self, rows: Sequence[DecisionRow], new: DecisionRow, instead_of: Item | None
    ) -> list[DecisionRow]:
        """The rows with one more decision. It is refused if it would hold its student up."""
        at = self._student_of(new)
        own = [row for row in rows if self._student_of(row) == at]
        others = [row for row in rows if self._student_of(row) != at]
        if at is None:
            if instead_of is None or not new.is_empty:
                raise InputError(_unknown(new.id))
            return [row for row in rows if row.seal != instead_of.row.seal]
        _, items = self._tried(at, own)
        if instead_of:
            old = [i for i in items if (i.question, i.token) == (new.question, instead_of.token)]
        elif new.is_empty:
            question = pick(new.question, self._order, "question")
            old = [item for item in items if item.question == question]
        else:
            decision = self._tried(at, [*own, new])[0][-1]
            old = [item for item in items if _gives_way(item, decision)]
            for item in old:  # New points keep a comment, and a new comment keeps the points.
                new = new._replace(
                    points=new.points or item.typed, comment=new.comment or item.comment
                )
            new = new._replace(kind=decision.kind)
        given, items = self._tried(at, [*(item.row for item in items if item not in old), new])
        for item in items:
            if item.fault and not new.is_empty and given[-1] in item.decisions:
                raise InputError(f"{item.id}, {item.question}: {item.fault}")
        return others + [item.row for item in items if not item.row.is_empty]

    def _tried(self, student: int, rows: list[DecisionRow]) -> tuple[list[Decision], list[Item]]:
        """The decisions and items that one student would have with these rows."""
        given = self._parsed(student, [row for row in rows if not row.is_empty])
        return given, self._outcomes({student: given}, [student])[0].items

    def worded(self, items: Sequence[Item]) -> list[Item]:
        """With the questions' texts, and the solutions of those answered in words."""
        if not any(item.question in self._ids for item in items):
            return list(items)
        words = (self._words.get((item.id, item.question), ("", "")) for item in items)
        return [
            replace(item, text=text, expected=solution if item.expected == "" else item.expected)
            for item, (text, solution) in zip(items, words, strict=True)
        ]

    @cached_property
    def _words(self) -> dict[tuple[str, str], tuple[str, str]]:
        return {
            (variant.student.id, question): (each.texts[at], each.solutions[at])
            for group, _, worked in self.key.worked([r.variant for r in self.results])
            for question, each in zip(self._ids, worked, strict=True)
            for at, variant in enumerate(group)
        }


def _gives_way(item: Item, new: Decision) -> bool:
    """Whether a new decision takes the place of the item's."""
    if item.question != new.question:
        return False
    if item.question not in (FILE, TOTAL):
        return not (item.is_unused and item.code)  # A decision on an earlier entry is kept.
    if any(isinstance(each, Unclear) for each in item.decisions):
        return bool(new.typed)
    # Only a comment says which adjustment a new one corrects.
    if isinstance(new, Adjustment) and not new.comment:
        return False
    return any(map(new.replaces, item.decisions))


def _of_no_student(row: DecisionRow) -> Item:
    item = Item(row.id, "", row.question, row.kind, "", 0, row.code, is_open=True)
    return replace(item, typed=row.points, comment=row.comment, fault=_unknown(row.id))


def _unknown(student: str) -> str:
    return f"No student in the key has the id {brief(student)}."
