"""The rows of files or a frame that an analysis uses, and an account of those it leaves out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis import filters, people
from xlbayes.analysis.filters import Rows as Rows
from xlbayes.analysis.request import Request
from xlbayes.analysis.sessions import FILE as FILE
from xlbayes.analysis.sessions import Sessions
from xlbayes.codes import code
from xlbayes.errors import (
    AmbiguityError,
    InputError,
    Reading,
    count,
    fold,
    listing,
    option,
    pick,
)
from xlbayes.tables.columns import Codes, spelling
from xlbayes.tables.numbers import Texts
from xlbayes.tables.table import ROW


class Data:
    """The wanted columns of the rows that pass the filters."""

    def __init__(
        self,
        request: Request,
        codes: Sequence[str],
        numbers: Sequence[str] = (),
        *,
        also: Sequence[str] = (),
        others: Callable[[str], bool] | None = None,
        are_logs: bool = True,
    ) -> None:
        """`codes` and `numbers` name the columns that are analysed as each; `also` other codes.

        Of the remaining columns, those whose names `others` takes are read too. Only files that
        `are_logs` may be sessions that stopped early, which are left out.
        """
        taken = set(map(fold, [*codes, *numbers, *also, *request.by]))
        self.request, self._participant = request, request.participant
        self.left_out: Counter[str] = Counter()
        conditions = list(map(filters.Condition.of, request.where))
        compared = [each.column for each in conditions if each.compares]
        matched = [each.column for each in conditions if not each.compares]
        self.sessions = Sessions(
            request,
            [*codes, *request.by, *matched, *also],
            [*numbers, *compared, *request.require],
            [*codes, *numbers],
            not request.participant,
            others and (lambda name: fold(name) not in taken and others(name)),
            are_logs,
        )
        self._frame, self.header = self.sessions.frame, self.sessions.header
        del self.sessions.frame  # so that rows which are left out are freed
        self.rows_read = len(self._frame)
        self._missing = [self._missing_value(each) for each in request.missing]
        self._exact, self._merged = self._either("exact", "merge")
        judged = filters.Filtering(
            self, conditions, codes, *self._either("keep_empty", "drop_empty")
        )
        self.stand_ins, self._filtered = judged.stand_ins, list(judged.wanting)
        marks = (pl.Series(f"empty {name}", rows) for name, rows in judged.wanting.items())
        #: The rows that failed the filters only for want of a value.
        self._unjudged = self._frame.with_columns(marks).filter(judged.possible & ~judged.passed)
        if not judged.passed.all():
            self._frame = self._frame.filter(judged.passed)

    def __len__(self) -> int:
        return len(self._frame)

    def keep(self, rows: Rows, reason: str) -> None:
        """Leave out the other rows, for a `reason` that the account gives."""
        if not rows.any():
            raise filters.no_rows_left(len(self), reason)
        if not rows.all():
            self.left_out[reason] += len(self) - int(rows.sum())
            self._frame = self._frame.filter(rows)

    def codes(self, name: str) -> Codes:
        """A column's different values, and which each row has."""
        return Codes.of(self.header[name], self._frame[f"code {name}"])

    def kinds(self, name: str, only: Collection[str] | None = None) -> Codes:
        """A column's groups. Asks before it merges what may be two people, of `only` if given."""
        cells = self._frame[f"code {name}"]
        if name in self.sessions.file_columns or self.header[name] in self._exact:
            return Codes.of(self.header[name], cells, spelling)
        found = Codes.of(self.header[name], cells, _group_code)
        doubtful = [
            " and ".join(spellings)
            for each, spellings in zip(found.codes, found.spellings, strict=True)
            if len(spellings) > 1
            and (only is None or each in only)
            and self._may_differ(name, spellings)
        ]
        if doubtful:
            raise AmbiguityError(
                f"{found.name} has {listing(doubtful, 5)}.",
                "Are such spellings the same?",
                [
                    Reading("They are different", {"exact": found.name}),
                    Reading("They are the same", {"merge": found.name}),
                ],
            )
        return found

    def among(self, name: str, values: Sequence[str], parameter: str) -> Rows:
        """The rows with any of the values, which were given as `parameter`."""
        found = self.kinds(name, set(map(_group_code, values)))
        chosen = np.zeros(len(found.codes), bool)
        for value in values:
            same = np.array([each == spelling(value) for each in found.codes])
            if not same.any() or self.header[name] not in {*self._exact, FILE}:
                same = np.array([_group_code(each) == _group_code(value) for each in found.codes])
            if not same.any():
                raise found.lacks(value, option(parameter))
            chosen |= same
        return chosen[found.index]

    def texts(self, name: str) -> Texts:
        """A column's cells as they were written."""
        cells = self._frame[f"text {name}" if f"text {name}" in self._frame else f"code {name}"]
        return Texts(
            cells,
            self.missing(name),
            self.sessions.decimal_comma,
            lambda row: f"{self.place(row)}: {self.header[name]}",
        )

    def missing(self, name: str) -> list[str]:
        """The values that `missing` names for a column: VALUE for all, or COLUMN=VALUE for one."""
        return [value for column, value in self._missing if column in ("", fold(name))]

    def unjudged(self, name: str) -> Codes:
        """A column in the rows that failed the filters only for want of a value."""
        return Codes.of(self.header[name], self._unjudged[f"code {name}"])

    def wanting(self) -> dict[str, Rows]:
        """For each filtered column, the unjudged rows in which it has no value."""
        return {each: self._unjudged[f"empty {each}"].to_numpy() for each in self._filtered}

    def narrow_unjudged(self, name: str, codes: Collection[str]) -> None:
        """Forget those unjudged rows that would not be analysed anyway, lacking these codes."""
        found = self.unjudged(name)
        wanted = np.array([each in codes for each in found.codes], bool)
        self._unjudged = self._unjudged.filter(wanted[found.index])

    def place(self, row: int) -> str:
        """Where a row is, for a message."""
        return f"{self.request.files[self._frame[FILE][row]]}, row {self._frame[ROW][row]}"

    @property
    def file_index(self) -> NDArray[np.int32]:
        """Which of the request's files each row is from."""
        return self._frame[FILE].to_numpy()

    @property
    def files(self) -> list[Path]:
        """Those that had rows to read."""
        return [path for path in self.request.files if path not in self.sessions.aborted]

    def methods(self) -> list[str]:
        """Sentences for a methods section."""
        names = listing((path.name for path in self.files), 12)
        sheet = f" (sheet {self.request.sheet})" if self.request.sheet else ""
        left_out = +self.left_out
        reasons = "; ".join(f"{n:,} because {reason}" for reason, n in left_out.items())
        was = "was" if left_out.total() == 1 else "were"
        dropped = (
            f"Of these, {left_out.total():,} {was} left out: {reasons}."
            if left_out
            else "None was left out."
        )
        used = set(self._frame[FILE].unique())
        unused = [
            f"{path.name}, which {self.sessions.aborted.get(path, 'has no row that was kept')}"
            for at, path in enumerate(self.request.files)
            if at not in used
        ]
        sentences = [
            f"The data were {count(self.rows_read, 'row')} from {names}{sheet}. {dropped}",
            *dict.fromkeys(self.sessions.notes),
        ]
        if unused:
            sentences.append(f"Files left out: {'; '.join(unused)}.")
        return sentences

    def methods_with_gaps(self, noun: str, lacking: Mapping[str, Rows]) -> list[str]:
        """As `methods`, where a row counts unless it is `lacking` in each of several columns."""
        none = np.all(list(lacking.values()), axis=0)
        what = next(iter(lacking)) if len(lacking) == 1 else f"every {noun}"
        if none.all():
            raise filters.no_rows_left(len(self), f"{what} is missing")
        self.left_out[f"{what} is missing"] += int(none.sum())
        alone = {name: (rows & ~none).sum() for name, rows in lacking.items()}
        gaps = [f"{rows:,} for {name}" for name, rows in alone.items() if rows]
        counted = f"Rows that lacked a {noun} counted for the others only: {listing(gaps)}."
        return [*self.methods(), counted] if gaps else self.methods()

    def empty(self, name: str) -> Rows:
        """The rows in which a column of codes has a usual spelling of a missing value."""
        found = self.codes(name)
        return np.array(found.missing)[found.index]

    def _may_differ(self, name: str, spellings: list[str]) -> bool:
        if self.header[name] in self._merged or not people.differ(spellings):
            return False
        if fold(name) == fold(self._participant) or people.identifies(name):
            return True
        if len(set(map(fold, spellings))) == 1:
            return any(map(people.has_odd_case, spellings))
        # Programs write one number in different ways, but one program keeps to one way.
        pairs = self._frame.select(FILE, f"code {name}").unique().rows()
        in_file = defaultdict(list)
        for file, cell in pairs:
            if spelling(cell) in spellings:
                in_file[file].append(spelling(cell))
        return any(map(people.differ, in_file.values()))

    def _either(self, *parameters: str) -> list[set[str]]:
        """The columns named by each of two parameters that exclude each other."""
        one, other = (
            {self.header[pick(name, self.header, "analysed column")] for name in names}
            for names in (getattr(self.request, each) for each in parameters)
        )
        if one & other:
            both = " and ".join(map(option, parameters))
            raise InputError(f"{both} both name {listing(sorted(one & other))}. Give one of them.")
        return [one, other]

    def _missing_value(self, typed: str) -> tuple[str, str]:
        name, equals, value = typed.partition("=")
        return (fold(pick(name, self.header, "analysed column")), value) if equals else ("", typed)


def _group_code(cell: str) -> str:
    """As `code`, but all blank cells are one group."""
    return code(cell.strip())
