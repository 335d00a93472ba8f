"""The gradebook's formulas, by which totals follow the Decisions sheet as `outcome` has them.

A hidden sheet numbers the cell that each decision is for, so that either sheet can be sorted and
decisions added. Where only marking again can give a total, the formulas leave it empty.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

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
_ROW = 10_000  # A decision is numbered as its student's row * _ROW + its place in `_places`.
_AGAIN = f"{Status.CHECK}: mark again to apply this student's decisions"


def number(cell: str) -> str:
    """The number that a cell spells, with a decimal point or comma, in any language."""
    return f'VALUE(SUBSTITUTE(SUBSTITUTE({cell},",","."),".",MID(1/2,2,1)))'


def deducted(result: StudentResult) -> float | None:
    """What stands under PENALTY."""
    return None if result.days_late is None else 0 - result.penalty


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
        self._last = max(rows, len(self._maxima)) + 1
        self._doubt = f"COUNTIF({self._all('D')},ROW())>0"
        self._own = defaultdict[str, list[Item]](list)
        for item in items:
            self._own[item.id].append(item)

    def _all(self, column: str, sheet: str = LOOKUP) -> str:
        return f"{sheet}!${column}$1:${column}${self._last}"

    def _decided(self, place: int, otherwise: object = '""', row: str = "ROW()") -> str:
        found = f"MATCH({row}*{_ROW}+{place},{self._all('A')},0)"
        return f"IFERROR(INDEX({self._all('E')},{found}),{otherwise})"

    def _counted(self, last: int) -> str:
        """How many decisions this row's student has, up to the `last` place."""
        cells = self._all("A")
        return f'COUNTIFS({cells},">"&ROW()*{_ROW},{cells},"<="&ROW()*{_ROW}+{last})'

    def lookup(self) -> ListSheet:
        """For each row of Decisions: its cell, number, reason, any doubt, and points to use."""
        student, question, out_of, typed, comment, kind, kept = (
            f"INDEX({self._all(column, SHEET)},ROW())" for column in "ACFGHLM"
        )
        cell, value, reason, doubt = (f"INDEX({self._all(column)},ROW())" for column in "ABCD")
        ids, entries, kinds = (self._all(column, SHEET) for column in "ADL")
        escaped = student
        for wildcard in "~*?":
            escaped = f'SUBSTITUTE({escaped},"{wildcard}","~{wildcard}")'
        asked = f'SUMPRODUCT(({ids}={student})*({kinds}="{WHOLE_TOTAL}")*({entries}<>""))>0'
        total = (
            f'IF(TRIM({kind})="{WHOLE_TOTAL}",{self._whole},IF(TRIM({kind})="{ADJUSTMENT}",'
            f'{self._adjusted},IF({kind}<>"",0,IF(OR(LEFT({typed})="-",LEFT({typed})="+"),'
            f"{self._adjusted},IF({asked},{self._whole},{self._adjusted})))))"
        )
        names = f"{GRADES}!$C$1:${letter(len(self._ids) + 2)}$1"
        place = (
            f'IF(TRIM({question})="{FILE}",{self._places[FILE]},IF(TRIM({question})="{TOTAL}",'
            f'{total},IF(TRIM({question})="{LATE}",{self._places[LATE]},'
            f"IFERROR(MATCH(TRIM({question}),{names},0),0))))"
        )
        is_idle = f'IF({typed}="",IF({comment}="",TRUE,{place}>0),{kept}={student}&{question})'
        row = f"MATCH(TRIM({escaped}),{GRADES}!$A$1:$A${len(self._results) + 1},0)"
        most = f"INDEX({self._all('F')},MOD({cell},{_ROW})+1)"
        is_adjustment = f"MOD({cell},{_ROW})={self._adjusted}"
        cells, values, reasons = map(self._all, "ABC")
        is_rival = f'({reasons}={reason})+({values}={value})*({reasons}="")>0'
        rivals = f"SUMPRODUCT(({cells}={cell})*({is_rival}))"
        is_allowed = (
            f"IF(MOD({cell},{_ROW})={self._places[FILE]},AND({value}=INT({value}),{value}>0,"
            f"{value}<=N({out_of})),AND({value}+0<={most}+0,{value}>=IF({is_adjustment},-{most},0)))"
        )
        is_whole = f'AND({value}=INT({value}),RIGHT({typed})<>"%")'
        is_allowed += f",IF(MOD({cell},{_ROW})={self._places[LATE]},{is_whole},TRUE)"
        is_sound = f"IFERROR(AND({is_allowed},IF(COUNTIF({cells},{cell})>1,{rivals},1)=1),FALSE)"
        ticked = f"INDEX({self._all('G')},ROW())" if self._letters else '"?"'
        texts = [
            f'IF({is_idle},"",IFERROR({row}*{_ROW}+{place},""))',
            f'IF({cell}="","",IFERROR({number(typed)}*IF(RIGHT({typed})="%",{most},1),{ticked}))',
            f'IF({cell}="","",IF({is_adjustment},TRIM({comment}),""))',
            f'IF({cell}="","",IF({is_sound},"",INT({cell}/{_ROW})))',
            f'IF({doubt}="",{value},"")',
        ]
        at = {each.variant.student.id: row for row, each in enumerate(self._results, 2)}
        stored = [self._stored(item, at.get(item.id, 0)) for item in self._items]
        stored += [[""] * len(texts)] * (self._last - 1 - len(stored))
        maxima: list[Value] = [*self._maxima, *[""] * len(stored)]
        rows: list[list[Value | Formula]] = [
            [*map(Formula, texts, each), most] for each, most in zip(stored, maxima, strict=False)
        ]
        headers = ["cell", "number", "reason", "doubt", "points", "maximum"]
        if self._letters:
            headers += ["ticked", *self._letters]
            for position, each in enumerate(rows):
                each.extend(self._ticked(position))
        return ListSheet([ListColumn(name, 12) for name in headers], rows, hidden=True)

    def _ticked(self, at: int) -> Iterator[Value | Formula]:
        """What the letters in a row of Decisions earn; then the points of a question's lines."""
        typed = f"INDEX({self._all('G', SHEET)},ROWS($A$1:$A{at + 2}))"
        letters = f"UPPER({typed})"
        for mark in BETWEEN_TICKS:
            letters = f'SUBSTITUTE({letters},"{mark}","")'
        last = letter(7 + len(self._letters))
        is_ticked = f"ISNUMBER(FIND($H$1:${last}$1,{letters}))"
        points = f"INDEX($H$1:${last}${self._last},MOD(A{at + 2},{_ROW})+1,0)"
        is_clear = f"SUMPRODUCT({is_ticked}*ISNUMBER({points}))=MAX(1,LEN({letters}))"
        earned = f'IF({is_clear},ROUND(SUMPRODUCT({is_ticked}*1,{points}),10),"?")'
        item = self._items[at] if at < len(self._items) else None
        stored = item.points if item and item.ticks else None
        yield Formula(f'IFERROR({earned},"?")', "?" if stored is None else stored)
        lines = self._rubrics[at] if at < len(self._rubrics) else {}
        yield from (lines[each].points if each in lines else "" for each in self._letters)

    def _stored(self, item: Item, row: int) -> list[Value]:
        if item.is_unused or not row or not (item.typed or item.fault):
            return [""] * 5
        place = self._places.get(WHOLE_TOTAL if item.kind == WHOLE_TOTAL else item.question, 0)
        cell, reason = row * _ROW + place, item.comment if place == self._adjusted else ""
        if item.points is None:
            return [cell, "?", reason, row, ""]
        return [cell, item.points, reason, "", item.points]

    def row(self, at: int) -> Iterator[Value | Formula]:
        """A student's row of the Grades sheet."""
        result, row, count = self._results[at], at + 2, len(self._ids)
        student, items = result.variant.student, self._own[result.variant.student.id]
        yield from (student.id, student.name)
        entries, doubt = "ROW()", self._doubt
        if result.leader is not None:
            leader = self._results[result.leader].variant.student.id
            items = [*items, *(item for item in self._own[leader] if item.question not in PERSONAL)]
            entries, doubt = self._following(leader)
        if result.is_flagged or not result.marks:
            yield from [""] * self._summed
            summed, done, waiting = self._without_marks(result, items)
        else:
            listed = {item.question: item.automatic for item in items if not item.is_unused}
            automatic = [
                listed.get(n, m.points) for n, m in zip(self._ids, result.marks, strict=True)
            ]
            for place, (points, mark) in enumerate(zip(automatic, result.marks, strict=True), 1):
                text = self._decided(place, '""' if points is None else points, entries)
                yield Formula(text, "" if mark.points is None else mark.points)
            unsure = [letter(at) for at, points in enumerate(automatic, 3) if points is None]
            if self._daily:
                days = listed.get(LATE, 0)
                unsure += [letter(count + 3)] if days is None else []
                yield self._penalty(result, days)
            summed, done, waiting = self._with_marks(result, items, row, unsure, entries)
        whole = self._decided(self._whole)
        text = f'IF({doubt},"",IF(ISNUMBER({whole}),{whole},{summed}))'
        yield Formula(text, "" if result.total is None else result.total)
        status = f"IF(ISNUMBER({letter(self._summed + 3)}{row}),{done},{waiting})"
        yield Formula(status, self._status(result, items))

    def _penalty(self, result: StudentResult, automatic: float | None) -> Formula:
        days = self._decided(self._places[LATE], '""' if automatic is None else automatic)
        cost = f"0-MIN({self._worth},ROUND({days}*{self._daily},10))"
        stored = deducted(result)
        return Formula(f'IF(ISNUMBER({days}),{cost},"")', "" if stored is None else stored)

    def _following(self, leader: str) -> tuple[str, str]:
        """For a member of a group: the row under which its entries are decided, and any doubt.

        Only marking again applies a decision on an entry that was typed under this member.
        """
        escaped = quoted(re.sub("[~*?]", r"~\g<0>", leader))
        row = f"MATCH({escaped},$A$1:$A${len(self._results) + 1},0)"
        own = self._counted(len(self._ids))
        return row, f"OR({self._doubt},COUNTIF({self._all('D')},{row})+{own}>0)"

    def _without_marks(self, result: StudentResult, items: list[Item]) -> tuple[str, str, str]:
        """The sum of the marks, the status with a total, and the status without one."""
        flags = [f for f in result.faults if f.status is not Status.CHECK] or result.remarks
        given = replace(result, faults=[], remarks=flags, marks=[])
        by_teacher, by_rule = (
            quoted(replace(given, is_by_missing_rule=each).explained[:1000])
            for each in (False, True)
        )
        waiting = self._words(result, replace(result, faults=flags).explained if flags else "")
        total = next(
            (item.automatic for item in items if item.code and item.kind == WHOLE_TOTAL), None
        )
        if total is None:
            return '""', by_teacher, waiting
        summed = f'IF({self._counted(self._places[LATE])}>0,"",{total})'
        return summed, f"IF(ISNUMBER({self._decided(self._whole)}),{by_teacher},{by_rule})", waiting

    def _with_marks(
        self, result: StudentResult, items: list[Item], row: int, unsure: list[str], entries: str
    ) -> tuple[str, str, str]:
        """The same three. `unsure` has the columns of the entries that need points."""
        count = self._summed
        points = f"C{row}:{letter(count + 2)}{row}"
        added = f"ROUND(SUMIF({self._all('A')},ROW()*{_ROW}+{self._adjusted},{self._all('E')}),10)"
        earned = f"ROUND(SUM({points})+{added},10)"
        marks = f"ROUND(SUM(C{row}:{letter(len(self._ids) + 2)}{row})+{added},10)"
        ruled = [self._is_ruled_anew(item, entries) for item in items if item.leads]
        stops = [f"COUNT({points})<{count}", f"{marks}>{self._worth}", *ruled]
        stops += self._outdated(result, items, entries)
        summed = f'IF(OR({",".join(stops)}),"",MAX(0,{earned}))'
        done = quoted(replace(result, faults=[], adjustment=0).explained[:1000])
        waiting = self._words(result)
        if unsure and not any(item.fault for item in items):
            names = "&".join(f'IF({c}{row}="",", "&{c}$1,"")' for c in unsure)
            notes = quoted("".join(f"; {each}" for each in result.notes))
            again = ",".join([self._doubt, f"COUNT({points})={count}", *ruled])
            waiting = f'IF(OR({again}),{waiting},"{Status.CHECK} "&MID({names},3,9999)&{notes})'
        return summed, f'{done}&IF({added}=0,"","; adjusted by "&{added})', waiting

    def _is_ruled_anew(self, item: Item, row: str) -> str:
        """Later marks follow an entry in one way if it gets any points, and in another if 0."""
        was = -1 if item.points is None else int(item.points > 0)
        return f"IFERROR(SIGN({self._decided(self._places[item.question], -1, row)}),-1)<>{was}"

    def _outdated(self, result: StudentResult, items: list[Item], row: str) -> Iterator[str]:
        """Another file was chosen, or a total that was given for other work is still unanswered."""
        if result.options:
            chosen = next((item.points for item in items if item.choices), None)
            yield f"{self._decided(self._places[FILE], 0, row)}<>{chosen or 0}"
        if any(item.kind == WHOLE_TOTAL for item in items):
            yield f"NOT(ISNUMBER({self._decided(self._adjusted)}))"

    def _words(self, result: StudentResult, flags: str = "") -> str:
        """Why a student waits, where it is not for the points of an entry."""
        items = self._own[result.variant.student.id]
        if any(item.fault or (item.earlier and item.question == TOTAL) for item in items):
            return quoted(result.explained[:1000])
        return quoted((flags or "; ".join([_AGAIN, *result.notes]))[:1000])

    def _status(self, result: StudentResult, items: list[Item]) -> str:
        """What the formula gives until something is typed."""
        waiting = [
            n for n, mark in zip(self._ids, result.marks, strict=False) if mark.points is None
        ]
        if self._daily and result.marks and result.days_late is None:
            waiting.append(PENALTY)
        if not waiting or result.is_flagged or any(item.fault for item in items):
            return result.explained[:1000]
        return "; ".join([f"{Status.CHECK} {', '.join(waiting)}", *result.notes])
