"""A chart of estimates with their intervals, one for each row of a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.labels import label, limits
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.results.rounding import two_decimals
from xlbayes.catalog.arguments import Floats
from xlbayes.charts.parts import by_category, error_bars
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series, points
from xlbayes.workbook.dashboard import Dashboard

MOST_NAMED, MOST_BARS, MOST_POINTS = 24, 60, 500
_MOST_SPOKEN = 12


def columns_of(result: Result, *names: str) -> Floats:
    """These columns of the results, as numbers."""
    header, *rows = result.table
    places = [header.index(name, len(result.groups.columns)) for name in names]
    return np.array([[row[at] for at in places] for row in rows], float)


def axis_of(measure: str) -> Axis:
    """A lone symbol would be hard to read on its side, so it has a word before it."""
    return Axis("Sensitivity " * (measure in ("dprime", "da")) + label(measure).text)


def evenly(values: Floats) -> NDArray[np.intp]:
    """The places of all these values, or of `MOST_POINTS` at even ranks, with both extremes."""
    if len(values) <= MOST_POINTS:
        return np.arange(len(values))
    return np.take(values.argsort(), np.linspace(0, len(values) - 1, MOST_POINTS, dtype=np.intp))


def spoken(
    names: Sequence[str], figures: Sequence[Sequence[float]] | Floats, what: str = "Values"
) -> str:
    """A sentence for alt text, from each estimate and the ends of its interval."""
    if len(names) > _MOST_SPOKEN:
        estimates = np.asarray(figures)[:, 0]
        least, most = two_decimals(estimates.min()), two_decimals(estimates.max())
        return f"{what} run from {least} to {most}."
    parts = []
    for name, (estimate, *ends) in zip(names, figures, strict=True):
        interval = f" ({' to '.join(map(two_decimals, ends))})" if np.isfinite(ends).all() else ""
        parts.append(f"{two_decimals(estimate)}{interval} for {name}")
    return f"{what}: {'; '.join(parts)}."


def intervals_at(
    xs: Iterable[float], figures: Iterable[Iterable[float]]
) -> list[tuple[float, float, float]]:
    """The place and limits of each estimate that has both limits."""
    rows = zip(xs, figures, strict=True)
    return [(x, low, high) for x, (_, low, high) in rows if np.isfinite([low, high]).all()]


def rows_chart(board: Dashboard, result: Result, measure: str, apart: int = 0) -> Chart | None:
    """A measure in each row of the results, named by its group and `apart` more columns."""
    width = len(result.groups.columns) + apart
    columns, *keys = (list(map(str, row[:width])) for row in result.table)
    figures, axis = columns_of(result, measure, *limits(measure)), axis_of(measure)
    return estimates_chart(board, axis.title, axis, columns, keys, figures)


def estimates_chart(
    board: Dashboard,
    title: str,
    axis: Axis,
    columns: Sequence[str],
    keys: Sequence[Sequence[str]],
    figures: Floats,
) -> Chart | None:
    """Each key's estimate, low and high. Too many to name are put in order of size."""
    known = np.isfinite(figures[:, 0])
    if not known.any():
        return None
    names = [", ".join(key) or "All rows" for key, has in zip(keys, known, strict=True) if has]
    figures, each = figures[known], " × ".join(columns)
    said, is_named = spoken(names, figures), len(names) <= MOST_NAMED
    if not is_named:
        figures = figures[figures[:, 0].argsort()]
    xs, shown = np.arange(1.0, len(figures) + 1), evenly(figures[:, 0])
    bars = intervals_at(xs, figures) if len(xs) <= MOST_BARS else []
    table = board.table(axis.title, len(shown))
    centres = table.column("x", xs[shown]), table.column("Estimate", figures[shown, 0])
    name = "Estimate and 95% CI" if bars else "Estimate"
    chart = Chart(
        title,
        f"{name}{f', for each {each}' if each else ''}"
        f"{'' if is_named else ', from lowest to highest'}. {said}",
        Axis(each) if is_named else Axis(f"Rank of each {each}", 0, len(xs) + 1, number="0"),
        axis,
        [
            *error_bars(board, bars, style.BLUE if is_named else style.SKY),
            points(*centres, name, style.BLUE, size=8 if is_named else 5),
        ],
    )
    return by_category(board, chart, names) if is_named else chart


def with_level(
    board: Dashboard, chart: Chart | None, level: float, name: str, colour: str = style.GREY
) -> Chart | None:
    """The chart with a line across it, such as that of chance."""
    if chart is None:
        return None
    table = board.table(name, 2)
    ends = table.column("x", [chart.x.low, chart.x.high]), table.column("y", level)
    line = Series(*ends, name, colour, 1, dashed=True)
    data = [each for each in chart.series if not each.is_category]
    return replace(chart, series=[*data, line, *chart.series[len(data) :]])
