"""Tables as CSV, and for the terminal or a notebook."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple, TypeAlias

from xlbayes.numerals import in_full

Row: TypeAlias = Sequence[float | str]

_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,() -]*%?$|[\d.]+[eE][+-]?\d+$))")
_MOST_SHOWN = 30  # rows in a notebook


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


def to_text(rows: Sequence[Row]) -> str:
    """Aligned columns, with numbers to four decimals."""
    cells = [[rounded(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def to_html(table: Sequence[Row], title: str) -> str:
    """The header and first rows, rounded as for the terminal."""

    def line(row: Row, tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(rounded(cell))}</{tag}>' for cell in row)}</tr>"

    header, *rows = table
    if len(rows) > _MOST_SHOWN:
        title += f" (the first {_MOST_SHOWN} of {len(rows):,} rows)"
    body = "".join(line(row, "td") for row in rows[:_MOST_SHOWN])
    return (
        f"<table><caption>{escape(title)}</caption><thead>{line(header, 'th')}</thead>"
        f"<tbody>{body}</tbody></table>"
    )


def rounded(value: float | str) -> str:
    """A cell as it is shown, with a number to four decimals."""
    if isinstance(value, str):
        return "".join(sign if sign.isprintable() else " " for sign in value)
    if value != value:
        return "-"
    return (
        f"{value:.0f}"
        if isinstance(value, int)
        else f"{value:.4f}"
        if not 0 < abs(value) < 1e-4
        else f"{value:.1e}"
    )
