"""A table in delimited text: its separator, its header and its rows.

Many programs, and people, write a quotation mark without doubling it: 12" ruler, a ditto mark.
A CSV reader then fails, or takes all the rows up to the next mark as one cell. Such a line is
split at its separators instead, and refused if that does not give it the header's width.
"""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, pairwise, tee
from typing import NamedTuple

import polars as pl

from xlbayes.errors import InputError
from xlbayes.files import MB
from xlbayes.tables import header
from xlbayes.tables.header import Body

_SEPARATORS = ";\t,|"  # a single column is read with the first, which keeps its decimal commas
_BLANK = re.compile(rf'[\s"{_SEPARATORS}]*+')
_DECLARED = re.compile(r'"?sep=([;\t,|])"?[;\t,|]*(?=\r?\n)', re.I)  # Excel's first line
_SPACED = re.compile(r'"[^"\n]*"(?: "[^"\n]*")+\r?\n')  # the header of R's write.table
_FENCE = re.compile(r"^```\w*(?=\s*$)", re.M)  # around a table that was copied from Markdown
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_COUNTER = re.compile(r"(?:\b|_)(?:id|n[or]?|num|#)\b|trial|subj|partic|case|index|item|row", re.I)

csv.field_size_limit(2**31 - 1)


class _Usual(NamedTuple):
    """What the rows of a table look like."""

    width: int
    fewest: int  # cells
    shapes: set[tuple[int, str]]


def read(text: str, names: set[str]) -> tuple[str, Body | None]:
    """The separator, and the table if there is one."""
    if "\r" in text:  # Python's csv module often writes two on Windows
        text = text.replace("\r\r\n", "\r\n") if "\n" in text else text.replace("\r", "\n")
    ends_in_fence = text[-100:].rstrip().endswith("\n```") and len(_FENCE.findall(text)) > 1
    if _FENCE.match(text) or ends_in_fence:
        text = _FENCE.sub("", text)
    separators = " " if _SPACED.match(text) else _SEPARATORS
    if declared := _DECLARED.match(text):
        separators, text = declared[1], text[declared.end() :]
    top = text[: text.find("\n", MB) + 1 or None]
    separator, found = _separated(top, separators, names)
    if not found.cells or _BLANK.fullmatch(text):
        return separator, None
    records = _records(top, separator)
    above = list(islice(records, found.at + 1 + header.LABELS_WITHIN))
    labels = header.label_rows(found.cells, [cells for cells, _ in above[found.at + 1 :]])
    first, cells, notes = found.at + labels + 1, found.cells, header.label_notes(labels)
    if _has_row_names(above[found.at], chain(above[first:], islice(records, 100)), separator):
        cells = ["", *cells]
        notes.append("The header is one name short, so the first column was read as R's row names.")
    # The header's place is taken by numbers, with one more for any cell beyond it.
    opening = "".join(written for _, written in above[:first])
    text = text.replace(opening, separator.join(map(str, range(len(cells) + 1))) + "\n", 1)
    data = (_strict(text, separator, len(cells), first, notes) if '"' in text else text).encode()
    return separator, Body(cells, found.at + 1, first + 1, data, notes)


def scan(parts: Sequence[bytes], separator: str, width: int) -> tuple[pl.LazyFrame, list[int]]:
    """The rows of bodies of one width, end to end, and how many come before each body's."""
    joined, starts = [parts[0]], [0]
    for before, part in pairwise(parts):
        ending = b"" if before.endswith(b"\n") else b"\n"
        lines = b"".join(before.split(b'"')[::2]).count(b"\n") + len(ending)
        starts.append(starts[-1] + lines - 1)
        joined += ending, part.partition(b"\n")[2]
    data, schema = b"".join(joined), {str(at): pl.String for at in range(width + 1)}
    return pl.scan_csv(data, separator=separator, schema=schema, truncate_ragged_lines=True), starts


def _separated(top: str, separators: str, names: set[str]) -> tuple[str, header.Header]:
    """The separator that gives the best header, and that header."""
    # Separators that the text lacks all split it alike, so the first of them will do.
    lacking, headers = [each for each in separators if each not in top], {}
    for each in [each for each in separators if each not in lacking] + lacking[:1]:
        headers[each] = found = header.find((cells for cells, _ in _records(top, each)), names)
        if found.named == len(names) > 1:
            break
    best = max(sorted(headers, key=separators.index), key=lambda each: headers[each][:2])
    return best, headers[best]


def _records(text: str, separator: str, at: int = 0) -> Iterator[tuple[list[str], str]]:
    """Each record's cells and its text. One that is not CSV is a line, split as it stands."""
    padded = rf'(?<![^{separator}]) *("(?:[^"]++|"")*+") *(?![^{separator}\r\n])'
    while at < len(text):
        lines, copy = tee(line[0] for line in _LINE.finditer(text, at))
        line = next(lines)
        first = re.sub(padded, r"\1", line) if ' "' in line or '" ' in line else line
        reader = csv.reader(chain([first], lines), delimiter=separator, strict=True)
        try:
            cells, written = next(reader), "".join(islice(copy, reader.line_num))
        except csv.Error:
            cells, written = _split(line, separator), line
        yield cells, written
        at += len(written)


def _split(line: str, separator: str) -> list[str]:
    return [re.sub(r'^"([^"]*)"$', r"\1", cell) for cell in line.rstrip("\r\n").split(separator)]


def _strict(text: str, separator: str, width: int, first_row: int, notes: list[str]) -> str:
    """The rows as strict CSV. The first stray mark is added to the `notes`."""
    # In a plain row, no quoted cell could be several cells or rows.
    cell = rf'"[^"{separator}]*(?:""[^"{separator}]*)*"|[^"\n{separator}]*'
    if separator != "\t":
        cell = rf'"(?:[^"\n{separator}]|"")[^"\n]*(?:""[^"\n]*)*"|{cell}'
    plain = rf"(?:(?:{cell})(?:[{separator}](?:{cell}))*(?:\r?\n|$))*"
    if pl.Series([text]).str.contains(f"^{plain}$").item():
        return text
    is_spaced = text.count(f"{separator} ") > 0.9 * text.count(separator)
    between = f"[{separator}]" if is_spaced else rf"[{separator}](?!\s)"  # not as in a sentence
    done, at, stray, runs = [""], 0, "", re.compile(plain.replace("*", "*+"))
    sample = [cells for cells, _ in islice(_records(text, separator), 1, 200) if len(cells) > 1]
    usual = _Usual(
        width,
        min([width // 2 + 1, *map(len, sample)]),
        {shape for cells in sample for shape in header.shapes(cells)},
    )

    def row() -> int:
        return first_row + re.sub(r'"[^"]*"', "", "".join(done)).count("\n")

    while (run := runs.match(text, at)) and run.end() < len(text):
        done.append(run[0])
        cells, written = next(_records(text, separator, run.end()))
        at, rows = run.end() + len(written), [cells]
        lines = [_split(line, separator) for line in _LINE.findall(written)]
        if any("\n" in cell and re.search(between, cell) for cell in cells):
            rows = lines if _are_rows(lines, usual, row) else rows
        elif len(cells) < len(lines[0]) == width and (separator == "\t" or '"' in lines[0]):
            rows = lines if len(lines) == 1 else rows
        is_open = any(cell.lstrip()[:1] == '"' and cell.count('"') % 2 for cell in lines[0])
        if rows == lines and is_open and not stray:
            stray = f'The quotation mark (") in row {row()} encloses no cell'
            notes.append(f"{stray}, so it was read as text, as were any others like it.")
        if rows == lines and stray and len(rows[0]) != width:
            raise InputError(
                f'Row {row()} has a quotation mark (") without its pair, and its cells do not '
                "match the header. Remove the mark, or add the missing one."
            )
        done += (separator.join('"' + c.replace('"', '""') + '"' for c in r) + "\n" for r in rows)
    return "".join(done) + text[at:]


def _are_rows(lines: list[list[str]], usual: _Usual, row: Callable[[], int]) -> bool:
    """Whether the lines of one record are rows between two stray marks. Refuses if in doubt."""
    lines = [line for line in lines if line != [""]]
    alike = [len(usual.shapes.intersection(header.shapes(line))) for line in lines[1:]]
    fits = all(len(line) == usual.width for line in lines)
    has_ditto = '"' in lines[0] or '"' in lines[-1]
    if fits and sum(alike) >= (1 if has_ditto else 2):
        return True
    are_wide = min(map(len, lines)) >= (2 if has_ditto else usual.fewest)
    if fits or (are_wide and 2 * sum(map(bool, alike)) >= len(lines)):
        raise InputError(
            f'Row {row()} has a quotation mark (") that makes one cell of {len(lines)} lines '
            "which look like rows. If they are rows, remove that mark and the next. If they are "
            "one cell, save the table as .xlsx."
        )
    return False


def _has_row_names(
    top: tuple[list[str], str], records: Iterator[tuple[list[str], str]], separator: str
) -> bool:
    """Whether every row begins with a name for which the header has no cell, as R writes."""
    rows = []
    for cells, written in (record for record in records if len(record[0]) > 1):
        if len(cells) != len(top[0]) + 1:
            return False
        rows.append((cells[0], cells[-1], written))
    firsts, lasts, lines = zip(*rows, strict=True) if rows else ((), (), ())
    if top[1].count('"') >= 2 * len(top[0]) and all(line.startswith('"') for line in lines):
        return any(lasts) and len(set(firsts)) == len(firsts)
    # Without R's quotes, it may as well be the last column that has no name.
    return (
        any(lasts)
        and separator == "\t"
        and not _COUNTER.search(top[0][0])
        and all(re.fullmatch(r"\d{1,9}", cell) for cell in firsts)
        and all(int(a) < int(b) for a, b in pairwise(firsts))
    )
