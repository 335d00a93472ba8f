"""Workbooks that carry a true value for every formula and chart.

openpyxl writes the file once. A copy with other inputs then costs only the arithmetic, the joining
and the zipping of what differs between copies.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter

import msgspec
import numpy as np
from numpy.typing import NDArray

from xlbayes.chunks import chunks
from xlbayes.errors import NA, NUM, VALUE
from xlbayes.formula.evaluate import Values
from xlbayes.formula.expr import Apply
from xlbayes.workbook.cell import Cell, Value
from xlbayes.workbook.page import Book
from xlbayes.workbook.slots import Slots
from xlbayes.workbook.text import as_xml
from xlbayes.workbook.values import CellValues, Copy
from xlbayes.workbook.zipping import PROPERTIES, zip_rest, zip_start

_ERROR = b"#N/A", b' t="e"'
_OPEN = b"\0"  # stands in a slot that differs between copies
AT_ONCE = 50  # copies computed together


class CompiledWorkbook:
    """A workbook laid out once, which `fill` turns into a file for any values of its fields."""

    def __init__(self, book: Book) -> None:
        self._slots = Slots(book)
        # The parts likeliest to differ go last, since copies share all before the first that does.
        personal = {
            f"xl/worksheets/sheet{number}.xml"
            for number, page in enumerate(book.pages, 1)
            if not page.inputs and any(cell.is_stored for cell in page.cells)
        }
        parts = self._slots.parts
        self._order = sorted(parts, key=lambda name: (name in personal, len(parts[name].slots) > 0))
        self._shared: _Shared | None = None

    def fill(self, copy: Copy) -> bytes:
        return next(self.fill_all([copy]))

    def fill_all(self, copies: Sequence[Copy]) -> Iterator[bytes]:
        if not copies:
            return
        names = {name for copy in copies for name in copy}
        varying = {name for name in names if _differs(name, copies)}
        fields = {name: copies[0][name] for name in names - varying}
        shared = self._shared
        if not shared or (shared.fields, shared.varying) != (fields, varying):
            shared = self._shared = _Shared(self._slots, self._order, copies[0], varying)
        for some in chunks(copies, AT_ONCE):
            yield from shared.files(some)


def _differs(name: str, copies: Sequence[Copy]) -> bool:
    first = copies[0].get(name)
    return isinstance(first, np.ndarray) or any(
        isinstance(value := copy.get(name), np.ndarray) or value != first for copy in copies
    )


class _Shared:
    """What is the same in copies that differ only in some fields, already written and zipped."""

    def __init__(
        self, slots: Slots, order: Sequence[str], copy: Copy, varying: Collection[str]
    ) -> None:
        self.varying = varying
        self.fields = {name: value for name, value in copy.items() if name not in varying}
        # With two copies, a cell has two values if it follows from a varying field, and else one.
        self._values = CellValues([copy, copy], varying)
        fixed: list[Cell] = []
        self._cells: list[Cell] = []
        for cell in slots.cells:
            (self._cells if len(self._values(cell)) > 1 else fixed).append(cell)
        texts = np.array([_OPEN] * 2 * slots.size, object)  # what each slot holds
        texts[_slots_of(slots, fixed)] = np.array(next(_fillings(fixed, self._values, 1)), object)
        still_open = _slots_of(slots, self._cells)
        places = np.full(2 * slots.size, -1)  # where each open slot is among a copy's fillings
        places[still_open] = range(len(still_open))

        def filled(name: str) -> bytes:
            return slots.parts[name].pattern % tuple(texts[slots.parts[name].slots])

        names = [name for name in order if name != PROPERTIES]
        wanted = [
            each[each >= 0].tolist() for each in (places[slots.parts[n].slots] for n in names)
        ]
        first_open = next((at for at, each in enumerate(wanted) if each), len(names))
        self._properties = filled(PROPERTIES)
        self._start = zip_start((name, filled(name)) for name in names[:first_open])
        #: The remaining parts. One with open slots is a pattern for %, and has a function that
        #: picks its own from a copy's fillings.
        self._rest = [
            (name, _as_pattern(filled(name)), itemgetter(*each))
            if each
            else (name, filled(name), None)
            for name, each in zip(names[first_open:], wanted[first_open:], strict=True)
        ]

    def files(self, copies: Sequence[Copy]) -> Iterator[bytes]:
        for fillings in _fillings(self._cells, self._values.for_copies(copies), len(copies)):
            parts = ((name, xml % own(fillings) if own else xml) for name, xml, own in self._rest)
            yield zip_rest(self._start, parts, self._properties)


def _as_pattern(xml: bytes) -> bytes:
    return xml.replace(b"%", b"%%").replace(_OPEN, b"%b")


def _slots_of(slots: Slots, cells: Sequence[Cell]) -> NDArray[np.intp]:
    """The slots of these cells' values, and then of their types."""
    starts = ((slots.start[cell.key], cell.rows) for cell in cells)
    values = np.fromiter(
        (at for start, rows in starts for at in range(start, start + rows)), np.intp
    )
    return np.append(values, values + slots.size)


def _fillings(cells: Sequence[Cell], evaluate: CellValues, copies: int) -> Iterator[list[bytes]]:
    """For each copy, the XML of these cells' values, and then of their types."""
    size = sum(cell.rows for cell in cells)
    numbers, start = np.zeros((copies, size)), 0
    columns = []  # of data, which are stored numbers
    others = []  # texts and other stored values that differ between the copies
    same: list[tuple[int, list[bytes]]] = []  # texts that these copies happen to share
    for cell in cells:
        values = evaluate(cell)
        if cell.is_stored and cell.rows > 1 and values.dtype == float:
            columns.append((start, values + 0.0))
        elif values.dtype == object or cell.is_stored or _is_logical(cell):
            rows = np.broadcast_to(values, (copies, cell.rows)).tolist()
            if rows.count(rows[0]) < copies:
                others.append((cell, start, rows))
            else:
                texts, types = zip(*(_as_stored(cell, value) for value in rows[0]), strict=True)
                same += [(start, list(texts)), (start + size, list(types))]
        else:
            numbers[:, start : start + cell.rows] = values
        start += cell.rows
    for index, row in enumerate(numbers + 0.0):
        fillings = _listed_numbers(row).split(b",")[:-1] + [b""] * size
        for slot in np.flatnonzero(np.isnan(row)).tolist():
            fillings[slot], fillings[slot + size] = _ERROR
        for start, written in same:
            fillings[start : start + len(written)] = written
        for start, values in columns:
            listed = b"<v>" + _listed_numbers(values[index]).replace(b",", b"</v>,<v>")
            fillings[start : start + values.shape[1]] = listed.split(b",")[:-1]
        for cell, start, rows in others:
            for slot, value in enumerate(rows[index], start):
                fillings[slot], fillings[slot + size] = _as_stored(cell, value)
        yield fillings


def _listed_numbers(numbers: Values) -> bytes:
    """Each with a comma after it, and whole ones with no decimal point."""
    listed = msgspec.json.encode(numbers.tolist())[1:-1]
    return (listed + b",").replace(b".0,", b",") if listed else b""


def _is_logical(cell: Cell) -> bool:
    return isinstance(cell.content, Apply) and cell.content.op.logical


@lru_cache(1000)
def _escaped(text: str) -> bytes:
    return as_xml(text).encode()


def _as_stored(cell: Cell, value: Value) -> tuple[bytes, bytes]:
    """A value as XML, and its type."""
    if isinstance(value, str):
        text = _escaped(value)
        if cell.is_spilled and value in (NA, NUM, VALUE):
            return text, b' t="e"'
        if not cell.is_stored:
            return text, b' t="str"'
        if not text:
            return b"", b""
        return b'<is><t xml:space="preserve">%b</t></is>' % text, b' t="inlineStr"'
    if value != value:
        return _ERROR
    if _is_logical(cell):
        return b"%d" % value, b' t="b"'
    number = msgspec.json.encode(float(value) + 0.0).removesuffix(b".0")
    return b"<v>%b</v>" % number if cell.is_stored else number, b""
