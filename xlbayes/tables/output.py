"""Tables as CSV, and for the terminal or a notebook."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import zip_longest
from textwrap import wrap
from typing import NamedTuple, TypeAlias

from xlbayes.numerals import in_full

Row: TypeAlias = Sequence[float | str]

_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,() -]*%?$|[\d.]+[eE][+-]?\d+$))")
_WIDTH = 120  # of a printed table
_NARROWEST = 18  # to which a column is wrapped; an interval fits it


class OtherTable(NamedTuple):
    """A result's table besides the main one, with the sentences that go wherever it does."""

    title: str
    rows: list[Row]  # under their header
    sentences: Sequence[str]
    printed: bool = True


class Below(str):
    """A figure too small to give, which is shown as "< limit". In a data frame it is the limit."""

    @classmethod
    def of(cls, limit: float) -> "Below":
        """The text for anything under this limit."""
        return cls(f"< {limit}")

    @property
    def limit(self) -> float:
        """The number in the text."""
        return float(self.removeprefix("< "))


def to_csv(rows: Iterable[Row], separator: str = ",", encoding: str = "utf-8-sig") -> bytes:
    """The default encoding is the one in which Excel shows accents rightly."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([_safe(value) for value in row] for row in rows)
    return text.getvalue().encode(encoding, "replace")


def _safe(value: float | str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return in_full(float(value)) if value == value else ""


def to_text(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns under their header. The widest are wrapped, so that lines fit a terminal."""
    columns = list(zip(*rows, strict=True))
    widths = [max(map(len, column)) for column in columns]
    narrowest = [
        min(max(*map(len, column[1:]), *map(len, column[0].split()), 1), _NARROWEST)
        for column in columns
    ]
    while sum(widths) + 2 * (len(widths) - 1) > _WIDTH and widths != narrowest:
        at = max(range(len(widths)), key=lambda at: widths[at] - narrowest[at])
        widths[at] -= 1
    lines = (
        line for row in rows for line in zip_longest(*map(_wrapped, row, widths), fillvalue="")
    )
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _wrapped(cell: str, width: int) -> list[str]:
    return [cell] if len(cell) <= width else wrap(cell, width)


def to_html(
    title: str, header: Sequence[str], meanings: Sequence[str], rows: Iterable[Sequence[str]]
) -> str:
    """A table whose headings show their meanings under the pointer."""
    named = zip(map(escape, header), map(escape, meanings), strict=True)
    head = "".join(f'<th title="{meaning}">{name}</th>' for name, meaning in named)
    cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
    body = "".join(f"<tr>{each}</tr>" for each in cells)
    return (
        f"<table><caption>{escape(title)}</caption><thead><tr>{head}</tr></thead>"
        f"<tbody>{body}</tbody></table>"
    )


def printable(text: str) -> str:
    """A user's text on one line, with nothing in it that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
