from dataclasses import replace

import numpy as np

from xlbayes import errors
from xlbayes.catalog import Domain
from xlbayes.engine import learn_population
from xlbayes.engine.learning import never_won
from xlbayes.formula.sheet import rounded, total
from xlbayes.lessons.experience.inputs import CHANCE
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, points, share
from xlbayes.workbook.dashboard import Dashboard

_MOST_TRIALS = 100
_SEEN, _LEARNERS = share("Share of wins seen"), Axis("Share of learners", 0, number="0%")


@sheet(
    "Population",
    "Many learners try one gamble, and come away with different experiences.",
    "With a rare win and few trials, most learners see it less often than they should. Try it.",
    "P(k wins in n trials) = C(n, k) × pᵏ × (1 − p)ⁿ⁻ᵏ",
)
def population(board: Dashboard) -> None:
    board.heading("Inputs")
    first = board.input(replace(CHANCE, default=0.5))
    second = board.input(
        replace(CHANCE, name="other_chance", default=0.1, label="Another true chance")
    )
    trials = board.input(Field("trials", 15, "Trials, n", Domain(1, _MOST_TRIALS, whole=True)))
    rows = [
        _learners(board, "Figure 2", "the first chance", "", first, trials),
        _learners(board, "Figure 3", "the other chance", "other_", second, trials),
    ]
    board.gap()
    board.note(
        "Everyone faces the same gamble. Luck alone spreads their experiences, and more trials "
        "gather them round the true chance.",
        lines=3,
    )
    board.show(*rows)


def _learners(
    board: Dashboard, figure: str, which: str, prefix: str, chance: Cell, trials: Cell
) -> list[Chart]:
    board.gap()
    board.heading(f"At {which}")
    # Rounded, so that 0.07 × 100 is no more than 7.
    expected = board.result("Wins to expect", rounded(chance * trials, 9), f"{prefix}expected_wins")

    early = []
    for count, colour in zip((1, 2, 4, 8), style.SERIES, strict=False):
        table = board.table(f"After {count}", count + 1)
        wins = table.column("Wins", np.arange(table.rows))
        x = table.column("Share", wins / count)
        y = table.column("Learners", learn_population(wins, count, chance))
        early.append(Series(x, y, errors.count(count, "trial"), colour, 1, marker="circle", size=6))

    table = board.table("After your trials", _MOST_TRIALS + 1)
    wins = table.column("Wins", np.arange(table.rows))
    x = table.column("Share", np.where(wins <= trials, wins / trials, np.nan))
    y = table.column(
        "Learners", np.where(wins <= trials, learn_population(wins, trials, chance), np.nan)
    )
    unlucky = table.column("Too few wins", np.where(wins < expected, y, 0))
    line = board.table("The true chance", 2)
    truth = Series(
        line.column("x", chance), line.steps("y", 0, 0.05), "True chance", style.CHOSEN, 3
    )

    board.result(
        "Learners who saw no win at all",
        never_won(trials, chance),
        f"{prefix}never_won",
        style.PERCENT,
    )
    board.result(
        "… fewer wins than expected", total(Whole(unlucky)), f"{prefix}unlucky", style.PERCENT
    )
    about = "The share of learners who have seen each share of wins."
    late = [replace(points(x, y, "Learners", style.BLUE, size=6), width=1), truth]
    return [
        Chart(
            f"{figure}. The first trials, at {which}",
            about,
            _SEEN,
            replace(_LEARNERS, high=1, step=0.25),
            early,
        ),
        Chart(f"After your trials, at {which}", about, _SEEN, _LEARNERS, late),
    ]
