"""The rows of one or more files that an analysis uses, and an account of those it leaves out."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.errors import InputError, brief, count, fold, listing
from xlbayes.tables import columns, text
from xlbayes.tables.columns import Codes
from xlbayes.tables.table import ROW, column, read_table

FILE = "file"  # what --by calls the file's name
_CONDITION = re.compile(r"(.+?)(!=|<=|>=|==|=|<|>)(.*)", re.S)
_COMPARE = {"<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal}


@dataclass(frozen=True)
class Request:
    files: Sequence[Path]
    sheet: str | None = None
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
        for name in request.require:
            self.keep(~columns.blank(self._frame[f"text {name}"]), f"{name} is empty")
        for name, sign, value in conditions:
            self.keep(self._meeting(name, sign, value), f"{name} {sign} {value} does not hold")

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

        return columns.numbers(
            self._frame[f"text {name}"], self.missing(name), self._decimal_comma, where
        )

    def missing(self, name: str) -> list[str]:
        """The values that --missing names for a column: VALUE for all, or COLUMN=VALUE for one."""
        known = set(map(fold, self.header))
        parts = [each.partition("=") for each in self.request.missing]
        return [
            value if fold(left) in known and equals else left + equals + value
            for left, equals, value in parts
            if not equals or fold(left) not in known or fold(left) == fold(name)
        ]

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
        dropped = (
            f"Of these, {left_out.total():,} were left out: {reasons}."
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
            table = read_table(path, [*codes, *texts], self.request.sheet)
            wanted: dict[str, pl.Expr] = {}
            for name in dict.fromkeys([*codes, *texts]):
                is_file = fold(name) == FILE and not table.has(name)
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

    def _meeting(self, name: str, sign: str, value: str) -> NDArray[np.bool_]:
        if sign in _COMPARE:
            return _COMPARE[sign](self.numbers(name), text.number(value, f"--where {name}{sign}"))
        found = self.codes(name)
        found.check([value], "--where")
        equal = np.array([each == columns.code(value) for each in found.codes])[found.index]
        return ~equal if sign == "!=" else equal


def _condition(typed: str) -> tuple[str, str, str]:
    if not (match := _CONDITION.fullmatch(typed)):
        raise InputError(
            f"--where {brief(typed)} is not a condition. Write COLUMN=VALUE, or use !=, < or >."
        )
    return match[1].strip(), match[2].replace("==", "="), match[3].strip()
