import numpy as np

from xlbayes.catalog import Domain
from xlbayes.charts.detection import mark
from xlbayes.engine import eu_criterion, prospect_value
from xlbayes.engine.observer import has_best_criterion
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import charted
from xlbayes.lessons.lesson import sheet
from xlbayes.lessons.sdt.inputs import (
    ANSWERS,
    KEENER_DPRIME,
    PRIOR,
    STATES,
    no_best_criterion,
    payoff_inputs,
)
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.chart import Axis, Chart, Series, points
from xlbayes.workbook.dashboard import Dashboard

CURVATURE = Field("curvature", 0.88, "Curvature α", Domain(0.1, 2))
LOSS_AVERSION = Field("loss_aversion", 2.25, "Loss aversion λ", Domain(0.1, 10))


@sheet(
    "Risk Attitude",
    "How feeling gains and losses unevenly moves the best criterion.",
    "Lower α to flatten large amounts. Then make the hit worth 50, and see λ begin to matter.",
)
def risk_attitude(board: Dashboard) -> None:
    board.heading("Inputs")
    curvature, aversion = board.input(CURVATURE), board.input(LOSS_AVERSION)
    dprime, prior = board.input(KEENER_DPRIME), board.input(PRIOR)
    payoffs = payoff_inputs(board)

    board.gap()
    board.heading("What the payoffs feel like")
    values = [prospect_value(payoff, curvature, aversion) for payoff in payoffs]
    felt = board.matrix(
        ANSWERS,
        STATES,
        lambda row, column, i: board.result_at(row, column, values[i], style.RESULT),
    )

    board.gap()
    board.heading("The best criterion")
    none = no_best_criterion(dprime, prior, *payoffs)
    neutral = board.result(
        "For the payoffs", eu_criterion(dprime, prior, *payoffs), "optimal_criterion", unless=none
    )
    none = no_best_criterion(dprime, prior, *felt)
    best = board.result(
        "For what they feel like",
        eu_criterion(dprime, prior, *felt),
        "prospect_criterion",
        unless=none,
    )
    board.gap()
    board.note(
        "A gain x feels like x^α, and a loss like −λ(−x)^α. With α and λ at 1, payoffs are taken "
        "as they are. λ has no effect while each gain is matched by an equal loss.",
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
    value_chart = Chart(
        "The value function",
        "Felt value against the gain or loss, beside the line of a risk-neutral person.",
        Axis("Gain or loss", number=style.COMPACT),
        Axis("What it feels like", number=style.COMPACT),
        [
            Series(outcome, outcome, "Risk neutral", style.GREY, 1, dashed=True),
            Series(
                outcome,
                table.column("Value", prospect_value(outcome, curvature, aversion)),
                "Yours",
                style.BLUE,
            ),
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
        return Chart(
            f"Best criterion against {field.label[0].lower()}{field.label[1:]}",
            f"The best criterion at each value of {field.label}, with yours marked.",
            Axis(field.label, 0, field.domain.high),
            Axis("Best c", number="0.00"),
            [
                Series(
                    x,
                    table.column("Risk neutral", if_any(neutral)),
                    "Risk neutral",
                    style.GREY,
                    1,
                    True,
                ),
                Series(x, table.column("Best c", if_any(swept)), colour=style.BLUE),
                mark(
                    board,
                    "Yours",
                    now,
                    charted(best),
                    style.BEST,
                    "diamond",
                ),
            ],
        )

    sweeps = [sweep(CURVATURE, curvature)], [sweep(LOSS_AVERSION, aversion)]
    board.show([value_chart, lambda box: board.show(*sweeps, within=box)])
