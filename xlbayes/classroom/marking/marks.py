"""What students' entries earn. In doubt, no mark is given and the reason is."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries, as_number
from xlbayes.classroom.marking.percentages import with_percentages
from xlbayes.errors import fold
from xlbayes.generator.marker import Marker, Paper
from xlbayes.generator.variants import Variant
from xlbayes.questions.question import Entry, Mark, Question, Unusable, Verdict
from xlbayes.workbook.cell import Value


def mark_all(
    key: Key,
    variants: Sequence[Variant],
    work: Sequence[Entries],
    rulings: Sequence[Mapping[int, float]] | None = None,
) -> Iterator[list[Mark]]:
    """For each of these students, a mark for each question.

    `rulings` has the points that the teacher gave each student, by the question's position. They
    replace no mark here, but say how later questions read a doubtful entry: as it was meant if it
    got any points, and as it was typed if it got 0.
    """
    questions = key.questions
    remaining = zip(work, rulings or [{}] * len(work), strict=True)
    for group, scope, worked in key.worked(variants):
        own = [(variant.answers, *next(remaining)) for variant in group]
        papers = [
            Paper([_entry(sheet, question) for question in questions], answers, ruled)
            for answers, sheet, ruled in own
        ]
        marker = partial(Marker, key.assignment, scope, worked)
        is_lenient = key.template.rules.bare_percent
        marked = with_percentages(key, papers, marker) if is_lenient else marker(papers).marks()
        for (answers, sheet, _), marks in zip(own, marked, strict=True):
            has_moved = _have_moved(sheet, marks, questions, answers)
            yield _put_in_doubt(marks) if has_moved else marks


def _entry(sheet: Entries, question: Question) -> Entry:
    typed = sheet.typed.get(fold(question.id), [])
    if len(typed) == 1:
        return sheet.essay(fold(question.id), typed[0]) if question.is_essay else typed[0]
    return Unusable(f"nothing clear: its row is {'repeated' if typed else 'missing'}")


def _put_in_doubt(marks: list[Mark]) -> list[Mark]:
    moved = "the answers seem to have moved out of their rows"
    sure = (Verdict.RIGHT, Verdict.CHECK)
    return [m if m.verdict in sure else Mark(m.typed, Verdict.CHECK, why=moved) for m in marks]


def _have_moved(
    sheet: Entries, marks: list[Mark], questions: Sequence[Question], answers: Sequence[Value]
) -> bool:
    """Inserting or deleting a cell leaves a blank, and an answer where none or another belongs."""
    blank = [at for at, mark in enumerate(marks) if mark.verdict is Verdict.BLANK]
    if not blank:
        return False
    if sheet.displaced or (sheet.loose_words and any(not questions[at].is_numeric for at in blank)):
        return True
    wrong = [mark.typed for mark in marks if mark.verdict not in (Verdict.RIGHT, Verdict.BLANK)]
    points = Counter(q.points for q in questions if q.points % 1)  # issued, not typed
    loose = [*wrong, *map(as_number, wrong), *(Counter(sheet.elsewhere) - points)]
    return any(
        questions[at].is_right(value, answers[at])
        for at in blank
        for value in loose
        if value is not None
    )
