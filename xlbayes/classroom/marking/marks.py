"""What a student's entries earn. In doubt, no mark is given and the reason is."""

from collections import Counter
from collections.abc import Sequence

from xlbayes.classroom.marking.entries import Entries, as_number
from xlbayes.errors import fold
from xlbayes.questions.question import Mark, Question, Unusable, Verdict
from xlbayes.workbook.cell import Value


def mark_all(
    entries: Entries, questions: Sequence[Question], answers: Sequence[Value]
) -> list[Mark]:
    """One student's mark for each question."""
    marks = [_mark(entries, q, answer) for q, answer in zip(questions, answers, strict=True)]
    if not _have_moved(entries, marks, questions, answers):
        return marks
    moved = "the answers seem to have moved out of their rows"
    return [
        Mark(mark.typed, Verdict.CHECK, why=moved)
        if mark.verdict in (Verdict.WRONG, Verdict.BLANK)
        else mark
        for mark in marks
    ]


def _mark(entries: Entries, question: Question, answer: Value) -> Mark:
    typed = entries.typed.get(fold(question.id), [])
    if len(typed) != 1:
        return Mark("", Verdict.CHECK, why="its row is repeated" if typed else "its row is missing")
    if isinstance(entry := typed[0], Unusable):
        return Mark("", Verdict.CHECK, why=f"it holds {entry.why}")
    return Mark("", Verdict.BLANK, 0) if entry == "" else question.mark(entry, answer)


def _have_moved(
    entries: Entries, marks: list[Mark], questions: Sequence[Question], answers: Sequence[Value]
) -> bool:
    """Inserting or deleting a cell leaves a blank, and an answer where none or another belongs."""
    if Verdict.BLANK not in (mark.verdict for mark in marks):
        return False
    wrong = [as_number(mark.typed) for mark in marks if mark.verdict is Verdict.WRONG]
    points = Counter(q.points for q in questions if q.points % 1)  # issued, not typed
    loose = [n for n in (*wrong, *(Counter(entries.elsewhere) - points)) if n is not None]
    return bool(entries.displaced) or any(
        question.is_right(number, answer)
        for mark, question, answer in zip(marks, questions, answers, strict=True)
        if mark.verdict is Verdict.BLANK
        for number in loose
    )
