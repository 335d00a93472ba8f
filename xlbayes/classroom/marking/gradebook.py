"""Results as a table, and as a workbook that shows the reasons."""

from collections import Counter

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.results import Result
from xlbayes.questions.question import Verdict
from xlbayes.workbook.cell import Value
from xlbayes.workbook.plain import plain_workbook


def grades(key: Key, results: list[Result]) -> list[list[Value]]:
    """A header, and a row for each student."""
    rows: list[list[Value]] = [
        ["id", "name", *(question.id for question in key.questions), "total", "status"]
    ]
    for result in results:
        points = [mark.points for mark in result.marks] or [None] * len(key.questions)
        student = result.variant.student
        rows.append(
            [student.id, student.name, *map(_or_empty, [*points, result.total]), result.explained]
        )
    return rows


def workbook(key: Key, results: list[Result], strays: list[str]) -> bytes:
    """The grades, each entry beside its answer, and how each question fared."""
    answers: list[list[Value]] = [
        ["id", "name", "question", "typed", "expected", "tolerance", "points", "verdict"]
    ]
    verdicts: list[Counter[str]] = [Counter() for _ in key.questions]
    for result in results:
        student = result.variant.student
        for question, mark, expected, tally in zip(
            key.questions, result.marks, result.variant.answers, verdicts, strict=False
        ):
            answers.append(
                [
                    student.id,
                    student.name,
                    question.id,
                    mark.typed,
                    expected,
                    question.hint,
                    _or_empty(mark.points),
                    mark.why or str(mark.verdict),
                ]
            )
            tally[mark.verdict] += 1
    kinds = list(map(str, Verdict))
    fared: list[list[Value]] = [["question", *kinds, "share right", "text"]]
    for question, tally in zip(key.questions, verdicts, strict=True):
        share = round(tally[Verdict.RIGHT] / tally.total(), 3) if tally else ""
        fared.append([question.id, *(tally[kind] for kind in kinds), share, question.text])
    sheets = {"Grades": grades(key, results), "Answers": answers, "Questions": fared}
    if strays:
        sheets["Other files"] = [[line] for line in ("not marked", *strays)]
    return plain_workbook(key.title, sheets)


def _or_empty(points: float | None) -> Value:
    return "" if points is None else points
