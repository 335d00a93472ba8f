"""The workbook of the roc analysis."""

import numpy as np

from xlbayes.analysis.report import (
    COMPUTED,
    Block,
    check_size,
    finish,
    fixed_page,
    table_input,
    table_page,
)
from xlbayes.analysis.roc.compute import MOST_CUTOFFS, Cutoff, RocResult, Sample, curve
from xlbayes.charts.detection import roc_chart
from xlbayes.engine.diagnostic import MEASURES, Estimate, predictive_values
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.tables.output import Row
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.chart import Series, points
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book, Page

MOST_CHARTS = 24
_OF_THE_TEST = 4  # the first MEASURES, which do not depend on the prevalence
_COUNTS = ["hits", "misses", "false_alarms", "correct_rejections"]


def report(found: RocResult) -> Book:
    """The workbook of an ROC analysis."""
    check_size(len(found.table) * len(MEASURES))
    cutoffs, comparisons = found.cutoffs, found.comparisons
    check_size(max(len(cutoffs) * len(MEASURES), len(comparisons)))
    pages = [_with_small_values("Results", COMPUTED, found.table, "auc_se")]
    methods = found.all_sentences
    if cutoffs:
        pages += [_cutoffs(found, cutoffs), _predictive_values(found, cutoffs)]
        methods.append(
            "Sensitivity and specificity have Wilson's 95% interval, and likelihood ratios the log "
            "method's. Predictive values hold at the prevalence typed on their sheet, and their "
            "bounds follow from those of the likelihood ratios."
        )
    if len(comparisons) > 1:
        lead = "auc_a less auc_b, both on the cases that have both scores."
        pages.append(_with_small_values("Comparisons", lead, comparisons, "p"))
    for at, sample in enumerate(found.samples[:MOST_CHARTS]):
        name = f"Curves {at + 1}" if len(found.samples) > 1 else "Curves"
        own = [cutoff for cutoff in cutoffs if cutoff.key == sample.key]
        pages.append(_curves(name, found.groups.name(at), sample, own))
    if len(found.samples) > MOST_CHARTS:
        methods.append(f"Curves are drawn for the first {MOST_CHARTS} groups only.")
    return finish(found, "ROC analysis", pages, methods)


def _with_small_values(name: str, lead: str, table: list[Row], column: str) -> Page:
    """A table in which one column is never rounded to 0.000."""
    page, columns = fixed_page(name, lead, table)
    columns[column].style = style.DATUM.showing(style.ANY_SIZE)
    return page


def _cutoffs(found: RocResult, cutoffs: list[Cutoff]) -> Page:
    table: list[Row] = [
        [*found.groups.columns, "score", "rule", *_COUNTS, "measure", "estimate", "low", "high"]
    ]
    for key, score, rule, counts, measures in cutoffs:
        table += [
            [*key, score, rule, *counts, *row]
            for row in zip(*(field[:_OF_THE_TEST].tolist() for field in measures), strict=True)
        ]
    lead = f"The cut-offs with the highest Youden's index, and up to {MOST_CUTOFFS} where they tie."
    return fixed_page("Cut-offs", lead, table)[0]


def _predictive_values(found: RocResult, cutoffs: list[Cutoff]) -> Page:
    given = ["sensitivity", "specificity", "LR+ low", "LR+ high", "LR− low", "LR− high"]
    fixed: list[Row] = []
    for cutoff in cutoffs:
        _, estimate, low, high = cutoff.measures
        test = [*estimate[:2], low[2], high[2], low[3], high[3]]
        fixed.append([*cutoff.key, cutoff.score, cutoff.rule, *cutoff.cases, *test])
    live = [f"{value}{part}" for value in ("PPV", "NPV") for part in ("", " low", " high")]
    header = [*found.groups.columns, "score", "rule", "positives", "negatives", *given, *live]
    lead = (
        "Type the prevalence where the test will be used. It begins as the whole sample's, which "
        "is often far higher."
    )
    page = table_page(
        "Predictive values", lead, [header, *([*row, *[0.0] * len(live)] for row in fixed)], True
    )
    prevalence, ok = table_input(
        page, Field("prevalence", float(f"{found.prevalence:.6g}"), "Prevalence", PROBABILITY)
    )
    block = Block(page, len(fixed), ok)
    *_, sensitivity, specificity, a, b, c, d = (
        block.fixed(column) for column in zip(*fixed, strict=True)
    )
    for predicted in predictive_values(
        prevalence, sensitivity, specificity, Estimate(None, a, b), Estimate(None, c, d)
    ):
        for value in predicted:
            block.live(value)
    return page


def _curves(name: str, group: str, sample: Sample, cutoffs: list[Cutoff]) -> Page:
    board = Dashboard(name, f"{group}. {COMPUTED}")
    board.heading("Best cut-offs")
    for cutoff in cutoffs[:24]:
        board.note(f"{cutoff.score}: {cutoff.rule}", lines=1)
    series = []
    for at, score in enumerate(sample.scores):
        if score in sample.areas:
            drawn = curve(sample.labels, sample.scores[score])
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
