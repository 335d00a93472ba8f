"""Error bars and named categories, made of series so that every program draws them alike."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from xlbayes.formula.expr import Num
from xlbayes.workbook import style
from xlbayes.workbook.cell import Whole
from xlbayes.workbook.chart import Axis, Chart, Series
from xlbayes.workbook.dashboard import Dashboard


def error_bars(
    board: Dashboard, intervals: Iterable[tuple[Num, Num, Num]], colour: str = style.INK
) -> list[Series]:
    """An upright line for each (x, low, high), which may be numbers, NaN or formulas. Each is a
    series, of which Excel allows 255 in a chart."""
    table = board.table("Error bars")
    xs, ys = table.stack("x"), table.stack("Low and high")
    return [
        Series(
            Whole(xs.add(x), xs.add(x)), Whole(ys.add(low), ys.add(high)), colour=colour, width=1.5
        )
        for x, low, high in intervals
    ]


def by_category(board: Dashboard, chart: Chart, names: Sequence[str]) -> Chart:
    """The chart with `names` along its x axis, in place of the numbers 1, 2, 3 and so on."""
    table = board.table("Categories")
    xs, ys = table.stack("x"), table.stack("y")
    labels = [
        Series(xs.put(x), ys.put(0), name, width=0, is_category=True)
        for x, name in enumerate(names, 1)
    ]
    axis = Axis(chart.x.title, 0.5, len(names) + 0.5)
    return replace(chart, x=axis, series=[*chart.series, *labels])
