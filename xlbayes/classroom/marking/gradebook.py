"""Results as a table, and as a workbook whose totals follow the teacher's decisions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking import fared
from xlbayes.classroom.marking.deciding import Item
from xlbayes.classroom.marking.decisions import FILE, SHEET, TOTAL
from xlbayes.classroom.marking.results import Result, Status
from xlbayes.workbook import style
from xlbayes.workbook.cell import Value
from xlbayes.workbook.lists import Column, Formula, ListSheet, Rule, letter, list_workbook, quoted

GRADES, _LOOKUP = "Grades", "Lookup"
SHEETS = {GRADES, SHEET, "Answers", "Questions", "Other files", _LOOKUP}
_SPARE = 200  # empty rows for decisions that the teacher adds
_ROW = 10_000  # a cell of the gradebook is numbered row * _ROW + column

_LINE = replace(style.PROSE, wrap=False)
_WORDS = replace(style.PROSE, edges="b")
_NUMBER = replace(_WORDS, align="center", wrap=False)
_TYPED = replace(style.INPUT, shrink=False, vertical="top")
_POINTS = Rule(
    f'AND(ISNUMBER(G2),OR(G2>=0,C2="{TOTAL}"),OR(F2="",G2<=F2))',
    "Type a number of points, from 0 to the maximum.",
)
DECISION_COLUMNS = [
    Column("id", 12, _WORDS.showing("@")),
    Column("name", 14, _WORDS),
    Column("question", 11, _WORDS.showing("@")),
    Column("entry", 42, _WORDS),
    Column("expected", 25, _WORDS),
    Column("out of", 6, _NUMBER),
    Column("points", 8, _TYPED, _POINTS),
    Column("comment", 22, replace(_TYPED, align="left", wrap=True, number="@")),
    Column("reason", 27, replace(_WORDS, colour=style.GREY)),
    Column("automatic", 8, _NUMBER),
    Column("earlier", 20, _WORDS),
    Column("entry code", 0, _LINE),
]


def grades(key: Key, results: list[Result]) -> list[list[Value]]:
    """A header, and a row for each student."""
    rows: list[list[Value]] = [
        ["id", "name", *(question.id for question in key.questions), TOTAL, "status"]
    ]
    for result in results:
        points = [mark.points for mark in result.marks] or [None] * len(key.questions)
        student = result.variant.student
        rows.append(
            [student.id, student.name, *map(_or_empty, [*points, result.total]), result.explained]
        )
    return rows


def workbook(key: Key, results: list[Result], items: list[Item], strays: list[str]) -> bytes:
    """The grades, what needs the teacher, each entry, and how each question fared."""
    live = _Live(key, results, items)
    spare: list[list[Value]] = [[""] * len(DECISION_COLUMNS)] * _SPARE
    sheets = {
        GRADES: live.grades(),
        SHEET: ListSheet(DECISION_COLUMNS, [*map(_decision, items), *spare]),
        "Answers": _answers(key, results),
        "Questions": fared.sheet(key, results),
    }
    if strays:
        sheets["Other files"] = ListSheet([Column("not marked", 120)], [[each] for each in strays])
    return list_workbook(key.title, sheets | {_LOOKUP: live.lookup()})


def _decision(item: Item) -> list[Value]:
    expected = item.expected if isinstance(item.expected, str) else float(f"{item.expected:.6g}")
    stands = item.automatic is not None and item.question != TOTAL
    reason = f"{item.reason}: {item.automatic:g} unless you decide" if stands else item.reason
    return [
        item.id, item.name, item.question, item.entry, expected, item.maximum,
        _or_empty(item.points), item.comment, reason, _or_empty(item.automatic), item.earlier,
        item.code,
    ]  # fmt: skip


def _answers(key: Key, results: list[Result]) -> ListSheet:
    widths = {"id": 14, "name": 22, "question": 12, "typed": 30, "expected": 20}
    widths |= {"tolerance": 20, "points": 8, "verdict": 50}
    rows = [
        [
            r.variant.student.id, r.variant.student.name, question.id, mark.typed, expected,
            question.hint, _or_empty(mark.points), mark.why or str(mark.verdict),
        ]
        for r in results
        for question, mark, expected in zip(key.questions, r.marks, r.variant.answers, strict=False)
    ]  # fmt: skip
    return ListSheet([Column(name, width, _LINE) for name, width in widths.items()], rows)


class _Live:
    """The formulas. A hidden sheet says which cell of the gradebook each decision is for, so
    that either sheet can be sorted, and decisions added."""

    def __init__(self, key: Key, results: list[Result], items: list[Item]) -> None:
        self._results, self._items = results, items
        self._names = [*(question.id for question in key.questions), TOTAL]
        self._letters = [letter(at) for at in range(3, len(self._names) + 3)]
        self._listed = {(i.id, i.question): i for i in items if not i.is_unused}
        self._last = len(items) + _SPARE + 1
        self._decided = (
            f"INDEX({SHEET}!$G$1:$G${self._last},"
            f"MATCH(ROW()*{_ROW}+COLUMN(),{_LOOKUP}!$A$1:$A${self._last},0))"
        )

    def grades(self) -> ListSheet:
        centred = replace(_LINE, align="center")
        columns = [
            Column("id", 16, _LINE),
            Column("name", 24, _LINE),
            *(Column(name, 7, centred) for name in self._names[:-1]),
            Column(TOTAL, 9, replace(centred, bold=True, fill=style.PAPER)),
            Column("status", 70, _LINE),
        ]
        rows = [list(self._row(result, row)) for row, result in enumerate(self._results, 2)]
        return ListSheet(columns, rows)

    def lookup(self) -> ListSheet:
        student, question, points = (
            f"INDEX({SHEET}!${column}$1:${column}${self._last},ROW())" for column in "ACG"
        )
        for wildcard in "~*?":
            student = f'SUBSTITUTE({student},"{wildcard}","~{wildcard}")'
        text = (
            f"IFERROR(IF(ISNUMBER({points}),"
            f"MATCH({student},{GRADES}!$A$1:$A${len(self._results) + 1},0)*{_ROW}+2+"
            f'MATCH(TRIM({question}),{GRADES}!$C$1:${self._letters[-1]}$1,0),""),"")'
        )
        rows = {result.variant.student.id: row for row, result in enumerate(self._results, 2)}
        cells: list[Value] = [
            ""
            if item.points is None or item.question == FILE
            else rows[item.id] * _ROW + 3 + self._names.index(item.question)
            for item in self._items
        ]
        formulas = [[Formula(text, cell)] for cell in (*cells, *[""] * _SPARE)]
        return ListSheet([Column("cell", 12, _LINE)], formulas, hidden=True)

    def _row(self, result: Result, row: int) -> Iterator[Value | Formula]:
        student, total = result.variant.student, f"{self._letters[-1]}{row}"
        yield from (student.id, student.name)
        if result.is_flagged or not result.marks:
            yield from [""] * (len(self._names) - 1)
            yield Formula(f'IFERROR({self._decided},"")', _or_empty(result.total))
            flags = result.faults or result.remarks
            waiting = replace(result, faults=flags).explained[:1000]
            done = replace(result, faults=[], remarks=flags, marks=[]).explained[:1000]
            status = f"IF(ISNUMBER({total}),{quoted(done)},{quoted(waiting)})"
            yield Formula(status, waiting if result.faults else done)
            return
        automatic = [
            self._listed[student.id, name].automatic if (student.id, name) in self._listed else own
            for name, own in zip(self._names, [*(m.points for m in result.marks), 0], strict=True)
        ]
        cells = [f"IFERROR({self._decided},{quoted('') if a is None else a})" for a in automatic]
        yield from map(Formula, cells, (_or_empty(mark.points) for mark in result.marks))
        points = f"C{row}:{self._letters[-2]}{row}"
        added = self._decided if automatic[-1] is None else cells[-1]
        summed = f'IFERROR(MAX(0,ROUND(SUM({points})+{added},10)),"")'
        yield Formula(f'IF(COUNT({points})<{len(cells) - 1},"",{summed})', _or_empty(result.total))
        yield self._status(result, row, automatic)

    def _status(self, result: Result, row: int, automatic: Sequence[float | None]) -> Formula:
        done = replace(result, faults=[], adjustment=0).explained[:1000]
        waiting = [at for at, points in enumerate(automatic) if points is None]
        if not waiting:
            return Formula(quoted(done), done)
        columns = [self._letters[at] for at in waiting]
        names = "&".join(f'IF({c}{row}="",", "&{c}$1,"")' for c in columns)
        text = (
            f"IF(ISNUMBER({self._letters[-1]}{row}),{quoted(done)},"
            f'"{Status.CHECK} "&MID({names},3,9999))'
        )
        points = [*(mark.points for mark in result.marks), result.total]
        still = ", ".join(self._names[at] for at in waiting if points[at] is None)
        return Formula(text, f"{Status.CHECK} {still}" if still else done)


def _or_empty(points: float | None) -> Value:
    return "" if points is None else points
