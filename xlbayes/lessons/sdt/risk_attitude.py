import numpy as np

from xlbayes.catalog import Domain
from xlbayes.charts.detection import mark
from xlbayes.engine import eu_criterion, prospect_value
from xlbayes.engine.observer import has_best_criterion
from xlbayes.engine.prospect import loss_weight
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import charted
from xlbayes.lessons.lesson import sheet
from xlbayes.lessons.sdt.inputs import (
    ANSWERS,
    KEENER_DPRIME,
    LARGE_HIT_PAYOFFS,
    OUTCOMES,
    PRIOR,
    best_criterion,
    name_inputs,
    payoff_inputs,
)
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.chart import Axis, Chart, Series, points
from xlbayes.workbook.dashboard import Dashboard

CURVATURE = Field("curvature", 0.88, "Curvature α", Domain(0.1, 2), slider=(0.1, 2, 0.02))
LOSS_AVERSION = Field(
    "loss_aversion", 2.25, "Loss aversion λ", Domain(0.1, 10), slider=(0.25, 10, 0.25)
)


@sheet(
    "Risk Attitude",
    "How feeling gains and losses unevenly moves the best criterion.",
    "Lower α to flatten large amounts, or raise λ to make losses hurt, and watch the best "
    "criterion move.",
    "v(x) = xᵅ for a gain        v(x) = −λ(−x)ᵅ for a loss        Best c = ln β / d′",
)
def risk_attitude(board: Dashboard) -> None:
    board.heading("Inputs")
    names = name_inputs(board)
    curvature, aversion = board.input(CURVATURE), board.input(LOSS_AVERSION)
    dprime, prior = board.input(KEENER_DPRIME), board.input(PRIOR, names.prior)
    payoffs = payoff_inputs(board, LARGE_HIT_PAYOFFS)

    board.gap()
    board.heading("For the payoffs as they are")
    neutral = best_criterion(board, "optimal_criterion", "", dprime, prior, payoffs)

    def feeling(row: int, column: int, index: int) -> Cell:
        outcome, payoff = OUTCOMES[index], payoffs[index]
        board.step(f"{outcome}_weight", loss_weight(payoff, aversion))
        value = prospect_value(payoff, curvature, aversion)
        return board.result_at(row, column, value, style.RESULT, name=f"felt_{outcome}")

    board.gap()
    board.heading("For what they feel like, v(x)")
    felt = board.matrix(ANSWERS, names.states, feeling)
    best = best_criterion(board, "prospect_criterion", "felt_", dprime, prior, felt)
    board.gap()
    board.note(
        "With α and λ at 1, payoffs are taken as they are. λ has no effect while each gain is "
        "matched by an equal loss: change one payoff to see it matter.",
        lines=3,
    )

    marked = board.table("The four payoffs", 4)
    marks = marked.stack("Payoff", payoffs).whole, marked.stack("Value", felt).whole
    hit, miss, false_alarm, rejection = map(abs, payoffs)
    reach = np.maximum(np.maximum(hit, miss), np.maximum(false_alarm, rejection))
    table = board.table("Value function", 61)
    # Cubes crowd the middle, where the curve is steepest.
    outcome = table.column(
        "Outcome", table.column("Share", np.linspace(-1, 1, table.rows) ** 3) * reach
    )
    value = table.column("Value", prospect_value(outcome, curvature, aversion))
    value_chart = Chart(
        "The value function",
        "Felt value against the gain or loss, beside the line of a risk-neutral person.",
        Axis("Gain or loss"),
        Axis("What it feels like"),
        [
            Series(outcome, outcome, "Risk neutral", style.GREY, 1, dashed=True),
            Series(outcome, value, "Yours", style.BLUE),
            points(*marks, "The four payoffs", style.CHOSEN, size=7),
        ],
    )

    def if_any(criterion: Num) -> Num:
        return np.where(has_best_criterion(dprime, prior, *payoffs), criterion, np.nan)

    def sweep(field: Field, now: Num) -> Chart:
        assert field.domain
        table = board.table(f"Best c against {field.label}", 39)
        x = table.steps(field.label, field.domain.low, field.domain.high)
        attitude = (x, aversion) if field is CURVATURE else (curvature, x)
        swept = eu_criterion(
            dprime, prior, *(prospect_value(payoff, *attitude) for payoff in payoffs)
        )
        flat = table.column("Risk neutral", if_any(neutral))
        curve = table.column("Best c", if_any(swept))
        return Chart(
            f"Best criterion against {field.label[0].lower()}{field.label[1:]}",
            f"The best criterion at each value of {field.label}, with yours marked.",
            Axis(field.label, 0, field.domain.high),
            Axis("Best c", number="0.00"),
            [
                Series(x, flat, "Risk neutral", style.GREY, 1, dashed=True),
                Series(x, curve, colour=style.BLUE),
                mark(board, "Yours", now, charted(best), style.BEST, "diamond"),
            ],
        )

    sweeps = [sweep(CURVATURE, curvature)], [sweep(LOSS_AVERSION, aversion)]
    board.show([value_chart, lambda box: board.show(*sweeps, within=box)])
