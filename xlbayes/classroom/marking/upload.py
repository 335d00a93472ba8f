"""Totals written into a learning platform's own export, changing nothing else there."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from xlbayes.classroom import platforms
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.register import Register
from xlbayes.classroom.marking.results import Result
from xlbayes.classroom.platforms.platform import Rows, Sender, grade_in
from xlbayes.classroom.questions import shown
from xlbayes.errors import InputError, count, fold, listing, option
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
        self._key, self._results = key, results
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
        self._ids = self._id_column()
        if self._target == self._ids:
            raise InputError(
                f"{column} is the column of ids. Give {option('column')} the one for the grades."
            )
        self._fill(self._students(), unscaled, replace_grades)

    def file(self, suffix: str) -> bytes:
        """Tab-separated UTF-16 under Blackboard's ending .xls; otherwise CSV."""
        table = self._table
        needed = self._platform.upload_columns(table, self._rows, self._target)
        kept = sorted({*needed, self._ids, self._target})
        rows = [[cells[at] for at in kept] for cells in (table.header, *self._cells)]
        if suffix == ".xls":
            return to_csv(rows, "\t", "utf-16")
        separator = "," if table.separator == "\t" else table.separator
        return to_csv(rows, separator, "utf-8" if table.encoding == "utf-8" else "utf-8-sig")

    def _id_column(self) -> int:
        """That of the class list, or the platform's; failing those, the one that holds the ids."""
        table, register = self._table, Register(self._key)
        if table.has(self._key.id_column):
            return table.find(self._key.id_column)
        holding = [
            at
            for at in range(len(table.header))
            if 2 * sum(register.with_id(self._id(cells[at])) is not None for cells in self._rows)
            >= min(len(self._results), len(self._rows))
        ]
        usual = self._platform.id_column(table, self._rows) if self._platform.name else None
        if len(holding) != 1 and usual is None:
            raise self._unmatched()
        return holding[0] if usual is None or len(holding) == 1 else usual

    def _id(self, cell: str) -> str:
        return self._platform.student_id(cell)

    def _students(self) -> dict[int, Result]:
        """For each row that is a student of the key, their result."""
        table, platform, register = self._table, self._platform, Register(self._key)
        names = platform.name_columns(table, self._rows)
        sent = {
            fold(account): at
            for at, result in enumerate(self._results)
            for work in result.work
            if work.sender and platforms.origin(work.where)[0] is platform
            for account in work.sender.accounts[:1]
        }
        found = {}
        for row, cells in enumerate(self._rows):
            if not platform.is_student(table, cells):
                continue
            account, listed = (
                platform.account(table, cells),
                register.with_id(self._id(cells[self._ids])),
            )
            who = set() if listed is None else {listed}
            if platform.renumbers and (not who or self._ids == 0):
                sender = Sender((account,), " ".join(cells[at] for at in names))
                who = register.candidates(platform, sender) or who
            if len(who) != 1 and fold(account) in sent:
                who = {sent[fold(account)]}
            if len(who) == 1:
                found[row] = who.pop()
        rows_each = Counter(found.values())  # a namesake who is not in the key makes two
        found = {
            row: at
            for row, at in found.items()
            if rows_each[at] == 1
            or register.with_id(self._id(self._rows[row][self._ids])) == at
            or sent.get(fold(platform.account(table, self._rows[row]))) == at
        }
        if not found:
            raise self._unmatched()
        present = set(found.values())
        if absent := [
            r.paper.student.id for at, r in enumerate(self._results) if at not in present
        ]:
            self.notes.append(
                f"{table.path} has no row for {count(len(absent), 'student')}: {listing(absent, 5)}"
            )
        return {row: self._results[at] for row, at in found.items()}

    def _unmatched(self) -> InputError:
        return InputError(
            f"{self._table.path} has no column {self._key.id_column!r} with the key's ids. "
            "Export it from the same course as the class list."
        )

    def _fill(self, students: dict[int, Result], unscaled: bool, replace_grades: bool) -> None:
        table, platform = self._table, self._platform
        stated = platform.maximum(table, self._rows, self._target)
        maximum, worth = grade_in(stated), sum(item.points for item in self._key.items)
        factor = maximum / worth if maximum and worth and not unscaled else 1
        if factor != 1:
            self.notes.append(
                f"Totals out of {shown(worth)} were scaled to the column's maximum of "
                f"{shown(maximum or 0)}. To upload the points themselves, add "
                f"{option('unscaled', True)}."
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
            kept[why].append(f"{result.paper.student.id} ({entry or 'empty'}, not {shown(grade)})")
        self.filled = len(graded)
        self.notes += [
            f"Kept {count(len(who), 'grade')} {why}: {listing(who, 10)}"
            for why, who in kept.items()
        ]
        same_assignment = any(
            platform.account(table, self._rows[row]) == result.paper.student.account
            for row, result in students.items()
        )
        if self._key.handed_out and same_assignment:
            self.notes += platform.upload_advice(table, self._rows, graded)

    def _decimal_mark(self, maximum: str) -> str:
        """The one that the export's own grades have; without any, the one its separator implies."""
        grades = [maximum, *(cells[self._target] for cells in self._rows)]
        marks = (m for g in grades if grade_in(g) is not None for m in ".," if m in g)
        return next(marks, "," if self._table.separator == ";" else ".")
