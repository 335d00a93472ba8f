"""What a student's copy of the one file must show, if its numbers are the key's."""

from collections.abc import Iterator, Sequence

from xlbayes.generator.assignment import Assignment, Worked
from xlbayes.generator.one_file.workings import data_check
from xlbayes.generator.variants import Variant
from xlbayes.questions.language import Name, Scope

DATA_CHECK = "Data check: "


def expected(assignment: Assignment, scope: Scope, worked: Sequence[Worked]) -> list[list[str]]:
    """For each student, the texts that have numbers of their own."""
    texts = [w.texts for w, a in zip(worked, assignment.asked, strict=True) if a.text.formulas]
    if assignment.instructions.formulas:
        texts.append(assignment.instructions.each(scope))
    if columns := assignment.definitions.visible:
        checks = scope.each(data_check(list(map(Name, columns))))
        texts.append([f"{DATA_CHECK}{check:.0f}" for check in checks])
    return [[each[at] for each in texts] for at in range(scope.students)]


def outdated(
    assignment: Assignment, variants: Sequence[Variant], worked: Sequence[Worked]
) -> Iterator[str]:
    """The ids for which a key has an answer that the numbers in their copy do not give."""
    for at, variant in enumerate(variants):
        for question, kept, each in zip(assignment.questions, variant.answers, worked, strict=True):
            if question.formula and not question.is_right(each.answers[at], kept):
                yield variant.student.id
