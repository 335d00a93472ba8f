"""The workbook of the ratings analysis."""

import numpy as np

from xlbayes.analysis.ratings.compute import RatingsResult
from xlbayes.analysis.ratings.figure import mean_curves_chart
from xlbayes.analysis.ratings.one_group import OneGroup
from xlbayes.analysis.results.answer import whole_report
from xlbayes.analysis.results.curves_plot import AVERAGED
from xlbayes.analysis.results.report import COMPUTED, fixed_page, has_room
from xlbayes.charts.detection import roc_chart, roc_curve, z_roc_chart
from xlbayes.engine.detection import z_roc
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import charted, if_error
from xlbayes.formula.special import z
from xlbayes.workbook import style
from xlbayes.workbook.chart import Series, points
from xlbayes.workbook.dashboard import SQUARE, STAGE, Dashboard, Stack
from xlbayes.workbook.page import Book


def report(found: RatingsResult) -> Book:
    """The workbook of a ratings analysis."""
    view = OneGroup(found, "Curves", "The observed points and the fitted model")
    _curves(view)
    criteria, sentences = found.other_tables["criteria"].rows, found.all_sentences
    pages = [view.results, view.board, view.counts]
    if has_room("criteria", len(criteria) - 1, sentences):
        lead = "Each is measured from the midpoint of the means, in noise standard deviations."
        pages.insert(2, fixed_page("Criteria", lead, criteria, found.groups.columns)[0])
    board = Dashboard("Mean curves", f"The participants' observed curves. {COMPUTED}")
    if chart := mean_curves_chart(board, found):
        board.note(AVERAGED, lines=4)
        board.show([chart], within=SQUARE)
        pages.insert(1, board)
        sentences.append(AVERAGED)
    return whole_report(found, "Signal detection in ratings", pages, sentences)


def _curves(view: OneGroup) -> None:
    board = view.board
    board.heading("Its fit")
    labels = {
        "mu": "Signal's mean",
        "sigma": "Signal's standard deviation",
        "da": "Sensitivity dₐ",
        "auc": "Area under the curve",
    }
    mu, sigma, *_ = (view.result(label, name) for name, label in labels.items())
    view.result("Area under the points", "auc_empirical")
    view.result("p, goodness of fit", "p_fit", style.ANY_SIZE)
    view.result("p, equal variance", "p_equal_variance", style.ANY_SIZE)
    view.trials_and_note()
    board.note(
        "The Counts sheet numbers the groups. A point with a rate of 0 or 1 has no place on the "
        "z-ROC.",
        lines=3,
    )

    observed = board.table("Observed points", len(view.noise))

    def rates(kind: str, counts: list[Num]) -> tuple[Stack, Stack]:
        """The share of trials at or above each rating but the lowest."""
        sums = observed.stack(f"{kind} trials, from the top").running_totals(reversed(counts))
        shares = [above / sums[-1] for above in sums[1:-1] or sums[1:]]
        return (
            observed.stack(f"{kind} rate", [if_error(share, np.nan) for share in shares]),
            observed.stack(f"{kind} z", [if_error(z(share), np.nan) for share in shares]),
        )

    (fa, z_fa), (hit, z_hit) = (rates("Noise", view.noise), rates("Signal", view.signal))
    model = board.table("The model")
    mu, sigma = (model.column(name, charted(c)) for name, c in [("mu", mu), ("sigma", sigma)])
    line = board.table("z-ROC", 2)
    ends = line.steps("z(F)", -3, 3)
    ordinary = [
        Series(*roc_curve(board, mu, sigma), "Fitted", style.BLUE),
        points(fa.whole, hit.whole, "Observed", style.CHOSEN, size=7),
    ]
    straight = [
        Series(ends, line.column("z(H)", z_roc(mu, ends, sigma)), "Fitted", style.BLUE),
        points(z_fa.whole, z_hit.whole, "Observed", style.CHOSEN, size=7),
    ]
    board.show(
        [roc_chart(board, ordinary), z_roc_chart(board, straight)], within=STAGE._replace(rows=23)
    )
