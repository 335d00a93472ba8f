"""The gradebook's formulas, by which totals follow the Decisions sheet as `outcome` has them.

A hidden sheet numbers the cell that each decision is for, so that either sheet can be sorted and
decisions added. Where only marking again can give a total, the formulas leave it empty.

That sheet lists each student's decisions together, so a formula searches only a few rows. It
searches them all only for a student who has a decision elsewhere, in a row that was added or moved.

The formulas name the hidden sheet's columns by their letters:

- A to E, H and K have a row for each row of Decisions. `_decision` and `_ticked` make them.
- F has the maximum of each place, and L onwards the points of each rubric line.
- G has each student's id, and I how many of their decisions are elsewhere.
- J2 counts the listed rows that are now for another student.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from math import inf
from typing import NamedTuple

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.decisions import BETWEEN_TICKS, MAX_DAYS
from xlbayes.classroom.marking.outcome import Item
from xlbayes.classroom.marking.results import Status, StudentResult
from xlbayes.classroom.marking.store import (
    ADJUSTMENT,
    FILE,
    LATE,
    PERSONAL,
    SHEET,
    TOTAL,
    WHOLE_TOTAL,
)
from xlbayes.workbook.cell import Value
from xlbayes.workbook.lists import Formula, ListColumn, ListSheet, letter, quoted

GRADES, LOOKUP = "Grades", "Lookup"
PENALTY = "late penalty"  # the header of its column
_ROW = 10_000  # A decision is numbered as its student's number * _ROW + its place in `_places`.
_LONGEST_STATUS = 1000  # characters, so that a formula that holds one stays within Excel's limit
_AGAIN = f"{Status.CHECK}: mark again to apply this student's decisions"


def number(cell: str) -> str:
    """The number that a cell spells, with a decimal point or comma, in any language."""
    return f'VALUE(SUBSTITUTE(SUBSTITUTE({cell},",","."),".",MID(1/2,2,1)))'


def deducted(result: StudentResult) -> float | None:
    """What stands under PENALTY."""
    return None if result.days_late is None else 0 - result.penalty


class _Rows(NamedTuple):
    """Some rows of a sheet."""

    first: int
    last: int
    sheet: str = LOOKUP

    def of(self, column: str) -> str:
        return f"{self.sheet}!${column}${self.first}:${column}${self.last}"


class Formulas:
    """For a Decisions sheet that has these items, in this many rows."""

    def __init__(
        self, key: Key, results: list[StudentResult], items: list[Item], rows: int
    ) -> None:
        self._results, self._items, self._worth = results, items, key.worth
        self._ids = [question.id for question in key.questions]
        self._maxima = [*(q.points for q in key.questions), self._worth, self._worth, MAX_DAYS]
        names = [*self._ids, TOTAL, WHOLE_TOTAL, LATE, FILE]
        self._places = {name: at for at, name in enumerate(names, 1)}
        self._rubrics = [question.ticked_lines for question in key.questions]
        self._letters = sorted({each for lines in self._rubrics for each in lines})
        self._daily = key.daily_penalty
        self._summed = len(self._ids) + bool(self._daily)  # the columns that make up a total
        self._adjusted, self._whole = self._places[TOTAL], self._places[WHOLE_TOTAL]
        #: A student's number is the row of Lookup that has their id.
        self._numbers = {each.student.id: at for at, each in enumerate(results, 2)}
        self._own = defaultdict[str, list[Item]](list)
        for item in items:
            self._own[item.id].append(item)
        self._all, self._decisions = _Rows(1, rows + 1), _Rows(1, rows + 1, SHEET)
        #: For each student's number, the rows of Lookup that were written for their items.
        self._homes: dict[int, _Rows] = {}
        first = 2
        for student, number in self._numbers.items():
            size = len(self._own[student])
            self._homes[number] = _Rows(first, first + size - 1) if size else _Rows(1, 1)
            first += size
        self._listed, self._spare = _Rows(1, first - 1), _Rows(first, rows + 1)

    def _searched(self, student: int, search: Callable[[_Rows], str]) -> str:
        """A search of the rows that hold all of this student's decisions."""
        return f"IF({LOOKUP}!$I${student},{search(self._all)},{search(self._homes[student])})"

    def _decided(self, student: int, place: int, otherwise: object = '""') -> str:
        cell = student * _ROW + place
        found = self._searched(
            student, lambda rows: f"INDEX({rows.of('E')},MATCH({cell},{rows.of('A')},0))"
        )
        return f"IFERROR({found},{otherwise})"

    def _counted(self, student: int, last: int) -> str:
        """How many decisions a student has, up to the `last` place."""
        above, within = f'">{student * _ROW}"', f'"<={student * _ROW + last}"'
        return self._searched(
            student, lambda rows: f"COUNTIFS({rows.of('A')},{above},{rows.of('A')},{within})"
        )

    def _doubts(self, student: int) -> str:
        """How many of a student's decisions cannot be used."""
        return self._searched(student, lambda rows: f"COUNTIF({rows.of('D')},{student})")

    def lookup(self) -> ListSheet:
        """Lists side by side: of the rows of Decisions, the places, and the students."""
        items = dict(enumerate(self._items, 2))
        owners = {source: self._numbers.get(item.id, 0) for source, item in items.items()}
        sources = sorted(range(2, self._all.last + 1), key=lambda at: owners.get(at) or inf)
        rows = list(enumerate(sources, 2))
        decisions = [
            map(
                Formula,
                self._decision(row, source, owners.get(source, 0)),
                self._stored(items.get(source), owners.get(source, 0)),
            )
            for row, source in rows
        ]
        *worked, moved = zip(*decisions, strict=True)
        headers = ["cell", "number", "reason", "doubt", "points"]
        columns: dict[str, Sequence[Value | Formula]] = dict(zip(headers, worked, strict=True))
        columns |= {"maximum": self._maxima, "id": list(self._numbers), "moved": moved}
        columns["elsewhere"] = list(map(self._elsewhere, self._homes))
        columns["listed and moved"] = [Formula(f"COUNT({self._listed.of('H')})", 0)]
        columns["added"] = [self._added(at, self._own[id]) for id, at in self._numbers.items()]
        if self._letters:
            columns["ticked"] = [self._ticked(row, at, items.get(at)) for row, at in rows]
        for each in self._letters:
            columns[each] = [lines[each].points if each in lines else "" for lines in self._rubrics]
        return ListSheet(
            [ListColumn(name, 12) for name in columns],
            list(zip_longest(*columns.values(), fillvalue="")),
            hidden=True,
        )

    def _elsewhere(self, student: int) -> Formula:
        """0, unless a decision of this student's is outside the rows that were written for them."""
        anywhere, added = (f"MATCH({student},{at.of('H')},0)" for at in (self._all, self._spare))
        return Formula(f"IFERROR(IF($J$2,{anywhere},{added}),0)", 0)

    def _added(self, student: int, items: list[Item]) -> Formula:
        """The sum of a student's adjustments."""
        cell = student * _ROW + self._adjusted
        added = self._searched(student, lambda rows: f"SUMIF({rows.of('A')},{cell},{rows.of('E')})")
        stored = (item.points or 0 for item in items if self._stored(item, student)[0] == cell)
        return Formula(f"ROUND({added},10)", round(sum(stored), 10))

    def _decision(self, row: int, source: int, owner: int) -> list[str]:
        """A row of Lookup, about the `source` row of Decisions, which was written for `owner`.

        It has the decision's cell, number, reason, any doubt, the points to use, and the student's
        number if the decision is now for someone else.
        """
        student, question, out_of, typed, comment, kind, kept = (
            f"INDEX({self._decisions.of(column)},{source})" for column in "ACFGHLM"
        )
        cell, value, reason, doubt, moved = (f"{column}{row}" for column in "ABCDH")
        ids, entries, kinds = map(self._decisions.of, "ADL")
        escaped = student
        for wildcard in "~*?":
            escaped = f'SUBSTITUTE({escaped},"{wildcard}","~{wildcard}")'
        asked = f'SUMPRODUCT(({ids}={student})*({kinds}="{WHOLE_TOTAL}")*({entries}<>""))>0'
        total = (
            f'IF(TRIM({kind})="{WHOLE_TOTAL}",{self._whole},IF(TRIM({kind})="{ADJUSTMENT}",'
            f'{self._adjusted},IF({kind}<>"",0,IF(OR(LEFT({typed})="-",LEFT({typed})="+",'
            f'{typed}=""),{self._adjusted},IF({asked},{self._whole},{self._adjusted})))))'
        )
        names = f"{GRADES}!$C$1:${letter(len(self._ids) + 2)}$1"
        place = (
            f'IF(TRIM({question})="{FILE}",{self._places[FILE]},IF(TRIM({question})="{TOTAL}",'
            f'{total},IF(TRIM({question})="{LATE}",{self._places[LATE]},'
            f"IFERROR(MATCH(TRIM({question}),{names},0),0))))"
        )
        is_idle = f'IF({typed}="",IF({comment}="",TRUE,{place}>0),{kept}={student}&{question})'
        whose = f"MATCH(TRIM({escaped}),$G$2:$G${len(self._numbers) + 1},0)+1"
        if owner:
            whose = f"IF(EXACT({student},$G${owner}),{owner},{whose})"
        most = f"INDEX($F$1:$F${len(self._places) + 1},MOD({cell},{_ROW})+1)"
        is_adjustment = f"MOD({cell},{_ROW})={self._adjusted}"

        def rivals(rows: _Rows) -> str:
            cells, values, reasons = map(rows.of, "ABC")
            is_rival = f'({reasons}={reason})+({values}={value})*({reasons}="")>0'
            return f"IF(COUNTIF({cells},{cell})>1,SUMPRODUCT(({cells}={cell})*({is_rival})),1)"

        alike = rivals(self._all)
        if owner:
            alike = f'IF(AND({moved}="",$I${owner}=0),{rivals(self._homes[owner])},{alike})'
        is_allowed = (
            f"IF(MOD({cell},{_ROW})={self._places[FILE]},AND({value}=INT({value}),{value}>0,"
            f"{value}<=N({out_of})),AND({value}+0<={most}+0,{value}>=IF({is_adjustment},-{most},0)))"
        )
        is_whole = f'AND({value}=INT({value}),RIGHT({typed})<>"%")'
        is_allowed += f",IF(MOD({cell},{_ROW})={self._places[LATE]},{is_whole},TRUE)"
        ticked, holder = f"L{row}" if self._letters else '"?"', f"INT({cell}/{_ROW})"
        return [
            f'IF({is_idle},"",IFERROR(({whose})*{_ROW}+{place},""))',
            f'IF({cell}="","",IFERROR({number(typed)}*IF(RIGHT({typed})="%",{most},1),{ticked}))',
            f'IF({cell}="","",IF({is_adjustment},TRIM({comment}),""))',
            f'IF({cell}="","",IF(IFERROR(AND({is_allowed},{alike}=1),FALSE),"",{holder}))',
            f'IF({doubt}="",{value},"")',
            f'IF(ISNUMBER({cell}),IF({holder}={owner},"",{holder}),"")',
        ]

    def _ticked(self, row: int, source: int, item: Item | None) -> Formula:
        """What the letters in the `source` row of Decisions earn."""
        letters = f"UPPER(INDEX({self._decisions.of('G')},{source}))"
        for mark in BETWEEN_TICKS:
            letters = f'SUBSTITUTE({letters},"{mark}","")'
        last = letter(12 + len(self._letters))
        is_ticked = f"ISNUMBER(FIND($M$1:${last}$1,{letters}))"
        points = f"INDEX($M$1:${last}${len(self._places) + 1},MOD(A{row},{_ROW})+1,0)"
        is_clear = f"SUMPRODUCT({is_ticked}*ISNUMBER({points}))=MAX(1,LEN({letters}))"
        earned = f'IF({is_clear},ROUND(SUMPRODUCT({is_ticked}*1,{points}),10),"?")'
        stored = item.points if item and item.ticks else None
        return Formula(f'IFERROR({earned},"?")', "?" if stored is None else stored)

    def _stored(self, item: Item | None, owner: int) -> list[Value]:
        """What the formulas of `_decision` give until something is typed."""
        if not item or item.is_unused or not owner or not (item.typed or item.fault):
            return [""] * 6
        place = self._places.get(WHOLE_TOTAL if item.kind == WHOLE_TOTAL else item.question, 0)
        cell, reason = owner * _ROW + place, item.comment if place == self._adjusted else ""
        if item.points is None:
            return [cell, "?", reason, owner, "", ""]
        return [cell, item.points, reason, "", item.points, ""]

    def row(self, at: int) -> Iterator[Value | Formula]:
        """A student's row of the Grades sheet, which is written in the row of their number."""
        result, row, count = self._results[at], at + 2, len(self._ids)
        items = self._own[result.student.id]
        yield from (result.student.id, result.student.name)
        entries, doubts = row, self._doubts(row)
        if result.leader is not None:
            leader = self._results[result.leader].student.id
            items = [*items, *(item for item in self._own[leader] if item.question not in PERSONAL)]
            # Entries are decided under the leader. Only marking again applies one typed elsewhere.
            entries = self._numbers[leader]
            doubts += f"+{self._doubts(entries)}+{self._counted(row, count)}"
        if not result.has_marks:
            yield from [""] * self._summed
            summed, done, waiting = self._without_marks(result, items, row)
        else:
            listed = {item.question: item.automatic for item in items if not item.is_unused}
            automatic = [
                listed.get(n, m.points) for n, m in zip(self._ids, result.marks, strict=True)
            ]
            for place, (points, mark) in enumerate(zip(automatic, result.marks, strict=True), 1):
                text = self._decided(entries, place, '""' if points is None else points)
                yield Formula(text, "" if mark.points is None else mark.points)
            unsure = [letter(at) for at, points in enumerate(automatic, 3) if points is None]
            if self._daily:
                days = listed.get(LATE, 0)
                unsure += [letter(count + 3)] if days is None else []
                yield self._penalty(result, row, days)
            summed, done, waiting = self._with_marks(result, items, row, unsure, entries)
        whole = self._decided(row, self._whole)
        text = f'IF({doubts}>0,"",IF(ISNUMBER({whole}),{whole},{summed}))'
        yield Formula(text, "" if result.total is None else result.total)
        status = f"IF(ISNUMBER({letter(self._summed + 3)}{row}),{done},{waiting})"
        yield Formula(status, self._status(result, items))

    def _penalty(self, result: StudentResult, student: int, automatic: float | None) -> Formula:
        days = self._decided(student, self._places[LATE], '""' if automatic is None else automatic)
        cost = f"0-MIN({self._worth},ROUND({days}*{self._daily},10))"
        stored = deducted(result)
        return Formula(f'IF(ISNUMBER({days}),{cost},"")', "" if stored is None else stored)

    def _without_marks(
        self, result: StudentResult, items: list[Item], student: int
    ) -> tuple[str, str, str]:
        """The sum of the marks, the status with a total, and the status without one."""
        flags = [f for f in result.faults if f.status is not Status.CHECK] or result.remarks
        given = replace(result, faults=[], remarks=flags, marks=[])
        by_teacher, by_rule = (
            quoted(replace(given, is_by_missing_rule=each).explained[:_LONGEST_STATUS])
            for each in (False, True)
        )
        waiting = self._why_waiting(
            result, replace(result, faults=flags).explained if flags else ""
        )
        total = next(
            (item.automatic for item in items if item.code and item.kind == WHOLE_TOTAL), None
        )
        if total is None:
            return '""', by_teacher, waiting
        summed = f'IF({self._counted(student, self._places[LATE])}>0,"",{total})'
        whole = self._decided(student, self._whole)
        return summed, f"IF(ISNUMBER({whole}),{by_teacher},{by_rule})", waiting

    def _with_marks(
        self, result: StudentResult, items: list[Item], row: int, unsure: list[str], entries: int
    ) -> tuple[str, str, str]:
        """As `_without_marks`. `unsure` has the columns of the entries that need points."""
        count = self._summed
        points = f"C{row}:{letter(count + 2)}{row}"
        added = f"{LOOKUP}!$K${row}"
        earned = f"ROUND(SUM({points})+{added},10)"
        marks = f"ROUND(SUM(C{row}:{letter(len(self._ids) + 2)}{row})+{added},10)"
        ruled = [self._is_ruled_anew(item, entries) for item in items if item.leads]
        stops = [f"COUNT({points})<{count}", f"{marks}>{self._worth}", *ruled]
        stops += self._outdated(result, items, row, entries)
        summed = f'IF(OR({",".join(stops)}),"",MAX(0,{earned}))'
        done = quoted(replace(result, faults=[], adjustment=0).explained[:_LONGEST_STATUS])
        waiting = self._why_waiting(result)
        if unsure and not any(item.fault for item in items):
            names = "&".join(f'IF({c}{row}="",", "&{c}$1,"")' for c in unsure)
            notes = quoted("".join(f"; {each}" for each in result.notes))
            again = ",".join([f"{self._doubts(row)}>0", f"COUNT({points})={count}", *ruled])
            waiting = f'IF(OR({again}),{waiting},"{Status.CHECK} "&MID({names},3,9999)&{notes})'
        return summed, f'{done}&IF({added}=0,"","; adjusted by "&{added})', waiting

    def _is_ruled_anew(self, item: Item, student: int) -> str:
        """Later marks follow an entry in one way if it gets any points, and in another if 0."""
        was = -1 if item.points is None else int(item.points > 0)
        decided = self._decided(student, self._places[item.question], -1)
        return f"IFERROR(SIGN({decided}),-1)<>{was}"

    def _outdated(
        self, result: StudentResult, items: list[Item], student: int, entries: int
    ) -> Iterator[str]:
        """Another file was chosen, or a total that was given for other work is still unanswered."""
        if result.options:
            chosen = next((item.points for item in items if item.choices), None)
            yield f"{self._decided(entries, self._places[FILE], 0)}<>{chosen or 0}"
        if any(item.kind == WHOLE_TOTAL for item in items):
            yield f"NOT(ISNUMBER({self._decided(student, self._adjusted)}))"

    def _why_waiting(self, result: StudentResult, flags: str = "") -> str:
        """Why a student waits, where it is not for the points of an entry."""
        items = self._own[result.student.id]
        if any(item.fault or (item.earlier and item.question == TOTAL) for item in items):
            return quoted(result.explained[:_LONGEST_STATUS])
        return quoted((flags or "; ".join([_AGAIN, *result.notes]))[:_LONGEST_STATUS])

    def _status(self, result: StudentResult, items: list[Item]) -> str:
        """What the formula gives until something is typed."""
        waiting = [
            n for n, mark in zip(self._ids, result.marks, strict=False) if mark.points is None
        ]
        if self._daily and result.marks and result.days_late is None:
            waiting.append(PENALTY)
        if not waiting or result.is_flagged or any(item.fault for item in items):
            return result.explained[:_LONGEST_STATUS]
        return "; ".join([f"{Status.CHECK} {', '.join(waiting)}", *result.notes])
