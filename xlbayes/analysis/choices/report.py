"""The workbook of the choices analysis."""

import numpy as np

from xlbayes.analysis.choices.compute import ChoicesResult, Problem
from xlbayes.analysis.choices.figure import COLOURS, curves_chart
from xlbayes.analysis.results.answer import whole_report
from xlbayes.analysis.results.means_plot import MOST_CHARTS
from xlbayes.analysis.results.report import COMPUTED, check_size, fixed_page
from xlbayes.charts.parts import by_category
from xlbayes.engine.learner_fits import FITTED_LEARNERS
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.page import Book, Page

_OF_CURVES = (
    "A learner's curve is its mean chance of a risky choice, given each person's fitted parameters "
    "and their own earlier choices and payoffs. Trials are counted within each {}."
)


def report(found: ChoicesResult) -> Book:
    """The workbook of an analysis of choices."""
    check_size(len(found.table))
    lead = "A learner is best for the people for whom it has the lowest BIC."
    learners, _ = fixed_page("Learners", lead, found.learners, found.groups.columns)
    results, _ = fixed_page("Results", COMPUTED, found.table, found.groups.columns)
    several = len(found.problems) > 1
    curves = [
        _problem(f"Curves {at}" if several else "Curves", found, problem)
        for at, problem in enumerate(found.problems[:MOST_CHARTS], 1)
    ]
    methods = [*found.all_sentences, _of_curves(found)]
    if len(found.problems) > MOST_CHARTS:
        methods.append(f"Curves are drawn for the first {MOST_CHARTS} problems only.")
    return whole_report(found, "Learners fitted to choices", [*curves, learners, results], methods)


def _of_curves(found: ChoicesResult) -> str:
    return _OF_CURVES.format("series" if found.afresh is None else "game")


def _problem(name: str, found: ChoicesResult, problem: Problem) -> Page:
    board = Dashboard(name, f"{problem.name or 'All participants'}. {COMPUTED}")
    board.groups = [problem.name] if problem.name else []
    best_for = found.best_for(problem)
    board.heading("Whom each learner fits best")
    shown = [value for best in best_for for value in (best, best / len(problem.members))]
    looks = style.DATUM.showing("General"), style.DATUM.showing("0%")
    board.matrix(
        ("People", "Share"),
        FITTED_LEARNERS,
        lambda row, column, at: board.put(row, column, shown[at], looks[at % 2]),
    )
    board.gap()
    board.note(
        "constant learns nothing. bayes takes the posterior mean payoff, hot-stove the average so "
        "far, and recency an average that favours recent payoffs.",
        lines=3,
    )
    board.note(_of_curves(found), lines=4)
    board.show([_counts(board, best_for), curves_chart(board, found, problem)], widths=[19, 29])
    return board


def _counts(board: Dashboard, best_for: list[float]) -> Chart:
    table = board.table("People best fitted", 2)
    stems = []
    for x, (learner, people) in enumerate(zip(FITTED_LEARNERS, best_for, strict=True), 1):
        ends = table.column("x", x), table.column(learner, [0, people])
        stems.append(Series(*ends, colour=COLOURS[x - 1], width=6))
    step = int(np.ceil((max(best_for) + 1) / 6))
    chart = Chart(
        "People best fitted",
        "How many people each learner fits best, by BIC.",
        Axis("Learner"),
        Axis("People", 0, step * (max(best_for) // step + 1), step),
        stems,
    )
    return by_category(board, chart, FITTED_LEARNERS)
