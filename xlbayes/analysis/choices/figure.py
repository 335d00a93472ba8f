"""The main figure of the choices analysis."""

import numpy as np

from xlbayes.analysis.choices.compute import ChoicesResult, Curves, Problem
from xlbayes.engine.learner_fits import FITTED_LEARNERS
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell
from xlbayes.workbook.chart import Axis, Chart, Series
from xlbayes.workbook.dashboard import Dashboard

COLOURS = style.ORANGE, style.BLUE, style.RED, style.GREEN
_RISKY = Axis("Share of risky choices", 0, 1, 0.25, "0%")


def main_chart(board: Dashboard, found: ChoicesResult) -> Chart | None:
    """What people chose, beside every learner; or in several problems, beside the best one."""
    problems = found.problems[: len(style.SERIES)]
    if len(problems) == 1:
        board.groups = [problems[0].name] if problems[0].name else []
        return curves_chart(board, found, problems[0])
    series, said = [], []
    for problem, colour in zip(problems, style.SERIES, strict=False):
        curves, best = found.curves(problem), int(np.argmax(found.best_for(problem)))
        x, observed, predicted = _columns(board, found, curves)
        name = ", ".join(problem.key)
        learner = f"{name}: {FITTED_LEARNERS[best]} learner"
        series += [
            Series(x, observed, f"{name}: observed", colour, 1, marker="circle", size=5),
            Series(x, predicted[best], learner, colour, dashed=True),
        ]
        said.append(f"{problem.name}, {_trend(curves)}")
    title = "Choices, and the learner that fits most people"
    if len(problems) < len(found.problems):
        title += f" (first {len(problems)} of {len(found.problems):,} problems)"
    return Chart(
        title,
        f"The share of risky choices over the trials, beside the learner's prediction: "
        f"{'; '.join(said)}.",
        _trials(found, problems),
        _RISKY,
        series,
    )


def curves_chart(board: Dashboard, found: ChoicesResult, problem: Problem) -> Chart:
    """One problem's choices, and what each learner predicts."""
    curves = found.curves(problem)
    x, observed, predicted = _columns(board, found, curves)
    learners = [
        Series(x, chances, f"{name} learner", colour, 1.75, dashed=name == "constant")
        for name, chances, colour in zip(FITTED_LEARNERS, predicted, COLOURS, strict=True)
    ]
    return Chart(
        "Choices of people and learners",
        f"The share of risky choices went {_trend(curves)}. A line shows what each fitted learner "
        "predicts.",
        _trials(found, [problem]),
        _RISKY,
        [*learners, Series(x, observed, "Observed", style.CHOSEN, 1, marker="circle", size=5)],
    )


def _columns(
    board: Dashboard, found: ChoicesResult, curves: Curves
) -> tuple[Cell, Cell, list[Cell]]:
    table = board.table(_RISKY.title, len(curves.trial))
    x = table.column("Trial", curves.trial)
    table.column("People" if found.afresh is None else "Games", curves.people)
    observed = table.column("Observed", curves.observed)
    return x, observed, list(map(table.column, FITTED_LEARNERS, curves.predicted.T))


def _trials(found: ChoicesResult, problems: list[Problem]) -> Axis:
    trial = "Trial" if found.afresh is None else "Trial in the game"
    sizes = sorted({found.curves(each).size for each in problems})
    blocks = f" (blocks of {' or '.join(map(str, sizes))})" if sizes != [1] else ""
    return Axis(trial + blocks, 0, number="0")


def _trend(curves: Curves) -> str:
    return f"from {curves.observed[0]:.0%} at first to {curves.observed[-1]:.0%} at last"
