from xlbayes.catalog import Domain
from xlbayes.charts.detection import (
    Bell,
    bells,
    mark,
    outcome_matrix,
    roc_chart,
    roc_curve,
    z_roc_chart,
)
from xlbayes.engine import sdt_auc, sdt_cr, sdt_cut, sdt_fa, sdt_hit, sdt_lr, sdt_miss
from xlbayes.engine.detection import z_fa, z_hit, z_miss, z_roc
from xlbayes.formula.sheet import join
from xlbayes.lessons.lesson import sheet
from xlbayes.lessons.sdt.inputs import ANSWERS, CRITERION, DPRIME, name_inputs
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.chart import Axis, Series
from xlbayes.workbook.dashboard import Dashboard

SIGMA = Field("sigma", 1, "Standard deviation σ", Domain(0.2, 5), slider=(0.5, 2.5, 0.05))
_Z_REACH = 4


@sheet(
    "ROC",
    "Two overlapping curves and a criterion give four outcomes, and the ROC curve.",
    "Move c, and the point slides along the ROC curve. Raise d′, and the curve itself rises.",
    "H = Φ((d′/2 − c) / σ)        F = Φ(−d′/2 − c)        With σ = 1,  d′ = z(H) − z(F)",
)
def roc(board: Dashboard) -> None:
    board.heading("Inputs")
    names = name_inputs(board)
    dprime, criterion = board.input(DPRIME), board.input(CRITERION)
    sigma = board.input(SIGMA, join(names.signal, ": standard deviation σ"))
    board.gap()

    rates = [
        ("hit_rate", sdt_hit(dprime, criterion, sigma)),
        ("miss_rate", sdt_miss(dprime, criterion, sigma)),
        ("fa_rate", sdt_fa(dprime, criterion)),
        ("cr_rate", sdt_cr(dprime, criterion)),
    ]
    hit_rate, _, fa_rate, _ = outcome_matrix(board, ANSWERS, names.states, rates)
    board.gap()

    board.heading("Measures")
    cut = board.result("The cut, d′/2 + c", sdt_cut(dprime, criterion), "cut")
    z_of_hit = board.result("z(H), of the hit rate", z_hit(dprime, criterion, sigma), "z_hit")
    z_of_fa = board.result("z(F), of the false-alarm rate", z_fa(dprime, criterion), "z_fa")
    board.step("z_miss", z_miss(dprime, criterion, sigma))
    board.result(
        "Likelihood ratio β at the cut", sdt_lr(dprime, criterion, sigma), "beta", style.ANY_SIZE
    )
    board.result("Area under the ROC curve", sdt_auc(dprime, sigma), "auc")
    board.gap()
    board.note(
        join(
            names.noise, ": the evidence has a mean of 0 and a standard deviation of 1. ",
            names.signal, ": it has d′ and σ. The answer is yes when the evidence is above the "
            "cut. c is measured from midway between the means. In the picture, the errors lie in "
            "front of the right answers.",
        ),
        lines=6,
    )  # fmt: skip

    overlap = bells(
        board,
        "The evidence, and the four outcomes",
        Axis("Strength of the evidence", -4, 7),
        Bell(names.noise, 0, 1, "False alarms", "Correct rejections"),
        Bell(names.signal, dprime, sigma, "Hits", "Misses"),
        "Criterion",
        lambda evidence: evidence - cut,
    )

    curve = Series(*roc_curve(board, dprime, sigma), "ROC", style.HIT)
    ordinary = roc_chart(board, [curve, mark(board, "Your c", fa_rate, hit_rate, style.CHOSEN)])

    line = board.table("z-ROC", 2)
    x = line.steps("z(F)", -_Z_REACH, _Z_REACH)
    straight = Series(x, line.column("z(H)", z_roc(dprime, x, sigma)), "z-ROC", style.HIT)
    point = mark(board, "Your c", z_of_fa, z_of_hit, style.CHOSEN)
    curves = [ordinary], [z_roc_chart(board, [straight, point], _Z_REACH)]
    board.show([overlap, lambda box: board.show(*curves, within=box)], widths=[29, 19])
