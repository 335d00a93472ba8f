"""What students' entries earn. In doubt, no mark is given and the reason is."""

from collections import Counter
from collections.abc import Iterator, Sequence

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries, as_number
from xlbayes.errors import fold
from xlbayes.generator.assignment import Asked, Worked
from xlbayes.generator.variants import Variant
from xlbayes.questions.question import Alternative, Entry, Mark, Question, Unusable, Verdict
from xlbayes.workbook.cell import Value


def mark_all(
    key: Key, variants: Sequence[Variant], work: Sequence[Entries]
) -> Iterator[list[Mark]]:
    """For each of these students, a mark for each question."""
    questions, remaining = key.questions, iter(work)
    for group, scope, worked in key.worked(variants):
        sheets = [next(remaining) for _ in group]
        typed = [[_entry(sheet, question) for sheet in sheets] for question in questions]
        understood = [
            list(map(q.understood, each)) for q, each in zip(questions, typed, strict=True)
        ]
        followed = key.assignment.followed(scope, understood)
        for student, (variant, sheet) in enumerate(zip(group, sheets, strict=True)):
            marks: list[Mark] = []
            for at, asked in enumerate(key.assignment.asked):
                own = [values[student] for values in followed[at]]
                others = list(_alternatives(asked, worked[at], student, own, marks))
                marks.append(asked.question.mark(typed[at][student], variant.answers[at], others))
            yield _unless_moved(sheet, marks, questions, variant.answers)


def _entry(sheet: Entries, question: Question) -> Entry:
    typed = sheet.typed.get(fold(question.id), [])
    if len(typed) == 1:
        return typed[0]
    return Unusable(f"nothing clear: its row is {'repeated' if typed else 'missing'}")


def _alternatives(
    asked: Asked, worked: Worked, student: int, own: Sequence[Value], earlier: Sequence[Mark]
) -> Iterator[Alternative]:
    """`own` has the answer and each mistake, as they follow from this student's entries."""
    fine = (Verdict.RIGHT, Verdict.BLANK)  # a right entry differs from the answer by rounding only
    has_slipped = any(earlier[at].verdict not in fine for at in asked.uses)
    share = asked.follow_through if has_slipped else 1
    if asked.uses and share:
        yield Alternative(own[0], share, Verdict.FOLLOWED if has_slipped else Verdict.RIGHT)
    for at, (values, feedback) in enumerate(worked.mistakes):
        credit = asked.question.mistakes[at].credit
        yield Alternative(values[student], credit, Verdict.MISTAKE, feedback[student], at)
        if asked.uses and share:
            yield Alternative(own[at + 1], credit * share, Verdict.MISTAKE, feedback[student], at)


def _unless_moved(
    sheet: Entries, marks: list[Mark], questions: Sequence[Question], answers: Sequence[Value]
) -> list[Mark]:
    if not _have_moved(sheet, marks, questions, answers):
        return marks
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
    if sheet.displaced or (
        sheet.loose_words and any(questions[at].kind != "number" for at in blank)
    ):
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
