"""What needs the teacher, and the results once their decisions are applied."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.decisions import FILE, TOTAL, Decision
from xlbayes.classroom.marking.register import Register
from xlbayes.classroom.marking.results import Fault, Option, Result, Status, checks
from xlbayes.errors import InputError, brief, count, fold, pick, place
from xlbayes.formula.sheet import shown
from xlbayes.questions.question import Mark, Verdict
from xlbayes.workbook.cell import Value

_CHANGED = "it has changed since you decided"
_PREFIX = 5  # characters of a code that stand for the student and question


@dataclass(frozen=True)
class Item:
    """One thing for the teacher to decide, with any decision so far."""

    id: str
    name: str
    question: str  # a question's id, "total" or "which file"
    entry: Value
    expected: Value  # for an answer in words, the solution
    reason: str
    maximum: float
    automatic: float | None  # the points that stand if none are given
    points: float | None  # for "which file", the file's number, from 1
    comment: str
    earlier: str  # what was decided before the entry changed
    code: str  # of the entry
    is_open: bool  # whether the student's total waits for it
    text: str = ""  # the question, as this student was asked it
    choices: tuple[str, ...] = ()  # for "which file", the files
    is_unused: bool = False  # a decision that is only kept, such as one on a file now missing


class Marking:
    """A class as it was marked without the teacher."""

    def __init__(self, key: Key, results: list[Result]) -> None:
        self.key, self.results = key, results
        self.worth = math.fsum(question.points for question in key.questions)
        self._register = Register(key)
        self._order = {name: at for at, name in enumerate([FILE, *self._ids, TOTAL])}

    @property
    def _ids(self) -> list[str]:
        return [question.id for question in self.key.questions]

    def decided(self, decisions: Iterable[Decision]) -> tuple[list[Result], list[Item]]:
        """Each student's result, and the items in the order of the questions."""
        by_student = defaultdict[int, dict[str, Decision]](dict)
        for each in decisions:
            with place(each.where):
                student, question = self.find(each)
                _merge(by_student[student], each._replace(question=question))
        students = [_Student(self, r, by_student[at]) for at, r in enumerate(self.results)]
        items = [item for each in students for item in each.items]
        return [s.result for s in students], sorted(items, key=lambda i: self._order[i.question])

    def find(self, decision: Decision) -> tuple[int, str]:
        """The student and question that a decision is about."""
        student = self._register.with_id(decision.id)
        if student is None:
            student = self._by_number.get(decision.id.removesuffix(".0"))
        if student is None:
            raise InputError(f"No student in the key has the id {brief(decision.id)}.")
        return student, pick(decision.question, self._order, "question")

    def worded(self, items: Sequence[Item]) -> list[Item]:
        """With the questions' texts, and the solutions of those answered in words."""
        if not any(item.question not in (FILE, TOTAL) for item in items):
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
            for group, _, worked in self.key.worked(self.key.variants)
            for question, each in zip(self._ids, worked, strict=True)
            for at, variant in enumerate(group)
        }

    @cached_property
    def _by_number(self) -> dict[str, int | None]:
        """A spreadsheet turns the id 007 into 7."""
        found: dict[str, int | None] = {}
        for at, variant in enumerate(self.key.variants):
            if variant.student.id.isdigit():
                number = variant.student.id.lstrip("0") or "0"
                found[number] = None if number in found else at
        return found


def _merge(decisions: dict[str, Decision], new: Decision) -> None:
    """Two rows on one entry may repeat or complete each other."""
    old = decisions.setdefault(new.question, new)
    points = {old.points, new.points} - {None}
    if len(points) > 1 or len({old.comment, new.comment} - {""}) > 1:
        raise InputError(
            f"It contradicts {old.where} on {new.question} of {new.id}. Delete one of them."
        )
    leading = new if old.points is None else old
    decisions[new.question] = leading._replace(comment=old.comment or new.comment)


class _Student:
    """Applies one student's decisions: first on the file, then on its entries and the total."""

    def __init__(self, marking: Marking, marked: Result, decisions: dict[str, Decision]) -> None:
        self.result = replace(marked, marks=list(marked.marks), faults=list(marked.faults))
        self.items: list[Item] = []
        self._key, self._worth, self._unapplied = marking.key, marking.worth, decisions
        self._apply_file_choice()
        if self.result.is_flagged:
            self._apply_given_total()
        else:
            self._apply_entry_points()
            self._apply_adjustment()
        for unused in self._unapplied.values():
            maxima = {q.id: q.points for q in self._key.questions}
            most = maxima.get(unused.question, unused.points or 0)
            _check_points(unused, 0, most)
            about = "no choice of files" if unused.question == FILE else "no marked file"
            self._add_item(unused, f"kept but not used: there is {about}", most, is_unused=True)

    def _apply_file_choice(self) -> None:
        result = self.result
        if not (options := result.options):
            return
        made_on = [(each.work.entries.typed, each.work.entries.displaced) for each in options]
        decision = self._take(FILE, made_on)
        if decision.points is not None:
            if decision.points not in range(1, len(options) + 1):
                raise InputError(
                    f"{decision.where}: points is {shown(decision.points)}, but for "
                    f"{FILE!r} it must be a file's number, from 1 to {len(options)}."
                )
            result.use(options[int(decision.points) - 1], self._key)
        elif not result.is_flagged and decision.is_empty:
            return
        result.comment = decision.comment
        choices = tuple(f"{each.work.where} ({self._earned(each)})" for each in options)
        self._add_item(
            decision,
            "Under points, type the number of the file to mark. Then mark again.",
            len(options),
            entry="\n".join(f"{number}: {each}" for number, each in enumerate(choices, 1)),
            choices=choices,
            is_open=result.is_flagged,
        )

    def _apply_given_total(self) -> None:
        result = self.result
        borrowed = [f"As that student's, it has {self._earned(each)}." for each in result.borrowed]
        entries = [each.work.entries.typed for each in (*result.options, *result.borrowed)]
        decision = self._take(TOTAL, [[str(f.status) for f in result.faults], entries])
        _check_points(decision, 0, self._worth)
        is_open = decision.points is None
        self._add_item(
            decision,
            "Choose under 'which file', or type a total." if result.options else "Type a total.",
            self._worth,
            entry="\n".join([result.explained, *borrowed]),
            is_open=is_open and not result.options,
        )
        result.comment = decision.comment or result.comment
        if decision.points is not None:
            self.items[:] = (replace(item, is_open=False) for item in self.items)
            result.remarks, result.faults = result.faults, []
            result.marks, result.adjustment = [], decision.points

    def _apply_entry_points(self) -> None:
        result, questions = self.result, self._key.questions
        for at, (question, mark) in enumerate(zip(questions, result.marks, strict=True)):
            if not (mark.why or mark.points is None or question.id in self._unapplied):
                continue
            decision = self._take(question.id, _entry(mark))
            _check_points(decision, 0, question.points)
            automatic = None if decision.earlier else mark.points
            points = automatic if decision.points is None else decision.points
            why = _CHANGED if decision.earlier else mark.why
            result.marks[at] = mark._replace(points=points, why=why, comment=decision.comment)
            self._add_item(
                decision,
                mark.why or f"marked as {mark.verdict}",
                question.points,
                entry=mark.typed,
                expected=result.variant.answers[at],
                automatic=automatic,
                is_open=points is None,
            )
        result.faults = checks(self._key, result.marks)

    def _apply_adjustment(self) -> None:
        if TOTAL not in self._unapplied:
            return
        result, decision = self.result, self._take(TOTAL, "marked")
        _check_points(decision, -self._worth, self._worth)
        earned = math.fsum(mark.points or 0 for mark in result.marks)
        result.adjustment, result.comment = decision.points or 0, decision.comment or result.comment
        if round(earned + result.adjustment - self._worth, 9) > 0:
            raise InputError(
                f"{decision.where}: points for {TOTAL} are added to the {shown(earned)} that "
                f"{decision.id} has earned, so {shown(result.adjustment)} would pass the maximum "
                f"of {shown(self._worth)}."
            )
        if decision.earlier:
            result.faults.append(Fault(Status.CHECK, f" {TOTAL}: {_CHANGED}"))
        self._add_item(
            decision,
            "These points are added to the total. Type 0 for no change.",
            self._worth,
            automatic=None if decision.earlier else 0,
            is_open=bool(decision.earlier),
        )

    def _take(self, question: str, entry: object) -> Decision:
        """The decision on this entry. One that was made on another is asked again."""
        variant = self.result.variant
        code = f"X{_digest([fold(variant.student.id), question])}"[:_PREFIX]
        code += _digest([variant.fingerprint, entry])
        decision = self._unapplied.pop(question, Decision("", question))
        # A row that was copied for another student or question has a code that says nothing.
        if decision.code[:_PREFIX] == code[:_PREFIX] and decision.code != code:
            points = "" if decision.points is None else shown(decision.points)
            earlier = "; ".join(filter(None, [points or decision.earlier, decision.comment]))
            return decision._replace(points=None, comment="", earlier=earlier, code=code)
        earlier = decision.earlier if decision.points is None else ""
        return decision._replace(earlier=earlier, code=code)

    def _add_item(
        self,
        decision: Decision,
        reason: str,
        maximum: float,
        *,
        entry: Value = "",
        expected: Value = "",
        automatic: float | None = None,
        choices: tuple[str, ...] = (),
        is_open: bool = False,
        is_unused: bool = False,
    ) -> None:
        student = self.result.variant.student
        if decision.earlier and not is_unused:
            reason = f"It has changed since you decided (see earlier). Now: {reason}"
        item = Item(
            student.id, student.name, decision.question, entry, expected, reason, maximum,
            automatic, decision.points, decision.comment, decision.earlier, decision.code, is_open,
            choices=choices, is_unused=is_unused,
        )  # fmt: skip
        self.items.append(item)

    def _earned(self, option: Option) -> str:
        points = round(math.fsum(mark.points or 0 for mark in option.marks), 10)
        left = sum(mark.points is None for mark in option.marks)
        undecided = f", with {count(left, 'answer')} to decide" if left else ""
        return f"{shown(points)} of {shown(self._worth)} points{undecided}"


def _entry(mark: Mark) -> str:
    """The same after the file is saved by another program."""
    return "" if mark.verdict is Verdict.BLANK else " ".join(shown(mark.typed).split())


def _digest(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:12]


def _check_points(decision: Decision, least: float, most: float) -> None:
    if decision.points is not None and not least <= decision.points <= most:
        raise InputError(
            f"{decision.where}: points is {shown(decision.points)}, but {decision.question} "
            f"takes from {shown(least)} to its maximum of {shown(most)}."
        )
