"""What a student's copy of the one file must show, if its numbers are the key's."""

from collections.abc import Sequence

from xlbayes.generator.assignment import Assignment, Worked
from xlbayes.generator.one_file.workings import data_check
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
