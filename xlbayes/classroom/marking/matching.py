"""Which row of a platform's export is which student of the key."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.register import Register
from xlbayes.classroom.marking.results import Result
from xlbayes.classroom.platforms.platform import Platform, Rows
from xlbayes.errors import InputError
from xlbayes.tables.table import Table


class Matcher:
    """Rows and students are known by their positions. A row in doubt is nobody's."""

    def __init__(self, key: Key, platform: Platform, table: Table, rows: Rows) -> None:
        self._key, self._register = key, Register(key)
        self._platform, self._table, self._rows = platform, table, rows
        self._listed = {
            r: cells for r, cells in enumerate(rows) if platform.is_student(table, cells)
        }
        names = platform.name_columns(table, rows)
        self._named = {
            row: self._register.called(" ".join(cells[at] for at in names))
            for row, cells in self._listed.items()
        }

    def id_column(self, grades: int) -> int:
        """The class list's, if it holds the key's ids; or the one that does; or the platform's."""
        table, platform = self._table, self._platform
        holding = [at for at in range(len(table.header)) if at != grades and self._holds_ids(at)]
        same = table.find(self._key.id_column) if table.has(self._key.id_column) else None
        usual = platform.id_column(table, self._rows) if platform.name else None
        for column in (holding[0] if len(holding) == 1 else None, same, usual):
            if column is not None:
                return column
        raise self._unmatched()

    def students(self, ids: int, results: Sequence[Result]) -> dict[int, int]:
        """For each row that is a student of the key, that student."""
        if not self._platform.renumbers:
            found = self._by_id(ids)
        else:
            found = self._by_id(ids) if ids else {}  # its first column is no lasting id
            taken = set(found.values())
            others = self._by_evidence(results).items()
            found = {row: student for row, student in others if student not in taken} | found
        if not found:
            raise self._unmatched()
        return found

    def _holds_ids(self, column: int) -> bool:
        """For half the class, and each once: a column of scores may hold some by chance."""
        students = list(self._by_id(column).values())
        enough = min(len(self._key.variants), len(self._listed)) / 2
        return len(students) == len(set(students)) >= enough

    def _by_id(self, column: int) -> dict[int, int]:
        """Not a row that has one student's id and another's name."""
        found = {}
        for row, cells in self._listed.items():
            student = self._register.with_id(self._platform.student_id(cells[column]))
            if student is not None and student in (self._named[row] or {student}):
                found[row] = student
        return found

    def _by_evidence(self, results: Sequence[Result]) -> dict[int, int]:
        """The name counts most, then the account that the work came from, then the key's."""
        sent = {
            work.sender.accounts[0]: student
            for student, result in enumerate(results)
            for work in result.work
            if work.sender
        }
        accounts = {r: self._platform.account(self._table, c) for r, c in self._listed.items()}
        numbered = {r: self._register.with_account(self._platform, a) for r, a in accounts.items()}
        renumbered = any(named and numbered[r] not in named for r, named in self._named.items())
        weights = Counter[tuple[int, int | None]]()
        for row, named in self._named.items():
            weights.update({(row, student): 4 for student in named})
            weights[row, sent.get(accounts[row])] += 2
            if numbered[row] in named or not renumbered:
                weights[row, numbered[row]] += 1
        return _best_pairs({(r, s): weight for (r, s), weight in weights.items() if s is not None})

    def _unmatched(self) -> InputError:
        return InputError(
            f"{self._table.path} has no column {self._key.id_column!r} with the key's ids. "
            "Export it from the same course as the class list."
        )


def _best_pairs(weights: dict[tuple[int, int], int]) -> dict[int, int]:
    """The pairs that outweigh every other one of their row, and of their student."""
    of_row, of_student = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    for (row, student), weight in weights.items():
        of_row[row].append(weight)
        of_student[student].append(weight)
    return {
        row: student
        for (row, student), weight in weights.items()
        if all(sum(w >= weight for w in each) == 1 for each in (of_row[row], of_student[student]))
    }
