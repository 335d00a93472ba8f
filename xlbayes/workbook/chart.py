"""What a chart shows. It is a scatter chart, which all programs draw alike, unless it has areas.

The workbook and the images are both drawn from this. For error bars and for named categories along
x, use `error_bars` and `by_category` in `charts.parts`. To have an image drawn for each group, set
`Page.groups`.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from xlbayes.workbook.cell import Cell, Whole
from xlbayes.workbook.style import INK

Data: TypeAlias = Cell | Whole
Marker: TypeAlias = Literal["circle", "diamond", "square", "triangle"]


@dataclass(frozen=True)
class Axis:
    """An axis. Ends that are left out follow the data."""

    title: str  # an axis without one is not shown
    low: float | None = None
    high: float | None = None
    step: float | None = None
    number: str = "General"


@dataclass(frozen=True)
class Series:
    """A line, some markers, both, or an area."""

    x: Data
    y: Data
    name: str | Cell = ""  # a series without one stays out of the legend
    colour: str = INK
    width: float = 2  # of the line, in points; 0 for none
    dashed: bool = False
    opacity: float = 1
    marker: Marker | None = None
    size: int = 9
    #: Whether it is an area, stacked on the areas before it. Areas come first in their chart, and
    #: all its series then share one `x`: the labels of evenly spaced points, blank between ticks.
    filled: bool = False
    #: Whether it is no data, but a name to be written under the x axis at its one `x`.
    is_category: bool = False


@dataclass(frozen=True)
class Chart:
    """Series on two axes."""

    title: str
    description: str  # the alt text
    x: Axis
    y: Axis
    series: list[Series]
    #: Whether an image gives both axes one range and one length. Equal fixed ends imply it.
    square: bool = False


def points(
    x: Data, y: Data, name: str | Cell, colour: str, marker: Marker = "circle", size: int = 9
) -> Series:
    """Markers with no line between them."""
    return Series(x, y, name, colour, width=0, marker=marker, size=size)


def share(title: str) -> Axis:
    """An axis from 0 to 1."""
    return Axis(title, 0, 1, 0.2, "0.0")
