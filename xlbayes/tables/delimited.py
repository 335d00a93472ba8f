"""A table in delimited text: its separator, its header and its rows."""

import re
from itertools import islice, pairwise
from typing import NamedTuple

import polars as pl

from xlbayes.files import MB
from xlbayes.tables import header, quotes
from xlbayes.tables.header import Body, Header

_SEPARATORS = ";\t,|"  # a single column is read with the first, which keeps its decimal commas
_BLANK = re.compile(rf'[\s"{_SEPARATORS}]*+')
_DECLARED = re.compile(r'"?sep=([;\t,|])"?[;\t,|]*(?=\r?\n)', re.I)  # Excel's first line
_SPACED = re.compile(r'"[^"\n]*"(?: "[^"\n]*")+\r?\n')  # the header of R's write.table
_COUNTER = re.compile(r"(?:\b|_)(?:id|n[or]?|num|#)\b|trial|subj|partic|case|index|item|row", re.I)


class _Start(NamedTuple):
    """The first records, as one separator splits them."""

    separator: str
    records: list[list[quotes.Cell]]
    ends: list[int]
    header: Header


def read(text: str, names: set[str]) -> tuple[str, Body | None]:
    """The separator, and the table if there is one."""
    if "\n" not in text:
        text = text.replace("\r", "\n")
    elif "\r" in text:
        text = text.replace("\r\r\n", "\r\n")  # as Python's csv module often writes on Windows
    separators = " " if _SPACED.match(text) else _SEPARATORS
    if declared := _DECLARED.match(text):
        separators, text = declared[1], text[declared.end() :]
    separator, records, ends, found = max(
        (_start(text[:MB], each, names) for each in separators), key=lambda each: each.header[:2]
    )
    if not found.cells or _BLANK.fullmatch(text):
        return separator, None
    under = [[cell.value for cell in record] for record in records[found.at + 1 :]]
    labels = header.label_rows(found.cells, under)
    last = found.at + labels
    cells, notes = found.cells, header.label_notes(labels)
    if _has_row_names(records[found.at], records[last + 1 :], separator):
        cells = ["", *cells]
        notes.append("The header is one name short, so the first column was read as R's row names.")
    text, said = quotes.mend(text[ends[last] :], separator, len(cells), last + 2)
    text = separator.join(map(str, range(len(cells) + 1))) + "\n" + text
    rows = pl.scan_csv(
        text.encode(), separator=separator, infer_schema=False, truncate_ragged_lines=True
    )
    return separator, Body(cells, found.at + 1, last + 2, rows, notes + said)


def _start(text: str, separator: str, names: set[str]) -> _Start:
    found = list(islice(quotes.Splitter(text, separator).records(), header.SEARCHED + 2))
    if len(text) == MB and len(found) > 1:
        found.pop()  # it may be cut short
    records = [cells for cells, _ in found]
    rows = [[cell.value for cell in cells] for cells in records]
    return _Start(separator, records, [end for _, end in found], header.find(rows, names))


def _has_row_names(names: list[quotes.Cell], rows: list[list[quotes.Cell]], separator: str) -> bool:
    """Whether every row begins with a name for which the header has no cell, as R writes."""
    rows = [row for row in rows if len(row) > 1]
    if {len(row) for row in rows} != {len(names) + 1} or not any(row[-1].value for row in rows):
        return False
    firsts = [row[0] for row in rows]
    if all(cell.quoted for cell in names + firsts):
        return len({cell.value for cell in firsts}) == len(firsts)
    # Without R's quotes, it may as well be the last column that has no name.
    return (
        separator == "\t"
        and not _COUNTER.search(names[0].value)
        and all(re.fullmatch(r"\d{1,9}", cell.value) for cell in firsts)
        and all(int(a.value) < int(b.value) for a, b in pairwise(firsts))
    )
