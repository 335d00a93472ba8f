import numpy as np

from xlbayes.catalog import Domain
from xlbayes.charts.detection import Bell, bells, mark, outcome_matrix
from xlbayes.engine import sdt_power
from xlbayes.engine.detection import critical_z, expected_z
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.chart import Axis, Chart, Series, share
from xlbayes.workbook.dashboard import Dashboard


@sheet(
    "Hypothesis Testing",
    "The same picture, read as significance, power, effect size and n.",
    "A significance test is a detector. Find the n at which it catches the effect 80% of the time.",
    "Power = Φ(d′ − critical z) + Φ(−d′ − critical z) with two tails        d′ = effect size × √n",
)
def hypothesis_testing(board: Dashboard) -> None:
    board.heading("Inputs")
    effect = board.input(Field("effect", 0.5, "Effect size", Domain(-2, 2), slider=(-1, 1, 0.05)))
    n = board.input(
        Field("n", 25, "Sample size n", Domain(1, 10_000, whole=True), slider=(1, 200, 1))
    )
    alpha = board.input(
        Field(
            "significance",
            0.05,
            "Significance level α",
            Domain(1e-8, 0.5),
            slider=(0.005, 0.2, 0.005),
        )
    )
    tails = board.input(Field("tails", 2, "Tails", Domain(1, 2, whole=True)))

    board.gap()
    board.heading("As signal detection")
    shift = board.result("d′ is the effect size × √n", expected_z(effect, n), "expected_z")
    critical = board.result("The cut is the critical z", critical_z(alpha, tails), "critical_z")

    board.gap()
    power = sdt_power(effect, n, alpha, tails)
    outcome_matrix(
        board,
        ("Significant", "Not so"),
        ("Real effect: power, type II error", "No effect: type I error, right"),
        [("power", power), ("type_2_rate", 1 - power), ("type_1_rate", alpha), (None, 1 - alpha)],
    )

    board.gap()
    board.note(
        "A one-sample z test. Power is its hit rate and α its false-alarm rate. "
        "With one tail it looks for a positive effect only. In the picture, the errors lie in "
        "front of the right decisions.",
        lines=3,
    )

    overlap = bells(
        board,
        "What the test finds, with and without an effect",
        Axis("The test statistic z", -6, 8),
        Bell("No effect", 0, 1, "Type I error", "Rightly not significant"),
        Bell("Real effect", shift, 1, "Power", "Type II error"),
        "Critical z",
        lambda z: np.where(tails == 2, abs(z), z) - critical,
    )

    def power_chart(axis: Axis, x: Cell, y: Cell, now: Cell) -> Chart:
        series = [
            Series(x, y, colour=style.HIT),
            mark(board, "Your study", now, power, style.CHOSEN),
        ]
        words = f"Power against {axis.title.lower()}"
        return Chart(words, f"{words}, with your study marked.", axis, share("Power"), series)

    table = board.table("Power against n", 51)
    most = board.step("largest_n", np.where(n <= 200, 200, np.where(n <= 2000, 2000, 10_000)))
    sizes = table.column("n", 1 + table.column("Share", np.linspace(0, 1, 51) ** 2) * (most - 1))
    by_n = power_chart(
        Axis("Sample size n", 0),
        sizes,
        table.column("Power", sdt_power(effect, sizes, alpha, tails)),
        n,
    )
    table = board.table("Power against effect size", 81)
    even = np.linspace(-1, 1, table.rows)
    effects = table.column("Effect size", 2 * even * abs(even))
    powers = table.column("Power", sdt_power(effects, n, alpha, tails))
    by_effect = power_chart(Axis("Effect size", -2, 2, 1), effects, powers, effect)
    board.show([overlap, lambda box: board.show([by_n], [by_effect], within=box)], widths=[31, 17])
