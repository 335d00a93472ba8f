"""The cells that let a scroll bar drive an input.

A scroll bar writes its position, a whole number, into one cell. The input holds the exact value
that the workbook was built with until the bar leaves the position nearest to it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from xlbayes.catalog import Domain
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.sheet import first_of, if_error, is_number, rounded
from xlbayes.workbook.cell import Cell, Content, Field
from xlbayes.workbook.page import Box, ScrollBar

#: The headers of the workings that `connect` fills, from left to right.
COLUMNS = ["Built with", "Scale", "Nearest position", "Position", "Value", "Named", "Note"]


def connect(
    cell: Cell, box: Box, columns: Sequence[Callable[[Content], Cell]]
) -> tuple[ScrollBar, Cell]:
    """Make an input follow a scroll bar. Also gives the note for when it no longer does."""
    field, free = cell.content, iter(columns)

    def put(content: Content) -> Cell:
        return next(free)(content)

    assert isinstance(field, Field)
    assert field.domain
    low, high, step = field.slider or _default_range(field.domain)
    steps = round((high - low) / step)
    start = put(replace(field, domain=None))
    scale = put(_scale(start, max(-low, high), field.domain))
    nearest = np.clip(rounded((start / scale - low) / step, 0), 0, steps)
    start_position = put(IF(is_number(start), nearest, 0))
    position = put(start_position)
    position.is_stored = True
    dragged = np.clip(
        rounded(scale * (low + np.minimum(position, steps) * step), 10), *_ends(field.domain, step)
    )
    value = put(put(IF(position == start_position, IF(start == "", "", start), dragged)))
    value.name = f"{field.name}_slider"
    cell.content, cell.is_stored = value, False
    words = f"{field.name} was typed, so its slider is off. To turn it on, type ={value.name}. "
    note = put(IF(if_error(cell == value, False), "", words))
    return ScrollBar(box, position, start_position, steps, field.label), note


def _ends(domain: Domain, step: float) -> tuple[float, float]:
    inset = step if domain.strict else 0
    return max(domain.low + inset, -1e15), min(domain.high - inset, 1e15)


def _default_range(domain: Domain) -> tuple[float, float, float]:
    """A few hundred round steps across the whole domain."""
    step = 10.0 ** math.floor(math.log10((domain.high - domain.low) / 50))
    step = max(step, 1) if domain.whole else step
    return *_ends(domain, step), step


def _scale(start: Cell, reach: float, domain: Domain) -> Num:
    """The power of ten by which the range must widen to take in the starting value."""
    widest = min(max(-domain.low, domain.high), 1e9)
    powers = [10**n for n in range(10) if reach * 10**n < widest]
    cases = [(abs(start) > reach * power, 10 * power) for power in reversed(powers)]
    return IF(is_number(start), first_of(*cases, otherwise=1), 1) if cases else 1
