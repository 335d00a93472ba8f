"""How each question fared, and which known mistakes were common."""

from collections import Counter
from dataclasses import replace
from statistics import fmean

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.results import StudentResult
from xlbayes.errors import count
from xlbayes.questions.question import Mark, Question, Verdict
from xlbayes.workbook import style
from xlbayes.workbook.cell import Value
from xlbayes.workbook.lists import ListColumn, ListSheet

_WORDS = replace(style.PROSE, edges="b")
_NUMBER = replace(_WORDS, align="center")
_COUNTED = [verdict for verdict in Verdict if verdict is not Verdict.CHECK]


def sheet(key: Key, results: list[StudentResult]) -> ListSheet:
    """A row for each question, as of the decisions that have been applied."""
    counts = [*map(str, _COUNTED), "by you", str(Verdict.CHECK)]
    columns = [
        ListColumn("question", 12, replace(_WORDS, bold=True)),
        *(ListColumn(name, 6, _NUMBER) for name in counts),
        ListColumn("share right", 6, _NUMBER.showing("0%")),
        ListColumn("mean points", 6, _NUMBER.showing("0.00")),
        ListColumn("out of", 6, _NUMBER),
        ListColumn("mistakes, the commonest first", 50, _WORDS),
        ListColumn("text", 60, _WORDS),
    ]
    marked = [result.marks for result in results if result.marks]
    rows = [_row(q, [marks[at] for marks in marked]) for at, q in enumerate(key.questions)]
    return ListSheet(columns, rows)


def _row(question: Question, marks: list[Mark]) -> list[Value]:
    verdicts = Counter(mark.verdict for mark in marks if mark.points is not None)
    points = [mark.points for mark in marks if mark.points is not None]
    made = Counter(mark.mistake for mark in marks)
    mistakes = [
        f"{count(made[at], 'student')}: {each.answer}. {each.feedback}".strip()
        for at, each in sorted(enumerate(question.mistakes), key=lambda each: -made[each[0]])
    ]
    return [
        question.id,
        *(verdicts[verdict] for verdict in (*_COUNTED, Verdict.CHECK)),
        len(marks) - len(points),
        round(verdicts[Verdict.RIGHT] / len(marks), 3) if marks and question.formula else "",
        round(fmean(points), 3) if points else "",
        question.points,
        "\n".join(mistakes),
        question.text,
    ]
