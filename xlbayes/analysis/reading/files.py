"""Several files as one frame, without those of sessions that stopped before the first trial."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading import items
from xlbayes.analysis.reading.names import person_column
from xlbayes.errors import InputError, brief, fold, listing, option
from xlbayes.tables.table import (
    PART,
    ROW,
    EmptyTable,
    Table,
    column,
    read_table,
    read_together,
    runs,
)

FILE = "file"  # what `by` calls the file's name
GLIMPSE = 2000  # rows of the first file
_FOOTER = 10  # rows at most
_FILE_NAMES = {FILE, "filename"}


class _Incomplete(NamedTuple):
    """A file that lacks a column."""

    path: Path
    header: set[str]
    rows: int
    has_trials: bool  # it lacks only a column to group them by
    error: InputError


def without_footers(run: Sequence[Table], frame: pl.DataFrame) -> pl.DataFrame:
    """The rows without any table's closing remark, such as (30 rows), which its notes then name.

    A remark is a phrase that is alone in one of the last rows, and is no value of its column.
    """
    cells, remarks = frame.drop(PART, ROW), []
    parts, sizes = _sizes(frame)
    ends = sizes.cumsum()
    lasts = cells[ends - 1].iter_rows(named=True)
    for part, start, end, last in zip(parts, ends - sizes, ends.tolist(), lasts, strict=True):
        for at in range(end - 1, max(start, end - _FOOTER - 1), -1):
            row = last if at == end - 1 else cells.row(at, named=True)
            filled = {name: cell for name, cell in row.items() if cell}
            if len(set(filled.values())) != 1 or len(filled) == len(row):
                break
            name, remark = filled.popitem()
            if " " not in remark.strip() or (cells[name][int(start) : end] == remark).sum() > 1:
                break
            remarks.append(at)
            table, number = run[part], frame[ROW][at]
            table.notes.append(
                f"{table.path.name}: Skipped the remark {brief(remark)} in row {number}."
            )
    return frame.filter(~np.isin(np.arange(len(frame)), remarks)) if remarks else frame


def _sizes(frame: pl.DataFrame) -> tuple[list[int], NDArray[np.int64]]:
    """The tables that have rows, and how many each has."""
    sizes, parts = frame[PART].rle().struct.unnest()
    return parts.to_list(), sizes.to_numpy().astype(np.int64)


class Files:
    """A frame with FILE, ROW, and `code NAME` or `text NAME` for each column that is wanted."""

    def __init__(
        self,
        request: Request,
        codes: Sequence[str],
        texts: Sequence[str],
        analysed: Sequence[str],
        is_wanted: Callable[[str], bool] | None = None,
        are_logs: bool = True,
    ) -> None:
        """Read the columns `codes` and `texts`, and as `others` any whose name `is_wanted`.

        If the files `are_logs`, a short one without the `analysed` columns is a session that
        stopped before its trials, and is left out.
        """
        paths = request.files
        if len({path.resolve() for path in paths}) < len(paths):
            raise InputError(
                "A file is given twice, which would count its rows twice. Give each once."
            )
        brief_names = [path.stem for path in paths], [path.name for path in paths]
        distinct = (each for each in brief_names if len(set(map(fold, each))) == len(paths))
        self.names = next(distinct, list(map(str, paths)))
        self.header: dict[str, str] = {}
        self.file_columns: set[str] = set()  # the wanted names that stand for the file's name
        self.file_option = FILE  # a name for it that no column has
        self.people: str | None = None  # a column of participants that nobody asked for
        self.others: list[str] = []  # columns that nobody named, which every session has once
        #: FILE, ROW and the first rows of the columns that nobody named, for the checks to look at.
        self.glimpse = pl.DataFrame()
        self.notes: list[str] = []
        self.decimal_comma = True
        self.aborted: dict[Path, str] = {}
        self._request, self._codes, self._texts = request, codes, texts
        self._find_people = not request.participant and not person_column(request.by)
        self._is_wanted = is_wanted
        self._seen: set[str] = set()
        self._incomplete: list[_Incomplete] = []
        self._numbers = {path: number for number, path in enumerate(paths)}
        self._longest = 0  # rows of one file
        frames = [frame for run in runs(self._tables()) if (frame := self._read(run)) is not None]
        # The error of the longest file comes first, since it explains a misspelling best.
        self._incomplete.sort(key=lambda each: -each.rows)
        for path, header, rows, has_trials, error in self._incomplete:
            renamed = header & set(map(fold, analysed)) and not header <= self._seen
            has_data = has_trials or renamed or not are_logs
            if not frames or 2 * rows > self._longest or (rows and has_data):
                raise error
            self.aborted[path] = "lacks the trials' columns" if rows else "has no rows"
        if not frames:
            raise InputError(f"{paths[0]} has no rows under its header.")
        frame = pl.concat(frames, how="diagonal")
        read = {name for name in frame.columns if name.startswith("text ")}
        self.frame = frame.drop(read - {f"text {name}" for name in (*texts, *self.others)})
        self.header |= {name: name for name in self.others}
        if self.people:  # which the first files may lack
            self.frame = self.frame.with_columns(pl.col(f"code {self.people}").fill_null(""))

    def _tables(self) -> Iterator[Table]:
        request, names = self._request, [*self._codes, *self._texts]
        request.done(0)
        for done, source in enumerate(request.sources, 1):
            try:
                yield read_table(source, names, request.sheet, request.encoding)
            except EmptyTable:
                if len(request.files) == 1:
                    raise
                self.aborted[request.files[done - 1]] = "is empty"
            request.done(done)

    def _read(self, run: list[Table]) -> pl.DataFrame | None:
        """The rows of some files that have one header."""
        table, names = run[0], dict.fromkeys([*self._codes, *self._texts])
        of_file = {name for name in names if self._is_file(table, name)}
        of_items = {name for name in names if fold(name) in items.COLUMNS}
        kinds = items.items_of(table.header) if of_items else {}
        of_items = of_items if kinds else set()
        own = [name for name in names if name not in of_file | of_items]
        if absent := [name for name in own if not table.has(name)]:
            for each in run:
                self._set_aside(each, absent)
            return None
        at = {name: table.find(name) for name in own}
        cells = {name: column(at[name]) if name in at else pl.lit("") for name in names}
        wanted = {f"code {name}": cells[name].cast(pl.Categorical) for name in self._codes}
        wanted |= {f"text {name}": cells[name] for name in self._texts}
        others = self._others_in(table)
        wanted |= {f"text {name}": column(table.find(name)) for name in others}
        if self._find_people and (people := self.people or person_column(table.header)):
            self.people = self.header[people] = people
            known = column(table.header.index(people)) if people in table.header else pl.lit("")
            wanted[f"code {people}"] = known  # as text, since there may be one for each row
        wanted |= {f"answer {name}": column(table.header.index(name)) for name in kinds}
        frame = read_together(run, *(e.alias(n) for n, e in wanted.items()))
        numbers = pl.Series(FILE, [self._numbers[each.path] for each in run], pl.Int32)
        file_names = pl.Series([self.names[number] for number in numbers])
        naming = {key: frame.schema[key] for key in _keys(of_file, frame)}
        frame = without_footers(run, frame.drop(naming))  # A file's name is no cell of it.
        frame = frame.with_columns(
            file_names.cast(kind).gather(frame[PART]).alias(key) for key, kind in naming.items()
        )
        parts, sizes = _sizes(frame)
        self.aborted |= {run[part].path: "has no rows" for part in {*range(len(run))} - {*parts}}
        if not parts:
            return None
        self._longest = max(self._longest, int(sizes.max()) * max(len(kinds), 1))
        frame = frame.with_columns(numbers.gather(frame[PART])).drop(PART)
        if kinds:
            frame = _stacked(frame, kinds, of_items)
            self.notes.append(f"Each of the columns {listing(kinds, 4)} was read as an item.")
            self.header |= {name: fold(name) for name in of_items}
        for name in names:
            self.header.setdefault(name, table.header[at[name]] if name in at else FILE)
        if not self._seen:
            named = {*at.values(), *map(table.header.index, kinds)}
            self.glimpse = _glimpse(run[parts[0]], numbers[parts[0]], named)
        self.file_columns |= of_file
        self.others = others
        self._seen |= set(map(fold, table.header))
        if table.has(FILE):
            self.file_option = "filename"
        self.notes += [note for part in parts for note in run[part].notes]
        self.decimal_comma &= table.separator == ";"
        return frame

    def _others_in(self, table: Table) -> list[str]:
        if not self._is_wanted:
            return []
        folded = list(map(fold, table.header))
        names = self.others if self._seen else filter(self._is_wanted, table.header)
        return [name for name in names if name and folded.count(fold(name)) == 1]

    def _set_aside(self, table: Table, absent: list[str]) -> None:
        rows = len(table.read())
        try:
            table.find(absent[0])
        except InputError as error:
            header = set(map(fold, table.header)) - {""}
            has_trials = set(absent) <= set(self._request.by)
            self._incomplete.append(_Incomplete(table.path, header, rows, has_trials, error))

    def _is_file(self, table: Table, name: str) -> bool:
        if fold(name) not in _FILE_NAMES:
            return False
        if table.has(name) and name in self._request.by and len(self._request.files) > 1:
            (other,) = _FILE_NAMES - {fold(name)}
            raise InputError(
                f"{table.path} has a column {name}, so {option('by', name)} could mean two things. "
                f"Write {option('by', other)} for the file's name, or rename the column."
            )
        return not table.has(name)


def _stacked(frame: pl.DataFrame, kinds: dict[str, str], named: set[str]) -> pl.DataFrame:
    """A row for each item, in which the `named` columns of the items have their cells."""
    answers = {f"answer {name}": name for name in kinds}
    frame = items.stacked(frame.drop(answers), frame.select(list(answers)).rename(answers), kinds)
    return frame.with_columns(
        pl.col(fold(key.partition(" ")[2])).cast(frame.schema[key]).alias(key)
        for key in _keys(named, frame)
    ).drop(items.COLUMNS)


def _keys(names: set[str], frame: pl.DataFrame) -> list[str]:
    """The frame's columns that were read for these names."""
    return [key for name in names for key in (f"code {name}", f"text {name}") if key in frame]


def _glimpse(table: Table, number: int, named: set[int]) -> pl.DataFrame:
    others = {name: at for at, name in enumerate(table.header[:200]) if name and at not in named}
    cells = (column(at).str.strip_chars().alias(f"text {name}") for name, at in others.items())
    return table.read(pl.lit(number).alias(FILE), *cells, most=GLIMPSE)
