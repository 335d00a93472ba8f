from dataclasses import replace

import numpy as np

from xlbayes import errors
from xlbayes.catalog import Domain
from xlbayes.engine import learn_population
from xlbayes.engine.shortcuts import exceeds
from xlbayes.formula.sheet import total
from xlbayes.lessons.experience.inputs import CHANCE
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, points, share
from xlbayes.workbook.dashboard import Dashboard

_MOST_TRIALS = 100
_AXES = share("Share of wins seen"), Axis("Share of learners", 0, number="0%")


@sheet(
    "Population",
    "Many learners try one gamble, and come away with different experiences.",
    "With a rare win and few trials, most learners see it less often than they should. Try it.",
)
def population(board: Dashboard) -> None:
    board.heading("Inputs")
    first = board.input(replace(CHANCE, default=0.5))
    second = board.input(Field("other_chance", 0.1, "Another true chance", CHANCE.domain))
    trials = board.input(Field("trials", 15, "Trials", Domain(1, _MOST_TRIALS, whole=True)))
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
    early = []
    for count, colour in zip((1, 2, 4, 8), style.SERIES, strict=False):
        table = board.table(f"After {count}", count + 1)
        wins = table.column("Wins", np.arange(table.rows))
        x, y = (
            table.column("Share", wins / count),
            table.column("Learners", learn_population(wins, count, chance)),
        )
        early.append(Series(x, y, errors.count(count, "trial"), colour, 1, marker="circle", size=6))

    table = board.table("After your trials", _MOST_TRIALS + 1)
    wins = table.column("Wins", np.arange(table.rows))
    x = table.column("Share", np.where(wins <= trials, wins / trials, np.nan))
    y = table.column(
        "Learners", np.where(wins <= trials, learn_population(wins, trials, chance), np.nan)
    )
    unlucky = table.column("Too few wins", np.where(exceeds(chance * trials, wins), y, 0))
    line = board.table("The true chance", 2)
    truth = Series(
        line.column("x", chance), line.steps("y", 0, 0.05), "True chance", style.CHOSEN, 3
    )

    board.gap()
    board.heading(f"At {which}, learners who saw")
    board.result(
        "… no win at all", learn_population(0, trials, chance), f"{prefix}never_won", style.PERCENT
    )
    board.result(
        "… too small a share of wins", total(Whole(unlucky)), f"{prefix}unlucky", style.PERCENT
    )
    about = "The share of learners who have seen each share of wins."
    late = [replace(points(x, y, "Learners", style.BLUE, size=6), width=1), truth]
    return [
        Chart(f"{figure}. The first trials, at {which}", about, *_AXES, early),
        Chart(f"After your trials, at {which}", about, *_AXES, late),
    ]
