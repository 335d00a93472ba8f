"""Charts and parts of charts that several sheets draw."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlbayes.engine import sdt_roc
from xlbayes.formula.expr import Num
from xlbayes.formula.special import normal_density, phi
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell
from xlbayes.workbook.chart import Axis, Chart, Data, Marker, Series, points, share
from xlbayes.workbook.dashboard import Dashboard

_PER_UNIT = 20  # points of a normal curve in one unit of its axis
_STEEP = 200  # the slope of a line that looks upright


class Bell(NamedTuple):
    """A normal curve, and its outcomes after a yes and after a no."""

    name: str | Cell
    mean: Num
    sd: Num
    yes: str
    no: str


def bells(
    board: Dashboard,
    title: str,
    axis: Axis,
    noise: Bell,
    signal: Bell,
    cut_name: str,
    beyond: Callable[[Num], Num],
) -> Chart:
    """Two normal curves on one fixed axis, shaded by outcome. `beyond(x)` is how far x lies past
    the cut: the answer is yes where it is above 0."""
    assert axis.low is not None
    assert axis.high is not None
    table = board.table(title, round((axis.high - axis.low) * _PER_UNIT) + 1)
    grid = axis.low + np.arange(table.rows) / _PER_UNIT
    x, labels = table.column("x", grid), table.column("Label", grid)
    labels.content = ["" if at % 1 else f"{at:g}" for at in grid]
    # The cut is a line so steep that only its crossing of the axis is in view.
    past = table.column(cut_name, _STEEP * beyond(x))
    yes = past > 1e-6  # a point on the cut is a no, however a program rounds
    tallest = board.step(None, normal_density(0, 0, np.minimum(noise.sd, signal.sd)))
    of_noise, of_signal = (
        table.column("Height", normal_density(x, bell.mean, bell.sd) / tallest)
        for bell in (noise, signal)
    )

    def area(name: str, height: Num, where: Num, colour: str, opacity: float) -> Series:
        inside = table.column(name, np.where(where, height, 0))
        return Series(labels, inside, name, colour, width=0, opacity=opacity, filled=True)

    return Chart(
        title,
        f"Two overlapping bell curves, shaded either side of the {cut_name.lower()}.",
        Axis(axis.title),
        replace(share("Relative likelihood"), high=1.1),
        [
            # The errors look as if in front: of the right answers, only what shows is stacked.
            area(signal.no, of_signal, ~yes, style.MISS, 0.6),
            area(noise.yes, of_noise, yes, style.FALSE_ALARM, 0.6),
            area(signal.yes, np.maximum(of_signal - of_noise, 0), yes, style.HIT, 0.25),
            area(noise.no, np.maximum(of_noise - of_signal, 0), ~yes, style.REJECTION, 0.25),
            Series(labels, of_noise, noise.name, style.REJECTION),
            Series(labels, of_signal, signal.name, style.HIT),
            Series(labels, past, cut_name, style.CHOSEN, 2.25),
        ],
    )


def mark(
    board: Dashboard, name: str, x: Num, y: Num, colour: str, marker: Marker = "circle"
) -> Series:
    """One marked point."""
    table = board.table(name)
    size = 8 if marker == "circle" else 11
    return points(table.column("x", x), table.column("y", y), name, colour, marker, size)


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


def z_roc_chart(board: Dashboard, series: Sequence[Series], reach: float | None = None) -> Chart:
    """The same on normal-deviate axes, where the model is a line. `reach` fixes the axes' ends."""
    ends = (None, None) if reach is None else (-reach, reach)
    return Chart(
        "z-ROC",
        "The ROC curve on z axes, where it is a line with a slope of 1/σ.",
        Axis("z(false-alarm rate)", *ends),
        Axis("z(hit rate)", *ends),
        [diagonal(board, "Chance", -(reach or 3), reach or 3), *series],
        square=True,
    )


def outcome_matrix(
    board: Dashboard,
    columns: tuple[str, str],
    rows: tuple[Num, Num],
    rates: Sequence[tuple[str | None, Num]],
) -> list[Cell]:
    """The four outcomes in their colours: each one's cell name and rate, in reading order."""

    def place(row: int, column: int, index: int) -> Cell:
        name, rate = rates[index]
        look = style.RESULT.tinted(style.OUTCOMES[index])
        return board.result_at(row, column, rate, look, name=name)

    board.heading("How often each outcome occurs")
    return board.matrix(columns, rows, place)
