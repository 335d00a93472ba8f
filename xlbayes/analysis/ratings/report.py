"""The workbook of the ratings analysis."""

import numpy as np

from xlbayes.analysis.ratings.compute import RatingsResult
from xlbayes.analysis.report import COMPUTED, check_size, finish, fixed_page
from xlbayes.catalog import Domain
from xlbayes.charts.detection import roc_chart, roc_curve, z_roc_chart
from xlbayes.engine.detection import z_roc
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import charted, if_error, index
from xlbayes.formula.special import z
from xlbayes.tables.output import Row
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Series, points
from xlbayes.workbook.dashboard import STAGE, Dashboard, Stack
from xlbayes.workbook.page import Book


def report(found: RatingsResult) -> Book:
    """The workbook of a ratings analysis."""
    groups = found.groups
    check_size(len(groups) * max(1, len(found.categories) // 10))
    results, fits = fixed_page("Results", COMPUTED, found.table)
    table: list[Row] = [
        [
            "number",
            "group",
            *(f"{kind}: {name}" for kind in ("noise", "signal") for name in found.categories),
        ]
    ]
    table += [
        [at + 1, groups.name(at), *both.ravel().tolist()] for at, both in enumerate(found.counts)
    ]
    counts, columns = fixed_page(
        "Counts", "Trials with each rating, from surest noise to surest signal.", table
    )
    pages = [results, _curves(len(groups), fits, list(columns.values())[1:]), counts]
    return finish(found, "Signal detection in ratings", pages)


def _curves(groups: int, fits: dict[str, Cell], counts: list[Cell]) -> Dashboard:
    board = Dashboard(
        "Curves", "The observed points and the fitted model, for one group at a time."
    )
    board.heading("Choose a group")
    chosen = board.input(
        Field("group", 1, f"Its number, 1 to {groups:,}", Domain(1, groups, whole=True))
    )

    def of_chosen(column: Cell) -> Num:
        return index(Whole(column), chosen)

    board.sentence(of_chosen(counts[0]))
    board.heading("Its fit")
    labels = {
        "mu": "Signal's mean",
        "sigma": "Signal's standard deviation",
        "da": "Sensitivity da",
        "auc": "Area under the curve",
    }
    mu, sigma, *_ = (
        board.result(label, of_chosen(fits[name]), name) for name, label in labels.items()
    )
    for kind in ("noise", "signal"):
        board.result(
            f"{kind.title()} trials", of_chosen(fits[f"{kind}_trials"]), number=style.WHOLE
        )
    board.gap()
    board.note(
        "The Counts sheet numbers the groups. A point with a rate of 0 or 1 has no place on the "
        "z-ROC.",
        lines=3,
    )

    size = len(counts) // 2
    observed = board.table("Observed points", size)

    def rates(kind: str, columns: list[Cell]) -> tuple[Stack, Stack]:
        """The share of trials at or above each rating but the lowest."""
        running = observed.stack(f"{kind} trials, from the top")
        sums: list[Num] = [0]
        for column in reversed(columns):
            sums.append(running.add(sums[-1] + of_chosen(column)))
        shares = [above / sums[-1] for above in sums[1:-1] or sums[1:]]
        return (
            observed.stack(f"{kind} rate", [if_error(share, np.nan) for share in shares]),
            observed.stack(f"{kind} z", [if_error(z(share), np.nan) for share in shares]),
        )

    (fa, z_fa), (hit, z_hit) = (
        rates("Noise", counts[1 : size + 1]),
        rates("Signal", counts[size + 1 :]),
    )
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
    return board
