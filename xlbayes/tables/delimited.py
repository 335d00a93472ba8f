"""A table in delimited text: its separator, its header and its rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

import polars as pl

from xlbayes.files import MB
from xlbayes.tables import header, quotes
from xlbayes.tables.header import Body

_SEPARATORS = ";\t,|"  # a single column is read with the first, which keeps its decimal commas
_BLANK = re.compile(rf'[\s"{_SEPARATORS}]*+')
_DECLARED = re.compile(r'"?sep=([;\t,|])"?[;\t,|]*(?=\r?\n)', re.I)  # Excel's first line
_SPACED = re.compile(r'"[^"\n]*"(?: "[^"\n]*")+\r?\n')  # the header of R's write.table
_FENCE = re.compile(r"^```\w*(?=\s*$)", re.M)  # around a table that was copied from Markdown
_COUNTER = re.compile(r"(?:\b|_)(?:id|n[or]?|num|#)\b|trial|subj|partic|case|index|item|row", re.I)


def read(text: str, names: set[str]) -> tuple[str, Body | None]:
    """The separator, and the table if there is one."""
    if "\n" not in text:
        text = text.replace("\r", "\n")
    elif "\r" in text:
        text = text.replace("\r\r\n", "\r\n")  # as Python's csv module often writes on Windows
    if _is_fenced(text):
        text = _FENCE.sub("", text)
    separators = " " if _SPACED.match(text) else _SEPARATORS
    if declared := _DECLARED.match(text):
        separators, text = declared[1], text[declared.end() :]
    top = text[:MB]
    # Separators that the text lacks all split it alike, so the first of them will do.
    lacking = [each for each in separators if each not in top]
    headers = {
        each: header.find((_values(cells) for cells, _ in _records(top, each)), names)
        for each in separators
        if each not in lacking[1:]
    }
    separator, found = max(headers.items(), key=lambda each: each[1][:2])
    if not found.cells or _BLANK.fullmatch(text):
        return separator, None
    records = islice(_records(top, separator), found.at, None)
    start = list(islice(records, 3))  # the header, and any rows of labels
    labels = header.label_rows(found.cells, [_values(cells) for cells, _ in start[1:]])
    last, (_, end) = found.at + labels, start[labels]
    data = (cells for cells, _ in chain(start[labels + 1 :], records))
    cells, notes = found.cells, header.label_notes(labels)
    if _has_row_names(start[0][0], data, separator):
        cells = ["", *cells]
        notes.append("The header is one name short, so the first column was read as R's row names.")
    text, said = quotes.mend(text[end:], separator, len(cells), last + 2)
    text = separator.join(map(str, range(len(cells) + 1))) + "\n" + text
    rows = pl.scan_csv(
        text.encode(), separator=separator, infer_schema=False, truncate_ragged_lines=True
    )
    return separator, Body(cells, found.at + 1, last + 2, rows, notes + said)


def _is_fenced(text: str) -> bool:
    """Whether it opens with a fence or, as under a title, ends with a second one."""
    ends_in_fence = text[-100:].rstrip().endswith("\n```")
    return bool(_FENCE.match(text)) or (ends_in_fence and len(_FENCE.findall(text)) > 1)


def _records(top: str, separator: str) -> Iterator[tuple[list[quotes.Cell], int]]:
    """The first few, split only as they are wanted, each with where the next one starts."""
    records = islice(quotes.Splitter(top, separator).records(), header.SEARCHED + 2)
    for number, (cells, end) in enumerate(records):
        may_be_cut = len(top) == MB and end >= MB
        if number == 0 or not may_be_cut:
            yield cells, end


def _values(cells: list[quotes.Cell]) -> list[str]:
    return [cell.value for cell in cells]


def _has_row_names(
    names: list[quotes.Cell], records: Iterable[list[quotes.Cell]], separator: str
) -> bool:
    """Whether every row begins with a name for which the header has no cell, as R writes."""
    rows = []
    for row in (row for row in records if len(row) > 1):
        if len(row) != len(names) + 1:
            return False
        rows.append(row)
    if not any(row[-1].value for row in rows):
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
