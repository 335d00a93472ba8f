import numpy as np

from xlbayes.catalog import Domain
from xlbayes.charts.detection import (
    Bell,
    Region,
    bells,
    mark,
    outcome_matrix,
    roc_chart,
    roc_curve,
    z_roc_chart,
)
from xlbayes.engine import sdt_auc, sdt_cr, sdt_cut, sdt_fa, sdt_hit, sdt_lr, sdt_miss
from xlbayes.engine.detection import z_fa, z_hit, z_roc
from xlbayes.lessons.lesson import sheet
from xlbayes.lessons.sdt.inputs import ANSWERS, CRITERION, DPRIME, STATES
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.chart import Series
from xlbayes.workbook.dashboard import Dashboard


@sheet(
    "ROC",
    "Noise, signal and a criterion give four outcomes, and the ROC curve.",
    "Move c, and the point slides along the ROC curve. Raise d′, and the curve itself rises.",
)
def roc(board: Dashboard) -> None:
    board.heading("Inputs")
    dprime, criterion = board.input(DPRIME), board.input(CRITERION)
    sigma = board.input(Field("sigma", 1, "Signal's standard deviation σ", Domain(0.2, 5)))
    board.gap()

    rates = [
        ("hit_rate", sdt_hit(dprime, criterion, sigma)),
        ("miss_rate", sdt_miss(dprime, criterion, sigma)),
        ("fa_rate", sdt_fa(dprime, criterion)),
        ("cr_rate", sdt_cr(dprime, criterion)),
    ]
    hit_rate, _, fa_rate, _ = outcome_matrix(board, ANSWERS, STATES, rates)
    board.gap()

    board.heading("Measures")
    cut = board.result("The cut, d′/2 + c", sdt_cut(dprime, criterion), "cut")
    board.result(
        "Likelihood ratio β at the cut", sdt_lr(dprime, criterion, sigma), "beta", style.ANY_SIZE
    )
    board.result("Area under the ROC curve", sdt_auc(dprime, sigma), "auc")
    board.gap()
    board.note(
        "Noise has a mean of 0 and a standard deviation of 1; the signal has d′ and σ. The answer "
        "is yes when the evidence is above the cut. c is measured from midway between the means.",
        lines=4,
    )

    rejections = Region("Correct rejections", style.REJECTION, high=cut)
    false_alarms = Region("False alarms", style.FALSE_ALARM, low=cut)
    misses, hits = Region("Misses", style.MISS, high=cut), Region("Hits", style.HIT, low=cut)
    noise, signal = bells(
        board, "Strength of the evidence", [cut], "Criterion",
        Bell("Noise only", 0, 1, [rejections, false_alarms]),
        Bell("Signal present", dprime, sigma, [misses, hits]),
    )  # fmt: skip

    curve = Series(*roc_curve(board, dprime, sigma), "ROC", style.HIT)
    ordinary = roc_chart(board, [curve, mark(board, "Your c", fa_rate, hit_rate, style.CHOSEN)])

    here = z_fa(dprime, criterion)
    line = board.table("z-ROC", 2)
    x = line.column(
        "z(F)", np.where(line.steps("End", 0, 1) == 0, np.minimum(here, -3), np.maximum(here, 3))
    )
    straight = Series(x, line.column("z(H)", z_roc(dprime, x, sigma)), "z-ROC", style.HIT)
    point = mark(board, "Your c", here, z_hit(dprime, criterion, sigma), style.CHOSEN)
    board.show([noise, ordinary], [signal, z_roc_chart(board, [straight, point])], widths=[28, 20])
