"""How far a sheet's cells reach, found before the reader sets aside room for all of them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from xlbayes.errors import InputError
from xlbayes.tables.addresses import address, column_number

MAX_CELLS = 50_000_000  # from A1 to the furthest cell
SMALL = 1_000_000  # cells: up to here, empty space costs too little to matter
_SPARSEST = 50  # cells spanned for each that is filled
_NARROWEST = 10  # an empty row costs about as much as this many cells


class Merge(NamedTuple):
    """Merged cells, counted from 0, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int


class Extent:
    """The lowest and the rightmost of a sheet's filled cells, counted from 1."""

    def __init__(self, cells: Iterable[tuple[int, int]] = ()) -> None:
        self.lowest = self.rightmost = (0, 0)
        self.filled = 0
        for row, column in cells:
            self.add(row, column)

    def add(self, row: int, column: int, count: int = 1) -> None:
        self.filled += count
        self.lowest = max(self.lowest, (row, column))
        if column >= self.rightmost[1]:
            self.rightmost = (row, column)

    def check(self, sheet: str) -> None:
        """Refuse a sheet that is too large, or nearly all empty space."""
        rows, columns = self.lowest[0], self.rightmost[1]
        limit = min(MAX_CELLS, max(SMALL, _SPARSEST * self.filled))
        if rows * max(columns, _NARROWEST) > limit:
            cells = " and ".join(dict.fromkeys([address(*self.lowest), address(*self.rightmost)]))
            raise InputError(
                f"Its sheet {sheet} spans more than can be read: it reaches {cells}. Delete any "
                "stray cell far from the table, even one that looks empty, or save it as CSV."
            )


def of_xlsx(xml: bytes) -> Extent:
    """The extent of a worksheet part, or an empty one where a glance shows that it is harmless."""
    columns = max(map(column_number, {b"Z", *re.findall(rb' r="([A-Z]{2,3})\d', xml)}))
    rows = max(map(int, re.findall(rb'row [^>]*?r="(\d{1,12})"', xml)), default=MAX_CELLS)
    if rows * columns <= min(MAX_CELLS, max(SMALL, len(xml))):
        return Extent()
    filled = re.finditer(rb' r="([A-Z]{1,3})(\d{1,12})"[^<>]*(?<!/)><(?!/)', xml)
    return Extent((int(cell[2]), column_number(cell[1])) for cell in filled)
