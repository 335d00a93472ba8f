from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlbayes.engine.study import wrong_shares
from xlbayes.lessons.lesson import sheet
from xlbayes.lessons.replication.figures import UTILITIES, PrintedFigure, goodwin
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell
from xlbayes.workbook.chart import Axis, Chart, Series, share
from xlbayes.workbook.dashboard import Dashboard


@sheet(
    "Study",
    "How often the shortcuts go wrong: the paper's results, computed again.",
    "Not live: HEURISTIC_STUDY computed this when the workbook was built, on the grid 0.01 … 0.99, "
    "with utilities of 0.1, 0.3, 0.5, 0.7 and 0.9.",
    "loss = |U − P(H | E)| where a shortcut gambles wrongly against a sure utility U",
)
def study(board: Dashboard) -> None:
    remarks = []
    for title, findings in goodwin().items():
        board.heading(title)
        _beside_the_paper(board, findings)
        board.gap()
        remarks += [
            f"{each.printed.capitalize()}: {each.remark}" for each in findings if each.remark
        ]
    board.heading("The two shaded figures do not reproduce")
    board.note("\n".join(remarks), lines=4)

    table = board.table("Share of wrong decisions", 51)
    priors = np.linspace(0, 1, table.rows)
    x = table.column("Prior", priors)

    def wrong(
        heuristic: str, indicator: str, utilities: Sequence[float | None] = UTILITIES
    ) -> list[Series]:
        names = [f"U = {utility}" if utility else "" for utility in utilities]
        curves = wrong_shares(heuristic, indicator, utilities, priors)
        return [
            Series(x, table.column(f"{heuristic} {name}", shares), name, colour, 1.75)
            for name, shares, colour in zip(names, curves, style.SERIES, strict=False)
        ]

    def chart(title: str, series: list[Series], top: float = 1) -> Chart:
        about = f"{title}. The share of wrong decisions at each prior."
        up = Axis("Wrong decisions", 0, top, top / 5, "0%")
        return Chart(title, about, share("Prior"), up, series)

    likelier = wrong("pros-cons", "any", [None])
    symmetric, asymmetric = wrong("average", "symmetric"), wrong("pros-cons", "asymmetric")
    board.show(
        [chart("Figure 3. Which is more probable: pros and cons", likelier, top=0.1)],
        [
            chart("Figure 5. Gamble or not: the average, symmetric", symmetric),
            chart("Figure 5. Gamble or not: pros and cons, asymmetric", asymmetric),
        ],
        heights=[11, 14],
    )


def _beside_the_paper(board: Dashboard, findings: list[PrintedFigure]) -> None:
    def figure(row: int, column: int, index: int) -> Cell:
        finding, is_ours = findings[index // 2], index % 2
        look = replace(style.DATUM, number="0.00%" if finding.is_share else "0.0000")
        look = look.tinted(style.ORANGE) if finding.remark else look
        return board.put(row, column, finding.ours if is_ours else finding.printed, look)

    board.matrix(("The paper", "Computed"), [finding.label for finding in findings], figure)
