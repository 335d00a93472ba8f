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
    """Aligned columns under their header, in lines that fit a terminal.

    The widest are wrapped. Those that still do not fit follow below, beside the first ones again.
    """
    columns = list(zip(*rows, strict=True))
    widths = [max(map(len, column)) for column in columns]
    least = [
        min(max(map(len, [*cells, *name.split()]), default=0), _NARROWEST)
        for name, *cells in columns
    ]
    if _span(least) > _WIDTH:
        fitting = max(n for n in range(len(least)) if _span(least[:n]) <= _WIDTH)
        keys = _naming(rows, max(n for n in range(fitting) if _span(least[:n]) <= _WIDTH // 2))
        rest = [[*row[:keys], *row[fitting:]] for row in rows]
        return f"{to_text([row[:fitting] for row in rows])}\n\n{to_text(rest)}"
    while _span(widths) > _WIDTH:
        widths[max(range(len(widths)), key=lambda at: widths[at] - least[at])] -= 1
    lines = (
        line for row in rows for line in zip_longest(*map(_wrapped, row, widths), fillvalue="")
    )
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + 2 * (len(widths) - 1)


def _naming(rows: Sequence[Sequence[str]], most: int) -> int:
    """How many of the first columns tell the rows apart."""
    enough = (n for n in range(1, most) if len({tuple(row[:n]) for row in rows}) == len(rows))
    return next(enough, most)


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
