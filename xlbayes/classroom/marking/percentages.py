"""The rule by which 69 counts as 69% where the answer is a share."""

from collections.abc import Callable, Sequence

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.results import earned
from xlbayes.generator.marker import Marker, Paper
from xlbayes.questions.question import Mark, Verdict


def with_percentages(
    key: Key, papers: Sequence[Paper], marker: Callable[[Sequence[Paper]], Marker]
) -> list[list[Mark]]:
    """Each paper's marks. A wrong entry is read as a percentage only if that helps."""
    readings = []
    for only_right in (True, False):
        read = [_divided(key, each, only_right=only_right) for each in papers]
        readings.append(zip(read, marker(read).marks(), strict=True))
    return [_better(paper, own) for paper, *own in zip(papers, *readings, strict=True)]


def _divided(key: Key, paper: Paper, *, only_right: bool) -> Paper:
    """With each bare percentage divided by 100, or only those that are then the right answer."""
    entries = list(paper.entries)
    for at in key.shares:
        question, entry, answer = key.questions[at], entries[at], paper.answers[at]
        typed = question.understood(entry)
        if not isinstance(typed, float | int) or not 0 < typed <= 100 or "%" in str(entry):
            continue
        if question.is_right(typed, answer):
            continue
        is_right = question.is_right(typed / 100, answer)
        if typed > 1:
            is_percentage = is_right or not only_right
        else:  # It may be a share already, and where 0 is right, so is any hundredth of one.
            is_percentage = is_right and not question.is_right(0, answer)
        if is_percentage:
            entries[at] = typed / 100
    return paper._replace(entries=entries)


def _better(paper: Paper, readings: Sequence[tuple[Paper, list[Mark]]]) -> list[Mark]:
    """The marks of the reading that earns most, with the entries as they were typed.

    A wrong 1.2 may be no percentage, and later answers may follow from it as it stands.
    """
    read, marks = max(readings, key=lambda each: _merit(each[1]))
    return [
        mark._replace(typed=typed, is_percentage=True)
        if typed != meant and isinstance(typed, float | str)
        else mark
        for mark, typed, meant in zip(marks, paper.entries, read.entries, strict=True)
    ]


def _merit(marks: Sequence[Mark]) -> tuple[float, int, int]:
    """The points; then the entries that may yet earn some; then the mistakes that are explained."""
    verdicts = [mark.verdict for mark in marks]
    return earned(marks), verdicts.count(Verdict.CHECK), verdicts.count(Verdict.MISTAKE)
