"""Results as a table, and as a workbook whose totals follow the teacher's decisions."""

import re
from dataclasses import replace

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking import live, question_statistics
from xlbayes.classroom.marking.decisions import Comment
from xlbayes.classroom.marking.outcome import Item
from xlbayes.classroom.marking.results import StudentResult
from xlbayes.classroom.marking.store import SHEET, TOTAL
from xlbayes.workbook import style
from xlbayes.workbook.cell import Value
from xlbayes.workbook.lists import Formula, ListColumn, ListSheet, Rule, list_workbook

GRADES = live.GRADES
SHEETS = {GRADES, SHEET, "Answers", "Questions", "Other files", live.LOOKUP}
_SPARE = 200  # empty rows for decisions that the teacher adds

_LINE = replace(style.PROSE, wrap=False)
_WORDS = replace(style.PROSE, edges="b")
_NUMBER = replace(_WORDS, align="center", wrap=False)
#: As text, so that a spreadsheet keeps -10% and 1/2 as they were typed.
_TYPED = replace(style.INPUT, shrink=False, vertical="top", number="@")


def grades(key: Key, results: list[StudentResult]) -> list[list[Value]]:
    """A header, and a row for each student."""
    rows: list[list[Value]] = [["id", "name", *_summed(key), TOTAL, "status"]]
    for result in results:
        points = [mark.points for mark in result.marks] or [None] * len(key.questions)
        if key.daily_penalty:
            points.append(live.deducted(result))
        student = result.student
        rows.append(
            [student.id, student.name, *map(_or_empty, [*points, result.total]), result.explained]
        )
    return rows


def _summed(key: Key) -> list[str]:
    """The headers of the columns that add up to the total."""
    return [*(each.id for each in key.questions), *([live.PENALTY] if key.daily_penalty else [])]


def workbook(key: Key, results: list[StudentResult], items: list[Item], strays: list[str]) -> bytes:
    """The grades, what needs the teacher, each entry, and statistics of each question."""
    formulas = live.Formulas(key, results, items, len(items) + _SPARE)
    sheets = {
        GRADES: _grades(key, [list(formulas.row(at)) for at in range(len(results))]),
        SHEET: _decisions(items, len(results)),
        "Answers": _answers(key, results),
        "Questions": question_statistics.sheet(key, results),
    }
    if strays:
        sheets["Other files"] = ListSheet(
            [ListColumn("not marked", 120)], [[each] for each in strays]
        )
    return list_workbook(key.title, sheets | {live.LOOKUP: formulas.lookup()})


def _grades(key: Key, rows: list[list[Value | Formula]]) -> ListSheet:
    centred = replace(_LINE, align="center")
    columns = [
        ListColumn("id", 16, _LINE),
        ListColumn("name", 24, _LINE),
        *(ListColumn(header, 7, centred) for header in _summed(key)),
        ListColumn(TOTAL, 9, replace(centred, bold=True, fill=style.PAPER)),
        ListColumn("status", 70, _LINE),
    ]
    return ListSheet(columns, rows)


def _decisions(items: list[Item], students: int) -> ListSheet:
    """`live` refers to these columns by their letters."""
    is_listed = f'SUMPRODUCT(--({GRADES}!$A$2:$A${students + 1}=A2&""))>0'
    points = live.number("G2")
    is_allowed = f'AND(OR({points}>=0,C2="{TOTAL}"),OR(F2="",{points}<=F2))'
    has_rubrics = any(item.rubric for item in items)
    if has_rubrics:  # The code in a row that takes letters has a dash.
        is_allowed = f'IFERROR({is_allowed},ISNUMBER(FIND("-",O2)))'
    columns = [
        ListColumn(
            "id", 12, _WORDS.showing("@"), Rule(is_listed, f"Type an id as {GRADES} has it.")
        ),
        ListColumn("name", 14, _WORDS),
        ListColumn("question", 11, _WORDS.showing("@")),
        ListColumn("entry", 38, _WORDS),
        ListColumn("expected", 40 if has_rubrics else 25, _WORDS),
        ListColumn("out of", 6, _NUMBER),
        ListColumn("points", 8, _TYPED, Rule(is_allowed, "Type points, from 0 to the maximum.")),
        ListColumn("comment", 22, replace(_TYPED, align="left", wrap=True)),
        ListColumn("reason", 27, replace(_WORDS, colour=style.GREY)),
        ListColumn("automatic", 8, _NUMBER),
        ListColumn("earlier", 14, _WORDS),
        ListColumn("kind", 12, _WORDS),
        *(ListColumn(name, 0, _LINE) for name in ("kept", "was", "entry code")),
    ]
    spare: list[list[Value]] = [[""] * len(columns)] * _SPARE
    return ListSheet(columns, [*map(_decision, items), *spare])


def _decision(item: Item) -> list[Value]:
    expected = item.expected if isinstance(item.expected, str) else float(f"{item.expected:.6g}")
    reason = item.reason
    if item.rubric:
        lines = (f"{letter}  {line.text} ({line.points:g})" for letter, line in item.rubric)
        expected = "\n".join([*lines, str(expected)]).strip()
        reason += ". Tick lines by typing their letters, such as AB, or type 0 for none"
    if item.automatic is not None:
        reason += f": {item.automatic:g} unless you decide"
    if item.earlier:
        reason = f"It has changed since you decided (see earlier). Now: {reason}"
    kind = item.kind if item.question == TOTAL and item.kind != Comment.kind else ""
    is_number = re.fullmatch(r"-?\d+(\.\d+)?", item.typed)
    return [
        item.id, item.name, item.question, item.entry, expected, item.maximum or "",
        float(item.typed) if is_number else item.typed, item.comment, item.fault or reason,
        _or_empty(item.automatic), item.earlier, kind,
        item.id + item.question if item.is_unused else "", item.row.seal, item.code,
    ]  # fmt: skip


def _answers(key: Key, results: list[StudentResult]) -> ListSheet:
    widths = {"id": 14, "name": 22, "question": 12, "typed": 30, "expected": 20}
    widths |= {"tolerance": 20, "points": 8, "verdict": 50}
    rows = [
        [
            r.student.id, r.student.name, question.id, mark.typed, expected,
            question.hint, _or_empty(mark.points), mark.why or str(mark.verdict),
        ]
        for r in results
        for question, mark, expected in zip(key.questions, r.marks, r.variant.answers, strict=False)
    ]  # fmt: skip
    return ListSheet([ListColumn(name, width, _LINE) for name, width in widths.items()], rows)


def _or_empty(points: float | None) -> Value:
    return "" if points is None else points
