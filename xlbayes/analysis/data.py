"""The rows of one or more files that an analysis uses, and an account of those it leaves out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.errors import InputError, brief, count, fold, listing, pick
from xlbayes.tables import columns, text
from xlbayes.tables.columns import Codes
from xlbayes.tables.numbers import blank, numbers
from xlbayes.tables.table import ROW, column, read_table

FILE = "file"  # what --by calls the file's name
_FILE_NAMES = {FILE, "filename"}
_CONDITION = re.compile(r"(.+?)(!=|<=|>=|==|=|<|>)(.*)", re.S)
_COMPARE = {"<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal}


@dataclass(frozen=True)
class Request:
    files: Sequence[Path]
    sheet: str | None = None
    encoding: str | None = None
    by: Sequence[str] = ()
    where: Sequence[str] = ()
    require: Sequence[str] = ()
    missing: Sequence[str] = ()


class Data:
    _frame: pl.DataFrame

    def __init__(self, request: Request, codes: Sequence[str], numbers: Sequence[str] = ()) -> None:
        """`codes` and `numbers` name the columns that will be read as each."""
        self.request = request
        self.left_out: Counter[str] = Counter()
        if len({path.resolve() for path in request.files}) < len(request.files):
            raise InputError(
                "A file is given twice, which would count its rows twice. Give each once."
            )
        conditions = [_condition(each) for each in request.where]
        compared = [name for name, sign, _ in conditions if sign in _COMPARE]
        matched = [name for name, sign, _ in conditions if sign not in _COMPARE]
        self._read([*codes, *request.by, *matched], [*numbers, *compared, *request.require])
        self.rows_read = len(self._frame)
        self._missing = [self._missing_value(each) for each in request.missing]
        wanted: dict[str, list[str]] = {}
        for name, sign, value in conditions:
            if sign not in _COMPARE:
                self.codes(name).check([value], "--where")
            if sign == "=":
                wanted.setdefault(name, []).append(value)
        for name in request.require:
            self.keep(~blank(self._frame[f"text {name}"]), f"{name} is empty")
        for name, values in wanted.items():
            self.keep(self._among(name, values), f"{name} is not {' or '.join(values)}")
        for name, sign, value in conditions:
            if sign == "!=":
                self.keep(~self._among(name, [value]), f"{name} is {value}")
            elif sign in _COMPARE:
                bound = text.number(value, f"--where {name}{sign}")
                self.keep(
                    _COMPARE[sign](self.numbers(name), bound), f"{name} is not {sign} {value}"
                )

    def __len__(self) -> int:
        return len(self._frame)

    def keep(self, rows: NDArray[np.bool_], reason: str) -> None:
        if not rows.any():
            raise InputError(f"No rows are left: in all {len(self):,}, {reason}.")
        if not rows.all():
            self.left_out[reason] += len(self) - int(rows.sum())
            self._frame = self._frame.filter(rows)

    def codes(self, name: str) -> Codes:
        return Codes.of(self.header[name], self._frame[f"code {name}"])

    def numbers(self, name: str) -> NDArray[np.float64]:
        def where(row: int) -> str:
            return f"{self.place(row)}: {self.header[name]}"

        return numbers(self._frame[f"text {name}"], self.missing(name), self._decimal_comma, where)

    def missing(self, name: str) -> list[str]:
        """The values that --missing names for a column: VALUE for all, or COLUMN=VALUE for one."""
        return [value for column, value in self._missing if column in ("", fold(name))]

    def place(self, row: int) -> str:
        return f"{self.request.files[self._frame[FILE][row]]}, row {self._frame[ROW][row]}"

    @property
    def file_index(self) -> NDArray[np.int32]:
        return self._frame[FILE].to_numpy()

    def account(self) -> list[str]:
        """Sentences for a methods section."""
        names = listing((path.name for path in self.request.files), 12)
        sheet = f" (sheet {self.request.sheet})" if self.request.sheet else ""
        left_out = +self.left_out
        reasons = "; ".join(f"{n:,} because {reason}" for reason, n in left_out.items())
        was = "was" if left_out.total() == 1 else "were"
        dropped = (
            f"Of these, {left_out.total():,} {was} left out: {reasons}."
            if left_out
            else "None was left out."
        )
        return [f"The data were {count(self.rows_read, 'row')} from {names}{sheet}. {dropped}"]

    def _read(self, codes: list[str], texts: list[str]) -> None:
        paths, frames = self.request.files, []
        stems = [path.stem for path in paths]
        names = stems if len(set(map(columns.code, stems))) == len(stems) else list(map(str, paths))
        self.header: dict[str, str] = {}
        self._decimal_comma = True
        for number, path in enumerate(paths):
            table = read_table(path, [*codes, *texts], self.request.sheet, self.request.encoding)
            wanted: dict[str, pl.Expr] = {}
            for name in dict.fromkeys([*codes, *texts]):
                is_file = fold(name) in _FILE_NAMES and not table.has(name)
                if (
                    fold(name) in _FILE_NAMES
                    and name in self.request.by
                    and len(paths) > 1
                    and not is_file
                ):
                    (other,) = _FILE_NAMES - {fold(name)}
                    raise InputError(
                        f"{path} has a column {name}, so --by {name} could mean two things. "
                        f"Write --by {other} for the file's name, or rename the column."
                    )
                cells = pl.lit(names[number]) if is_file else column(table.find(name))
                self.header.setdefault(name, FILE if is_file else table.header[table.find(name)])
                wanted |= {f"code {name}": cells.cast(pl.Categorical)} if name in codes else {}
                wanted |= {f"text {name}": cells} if name in texts else {}
            frames.append(
                table.read(pl.lit(number).alias(FILE), *(e.alias(n) for n, e in wanted.items()))
            )
            if frames[-1].is_empty():
                raise InputError(f"{path} has no rows under its header.")
            self._decimal_comma &= table.separator == ";"
        self._frame = pl.concat(frames)

    def _missing_value(self, typed: str) -> tuple[str, str]:
        name, equals, value = typed.partition("=")
        return (fold(pick(name, self.header, "analysed column")), value) if equals else ("", typed)

    def _among(self, name: str, values: list[str]) -> NDArray[np.bool_]:
        found, codes = self.codes(name), set(map(columns.code, values))
        return np.array([each in codes for each in found.codes])[found.index]


def _condition(typed: str) -> tuple[str, str, str]:
    if not (match := _CONDITION.fullmatch(typed)):
        raise InputError(
            f"--where {brief(typed)} is not a condition. Write COLUMN=VALUE, or use !=, < or >."
        )
    return match[1].strip(), match[2].replace("==", "="), match[3].strip()
