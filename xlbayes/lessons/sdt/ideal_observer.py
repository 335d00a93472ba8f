from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlbayes.charts.detection import mark, roc_chart, roc_curve
from xlbayes.engine import eu_value, eu_variance, sdt_fa, sdt_hit, sdt_post
from xlbayes.engine.observer import (
    RISK_LIMIT,
    RISK_STEP,
    is_as_high,
    outcome_rates,
    parabola_height,
    parabola_top,
    squared_deviations,
    state_means,
)
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import charted, if_error, is_number, join, largest, smallest
from xlbayes.lessons.lesson import sheet
from xlbayes.lessons.sdt.inputs import (
    CRITERION,
    KEENER_DPRIME,
    LARGE_HIT_PAYOFFS,
    OUTCOMES,
    PRIOR,
    best_criterion,
    name_inputs,
    payoff_inputs,
)
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Neighbour, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, points
from xlbayes.workbook.dashboard import Dashboard, Workings


class Utility(NamedTuple):
    """What a criterion brings."""

    criterion: Cell
    mean: Cell
    sd: Cell
    ratio: Cell


@sheet(
    "Ideal Observer",
    "The criterion that pays best, given the prior and the payoffs.",
    "Raise the prior, or make misses dearer, and watch the best criterion fall.",
    "Best c = ln β / d′        β = (1 − p)(correct rejection − false alarm) / (p (hit − miss))",
)
def ideal_observer(board: Dashboard) -> None:
    board.heading("Inputs")
    names = name_inputs(board)
    dprime, criterion = board.input(KEENER_DPRIME), board.input(CRITERION)
    prior = board.input(PRIOR, names.prior)
    payoffs = payoff_inputs(board, LARGE_HIT_PAYOFFS)

    board.gap()
    board.heading("At your criterion")
    hit_rate = board.result("Hit rate", sdt_hit(dprime, criterion), "hit_rate")
    fa_rate = board.result("False-alarm rate", sdt_fa(dprime, criterion), "fa_rate")
    _, miss_rate, _, cr_rate = rates = outcome_rates(dprime, criterion)
    board.step("miss_rate", miss_rate)
    board.step("cr_rate", cr_rate)
    _name_means(board, "utility", rates, payoffs)
    mean = eu_value(dprime, criterion, prior, *payoffs)
    board.result("Expected utility", mean, "expected_utility")
    squares = squared_deviations(payoffs, mean)
    for outcome, square in zip(OUTCOMES, squares, strict=True):
        board.step(f"{outcome}_square", square)
    _name_means(board, "square", rates, squares)
    board.result("Its variance", eu_variance(dprime, criterion, prior, *payoffs), "variance")
    for answer, response in ("yes", 1), ("no", 0):
        label = join("P(", names.signal, f") after a {answer}")
        board.result(label, sdt_post(dprime, criterion, prior, response), f"posterior_{answer}")

    board.gap()
    board.heading("The ideal observer")
    best = best_criterion(board, "optimal_criterion", "", dprime, prior, payoffs)
    there = board.step("best_or_zero", np.where(is_number(best), best, 0))
    rates = outcome_rates(dprime, there)
    for outcome, rate in zip(("hit", "miss", "fa", "cr"), rates, strict=True):
        board.step(f"best_{outcome}_rate", rate)
    _name_means(board, "best", rates, payoffs)
    most = eu_value(dprime, there, prior, *payoffs)
    board.result(
        "Expected utility there",
        most,
        "optimal_utility",
        unless=() if best.unless is None else best.unless,
    )

    def utility(table: Workings, at: Cell) -> Utility:
        mean = table.column("Expected utility", eu_value(dprime, at, prior, *payoffs))
        variance = table.column("Variance", eu_variance(dprime, at, prior, *payoffs))
        # A variance that is only rounding error is none at all.
        sd = table.column(
            "Standard deviation", np.where(variance > 1e-24 * mean**2, np.sqrt(variance), 0)
        )
        ratio = table.column("Utility / variance", np.where(sd > 0, mean / variance, np.nan))
        return Utility(at, mean, sd, ratio)

    reach = RISK_LIMIT + RISK_STEP
    table = board.table("Every criterion", round(2 * reach / RISK_STEP) + 1)
    curve = utility(table, table.steps("c", -reach, reach))
    peak, height = _highest_peak(board, table, curve)
    no_peak = if_error((abs(peak) >= RISK_LIMIT) | (height <= 0), True)
    careful = board.result(
        "Risk-averse criterion",
        board.step("highest_peak", if_error(peak, "")),
        "risk_criterion",
        "0.00",
        [(no_peak, "none between −4 and 4")],
    )
    board.note(
        "The risk-averse criterion is the highest peak of utility over variance, to within 0.01. "
        "There is none if that peak is not above 0, or the curve is higher at an end.",
        lines=3,
    )

    def point(name: str, at: Num) -> Utility:
        table = board.table(name)
        return utility(table, table.column("c", charted(at)))

    yours = point("Your c", criterion)
    ideal = point("Best c", best)
    averse = point("Risk-averse c", careful)

    def against_c(title: str, field: str, axis: str) -> Chart:
        def of(where: Utility) -> tuple[Cell, Cell]:
            return where.criterion, getattr(where, field)

        return Chart(
            title,
            f"{title} at each criterion, with yours and the best ones marked.",
            Axis("Criterion c", -RISK_LIMIT, RISK_LIMIT, 1),
            Axis(axis),
            [
                Series(*of(curve), colour=style.BLUE),
                points(*of(ideal), "Best c", style.BEST, "diamond", 13),
                points(*of(averse), "Risk-averse c", style.SKY, "square", 9),
                points(*of(yours), "Your c", style.CHOSEN, size=7),
            ],
        )

    at = ideal.criterion
    on_roc = [
        Series(*roc_curve(board, dprime), colour=style.HIT),
        mark(board, "Best c", sdt_fa(dprime, at), sdt_hit(dprime, at), style.BEST, "diamond"),
        mark(board, "Your c", fa_rate, hit_rate, style.CHOSEN),
    ]
    board.show(
        [
            against_c("Expected utility", "mean", "Payoff per trial"),
            against_c("Risk", "sd", "Standard deviation"),
        ],
        [
            against_c("Utility over variance", "ratio", "Utility / variance"),
            roc_chart(board, on_roc),
        ],
    )


def _name_means(board: Dashboard, what: str, rates: Sequence[Num], values: Sequence[Num]) -> None:
    """Steps for the mean on signal trials and on noise trials, which keep later formulas short."""
    for state, mean in zip(("signal", "noise"), state_means(rates, values), strict=True):
        board.step(f"{what}_on_{state}", mean)


def _highest_peak(board: Dashboard, table: Workings, curve: Utility) -> tuple[Cell, Cell]:
    """Where utility over variance is highest, and how high, by a parabola through each row."""
    c, here = curve.criterion, curve.ratio
    before, after = Neighbour(here, -1), Neighbour(here, 1)
    is_top = np.where(abs(c) > RISK_LIMIT, False, (here >= before) & (here >= after))
    top = np.clip(c + RISK_STEP * parabola_top(before, here, after), -RISK_LIMIT, RISK_LIMIT)
    place = table.column("Peak here", np.where(is_top, top, c))
    at_top = parabola_height(before, here, after, (place - c) / RISK_STEP)
    plain = np.where(abs(c) == RISK_LIMIT, here, 0)
    height = table.column("Its height", np.where(is_top, at_top, plain))
    highest = largest(Whole(height))
    # An end that ties with a peak beats it, and of two peaks the lower criterion wins.
    rank = np.where(abs(place) < RISK_LIMIT, place, -RISK_LIMIT)
    tied = table.column("If highest", np.where(is_as_high(height, highest), rank, RISK_LIMIT))
    found = board.table("Highest peak")
    return found.column("c", smallest(Whole(tied))), found.column("Height", highest)
