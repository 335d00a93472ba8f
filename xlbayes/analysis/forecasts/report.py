"""The workbook of the forecasts analysis."""

from itertools import islice, product

import numpy as np

from xlbayes.analysis.forecasts.compute import ForecastsResult
from xlbayes.analysis.forecasts.updating import updating_page
from xlbayes.analysis.results.report import COMPUTED, check_size, finish, fixed_page
from xlbayes.charts.detection import diagonal
from xlbayes.workbook import style
from xlbayes.workbook.chart import Chart, Series, points, share
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book, Page

MOST_DIAGRAMS = 24
_CURVES = len(style.SERIES)  # in one diagram


def report(found: ForecastsResult) -> Book:
    """The workbook: scores, diagrams, a prior to update, and the other tables."""
    for table in (found.table, found.reliability, found.comparisons):
        check_size(len(table) - 1)
    methods = found.all_sentences
    wanted = product(range(len(found.groups)), range(0, len(found.forecasts), _CURVES))
    diagrams = list(islice(wanted, MOST_DIAGRAMS))
    if next(wanted, None):
        methods.append(f"Only the first {MOST_DIAGRAMS} reliability diagrams are drawn.")
    lead = f"Lower is better for brier, miscalibration and log_score. {COMPUTED}"
    pages: list[Page] = [fixed_page("Results", lead, found.table)[0]]
    if len(found.comparisons) > 1:
        lead = "brier_a less brier_b, on the cases that have both forecasts. Below 0, a was better."
        pages.append(fixed_page("Comparisons", lead, found.comparisons)[0])
    lead = "Each range of forecasts, and how often the event followed."
    pages += [updating_page(found), fixed_page("Reliability", lead, found.reliability)[0]]
    for number, (group, first) in enumerate(diagrams, 1):
        name = f"Diagram {number}" if len(diagrams) > 1 else "Diagram"
        pages.append(_diagram(name, found, group, slice(first, first + _CURVES)))
    return finish(found, "Probability forecasts", pages, methods)


def _diagram(name: str, found: ForecastsResult, group: int, shown: slice) -> Page:
    board = Dashboard(name, f"{found.groups.name(group)}. {COMPUTED}")
    if found.groups.columns:
        board.groups = [found.groups.name(group)]
    board.heading("How to read it")
    board.note(
        f"The event is that {found.event}. A curve shows how often it followed each forecast, and "
        "a dot marks each step's mean forecast.",
        lines=3,
    )
    board.note(
        "On the diagonal, forecasts mean what they say. Below it they were too high, and above it "
        "too low. At each forecast, a calibrated forecaster's curve would lie between the "
        "thin dashed lines 95% of the time.",
        lines=5,
    )
    series = [diagonal(board, "Perfect calibration")]
    for forecast, records, colour in zip(
        found.forecasts[shown], found.records[shown], style.SERIES, strict=False
    ):
        owners, steps = records.calibration
        if not (own := owners == group).any():
            continue
        if band := found.bands.get((group, forecast.name)):
            edges = board.table("Its 95% consistency band", len(band.forecast))
            x = edges.column("Forecast", band.forecast)
            low, high = edges.column("Low", band.low), edges.column("High", band.high)
            label = "95% band if calibrated" if len(series) == 1 else ""
            series += [
                Series(x, y, named, colour, width=1, dashed=True, opacity=0.6)
                for y, named in [(low, label), (high, "")]
            ]
        rates = steps.event_rate[own]
        line = board.table(forecast.name, 2 * len(rates))
        x = line.column("Forecast", np.ravel([steps.lowest[own], steps.highest[own]], "F"))
        y = line.column("Event rate", rates.repeat(2))
        dots = board.table("Its steps", len(rates))
        means = dots.column("Mean forecast", steps.mean_forecast[own])
        series += [
            Series(x, y, f"forecast: {forecast.name}", colour),
            points(means, dots.column("Event rate", rates), "", colour, size=6),
        ]
    chart = Chart(
        "Reliability diagram",
        "How often the event followed each forecast, beside the diagonal of perfect calibration.",
        share("Forecast probability"),
        share("How often the event happened"),
        series,
    )
    board.show([chart], within=SQUARE)
    return board
