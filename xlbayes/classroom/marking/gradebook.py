"""Results as a table, and as a workbook that shows the reasons."""

from collections import Counter

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.marks import BLANK, RIGHT, WRONG
from xlbayes.classroom.marking.results import Result
from xlbayes.workbook.cell import Value
from xlbayes.workbook.plain import plain_workbook


def grades(key: Key, results: list[Result]) -> list[list[Value]]:
    rows: list[list[Value]] = [["id", "name", *(item.id for item in key.items), "total", "status"]]
    for result in results:
        points = [mark.points for mark in result.marks] or [None] * len(key.items)
        student = result.paper.student
        rows.append(
            [student.id, student.name, *map(_or_empty, [*points, result.total]), result.explained]
        )
    return rows


def workbook(key: Key, results: list[Result], strays: list[str]) -> bytes:
    answers: list[list[Value]] = [
        ["id", "name", "question", "typed", "expected", "tolerance", "points", "verdict"]
    ]
    verdicts: list[Counter[str]] = [Counter() for _ in key.items]
    for result in results:
        student = result.paper.student
        for item, mark, expected, tally in zip(
            key.items, result.marks, result.paper.answers, verdicts, strict=False
        ):
            answers.append(
                [
                    student.id,
                    student.name,
                    item.id,
                    mark.typed,
                    expected,
                    item.tolerance.around(expected),
                    _or_empty(mark.points),
                    mark.verdict,
                ]
            )
            tally["to check" if mark.points is None else mark.verdict] += 1
    kinds = [RIGHT, WRONG, BLANK, "to check"]
    fared: list[list[Value]] = [["question", *kinds, "share right", "text"]]
    for item, tally in zip(key.items, verdicts, strict=True):
        share = round(tally[RIGHT] / tally.total(), 3) if tally else ""
        fared.append([item.id, *(tally[kind] for kind in kinds), share, item.text])
    sheets = {"Grades": grades(key, results), "Answers": answers, "Questions": fared}
    if strays:
        sheets["Other files"] = [[line] for line in ("not marked", *strays)]
    return plain_workbook(key.title, sheets)


def _or_empty(points: float | None) -> Value:
    return "" if points is None else points
