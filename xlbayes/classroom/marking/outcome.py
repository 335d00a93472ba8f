"""A student's outcome: a pure function of their marks and the decisions, in whatever order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking import decisions as kinds
from xlbayes.classroom.marking import rules
from xlbayes.classroom.marking.decisions import (
    Adjustment,
    Comment,
    DaysLate,
    Decision,
    EntryPoints,
    FileChoice,
    Ticks,
    Unclear,
    WholeTotal,
)
from xlbayes.classroom.marking.results import (
    CandidateFile,
    Fault,
    Status,
    StudentResult,
    earned,
    waiting_entries,
)
from xlbayes.classroom.marking.store import FILE, LATE, PERSONAL, TOTAL, DecisionRow, digest
from xlbayes.errors import count
from xlbayes.formula.sheet import shown
from xlbayes.questions.question import Mark, RubricLine, Verdict
from xlbayes.workbook.cell import Value

_CHANGED = "it has changed since you decided"


@dataclass(frozen=True)
class Item:
    """One thing for the teacher to decide, with any decision so far. It is one row of the store."""

    id: str
    name: str
    question: str  # a question's id, "total", "days late" or "which file"
    kind: str
    reason: str
    maximum: float
    code: str = ""  # of the work that it is about
    entry: Value = ""
    expected: Value = ""  # for an answer in words, the solution
    automatic: float | None = None  # the points that stand if none are given
    points: float | None = None  # for "which file", the file's number, from 1
    typed: str = ""  # those points as they were given, such as -10%
    comment: str = ""
    earlier: str = ""  # what was decided before the entry changed
    is_open: bool = False  # whether the student's total waits for it
    fault: str = ""  # why its decision cannot be used until it is mended
    is_unused: bool = False  # a decision that is only kept, such as one on a file now missing
    leads: bool = False  # whether later marks depend on whether it gets any points
    text: str = ""  # the question, as this student was asked it
    choices: tuple[str, ...] = ()  # for "which file", the files
    rubric: tuple[tuple[str, RubricLine], ...] = ()  # each line after the letter that ticks it
    decisions: tuple[Decision, ...] = ()

    @property
    def ticks(self) -> str:
        """The letters of the lines that are ticked."""
        return self.typed if self.points is not None and self.typed.isalpha() else ""

    @property
    def row(self) -> DecisionRow:
        return DecisionRow(self.id, self.question, self.typed, self.comment, self.kind, self.code)

    @property
    def token(self) -> str:
        """Unique among the student's items for a question. It changes with work or decision."""
        return f"{self.kind}{self.code}{self.row.seal}"

    @property
    def place(self) -> str:
        """Stands for the student and the question, without showing who the student is."""
        return digest([self.id, self.question])

    @property
    def handle(self) -> str:
        """As `token`, but unique in the whole class."""
        return digest([self.place, self.token])


class Outcome(NamedTuple):
    """A result, and its items. Every decision is in exactly one of them."""

    result: StudentResult
    items: list[Item]


def outcome(
    key: Key, marked: StudentResult, decisions: Iterable[Decision], ruled: Sequence[Mark] = ()
) -> Outcome:
    """Apply the decisions to `marked`, which is the result before any of them.

    `ruled` has new marks for the same file, if the points given for one entry changed later ones.
    """
    given = sorted(set(decisions), key=repr)
    result, files = _file(key, marked, given)
    result, totals = _whole_total(key, marked, result, given)
    if not result.has_marks:
        # Of the two ways to settle a file in doubt, only the choice of a file counts as open.
        asked, other = (files, totals) if files and result.is_flagged else (totals, files)
        items = [*asked, *(replace(each, is_open=bool(each.fault)) for each in other)]
    else:
        result, entries = _entries(key, result, given, ruled or result.marks)
        result, late = _late(key, marked, result, given)
        result, adjustments = _adjustments(key, result, given)
        items = [*files, *entries, *late, *adjustments]
    if comments := [d for d in given if isinstance(d, Comment) and d.question == TOTAL]:
        item = _item(marked, TOTAL, Comment.kind, "A comment on the whole.", 0)
        items += _with_decisions(item, comments)
    used = {decision for item in items for decision in item.decisions}
    items += [_unused_item(key, marked, each) for each in given if each not in used]
    # An unclear row stands in for the empty one that would ask for it.
    unclear = {item.question for item in items if item.fault}
    items = [item for item in items if item.decisions or item.question not in unclear]
    unmended = {Fault(Status.CHECK, f" {i.question}: {i.fault}") for i in items if i.fault}
    faults = [*result.faults, *sorted(unmended)]
    return Outcome(replace(result, faults=faults, comment=_comment(items)), items)


def _comment(items: list[Item]) -> str:
    """The comments on the whole. Where there are several adjustments, each says its points."""
    own = [i for i in items if i.question in (FILE, *PERSONAL) and i.comment and not i.is_unused]
    changes = [i for i in items if i.kind == Adjustment.kind and i.points is not None]
    several = changes if len(changes) > 1 else []
    return "\n".join(f"{i.points:+g}: {i.comment}" if i in several else i.comment for i in own)


def _file(key: Key, marked: StudentResult, given: list[Decision]) -> Outcome:
    """Which of the student's files is marked, where that is in doubt or was chosen."""
    options = kinds.distinct_files(marked)
    code = kinds.file_code(marked, sorted(options))
    choices = [d for d in given if isinstance(d, FileChoice) and d.code == code]
    if not options or not (choices or marked.is_flagged):
        return Outcome(marked, [])
    files = tuple(f"{each.work.where} ({_would_earn(key, each)})" for each in options.values())
    ask = "type the number of the file to mark" if len(files) > 1 else "type 1 to mark this file"
    item = replace(
        _item(marked, FILE, FileChoice.kind, f"Under points, {ask}. Then mark again.", len(files)),
        code=kinds.file_code(marked, list(options)),
        entry="\n".join(f"{number}: {each}" for number, each in enumerate(files, 1)),
        choices=files,
        earlier="a choice among other files" if FileChoice in map(type, given) else "",
    )
    numbers = [list(options).index(each.content) + 1 for each in choices]
    items = _with_decisions(item, choices, numbers)
    if items[0].points is None:
        return Outcome(marked, items)
    work, marks = options[choices[0].content]
    result = replace(marked, marks=marks, faults=waiting_entries(key, marks), remarks=[])
    return Outcome(replace(result, marked=work, variant=work.variant), items)


def _whole_total(
    key: Key, marked: StudentResult, result: StudentResult, given: list[Decision]
) -> Outcome:
    """A total in place of marks, from the teacher or from the rule for missing work."""
    totals = [each for each in given if isinstance(each, WholeTotal)]
    if not (totals or result.is_flagged):
        return Outcome(result, [])
    code = kinds.total_code(marked)
    current = [each for each in totals if each.code == code]
    if not (current or result.is_flagged):
        return Outcome(result, [])
    borrowed = [f"As that student's, it has {_would_earn(key, each)}." for each in marked.borrowed]
    ask = f"Choose under {FILE!r}, or type a total." if marked.options else "Type a total."
    automatic = key.template.rules.missing_total(key.worth)
    if automatic is None or marked.status is not Status.MISSING:
        automatic = None
    elif unsure := marked.unsure or _sign_of_work(given, code):
        automatic, ask = None, f"The rule for missing work waits, since {unsure}. {ask}"
    else:
        ask = "Nothing was handed in"
    item = replace(
        _item(marked, TOTAL, WholeTotal.kind, ask, key.worth),
        code=code,
        entry="\n".join([marked.explained, *borrowed]),
        automatic=automatic,
        earlier="" if current else _earlier(totals),
    )
    items = _with_decisions(item, current, [each.points for each in current])
    flags = result.faults if result.is_flagged else []
    is_by_rule = items[0].points is None and not items[0].fault
    if (total := automatic if is_by_rule else items[0].points) is None:
        return Outcome(replace(result, marks=[], faults=flags), items)
    result = replace(result, marks=[], faults=[], remarks=flags, whole_total=total)
    return Outcome(replace(result, is_by_missing_rule=is_by_rule), items)


def _sign_of_work(given: list[Decision], code: str) -> str:
    """What the teacher's decisions show of a student who has no file now."""
    if any(each.question == LATE for each in given):
        return "you decided on their lateness"
    if any(each.code not in ("", code) for each in given):
        return "you decided on work of theirs before"
    has_points = any(isinstance(each, EntryPoints | Adjustment) for each in given)
    return "you gave them points" if has_points else ""


def _late(key: Key, marked: StudentResult, result: StudentResult, given: list[Decision]) -> Outcome:
    """The late days that count, and their penalty."""
    if key.daily_penalty is None:
        return Outcome(result, [])
    found = rules.lateness(result, key.template.rules.deadline)
    about = [each for each in given if isinstance(each, DaysLate)]
    if found.days == 0 and not about:
        return Outcome(replace(result, days_late=0), [])
    code = kinds.total_code(marked, LATE)
    current = [each for each in about if each.code in ("", code)]
    earlier = "" if current else _earlier(about)
    ask = f"Each day costs {shown(key.daily_penalty)}. Type the days that count, or 0 to waive them"
    item = replace(
        _item(marked, LATE, DaysLate.kind, ask, kinds.MAX_DAYS),
        code=code,
        entry=found.said,
        automatic=None if earlier else found.days,
        earlier=earlier,
    )
    items = _with_decisions(item, current, [each.days for each in current])
    items = [replace(each, maximum=0) for each in items]  # Days are not shown as out of any number.
    if items[0].fault or any(isinstance(d, Unclear) and d.question == LATE for d in given):
        return Outcome(result, items)
    if (days := item.automatic if items[0].points is None else items[0].points) is None:
        fault = Fault(Status.CHECK, f" {LATE}: {_CHANGED if earlier else found.said}")
        return Outcome(replace(result, faults=[*result.faults, fault]), items)
    result = replace(result, days_late=int(days), penalty=rules.penalty(key, days))
    return Outcome(replace(result, is_excused=days < found.at_least), items)


def _entries(
    key: Key, result: StudentResult, given: list[Decision], ruled: Sequence[Mark]
) -> Outcome:
    """An item for each entry that waits for points or has a decision."""
    marks, items, faults = list(ruled), [], []
    leading = _leading(key, result.marks)
    for at, (question, mark) in enumerate(zip(key.questions, ruled, strict=True)):
        on_entry = [each for each in given if each.question == question.id]
        if not (mark.why or mark.points is None or on_entry):
            continue
        code = kinds.entry_code(result, question.id, mark)
        clear = [each for each in on_entry if not isinstance(each, Unclear)]
        with_rubric = code + kinds.rubric_code(question)
        current = [each for each in clear if each.code in ("", code, with_rubric)]
        points = [each.points if isinstance(each, EntryPoints) else None for each in current]
        earlier = _earlier(each for each in clear if each not in current)
        reason = mark.why or f"marked as {mark.verdict}"
        item = replace(
            _item(result, question.id, EntryPoints.kind, reason, question.points),
            code=with_rubric,
            rubric=tuple(question.ticked_lines.items()),
            entry=mark.typed,
            expected=result.variant.answers[at],
            automatic=None if earlier else mark.points,
            earlier=earlier,
            leads=at in leading,
        )
        items += _with_decisions(item, current, points)
        last, why = items[-1], _CHANGED if earlier else mark.why
        is_unclear = last.fault or len(clear) < len(on_entry)
        stands = last.automatic if last.points is None else last.points
        marks[at] = mark._replace(
            points=None if is_unclear else stands, why=why, comment=last.comment, ticks=last.ticks
        )
        if stands is None and not is_unclear:
            faults.append(Fault(Status.CHECK, f" {question.id}: {why}"))
    return Outcome(replace(result, marks=marks, faults=faults), items)


def _leading(key: Key, marks: Sequence[Mark]) -> set[int]:
    """The doubtful entries on whose ruling the points of a later question may depend."""
    doubtful = {at for at, mark in enumerate(marks) if mark.verdict is Verdict.CHECK}
    uses = [asked.uses for asked in key.assignment.asked]
    return {at for at in doubtful if any(at in uses[later] for later in doubtful)}


def _adjustments(key: Key, result: StudentResult, given: list[Decision]) -> Outcome:
    """The points that are added to the marks. Rows that repeat one adjustment count once."""
    most = key.worth
    item = _item(result, TOTAL, Adjustment.kind, "These points are added to the total.", most)
    changes = [each for each in given if isinstance(each, Adjustment)]
    if not changes and (earlier := _earlier(d for d in given if isinstance(d, WholeTotal))):
        ask = "Type 0 to let the marks stand, or points to add to them."
        faults = [*result.faults, Fault(Status.CHECK, f" {TOTAL}: {_CHANGED}")]
        item = replace(item, reason=ask, earlier=earlier, is_open=True)
        return Outcome(replace(result, faults=faults), [item])
    groups: list[list[Adjustment]] = []
    for change in sorted(changes, key=lambda each: not each.comment):
        if (group := next((g for g in groups if change.replaces(g[0])), None)) is None:
            groups.append(group := [])
        group.append(change)
    items = []
    for repeats in groups:
        items += _with_decisions(item, repeats, [each.points for each in repeats], least=-most)
    added, marks = round(sum(each.points or 0 for each in items), 10), earned(result.marks)
    if round(marks + added - most, 9) > 0:
        fault = f"Adding {shown(added)} to {shown(marks)} would pass the maximum of {shown(most)}."
        if result.penalty:
            fault += f" The late penalty comes off after that. To lift it, change {LATE!r}."
        items = [replace(each, fault=fault, is_open=True) for each in items]
    return Outcome(replace(result, adjustment=added), items)


def _item(marked: StudentResult, question: str, kind: str, reason: str, maximum: float) -> Item:
    return Item(marked.student.id, marked.student.name, question, kind, reason, maximum)


def _with_decisions(
    item: Item, decisions: Sequence[Decision], values: Sequence[float | None] = (), least: float = 0
) -> list[Item]:
    """The item with its decisions, each of which has one of the `values` or is only a comment.

    Decisions that cannot hold get an item each, so that they can be mended.
    """
    pairs = list(zip(decisions, values or [None] * len(decisions), strict=True))
    given = {v: _typed(item, d, v) for d, v in pairs if v is not None}
    fault = ""
    ticks = [each.typed for each in decisions if isinstance(each, Ticks)]
    if len(given) > 1 or len(set(ticks)) > 1:
        other = ", or give each a comment of its own" if least else ""
        rivals = " and ".join(dict.fromkeys([*given.values(), *ticks]))
        fault = f"Its rows with {rivals} contradict each other. Delete one{other}."
    for value in (each for each in given if not least <= each <= item.maximum):
        allowed = f"from {shown(least)} to the maximum of {shown(item.maximum)}"
        fault = f"Points is {given[value]}, but must be {allowed}."
    if fault:
        item = replace(item, fault=fault, is_open=True)
        return [
            replace(
                item,
                typed="" if v is None else _typed(item, d, v),
                comment=d.comment,
                decisions=(d,),
            )
            for d, v in pairs
        ]
    points, typed = next(iter(given.items()), (None, ""))
    comment = "\n".join(dict.fromkeys(each.comment for each in decisions if each.comment))
    is_open = points is None and item.automatic is None and item.kind != Comment.kind
    earlier = item.earlier if points is None else ""
    return [
        replace(
            item, points=points, typed=ticks[0] if ticks else typed, comment=comment,
            earlier=earlier, is_open=is_open, decisions=tuple(decisions),
        )
    ]  # fmt: skip


def _typed(item: Item, decision: Decision, value: float) -> str:
    """A file has its number among those that the item lists now."""
    return shown(value) if item.choices else decision.typed


def _unused_item(key: Key, marked: StudentResult, decision: Decision) -> Item:
    maxima = {each.id: each.points for each in key.questions}
    maxima |= {TOTAL: key.worth, FILE: len(kinds.distinct_files(marked))}
    most = maxima.get(decision.question, 0)
    reason = "Kept but not used: it is not about the work that is marked now."
    item = replace(
        _item(marked, decision.question, decision.kind, reason, most),
        code=decision.code, typed=decision.typed, comment=decision.comment, decisions=(decision,),
    )  # fmt: skip
    if isinstance(decision, Unclear):
        return replace(item, kind=decision.written_kind, fault=decision.why, is_open=True)
    return replace(item, is_unused=True)


def _earlier(decisions: Iterable[Decision]) -> str:
    """Decisions on work that has since changed, in words."""
    return "\n".join("; ".join(filter(None, [each.in_words, each.comment])) for each in decisions)


def _would_earn(key: Key, option: CandidateFile) -> str:
    left = sum(mark.points is None for mark in option.marks)
    undecided = f", with {count(left, 'answer')} to decide" if left else ""
    return f"{shown(earned(option.marks))} of {shown(key.worth)} points{undecided}"
