"""Totals written into a learning platform's own export, changing nothing else there."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from xlbayes.classroom import platforms
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.matching import Matcher
from xlbayes.classroom.marking.results import Result
from xlbayes.classroom.platforms.platform import Rows, grade_in
from xlbayes.errors import InputError, count, fold, listing, option
from xlbayes.formula.sheet import shown
from xlbayes.tables.output import to_csv
from xlbayes.tables.table import column as cells_of
from xlbayes.tables.table import read_table

_SHOWN_TO = 0.005001  # an export rounds to two decimals


class Upload:
    """An export with one column filled. A cell that holds the teacher's entry stays as it is."""

    def __init__(
        self,
        key: Key,
        results: Sequence[Result],
        export: Path,
        column: str,
        *,
        unscaled: bool = False,
        replace_grades: bool = False,
        encoding: str | None = None,
    ) -> None:
        self._key = key
        expected = [column, key.id_column, *platforms.ID_HEADERS]
        self._table = table = read_table(export, expected, None, encoding)
        if not table.separator:
            raise InputError(
                f"{export} is a workbook. Give {option('into')} the text file that the platform "
                "exports."
            )
        self._target = table.find(column)
        as_typed = table.read(*map(cells_of, range(len(table.header))))
        self._cells = [cells for _, *cells in as_typed.iter_rows()]
        self._rows: Rows = [[cell.strip() for cell in cells] for cells in self._cells]
        self._platform = platforms.exporter(table, self._rows)
        self.notes = list(table.notes)
        matcher = Matcher(key, self._platform, table, self._rows)
        ids = matcher.id_column(self._target)
        if self._target == ids:
            raise InputError(
                f"{column} is the column of ids. Give {option('column')} the one for the grades."
            )
        students = matcher.students(ids, results)
        present = set(students.values())
        if absent := [p.student.id for at, p in enumerate(key.variants) if at not in present]:
            self.notes.append(
                f"{export} has no row for {count(len(absent), 'student')}: {listing(absent, 5)}"
            )
        self._fill({row: results[at] for row, at in students.items()}, unscaled, replace_grades)
        needed = self._platform.upload_columns(table, self._rows, self._target)
        self._kept = sorted({*needed, ids, self._target})
        #: The headers of the columns that the file goes without.
        self.left_out = [name for at, name in enumerate(table.header) if at not in self._kept]

    def file(self, suffix: str) -> bytes:
        """Tab-separated UTF-16 under Blackboard's ending .xls; otherwise CSV."""
        table = self._table
        rows = [[cells[at] for at in self._kept] for cells in (table.header, *self._cells)]
        if suffix == ".xls":
            return to_csv(rows, "\t", "utf-16")
        separator = "," if table.separator == "\t" else table.separator
        return to_csv(rows, separator, "utf-8" if table.encoding == "utf-8" else "utf-8-sig")

    def _fill(self, students: dict[int, Result], unscaled: bool, replace_grades: bool) -> None:
        table, platform = self._table, self._platform
        stated = platform.maximum(table, self._rows, self._target)
        maximum, worth = grade_in(stated), sum(question.points for question in self._key.questions)
        factor = maximum / worth if maximum and worth and not unscaled else 1
        if factor != 1:
            self.notes.append(
                f"Totals out of {shown(worth)} were scaled to the column's maximum of "
                f"{shown(maximum or 0)}. To upload the points themselves, add "
                f"{option('unscaled', True)}."
            )
        elif not maximum and not unscaled:
            self.notes.append(
                f"The column states no maximum, so its grades are points out of {shown(worth)}."
            )
        mark = self._decimal_mark(stated)
        graded, kept = [], defaultdict[str, list[str]](list)
        for row, result in students.items():
            if result.total is None:
                continue
            cells, grade = self._rows[row], round(result.total * factor, 4 if factor != 1 else 10)
            entry, old = cells[self._target], grade_in(cells[self._target])
            if old is not None and abs(old - grade) < _SHOWN_TO:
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
                self._cells[row][self._target] = shown(grade).replace(".", mark)
                graded.append(cells)
                continue
            kept[why].append(
                f"{result.variant.student.id} ({entry or 'empty'}, not {shown(grade)})"
            )
        self.notes.insert(0, f"Filled in {count(len(graded), 'grade')}.")
        self.notes += [
            f"Kept {count(len(who), 'grade')} {why}: {listing(who, 10)}"
            for why, who in kept.items()
        ]
        same_assignment = any(
            platform.account(table, self._rows[row]) == result.variant.student.account
            for row, result in students.items()
        )
        if self._key.handed_out and same_assignment:
            self.notes += platform.upload_advice(table, self._rows, graded)

    def _decimal_mark(self, maximum: str) -> str:
        """The one that the export's own grades have; without any, the one its separator implies."""
        grades = [maximum, *(cells[self._target] for cells in self._rows)]
        marks = (m for g in grades if grade_in(g) is not None for m in reversed(g) if m in ".,")
        return next(marks, "," if self._table.separator == ";" else ".")


def columns_of(key: Key, export: Path, encoding: str | None = None) -> list[str]:
    """The headers of an export, from which to choose the one for the grades."""
    table = read_table(export, [key.id_column, *platforms.ID_HEADERS], None, encoding)
    return list(filter(None, table.header))
