"""Charts and parts of charts that several sheets draw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlbayes.engine import sdt_roc
from xlbayes.formula.expr import Num
from xlbayes.formula.special import normal_density, phi
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell
from xlbayes.workbook.chart import Axis, Chart, Data, Marker, Series, points, share
from xlbayes.workbook.dashboard import Dashboard, Workings

_REACH = 3.5  # standard deviations drawn either side of a mean
_STRIPES = 70


class Region(NamedTuple):
    """A shaded stretch under a normal curve."""

    name: str
    colour: str
    low: Num = None  # None for the end of the curve
    high: Num = None


class Bell(NamedTuple):
    """A normal curve and its regions."""

    title: str
    mean: Num
    sd: Num
    regions: Sequence[Region]


def bells(
    board: Dashboard, axis: str, cuts: Sequence[Num], cut_name: str, *both: Bell
) -> list[Chart]:
    """Two normal curves on the same scales, with their regions shaded and a line at each cut."""
    first, second = both
    frame = board.table("Shared scales and cuts", 2)
    end = frame.steps("End", 0, 1)
    low = np.minimum(np.minimum(*(b.mean - _REACH * b.sd for b in both)), cuts[0])
    high = np.maximum(np.maximum(*(b.mean + _REACH * b.sd for b in both)), cuts[-1])
    floor = Series(
        frame.column("x", np.where(end == 0, low, high)), frame.column("Floor", 0), width=0
    )
    height = frame.column(
        "Height", 1.15 * end * normal_density(0, 0, np.minimum(first.sd, second.sd))
    )
    lines = [
        Series(frame.column("Cut", cut), height, "" if index else cut_name, style.CHOSEN, 2)
        for index, cut in enumerate(cuts)
    ]
    return [
        Chart(
            bell.title,
            f"{bell.title}: a bell curve, shaded either side of the {cut_name.lower()}.",
            Axis(axis),
            Axis("Density", 0, number="0.0"),
            [*_bell(board, bell), *lines, floor],
        )
        for bell in both
    ]


def shading(board: Dashboard, title: str) -> tuple[Workings, Cell, Cell]:
    """A shaded area is one line that runs up and down between the axis and the curve. These are
    its table, how far across it is (0 to 1), and whether it is up (0 or 1)."""
    table = board.table(title, 2 * _STRIPES + 2)
    index = np.arange(table.rows)
    return (
        table,
        table.column("Across", index // 2 / _STRIPES),
        table.column("Up", (index + 1) // 2 % 2),
    )


def shade(x: Cell, y: Cell, name: str, colour: str) -> Series:
    """A translucent fill under a curve."""
    return Series(x, y, name, colour, width=3.75, opacity=0.55)


def _bell(board: Dashboard, bell: Bell) -> list[Series]:
    stripes, across, up = shading(board, f"{bell.title}: shading")
    left, right = bell.mean - _REACH * bell.sd, bell.mean + _REACH * bell.sd
    series = []
    for name, colour, low, high in bell.regions:
        start = left if low is None else np.clip(low, left, right)
        stop = right if high is None else np.clip(high, left, right)
        x = stripes.column(
            f"{name or 'Region'} x", np.minimum(start + across * (2 * _REACH) * bell.sd, stop)
        )
        y = stripes.column(f"{name or 'Region'} y", up * normal_density(x, bell.mean, bell.sd))
        series.append(shade(x, y, name, colour))
    curve = board.table(f"{bell.title}: curve", 57)
    x = curve.column("x", bell.mean + curve.steps("z", -_REACH, _REACH) * bell.sd)
    return [
        *series,
        Series(x, curve.column("Density", normal_density(x, bell.mean, bell.sd)), width=1.5),
    ]


def mark(
    board: Dashboard, name: str, x: Num, y: Num, colour: str, marker: Marker = "circle"
) -> Series:
    """One marked point."""
    table = board.table(name)
    return points(
        table.column("x", x),
        table.column("y", y),
        name,
        colour,
        marker,
        8 if marker == "circle" else 11,
    )


def diagonal(board: Dashboard, name: str, low: float = 0, high: float = 1) -> Series:
    """The line of chance."""
    ends = board.table(name, 2).steps("x and y", low, high)
    return Series(ends, ends, name, style.GREY, 1, dashed=True)


def roc_curve(board: Dashboard, dprime: Num, sigma: Num = None) -> tuple[Data, Data]:
    """The normal model's false-alarm and hit rates."""
    table = board.table("ROC curve", 67)
    # Even steps in z crowd the corners, where a steep curve bends.
    fa_rate = table.column("False alarms", [0, *phi(np.linspace(-4, 4, table.rows - 2)), 1])
    return fa_rate, table.column("Hits", sdt_roc(dprime, fa_rate, sigma))


def roc_chart(board: Dashboard, series: Sequence[Series], title: str = "ROC curve") -> Chart:
    """Hit rate against false-alarm rate."""
    return Chart(
        title,
        "Hit rate against false-alarm rate, above the diagonal of chance.",
        share("False-alarm rate"),
        share("Hit rate"),
        [diagonal(board, "Chance"), *series],
    )


def z_roc_chart(board: Dashboard, series: Sequence[Series]) -> Chart:
    """The same on normal-deviate axes, where the model is a line."""
    return Chart(
        "z-ROC",
        "The ROC curve on z axes, where it is a line with a slope of 1/σ.",
        Axis("z(false-alarm rate)"),
        Axis("z(hit rate)"),
        [diagonal(board, "Chance", -3, 3), *series],
    )


def outcome_matrix(
    board: Dashboard,
    columns: tuple[str, str],
    rows: tuple[str, str],
    rates: Sequence[tuple[str | None, Num]],
) -> list[Cell]:
    """The four outcomes in their colours: each one's cell name and rate, in reading order."""

    def place(row: int, column: int, index: int) -> Cell:
        name, rate = rates[index]
        look = style.RESULT.tinted(style.OUTCOMES[index])
        return board.result_at(row, column, rate, look, name=name)

    board.heading("How often each outcome occurs")
    return board.matrix(columns, rows, place)
