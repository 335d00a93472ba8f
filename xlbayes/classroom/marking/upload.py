"""Totals written into a learning platform's own export, changing nothing else there."""

from collections import defaultdict
from collections.abc import Sequence

from xlbayes.classroom.lists import ClassList
from xlbayes.classroom.marking.results import StudentResult
from xlbayes.classroom.platforms.platform import Added, grade_in
from xlbayes.classroom.register import Register
from xlbayes.errors import AmbiguityError, InputError, Reading, count, fold, listing, option
from xlbayes.formula.sheet import shown
from xlbayes.tables.output import to_csv
from xlbayes.tables.table import column as cells_of

_ROUNDING = 0.005001  # An export shows its grades to two decimals.


class Upload:
    """An export with one column filled. A cell that holds the teacher's entry stays as it is."""

    def __init__(
        self,
        results: Sequence[StudentResult],
        worth: float,
        export: ClassList,
        column: str,
        *,
        maximum: float | None = None,
        unscaled: bool = False,
        replace_grades: bool = False,
    ) -> None:
        self._export, table = export, export.table
        if not table.separator:
            raise InputError(
                f"{table.path} is a workbook. Give {option('into')} the text file that the "
                "platform exports."
            )
        self._target = table.find(column)
        if self._target in (export.ids, *export.names):
            raise InputError(
                f"{column} says who each student is. Give {option('column')} the column of grades."
            )
        self.notes = list(table.notes)
        #: The grades as they are to be written, by the number of their row.
        self._grades: dict[int, str] = {}
        stated = export.platform.maximum(table, export.cells, self._target)
        rows = self._rows_of(results)
        most = self._maximum(grade_in(stated), maximum, worth, unscaled)
        factor = most / worth if most and worth and not unscaled else 1
        if factor != 1:
            self.notes.append(
                f"Totals out of {shown(worth)} were scaled to the column's maximum of "
                f"{shown(most or 0)}. To upload the points themselves, add "
                f"{option('unscaled', True)}."
            )
        self._fill(rows, factor, most, self._decimal_mark(stated), replace_grades)
        self.notes += export.platform.upload_advice(table, self._target)

    def file(self, suffix: str) -> bytes:
        """Tab-separated UTF-16 under Blackboard's ending .xls; otherwise CSV."""
        table, platform = self._export.table, self._export.platform
        columns = platform.upload_columns(table, self._export.cells, self._target)
        rows = [[at.header if isinstance(at, Added) else table.header[at] for at in columns]]
        for number, *cells in table.read(*map(cells_of, range(len(table.header)))).iter_rows():
            if number in self._grades or not platform.erases:
                cells[self._target] = self._grades.get(number, cells[self._target])
                rows.append([at.cell if isinstance(at, Added) else cells[at] for at in columns])
        if suffix == ".xls":
            return to_csv(rows, "\t", "utf-16")
        separator = "," if table.separator == "\t" else table.separator
        return to_csv(rows, separator, "utf-8" if table.encoding == "utf-8" else "utf-8-sig")

    def _rows_of(self, results: Sequence[StudentResult]) -> dict[int, StudentResult]:
        """Each result, by its position among the export's students. A row in doubt gets none."""
        export, path = self._export, self._export.table.path
        register = Register([result.student for result in results])
        matches = register.identify(export.people(export.identifying(register, [self._target])))
        rows = {at: match.student for at, match in enumerate(matches) if match.student is not None}
        if not rows:
            raise InputError(
                f"{path} has no row with the ids or the name of a student in the key. "
                "Export it from the same course as the class list."
            )
        doubted = {at for match in matches if match.student is None for at in match.students}
        absent = set(range(len(results))) - {*rows.values(), *doubted}
        for which, words in (
            (doubted - set(rows.values()), "no row that is surely theirs"),
            (absent, "no row"),
        ):
            if ids := [register.students[at].id for at in sorted(which)]:
                self.notes.append(
                    f"{path} has {words} for {count(len(ids), 'student')}: {listing(ids, 10)}"
                )
        return {row: results[at] for row, at in rows.items()}

    def _maximum(
        self, stated: float | None, given: float | None, worth: float, unscaled: bool
    ) -> float | None:
        table = self._export.table
        if given is not None and not 0 < given < float("inf"):
            raise InputError(f"{option('maximum')} is {given:g}, but must be a number above 0.")
        if given and stated and given != stated:
            raise InputError(
                f"{option('maximum')} is {shown(given)}, but {table.path} says that the maximum "
                f"is {shown(stated)}. Leave it out, or change the maximum on the platform."
            )
        if not (given or stated or unscaled):
            other = "20" if worth == 100 else "100"
            raise AmbiguityError(
                f"{table.path} states no maximum for {table.header[self._target]!r}, and the "
                f"totals are out of {shown(worth)}.",
                "What is the column out of?",
                [
                    Reading(f"{shown(worth)}, like the totals", {"maximum": shown(worth)}),
                    Reading(f"Another number, such as {other}", {"maximum": other}),
                ],
            )
        return given or stated

    def _fill(
        self,
        rows: dict[int, StudentResult],
        factor: float,
        maximum: float | None,
        mark: str,
        replace_grades: bool,
    ) -> None:
        table, platform = self._export.table, self._export.platform
        kept, agreeing = defaultdict[str, list[str]](list), 0
        for at, result in rows.items():
            if result.total is None:
                continue
            number, cells = self._export.rows[at]
            grade = round(result.total * factor, 4 if factor != 1 else 10)
            entry, old = cells[self._target], grade_in(cells[self._target])
            if old is not None and abs(old - grade) < _ROUNDING:
                agreeing += 1
                continue
            if platform.is_locked(table, cells):
                why = f"that {platform.name} has locked"
            elif old is None and fold(entry) not in platform.ungraded:
                why = "in words, which a total never replaces"
            elif old is not None and not replace_grades:
                why = (
                    f"already there; to replace such numbers, add {option('replace_grades', True)}"
                )
            elif maximum and grade > maximum and platform.skips_excess:
                why = f"whose total is above the maximum, which {platform.name} would skip"
            else:
                self._grades[number] = platform.written(grade, mark)
                continue
            kept[why].append(f"{result.student.id} ({entry or 'empty'}, not {shown(grade)})")
        reasons = [
            f"Kept {count(len(who), 'grade')} {why}: {listing(who, 10)}"
            for why, who in kept.items()
        ]
        if not (self._grades or agreeing):
            why = ". ".join(reasons) or "None of its students has a total yet"
            raise InputError(f"No grade can be filled in {table.path}. {why}.")
        already = f", and {agreeing:,} were there already" if agreeing else ""
        self.notes.insert(0, f"Filled in {count(len(self._grades), 'grade')}{already}.")
        self.notes += reasons

    def _decimal_mark(self, maximum: str) -> str:
        """The one that the export's own grades have; without any, the one its separator implies."""
        grades = [maximum, *(cells[self._target] for cells in self._export.cells)]
        marks = (m for g in grades if grade_in(g) is not None for m in reversed(g) if m in ".,")
        return next(marks, "," if self._export.table.separator == ";" else ".")
