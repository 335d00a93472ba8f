"""Marking a class, in one call."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xlbayes import files
from xlbayes.classroom import key as keys
from xlbayes.classroom.marking import gradebook
from xlbayes.classroom.marking.results import Result, Status, mark_class
from xlbayes.classroom.marking.submissions import collect
from xlbayes.classroom.marking.upload import Upload
from xlbayes.errors import InputError, count, listing, option
from xlbayes.tables.output import to_csv

_FEW = 5  # students or files that a summary names


@dataclass(frozen=True)
class Grades:
    """Every student's result."""

    key_path: Path
    key: keys.Key
    results: list[Result]
    strays: list[str]  # a line for each file that is nobody's

    def save(
        self,
        output: Path,
        *,
        into: Path | None = None,
        column: str | None = None,
        unscaled: bool = False,
        replace_grades: bool = False,
        encoding: str | None = None,
        force: bool = False,
    ) -> list[str]:
        """Write the gradebook, or the platform's export filled in. Returns notes on it."""
        if (into is None) != (column is None):
            raise InputError(
                f"{option('into')} and {option('column')} go together. Give both, or neither."
            )
        suffix = files.ending(output, ".csv", ".xls" if into else ".xlsx")
        if output.resolve() == self.key_path.resolve():
            raise InputError(f"{output} is the key. Choose another name for the grades.")
        notes = []
        if into and column:
            upload = Upload(
                self.key, self.results, into, column,
                unscaled=unscaled, replace_grades=replace_grades, encoding=encoding,
            )  # fmt: skip
            if upload.left_out and output.resolve() == into.resolve():
                raise InputError(
                    f"Writing over {into} would lose its columns {listing(upload.left_out, _FEW)}. "
                    "Choose another name for the upload."
                )
            data = upload.file(suffix)
            notes = [f"Filled in {count(upload.filled, 'grade')}.", *upload.notes]
        elif suffix == ".csv":
            data = to_csv(gradebook.grades(self.key, self.results))
        else:
            data = gradebook.workbook(self.key, self.results, self.strays)
        files.write(output, data, force=force)
        return notes

    @property
    def summary(self) -> list[str]:
        """How many were marked; then for each reason, a count and the first few."""
        by_status = defaultdict[Status, list[Result]](list)
        for result in self.results:
            by_status[result.status].append(result)
        marked = by_status.pop(Status.OK, [])
        lines = [f"{len(marked):,} of {count(len(self.results), 'student')} marked."]
        for status in filter(by_status.__contains__, Status):
            group = by_status[status]
            lines.append(f"{len(group):,} {status}: {_ids(group)}")
            if status is not Status.MISSING:
                lines += [f"  {r.paper.student.id}: {r.explained}" for r in group[:2]]
        if unanswered := [result for result in marked if result.is_unanswered]:
            lines.append(f"{len(unanswered):,} with no answer at all, and so 0: {_ids(unanswered)}")
        if self.strays:
            lines.append(f"{count(len(self.strays), 'file')} of no student in the key:")
            lines += [f"  {line}" for line in self.strays[:_FEW]]
        return lines


def grade(key: Path, sources: Sequence[Path], ignore: Sequence[Path] = ()) -> Grades:
    """Mark the workbooks in these files, folders and zips."""
    answers = keys.read(key)
    submissions = list(collect(sources, [key, *ignore]))
    results, strays = mark_class(answers, submissions)
    if not any(result.work for result in results):
        faults = [str(f) for r in results for f in r.faults if f.status is not Status.MISSING]
        first = f" The first: {reasons[0].rstrip('.')}." if (reasons := faults + strays) else ""
        raise InputError(
            f"0 of {count(len(results), 'student')} ({_ids(results)}) can be marked: none of the "
            f"{count(len(submissions), 'file')} in {listing(sources, _FEW)} is a workbook of "
            f"{key}.{first} Check that the key is that of this assignment."
        )
    return Grades(key, answers, results, strays)


def _ids(results: Sequence[Result]) -> str:
    return listing((result.paper.student.id for result in results), _FEW)
