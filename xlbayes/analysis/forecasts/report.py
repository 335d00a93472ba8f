"""The workbook of the forecasts analysis."""

from itertools import islice, product

from xlbayes.analysis.forecasts.compute import ForecastsResult
from xlbayes.analysis.forecasts.figure import diagram, records_of
from xlbayes.analysis.forecasts.updating import updating_page
from xlbayes.analysis.results.answer import whole_report
from xlbayes.analysis.results.means_plot import MOST_CHARTS
from xlbayes.analysis.results.report import COMPUTED, check_size, fixed_page, has_room
from xlbayes.workbook import style
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book, Page

_CURVES = len(style.SERIES)  # in one diagram


def report(found: ForecastsResult) -> Book:
    """The workbook: scores, diagrams, a prior to update, and the other tables."""
    check_size(len(found.table) - 1)
    methods = found.all_sentences
    wanted = product(range(len(found.groups)), range(0, len(found.forecasts), _CURVES))
    diagrams = list(islice(wanted, MOST_CHARTS))
    if next(wanted, None):
        methods.append(f"Only the first {MOST_CHARTS} reliability diagrams are drawn.")
    lead = f"Lower is better for the Brier score, miscalibration and the log score. {COMPUTED}"
    pages: list[Page] = [fixed_page("Results", lead, found.table, found.groups.columns)[0]]
    if has_room("comparisons", len(found.comparisons) - 1, methods):
        lead = "A's Brier score less B's, on the cases that have both. Below 0, A was better."
        pages.append(fixed_page("Comparisons", lead, found.comparisons, found.groups.columns)[0])
    pages.append(updating_page(found))
    if has_room("reliability", len(found.reliability) - 1, methods):
        lead = "Each range of forecasts, and how often the event followed."
        pages.append(fixed_page("Reliability", lead, found.reliability, found.groups.columns)[0])
    for number, (group, first) in enumerate(diagrams, 1):
        name = f"Diagram {number}" if len(diagrams) > 1 else "Diagram"
        pages.append(_diagram(name, found, group, slice(first, first + _CURVES)))
    return whole_report(found, "Probability forecasts", pages, methods)


def _diagram(name: str, found: ForecastsResult, group: int, shown: slice) -> Page:
    board = Dashboard(name, f"{found.groups.name(group)}. {COMPUTED}")
    if found.groups.columns:
        board.groups = [found.groups.name(group)]
    board.each_person = found.has_own_figures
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
    board.show([diagram(board, records_of(found, group)[shown])], within=SQUARE)
    return board
