"""Where a set stands, what each student's paper holds, and what the teacher has still to do."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking import decisions as kinds
from xlbayes.classroom.marking import feedback_sheet, rules
from xlbayes.classroom.marking.grades import Grades
from xlbayes.classroom.marking.outcome import Item
from xlbayes.classroom.marking.results import Fault, Status, StudentResult
from xlbayes.classroom.marking.store import ADJUSTMENT, FILE, LATE, PERSONAL, TOTAL, WHOLE_TOTAL
from xlbayes.errors import InputError, count, listing
from xlbayes.formula.sheet import shown
from xlbayes.generator.student import Student
from xlbayes.questions.question import Mark, Question
from xlbayes.workbook.cell import Value

NO_FILE = "no file"  # the topic of those who handed in nothing
_TITLES = {
    FILE: "Files to choose",
    LATE: "Days late",
    TOTAL: "Totals to give",
    NO_FILE: "Not handed in",
}


class Stage(StrEnum):
    """How far one student's work has got."""

    ABSENT = "Not handed in"
    WAITING = "Waiting for you"
    READY = "Ready to return"


class Standing(NamedTuple):
    """One student, in a line."""

    student: Student
    stage: Stage
    total: float | None
    notes: list[str]


class Line(NamedTuple):
    """One question of a student's paper."""

    question: Question
    text: str
    answer: Value
    solution: str
    mark: Mark | None  # None where no file is marked
    feedback: str  # on that mark, as the student will read it
    items: list[Item]  # its decisions, or the place for one


class Paper(NamedTuple):
    """All that there is to see of one student, and to decide."""

    standing: Standing
    result: StudentResult
    lines: list[Line]
    doubts: list[Item]  # which file to mark, or a total in place of marks
    on_the_whole: list[Item]  # lateness, adjustments and a comment, or the places for them
    unused: list[Item]
    by_the_rules: list[tuple[str, str]]  # a label and a line of their feedback

    @property
    def items(self) -> list[Item]:
        entries = (item for line in self.lines for item in line.items)
        return [*self.doubts, *entries, *self.on_the_whole, *self.unused]


class Pile(NamedTuple):
    """The items of one question or topic, in the order in which they are gone through."""

    topic: str
    title: str
    is_essay: bool  # Essays are marked without their authors' names, and not in the list's order.
    items: list[Item]

    @property
    def left(self) -> int:
        return sum(item.is_open for item in self.items)

    @property
    def comments(self) -> list[str]:
        """Those given so far, the most used first."""
        used = Counter(item.comment for item in self.items if item.comment)
        return sorted(used, key=lambda comment: (-used[comment], comment))

    def at(self, place: str | None) -> Item:
        """The item of this `place`, or else the first that waits."""
        return min(self.items, key=lambda item: (item.place != place, not item.is_open))

    def before(self, item: Item) -> Item:
        return self.items[max(self.items.index(item) - 1, 0)]

    def after(self, item: Item) -> Item | None:
        """The next that waits. A pile in which none waits is gone through one by one."""
        rest = self.items[self.items.index(item) + 1 :]
        return next((each for each in rest if each.is_open or not self.left), None)


@dataclass(frozen=True)
class Overview:
    """A set at a glance. It has no grades until something has been handed in."""

    key: Key
    grades: Grades | None = None

    @cached_property
    def _results(self) -> list[StudentResult]:
        missing = [Fault(Status.MISSING, "")]
        unmarked = (StudentResult(each, faults=missing) for each in self.key.variants)
        return self.grades.results if self.grades else list(unmarked)

    @cached_property
    def _items(self) -> list[Item]:
        return self.grades.open_items if self.grades else []

    @cached_property
    def standings(self) -> list[Standing]:
        return [_standing(self.key, result) for result in self._results]

    @property
    def handed_in(self) -> int:
        return sum(not _is_absent(result) for result in self._results)

    @property
    def stages(self) -> Counter[Stage]:
        return Counter(each.stage for each in self.standings)

    @cached_property
    def piles(self) -> dict[str, Pile]:
        """By topic: files first, then each question, and last those who handed in nothing."""
        absent = {each.student.id for each in self._results if _is_absent(each)}
        topics = defaultdict[str, list[Item]](list)
        for item in self._items:
            is_extra = item.kind in (ADJUSTMENT, kinds.Comment.kind) and not item.is_open
            is_spare = not (item.is_open or item.decisions) and item.automatic is None
            if not (item.is_unused or is_extra or is_spare):
                is_absent = item.kind == WHOLE_TOTAL and item.id in absent
                topics[NO_FILE if is_absent else item.question].append(item)
        essays = {each.id for each in self.key.questions if each.is_essay}
        for topic in essays & topics.keys():
            topics[topic].sort(key=lambda item: item.place)
        return {
            topic: Pile(topic, _TITLES.get(topic, f"Question “{topic}”"), topic in essays, items)
            for topic, items in sorted(topics.items(), key=lambda each: each[0] == NO_FILE)
        }

    @property
    def next_pile(self) -> Pile | None:
        """The first that holds up work which was handed in."""
        return next((p for p in self.piles.values() if p.left and p.topic != NO_FILE), None)

    def paper(self, student: str) -> Paper:
        """A group's file and entries are those decided under its leader."""
        if (at := self.key.register.with_id(student)) is None:
            raise InputError("This set has no such student.")
        key, result = self.key, self._results[at]
        leader = result if result.leader is None else self._results[result.leader]
        own = [
            item
            for item in self._items
            if item.id == (result if item.question in PERSONAL else leader).student.id
        ]
        used = [item for item in own if not item.is_unused]
        doubts = [item for item in used if item.question == FILE or item.kind == WHOLE_TOTAL]
        _, _, worked = next(key.worked([result.variant]))
        lines = []
        for n, (question, asked) in enumerate(zip(key.questions, worked, strict=True)):
            items = [item for item in used if item.question == question.id]
            mark = result.marks[n] if result.has_marks else None
            if mark and not items:
                items = [_item_to_overrule(leader, question, mark)]
            answer = feedback_sheet.right_answer(question, result.variant.answers[n])
            said = feedback_sheet.verdict(mark) if mark and mark.points is not None else ""
            lines.append(
                Line(question, asked.texts[0], answer, asked.solutions[0], mark, said, items)
            )
        asked_ids = {question.id for question in key.questions}
        whole = [item for item in used if item not in doubts and item.question not in asked_ids]
        if self.grades:
            whole += _spare_items(key, result, whole)
        unused = [item for item in own if item.is_unused]
        told = rules.told(key, result)
        return Paper(self.standings[at], result, lines, doubts, whole, unused, told)

    def feedback(self, paper: Paper) -> bytes:
        """The workbook that one student gets back."""
        if paper.result.total is None:
            raise InputError("This student has no total yet, and so no feedback.")
        return next(feedback_sheet.workbooks(self.key, [paper.result]))[1]

    def settle(self, item: Item, points: str, ticks: str, comment: str, store: Path) -> None:
        """Store a decision on this item, and change no other. Empty boxes undo a decision.

        An error's `setting` names the part at fault.
        """
        assert self.grades
        if (points or ticks, comment) == (item.typed, item.comment):
            return
        try:
            if points and ticks:
                raise InputError("Tick lines or type points, but not both.")
            if item.kind == ADJUSTMENT and comment and not points:
                raise InputError("Type the points to add, or to take off with a minus sign.")
            if item.kind == ADJUSTMENT and points and not (comment or item.is_open):
                error = InputError("Give the reason. The student will read it.")
                error.setting = ("comment",)
                raise error
            self.grades.decide(
                item.id, item.question, points or ticks, comment, store=store, instead_of=item
            )
        except InputError as error:
            error.args = (str(error).removeprefix(f"{item.id}, {item.question}: "),)
            error.setting = error.setting or ("points",)
            raise


def _is_absent(result: StudentResult) -> bool:
    return any(fault.status is Status.MISSING for fault in (*result.faults, *result.remarks))


def _standing(key: Key, result: StudentResult) -> Standing:
    waiting = Stage.ABSENT if result.status is Status.MISSING else Stage.WAITING
    stage = waiting if result.total is None else Stage.READY
    marks = zip(key.questions, result.marks, strict=False)
    unmarked = [question.id for question, mark in marks if mark.points is None]
    on_entries = tuple(f" {each}:" for each in unmarked)
    notes = [
        f"{'' if fault.status is Status.CHECK else fault.status}{fault.words}".strip(" .")
        for fault in (*result.faults, *result.remarks)
        if fault.status is not Status.MISSING and not fault.words.startswith(on_entries)
    ]
    giver = "the rules" if result.is_by_missing_rule else "you"
    further = {
        f"to mark: {listing(unmarked)}": unmarked,
        "nothing handed in": stage is Stage.READY and _is_absent(result),
        f"total given by {giver}": stage is Stage.READY and not result.marks,
        result.unsure: stage is Stage.ABSENT and result.unsure,
        f"their workbook came as {listing(result.copies)}, perhaps from a classmate": result.copies,
        f"{count(result.left_blank, 'question')} left blank": result.left_blank,
        f"adjusted by {result.adjustment:+g}": result.adjustment,
        f"late penalty of {shown(result.penalty)}": result.penalty,
    }
    notes += [*(words for words, holds in further.items() if holds), *result.notes]
    return Standing(result.student, stage, result.total, list(dict.fromkeys(notes)))


def _item_to_overrule(result: StudentResult, question: Question, mark: Mark) -> Item:
    """An empty item, in which the teacher can overrule an automatic mark."""
    who, kind = result.student, kinds.EntryPoints.kind
    code = kinds.entry_code(result, question.id, mark) + kinds.rubric_code(question)
    item = Item(who.id, who.name, question.id, kind, "", question.points, code, mark.typed)
    return replace(item, automatic=mark.points, rubric=tuple(question.ticked_lines.items()))


def _spare_items(key: Key, result: StudentResult, given: Sequence[Item]) -> list[Item]:
    """Empty items for the decisions on the whole that could still be made."""
    who = result.student
    taken = {item.kind for item in given if item.kind != ADJUSTMENT or not item.typed}
    places = []
    if result.has_marks and key.daily_penalty is not None:
        places.append(Item(who.id, who.name, LATE, LATE, "", 0, automatic=result.days_late))
    if result.has_marks:
        places.append(Item(who.id, who.name, TOTAL, ADJUSTMENT, "", key.worth))
    places.append(Item(who.id, who.name, TOTAL, kinds.Comment.kind, "", 0))
    return [item for item in places if item.kind not in taken]
