"""Marking a class, in one call."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from pathlib import Path

import polars as pl

from xlbayes import files
from xlbayes.classroom.key import Key, read_key
from xlbayes.classroom.lists import ClassList
from xlbayes.classroom.marking import gradebook, replacing
from xlbayes.classroom.marking import store as stored
from xlbayes.classroom.marking.deciding import Marking
from xlbayes.classroom.marking.feedback import write_feedback
from xlbayes.classroom.marking.matches import summarised
from xlbayes.classroom.marking.outcome import Item
from xlbayes.classroom.marking.results import Status, StudentResult, some_ids
from xlbayes.classroom.marking.store import SHEET, DecisionRow
from xlbayes.classroom.marking.submissions import HandedIn, collect
from xlbayes.classroom.marking.upload import Upload
from xlbayes.errors import InputError, brief, count, listing, option
from xlbayes.files import AnyPath
from xlbayes.formula.sheet import shown
from xlbayes.progress import Progress, unwatched
from xlbayes.questions.question import Verdict
from xlbayes.tables.output import to_csv
from xlbayes.tables.source import TableSource, is_path
from xlbayes.tables.table import sheet_names

_FEW = 5  # students or files that a summary names


@dataclass(frozen=True, repr=False)
class Grades:
    """Every student's result."""

    key_path: Path
    _marking: Marking
    _rows: list[DecisionRow]  # the decisions, as they were given
    _source: Path | None  # of the decisions
    _inputs: dict[Path, str]  # the files that no output may replace, each with what it is

    @property
    def key(self) -> Key:
        return self._marking.key

    @property
    def strays(self) -> list[str]:
        """A line for each file that is nobody's."""
        return self._marking.strays

    @cached_property
    def _decided(self) -> tuple[list[StudentResult], list[Item]]:
        return self._marking.decided(self._rows)

    @property
    def results(self) -> list[StudentResult]:
        """A result for each student in the key, with the decisions applied."""
        return self._decided[0]

    @property
    def _items(self) -> list[Item]:
        return self._decided[1]

    @property
    def open_items(self) -> list[Item]:
        """All that is listed for the teacher, by question. `is_open` marks what still waits."""
        return self._marking.worded(self._items)

    def decide(
        self,
        student: str,
        question: str,
        points: float | str | None,
        comment: str = "",
        *,
        store: AnyPath | None = None,
        instead_of: Item | None = None,
    ) -> "Grades":
        """The grades with one more decision. No points and no comment takes decisions back.

        New points keep an entry's comment, and a new comment keeps its points. An adjustment of
        the total replaces only one with the same comment. `instead_of` names an item whose row is
        to be rewritten. `store` is a CSV file in which to record the decision beside those already
        there; give that file to `grade` as its `decisions`.
        """
        typed = "" if points is None else shown(points).strip()
        new = DecisionRow(str(student), question, typed, comment.strip())
        if instead_of:
            new = new._replace(kind=instead_of.kind, code=instead_of.code)
        rows = self._marking.changed(self._rows, new, instead_of)
        if store is not None:
            stored.update(Path(store), lambda old: self._marking.changed(old, new, instead_of))
        return replace(self, _rows=rows)

    def bring_in(self, book: AnyPath, *, store: AnyPath) -> None:
        """Add what was typed in a gradebook to the decisions in the CSV file `store`."""
        typed = stored.read(Path(book))

        def merge(old: list[DecisionRow]) -> list[DecisionRow]:
            # A gradebook knows a decision only in its tidy form, such as AC for "c, a".
            rows = (item.row for item in self._marking.decided(old)[1])
            return stored.merged([row for row in rows if not row.is_empty], typed)

        stored.update(Path(store), merge)

    def with_decisions(self, decisions: "TableSource") -> "Grades":
        """The same marks under the decisions of this table, in place of any others."""
        return replace(self, _rows=stored.read(decisions), _source=_file_of(decisions))

    def with_export(self, export: AnyPath, encoding: str | None = None) -> "Grades":
        """The same files, marked with what the platform's export says of groups and drafts."""
        key, (submissions, lists, litter) = self.key, self._marking.handed_in
        if lists and not encoding and lists[-1].table.path == Path(export):
            return self
        handed_in = HandedIn(submissions, [*lists, ClassList.read(export, encoding)], litter)
        return replace(self, _marking=Marking(key, handed_in, latest=self._marking.latest))

    def upload(
        self,
        column: str,
        *,
        maximum: float | None = None,
        unscaled: bool = False,
        replace_grades: bool = False,
    ) -> Upload:
        """The export that `with_export` took, with the totals in one column."""
        return Upload(
            self.results, self.key.worth, self._marking.handed_in.lists[-1], column,
            maximum=maximum, unscaled=unscaled, replace_grades=replace_grades,
        )  # fmt: skip

    @property
    def table(self) -> pl.DataFrame:
        """A row for each student: points for each question, `total` and `status`."""
        header, *rows = gradebook.grades(self.key, self.results)
        points = {str(name): pl.Float64 for name in header[2:-1]}
        schema = {"id": pl.String, "name": pl.String, **points, "status": pl.String}
        cells = [[*r[:2], *(None if p == "" else p for p in r[2:-1]), r[-1]] for r in rows]
        return pl.DataFrame(cells, schema, orient="row")

    def __repr__(self) -> str:
        return "\n".join(self.summary)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>{self.table._repr_html_()}"

    def workbook(self) -> bytes:
        """The gradebook that `save` writes."""
        return gradebook.workbook(self.key, self.results, self.open_items, self.strays)

    def save(
        self,
        output: AnyPath,
        *,
        into: AnyPath | None = None,
        column: str | None = None,
        maximum: float | None = None,
        unscaled: bool = False,
        replace_grades: bool = False,
        encoding: str | None = None,
        feedback: AnyPath | None = None,
        force: bool = False,
        progress: Progress = unwatched,
    ) -> list[str]:
        """Write the gradebook, or the platform's export filled in. Returns notes on it."""
        output, into = Path(output), None if into is None else Path(into)
        if bool(into) != bool(column):
            raise InputError(
                f"{option('into')} and {option('column')} go together. Give both, or neither."
            )
        if not into and (maximum is not None or unscaled or replace_grades):
            flag = "unscaled" if unscaled else "replace_grades"
            name = flag if maximum is None else "maximum"
            raise InputError(f"{option(name)} is for an upload, so it needs {option('into')}.")
        suffix = files.ending(output, ".csv", ".xls" if into else ".xlsx")
        inputs = self._inputs | ({into: "the platform's export"} if into else {})
        if self._source and (into or gradebook.GRADES not in sheet_names(self._source)):
            inputs[self._source] = "the table of your decisions"
        replacing.protect(inputs, [output], column or "")
        notes, grades = [], self
        if into and column:
            grades = self.with_export(into, encoding)
            upload = grades.upload(
                column, maximum=maximum, unscaled=unscaled, replace_grades=replace_grades
            )
            data, notes = upload.file(suffix), upload.notes
        elif suffix == ".csv":
            data = to_csv(gradebook.grades(self.key, self.results))
        else:
            data = self.workbook()
        is_source = self._source == output.resolve()
        applied = [*self._rows, *(item.row for item in self._items)]
        notes += replacing.write(output, data, applied, is_source=is_source, force=force)
        if any(item.is_open for item in grades._items):
            notes.append(_next_step(output))
        if feedback is not None:
            notes += grades.feedback(feedback, force=force, progress=progress)
        return notes

    def feedback(
        self, folder: AnyPath, *, force: bool = False, progress: Progress = unwatched
    ) -> list[str]:
        """Write a workbook of feedback for each student. Returns notes on them."""
        key, results, inputs = self.key, self.results, self._inputs
        return write_feedback(key, results, Path(folder), inputs, force=force, progress=progress)

    @property
    def summary(self) -> list[str]:
        """How many were marked; then for each reason, a count and the first few."""
        by_status = defaultdict[Status, list[StudentResult]](list)
        for result in self.results:
            by_status[result.status].append(result)
        marked = by_status.pop(Status.OK, [])
        lines = [f"{len(marked):,} of {count(len(self.results), 'student')} marked."]
        for status in filter(by_status.__contains__, Status):
            group = by_status[status]
            words = "for you to check" if status is Status.CHECK else status
            lines.append(_counted(group, words))
            if status is not Status.MISSING:
                lines += [f"  {r.student.id}: {r.explained}" for r in group[:2]]
        if unanswered := [result for result in marked if result.is_unanswered]:
            lines.append(_counted(unanswered, "with no answer at all, and so 0"))
        if late := [r for r in self.results if any(n.split()[-1:] == ["late"] for n in r.notes)]:
            lines.append(_counted(late, "late"))
        lines += summarised(self._marking.matches)
        if copied := [r for r in self.results if r.copies]:
            lines.append(f"{len(copied):,} whose workbook came under another name:")
            lines += [f"  {r.student.id}: {listing(r.copies)}" for r in copied[:_FEW]]
        if penalised := [r for r in marked if r.penalty]:
            lines.append(_counted(penalised, "with a late penalty"))
        if absent := [r for r in marked if r.is_by_missing_rule]:
            total = shown(absent[0].whole_total)
            lines.append(_counted(absent, f"missing, and so {total} by the rules"))
        if self.strays:
            lines.append(f"{count(len(self.strays), 'file')} of no student in the key:")
            lines += [f"  {line}" for line in self.strays[:_FEW]]
        return lines + self._on_decisions()

    def _on_decisions(self) -> list[str]:
        groups = {
            "with no attempt at a number, and so 0": [
                result.student.id
                for result in self.results
                if any(m.verdict is Verdict.NO_ATTEMPT and not m.points for m in result.marks)
            ],
            "changed since you decided": [
                f"{item.id} {item.question}" for item in self._items if item.earlier
            ],
            "kept but not used, since it is not about the work that is marked": [
                f"{item.id} {item.question}" for item in self._items if item.is_unused
            ],
            "decided for an id that is not in the key, and so not used": [
                f"{brief(item.id)} {item.question}"
                for item in self._items
                if item.fault and not item.decisions
            ],
            "added to the gradebook's columns, and not read": sorted(
                {repr(name) for row in self._rows for name in row.unread}
            ),
        }
        lines = [
            f"{len(ids):,} {what}: {listing(ids, _FEW)}" for what, ids in groups.items() if ids
        ]
        if waiting := sum(item.is_open for item in self._items):
            lines.append(f"{count(waiting, 'item')} for you to decide.")
        return lines


def _counted(results: Sequence[StudentResult], words: str) -> str:
    return f"{len(results):,} {words}: {some_ids(results, _FEW)}"


def _file_of(decisions: "TableSource | None") -> Path | None:
    return Path(decisions).resolve() if is_path(decisions) else None


def _next_step(output: Path) -> str:
    is_gradebook = output.suffix.lower() == ".xlsx"
    book = str(output) if is_gradebook else "grades.xlsx"
    first = "Fill" if is_gradebook else f"Write a gradebook such as {book}, fill"
    return (
        f"{first} in the yellow cells of its sheet {SHEET}, save it, and mark again with "
        f"{option('decisions', book)}."
    )


def grade(
    key: AnyPath,
    sources: AnyPath | Sequence[AnyPath],
    *,
    decisions: "TableSource | None" = None,
    latest: bool = False,
    encoding: str | None = None,
    ignore: Sequence[AnyPath] = (),
    root: AnyPath | None = None,
    progress: Progress = unwatched,
) -> Grades:
    """Mark the workbooks that students handed in. Nothing is written until `save`.

    Parameters
    ----------
    key : the -KEY-private.xlsx file that `batch` wrote
    sources : files, folders or zips, among which may be the platform's list
    decisions : an edited gradebook, or any table with id, question, points and comment
    latest : of a student's files that contradict each other, mark the last one handed in
    encoding : that of a list which is not Unicode
    ignore : files among them that are nobody's work, such as an earlier gradebook
    root : a folder that holds them, whose own path is no part of their names or their senders'
    progress : called with the files read so far, and how many there are
    """
    key = Path(key)
    paths = files.paths(sources)
    answers = read_key(key)
    decided = [] if decisions is None else stored.read(decisions)
    source = _file_of(decisions)
    ignored = [key, source or key, *map(Path, ignore)]
    found = collect(paths, ignored, progress, encoding, Path(root) if root else None)
    if found.lists and not found.files:
        raise InputError(f"{found.lists[0].table.path} is a list. Give the students' files too.")
    marking = Marking(answers, found, latest=latest)
    results, strays = marking.results, marking.strays
    if not any(result.work or result.options for result in results):
        faults = [str(f) for r in results for f in r.faults if f.status is not Status.MISSING]
        first = f" The first: {reasons[0].rstrip('.')}." if (reasons := faults + strays) else ""
        raise InputError(
            f"0 of {count(len(results), 'student')} ({some_ids(results, _FEW)}) can be marked: "
            f"none of the {count(len(found.files), 'file')} in {listing(paths, _FEW)} is a "
            f"workbook of {key}.{first} Check that the key is that of this assignment."
        )
    handed_in = (each for path in paths for each in (path, *path.rglob("*")))
    inputs = dict.fromkeys(map(Path.absolute, handed_in), replacing.HANDED_IN)
    inputs[key.absolute()] = "the key"
    return Grades(key, marking, decided, source, inputs)
