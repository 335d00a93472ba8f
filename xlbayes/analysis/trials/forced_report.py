"""The workbook of a forced-choice or sensory test."""

import numpy as np

from xlbayes.analysis.results.report import COMPUTED, check_size, finish, fixed_page
from xlbayes.analysis.trials.forced import ForcedChoiceResult, task_in_words
from xlbayes.charts.parts import by_category
from xlbayes.engine.forced_choice import Discrimination, protocol
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series, points
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.page import Book, Page

MOST_CHARTED = 12


def forced_report(found: ForcedChoiceResult) -> Book:
    """The chart, any panel's means, the results and the methods."""
    check_size(len(found.groups))
    test = "a difference" if found.panel.similar is None else "similarity"
    lead = f"p is one-sided, and tests for {test}. {COMPUTED}"
    pages = [fixed_page("Results", lead, found.table)[0]]
    if found.across:
        pages.insert(0, fixed_page("Panel", lead, found.panel_table)[0])
    title = task_in_words(found.panel.task).capitalize()
    return finish(found, title, [*pages, _shares(found, title)])


def _shares(found: ForcedChoiceResult, title: str) -> Page:
    header, *rows = found.panel_table if found.across else found.table
    factors, model = found.design.factor_names, protocol(found.panel.task)
    first = header.index(Discrimination._fields[0], len(factors))
    shown = [row for row in rows if row[first] == row[first]][:MOST_CHARTED]
    board = Dashboard("Share right", f"{title}. {COMPUTED}")
    whose = "the panel's mean share" if found.across else "a share"
    board.note(f"Each point is {whose} of right answers. A bar is its 95% interval.", lines=3)
    if len(rows) > MOST_CHARTED:
        board.note(f"The chart has the first {MOST_CHARTED} of {len(rows):,} rows.", lines=2)
    if not shown:
        return board
    ends = board.table("Lines", 2)
    across = ends.column("x", [0.5, len(shown) + 0.5])
    guess = ends.column("Chance", model.chance)
    series = [Series(across, guess, "chance", style.INK, 1, dashed=True)]
    if (similar := found.panel.similar) is not None:
        limit = ends.column("Limit", model.share(similar))
        series.append(Series(across, limit, f"{100 * similar:g}% can tell", style.ORANGE, 1.5))
    figures = np.array([row[first : first + 3] for row in shown], float)
    for x, (_, low, high) in enumerate(figures.tolist(), 1):
        if low == low:
            bar = ends.column("x", x), ends.column("Interval", [low, high])
            series.append(Series(*bar, colour=style.BLUE))
    table = board.table("Shares", len(shown))
    xs = table.column("x", np.arange(1.0, len(shown) + 1))
    series.append(points(xs, table.column("Share right", figures[:, 0]), "share right", style.BLUE))
    chart = Chart(
        "Share of right answers",
        "The share of right answers with its 95% interval, beside the chance of a right guess.",
        Axis(", ".join(factors) or title),
        Axis("Share right", 0, 1, 0.2, "0%"),
        series,
    )
    names = [", ".join(map(str, row[: len(factors)])) or "All" for row in shown]
    board.show([by_category(board, chart, names)])
    return board
