"""Quotation marks in delimited text: those that enclose a cell, and those that are only text.

Many programs, and people, write a mark without doubling it: 12" ruler, a ditto mark, a sentence
split over rows. A CSV reader then fails, or takes all the rows up to the next mark as one cell.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import polars as pl

from xlbayes.errors import InputError

_SAMPLE = 200  # lines, to learn what a column's values look like


class Cell(NamedTuple):
    """One cell of delimited text."""

    value: str
    quoted: bool
    start: int
    end: int


class Splitter:
    """Splits text at one separator. Marks enclose a cell only if they stand at both its ends."""

    def __init__(self, text: str, separator: str) -> None:
        self.text, self.separator = text, separator
        pad, ends = "" if separator == " " else " *+", rf"[{separator}]|\r?\n|\r?\Z"
        self._quoted = re.compile(rf'{pad}"((?:[^"]++|"")*+)"{pad}(?={ends})')
        self._bare = re.compile(rf"[^{separator}\n]*")

    def records(self) -> Iterator[tuple[list[Cell], int]]:
        """Each record's cells, and where the next record starts."""
        at = 0
        while at < len(self.text):
            cells, at = self.record(at)
            yield cells, at

    def record(self, at: int) -> tuple[list[Cell], int]:
        cells = [self.cell(at)]
        while self.text.startswith(self.separator, cells[-1].end):
            cells.append(self.cell(cells[-1].end + 1))
        return cells, self.line_end(cells[-1].end) + 1

    def cell(self, at: int) -> Cell:
        if match := self._quoted.match(self.text, at):
            return Cell(match[1].replace('""', '"'), True, at, match.end())
        return self.bare(at)

    def bare(self, at: int) -> Cell:
        match = self._bare.match(self.text, at)
        assert match
        return Cell(match[0].removesuffix("\r"), False, at, match.end())

    def line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end


def mend(text: str, separator: str, width: int, first_row: int) -> tuple[str, list[str]]:
    """The rows of a table `width` cells wide as strict CSV, and notes on how they were read."""
    if '"' not in text:
        return text, []
    cell = _plain_cell(separator)
    record = rf"{cell}(?:[{separator}]{cell})*"
    if pl.Series([text]).str.contains(rf"\A(?:{record}\r?\n)*{record}\z").item():
        return text, []
    mender = _Mender(text, separator, width, first_row)
    plain = re.compile(rf"(?:{record}\r?\n)*".replace("*", "*+"))
    at = 0
    while (match := plain.match(text, at)) and match.end() < len(text):
        mender.done.append(match[0])
        at = min(mender.rewrite(match.end()), len(text))
    return "".join(mender.done) + text[at:], mender.notes


def _plain_cell(separator: str) -> str:
    """A pattern for a cell that is strict CSV, and cannot be several cells or rows."""
    no_separator = rf'"[^"{separator}]*(?:""[^"{separator}]*)*"'
    one_line = rf'"(?:[^"\n{separator}]|"")[^"\n]*(?:""[^"\n]*)*"'
    bare = rf'[^"\n{separator}]*'
    return (
        f"(?:{no_separator}|{bare})"
        if separator == "\t"
        else f"(?:{one_line}|{no_separator}|{bare})"
    )


class _Mender(Splitter):
    def __init__(self, text: str, separator: str, width: int, first_row: int) -> None:
        super().__init__(text, separator)
        self.width, self.first_row = width, first_row
        self.done: list[str] = []
        self.notes: list[str] = []
        self._line_start = 0

    def rewrite(self, at: int) -> int:
        """Add the record that starts here to `done`, and return where the next one starts."""
        self._line_start = at
        cells = self._unquoted_line(at)
        if not cells:
            cells = [self._judged(at)]
            while self.text.startswith(self.separator, cells[-1].end):
                cells.append(self._judged(cells[-1].end + 1))
        loose = [cell.value for cell in cells if not cell.quoted and '"' in cell.value]
        if not self.notes and any(map(_opens, loose)):
            self.notes.append(
                f'The quotation mark (") in row {self._row()} encloses no cell, so it was read as '
                "text, as were any others like it."
            )
        if self.notes and loose and len(cells) != self.width:
            raise InputError(
                f'Row {self._row()} has a quotation mark (") without its pair, and its cells do '
                "not match the header. Remove the mark, or add the missing one."
            )
        quoted = ('"' + cell.value.replace('"', '""') + '"' for cell in cells)
        self.done.append(self.separator.join(quoted) + "\n")
        return self.line_end(cells[-1].end) + 1

    def _unquoted_line(self, at: int) -> list[Cell]:
        """The line's cells, if only taking its marks as text gives it the header's width."""
        values = self.text[at : self.line_end(at)].split(self.separator)
        if len(values) != self.width or (self.separator != "\t" and '"' not in values):
            return []
        cells, end = self.record(at)
        if len(cells) >= self.width or end > self.line_end(at) + 1:
            return []
        cells = [self.bare(at)]
        while len(cells) < self.width:
            cells.append(self.bare(cells[-1].end + 1))
        return cells

    def _judged(self, at: int) -> Cell:
        cell = self.cell(at)
        return self.bare(at) if "\n" in cell.value and self._is_rows(cell) else cell

    def _is_rows(self, cell: Cell) -> bool:
        """Whether what looks like a cell of several lines is rows between two stray marks."""
        separator, inside = self.separator, self.text[cell.start : cell.end]
        is_prose = inside.count(separator) == inside.count(f"{separator} ") and not self._spaced
        if separator not in inside or is_prose:
            return False
        before = self._cells(self.text[self._line_start : cell.start])[:-1]
        after = self._cells(self.text[cell.end : self.line_end(cell.end)])[1:]
        lines = [line.split(separator) for line in inside.split("\n") if line.strip()]
        lines[0][0] = lines[-1][-1] = ""
        lines[0] = [""] * len(before) + lines[0]
        lines[-1] += [""] * len(after)
        known = self._shapes | set(enumerate(map(_shape, before)))
        shortest = min([self.width // 2 + 1, *(len(row) for row in self._sample if len(row) > 1)])
        alike = [
            len(line) >= shortest
            and any(shape and (at, shape) in known for at, shape in enumerate(map(_shape, line)))
            for line in lines
        ]
        fits = all(len(line) == self.width for line in lines)
        if fits and any(alike) and max(self.width, len(lines)) > 2:
            return True
        if fits or sum(alike) >= len(lines) / 2:
            raise InputError(
                f'Row {self._row()} has a quotation mark (") that makes one cell of '
                f"{len(lines)} lines which look like rows. If they are rows, remove that mark and "
                "the next. If they are one cell, save the table as .xlsx."
            )
        return False

    def _cells(self, line: str) -> list[str]:
        return [cell.value for cell in Splitter(line, self.separator).record(0)[0]]

    @cached_property
    def _sample(self) -> list[list[str]]:
        """The first records that are one line each."""
        records = zip(range(_SAMPLE), self.records(), strict=False)
        rows = ([cell.value for cell in cells] for _, (cells, _) in records)
        return [row for row in rows if not any("\n" in value for value in row)]

    @cached_property
    def _shapes(self) -> set[tuple[int, str]]:
        return {each for row in self._sample for each in enumerate(map(_shape, row))}

    @cached_property
    def _spaced(self) -> bool:
        """Whether the file has a space after its separators, as sentences do."""
        return self.text.count(f"{self.separator} ") > 0.9 * self.text.count(self.separator)

    def _row(self) -> int:
        return self.first_row + re.sub(r'"[^"]*"', "", "".join(self.done)).count("\n")


def _opens(value: str) -> bool:
    return value.lstrip().startswith('"') and value.count('"') % 2 == 1


def _shape(value: str) -> str:
    """One spelling for values that differ only in their numbers."""
    return re.sub(r"-?\d[\d.]*", "0", value.strip())
