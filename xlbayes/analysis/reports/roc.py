import numpy as np

from xlbayes.analysis.reports.parts import (
    COMPUTED,
    Block,
    check_size,
    finish,
    fixed_page,
    table_input,
    table_page,
)
from xlbayes.analysis.roc import Case, Cutoff, Roc, curve
from xlbayes.engine.diagnostic import MEASURES, Estimate, predictive_values
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.lessons.pictures import roc_chart
from xlbayes.tables.output import Row
from xlbayes.workbook import style
from xlbayes.workbook.board import SQUARE, Board
from xlbayes.workbook.cell import Field
from xlbayes.workbook.chart import Series, points
from xlbayes.workbook.page import Page

MOST_CHARTS = 24
_COUNTS = ["hits", "misses", "false_alarms", "correct_rejections"]


def report(found: Roc) -> bytes:
    check_size(len(found.table) * len(MEASURES))
    cutoffs, comparisons, methods = found.cutoffs(), found.comparisons(), list(found.methods)
    check_size(max(len(cutoffs) * len(MEASURES), len(comparisons)))
    pages = [fixed_page("Results", COMPUTED, found.table)[0]]
    if cutoffs:
        pages += [_cutoffs(found, cutoffs), _predictive_values(found, cutoffs)]
    if len(comparisons) > 1:
        pages.append(
            fixed_page(
                "Comparisons",
                "The area of score_a less that of score_b, on the same cases.",
                comparisons,
            )[0]
        )
    for at, case in enumerate(found.cases[:MOST_CHARTS]):
        name = f"Curves {at + 1}" if len(found.cases) > 1 else "Curves"
        pages.append(
            _curves(name, found.groups.name(at), case, [c for c in cutoffs if c.key == case.key])
        )
    if len(found.cases) > MOST_CHARTS:
        methods.append(f"Curves are drawn for the first {MOST_CHARTS} groups only.")
    return finish("ROC analysis", pages, methods)


def _cutoffs(found: Roc, cutoffs: list[Cutoff]) -> Page:
    table: list[Row] = [
        [*found.groups.columns, "score", "rule", *_COUNTS, "measure", "estimate", "low", "high"]
    ]
    for key, score, rule, counts, measures in cutoffs:
        table += [
            [*key, score, rule, *counts, *row]
            for row in zip(*(f.tolist() for f in measures), strict=True)
        ]
    lead = (
        "Every cut-off that ties for the highest Youden's index. These predictive values are the "
        "sample's own."
    )
    return fixed_page("Cut-offs", lead, table)[0]


def _predictive_values(found: Roc, cutoffs: list[Cutoff]) -> Page:
    given = ["sensitivity", "specificity", "LR+ low", "LR+ high", "LR− low", "LR− high"]
    fixed: list[Row] = [
        [*c.key, c.score, c.rule, *m.estimate[:2], m.low[2], m.high[2], m.low[3], m.high[3]]
        for c in cutoffs
        for m in [c.measures]
    ]
    live = [f"{value}{part}" for value in ("PPV", "NPV") for part in ("", " low", " high")]
    header = [*found.groups.columns, "score", "rule", *given, *live]
    lead = (
        "Type the prevalence where the test will be used. It begins as the sample's, which is "
        "often far higher."
    )
    page = table_page(
        "Predictive values", lead, [header, *([*row, *[0.0] * len(live)] for row in fixed)], True
    )
    prevalence, ok = table_input(
        page, Field("prevalence", round(found.prevalence, 6), "Prevalence", PROBABILITY)
    )
    block = Block(page, len(fixed), ok)
    *_, sensitivity, specificity, a, b, c, d = (
        block.fixed(column) for column in zip(*fixed, strict=True)
    )
    for estimate in predictive_values(
        prevalence, sensitivity, specificity, Estimate(None, a, b), Estimate(None, c, d)
    ):
        for value in estimate:
            block.live(value)
    return page


def _curves(name: str, group: str, case: Case, cutoffs: list[Cutoff]) -> Page:
    board = Board(name, f"{group}. {COMPUTED}")
    board.heading("Best cut-offs")
    for cutoff in cutoffs[:24]:
        board.note(f"{cutoff.score}: {cutoff.rule}", lines=1)
    series = []
    for at, (score, values) in enumerate(case.scores.items()):
        if drawn := curve(case.labels, values):
            table = board.table(score, len(drawn[0]))
            x, y = table.column("False alarms", drawn[0]), table.column("Hits", drawn[1])
            lap, colour = divmod(at, len(style.SERIES))
            series.append(Series(x, y, score, style.SERIES[colour], dashed=bool(lap)))
    if cutoffs:
        table = board.table("Best cut-offs", len(cutoffs))
        hits, rejections = np.transpose([cutoff.measures.estimate[:2] for cutoff in cutoffs])
        series.append(
            points(
                table.column("x", 1 - rejections),
                table.column("y", hits),
                "Best cut-off",
                style.CHOSEN,
                size=7,
            )
        )
    board.show([roc_chart(board, series, "ROC curves")], within=SQUARE)
    return board
