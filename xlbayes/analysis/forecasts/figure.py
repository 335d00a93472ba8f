"""The main figure of the forecasts analysis: the reliability diagram."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlbayes.analysis.forecasts.compute import ForecastsResult
from xlbayes.charts.detection import diagonal
from xlbayes.engine.consistency import Band
from xlbayes.engine.forecasts import Calibration, TrackRecords
from xlbayes.workbook import style
from xlbayes.workbook.chart import Chart, Series, points, share
from xlbayes.workbook.dashboard import Dashboard

_MOST = len(style.SERIES)


class Record(NamedTuple):
    """One curve of a diagram."""

    name: str
    steps: Calibration
    band: Band | None = None


def main_chart(board: Dashboard, found: ForecastsResult) -> Chart | None:
    """A curve for each forecast and group. People are pooled, and so are too many groups."""
    groups, design = found.groups, found.design
    if len(groups) == 1:
        records, words = records_of(found, 0), [groups.name(0)] if groups.columns else []
    else:
        apart = design.factors
        conditions = {tuple(key[at] for at in apart) for key in groups.keys}
        if len(conditions) * len(found.forecasts) > _MOST:
            apart = []
        records = _pooled(found, apart)
        pooled = [name for at, name in enumerate(groups.columns) if at not in apart]
        words = [f"pooled over {' and '.join(pooled)}"] if pooled else []
    if len(records) > _MOST:
        words.append(f"first {_MOST} of {len(records):,} forecasts")
    board.groups = [", ".join(words)] if words else []
    return diagram(board, records[:_MOST])


def records_of(found: ForecastsResult, group: int) -> list[Record]:
    """A curve for each forecast, in one group."""
    return [
        Record(each.name, _steps(records, group), found.bands.get((group, each.name)))
        for each, records in zip(found.forecasts, found.records, strict=True)
    ]


def _steps(records: TrackRecords, group: int) -> Calibration:
    owners, steps = records.calibration
    return Calibration._make(field[owners == group] for field in steps)


def _pooled(found: ForecastsResult, apart: list[int]) -> list[Record]:
    """A curve for each forecast and each value of these columns, pooled over the others."""
    groups, cases = found.groups, found.dependence.cases
    named = [[f"{groups.columns[at]}: {key[at]}" for at in apart] for key in groups.keys]
    pools = groups.over([at for at in range(len(groups.columns)) if at not in apart])
    firsts, records = np.unique(pools, return_index=True)[1], []
    for each in found.forecasts:
        own = cases.only(made := ~np.isnan(each.values))
        pooled = TrackRecords(
            each.values[made], found.happened[made], pools[own.groups], len(firsts), own.counts
        )
        name = [each.name] if len(found.forecasts) > 1 or not apart else []
        records += [
            Record(", ".join([*name, *named[first]]), _steps(pooled, pool))
            for pool, first in enumerate(firsts)
        ]
    return records


def diagram(board: Dashboard, records: Sequence[Record]) -> Chart:
    """How often the event followed each forecast."""
    series, said = [diagonal(board, "Perfect calibration")], []
    for (name, steps, band), colour in zip(records, style.SERIES, strict=False):
        if not len(rates := steps.event_rate):
            continue
        if band:
            edges = board.table("Its 95% consistency band", len(band.forecast))
            x = edges.column("Forecast", band.forecast)
            low, high = edges.column("Low", band.low), edges.column("High", band.high)
            label = "95% band if calibrated" if len(series) == 1 else ""
            series += [
                Series(x, y, named, colour, width=1, dashed=True, opacity=0.5)
                for y, named in [(low, label), (high, "")]
            ]
        line = board.table(name, 2 * len(rates))
        x = line.column("Forecast", np.ravel([steps.lowest, steps.highest], "F"))
        y = line.column("Event rate", rates.repeat(2))
        dots = board.table("Its steps", len(rates))
        means = dots.column("Mean forecast", steps.mean_forecast)
        series += [
            Series(x, y, name, colour),
            points(means, dots.column("Event rate", rates), "", colour, size=6),
        ]
        said.append(
            f" For {name}, it rose from {rates[0]:.0%} after the lowest forecasts to "
            f"{rates[-1]:.0%} after the highest."
            if len(rates) > 1
            else f" For {name}, it was {rates[0]:.0%}, and did not rise with the forecast."
        )
    return Chart(
        "Reliability diagram",
        "How often the event followed each forecast, beside the diagonal of perfect calibration."
        + "".join(said),
        share("Forecast probability"),
        share("How often the event happened"),
        series,
    )
