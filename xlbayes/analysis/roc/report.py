"""The workbook of the roc analysis."""

from collections import defaultdict

import numpy as np

from xlbayes.analysis.results.report import (
    COMPUTED,
    Block,
    check_size,
    finish,
    fixed_page,
    table_input,
    table_page,
)
from xlbayes.analysis.roc.compute import RocResult, curve, mean_curve
from xlbayes.analysis.roc.cutoffs import BEFOREHAND, YOUDEN, Cutoff
from xlbayes.analysis.roc.samples import Sample
from xlbayes.catalog.arguments import Floats
from xlbayes.charts.detection import roc_chart
from xlbayes.engine.diagnostic import MEASURES, Estimate, predictive_values
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.formula.expr import IF
from xlbayes.tables.output import Row
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.chart import Marker, Series, points
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book, Page

MOST_CHARTS = 24
_OF_THE_TEST = 4  # the first MEASURES, which do not depend on the prevalence
_RULE = ["score", "rule", "chosen"]
_COUNTS = ["hits", "misses", "false_alarms", "correct_rejections"]
#: By how a cut-off was chosen. The smaller are drawn later, so that none hides another.
_MARKS: dict[str, tuple[str, str, Marker, int]] = {
    BEFOREHAND: ("Chosen beforehand", style.ORANGE, "diamond", 13),
    "specificity": ("At the specificity", style.SKY, "triangle", 10),
    YOUDEN: ("Best cut-off", style.CHOSEN, "circle", 5),
}


def report(found: RocResult) -> Book:
    """The workbook of an ROC analysis."""
    check_size(len(found.table) * len(MEASURES))
    cutoffs, comparisons = found.rules, found.compared.rows
    check_size(max(len(cutoffs) * len(MEASURES), len(comparisons)))
    pages = [fixed_page("Results", COMPUTED, found.table)[0]]
    methods = found.all_sentences
    if cutoffs:
        pages += [_cutoffs(found, cutoffs), _predictive_values(found, cutoffs)]
        methods.append("Predictive values hold at the prevalence typed on their sheet.")
        if not found.dependence.withheld:
            methods[-1] += (
                " Their bounds follow from those of the likelihood ratios, which have the log "
                "method's 95% interval, or Donner and Zou's (2012) where a count is 0."
            )
    if len(comparisons) > 1:
        lead = "auc_a less auc_b. Two scores are compared on the cases that have both."
        pages.append(fixed_page("Comparisons", lead, comparisons)[0])
    if found.shared and (means := _mean_curves(found)):
        pages.append(means)
        methods.append(
            "Mean curves are averaged across the diagonal (Chen and Samuelson, 2014), so that the "
            "area under each is the participants' mean area."
        )
    for at, sample in enumerate(found.samples[:MOST_CHARTS]):
        name = f"Curves {at + 1}" if len(found.samples) > 1 else "Curves"
        own = [cutoff for cutoff in cutoffs if cutoff.key == sample.key]
        pages.append(_curves(name, found.groups.name(at), sample, own))
        if found.groups.columns:
            pages[-1].groups = [found.groups.name(at)]
    if len(found.samples) > MOST_CHARTS:
        methods.append(f"Curves are drawn for the first {MOST_CHARTS} groups only.")
    return finish(found, "ROC analysis", pages, methods)


def _cutoffs(found: RocResult, cutoffs: list[Cutoff]) -> Page:
    figures = [*_COUNTS, "measure", "estimate", "low", "high"]
    table: list[Row] = [[*found.groups.columns, *_RULE, *figures]]
    for key, score, rule, chosen, counts, measures in cutoffs:
        table += [
            [*key, score, rule, chosen, *counts, *row]
            for row in zip(*(field[:_OF_THE_TEST].tolist() for field in measures), strict=True)
        ]
    lead = "How each rule does. One chosen by Youden's index is flattered by these data."
    return fixed_page("Cut-offs", lead, table)[0]


def _predictive_values(found: RocResult, cutoffs: list[Cutoff]) -> Page:
    given = ["sensitivity", "specificity", "LR+ low", "LR+ high", "LR− low", "LR− high"]
    fixed: list[Row] = []
    for cutoff in cutoffs:
        _, estimate, low, high = cutoff.measures
        test = [*estimate[:2], low[2], high[2], low[3], high[3]]
        test = [each if each < np.inf else np.nan for each in test]
        fixed.append([*cutoff.key, cutoff.score, cutoff.rule, cutoff.chosen, *cutoff.cases, *test])
    live = [f"{value}{part}" for value in ("PPV", "NPV") for part in ("", " low", " high")]
    header = [*found.groups.columns, *_RULE, "positives", "negatives", *given, *live]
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
    ppv, npv = predictive_values(
        prevalence, sensitivity, specificity, Estimate(None, a, b), Estimate(None, c, d)
    )
    # With no false alarms the ratio has no upper bound, which a cell cannot hold.
    high = ppv.high if found.dependence.withheld else IF(specificity < 1, ppv.high, 1)
    for value in (*ppv._replace(high=high), *npv):
        block.live(value)
    return page


def _line(board: Dashboard, at: int, name: str, drawn: tuple[Floats, Floats]) -> Series:
    table = board.table(name.removeprefix("score: "), len(drawn[0]))
    x, y = table.column("False alarms", drawn[0]), table.column("Hits", drawn[1])
    lap, colour = divmod(at, len(style.SERIES))
    return Series(x, y, name, style.SERIES[colour], dashed=bool(lap))


def _mean_curves(found: RocResult) -> Page | None:
    """The readers' mean curve in each condition, unless there are too many to tell apart."""
    design, curves = found.design, defaultdict(list)
    for sample, person in zip(found.samples, design.people, strict=True):
        condition = [f"{found.groups.columns[at]} {sample.key[at]}" for at in design.factors]
        for score in sample.areas if person >= 0 else ():
            named = [f"score: {score}"] if len(found.scores) > 1 or not condition else []
            drawn = curve(sample.labels, sample.scores[score], sample.counts)
            curves[", ".join([*condition, *named])].append(drawn)
    if not 0 < len(curves) <= 2 * len(style.SERIES):
        return None
    board = Dashboard("Mean curves", COMPUTED)
    board.heading("Participants")
    series = []
    for at, (name, own) in enumerate(curves.items()):
        board.note(f"{name}: {len(own):,}", lines=1)
        series.append(_line(board, at, name, mean_curve(own)))
    board.show([roc_chart(board, series, "Mean ROC curves")], within=SQUARE)
    return board


def _curves(name: str, group: str, sample: Sample, cutoffs: list[Cutoff]) -> Page:
    board = Dashboard(name, f"{group}. {COMPUTED}")
    board.heading("Cut-offs")
    for cutoff in cutoffs[:24]:
        board.note(f"{cutoff.score}: {cutoff.rule} ({cutoff.chosen})", lines=1)
    series = [
        _line(board, at, f"score: {score}", curve(sample.labels, values, sample.counts))
        for at, (score, values) in enumerate(sample.scores.items())
        if score in sample.areas
    ]
    for kind, (title, shade, marker, size) in _MARKS.items():
        if marked := [each for each in cutoffs if each.chosen.startswith(kind)]:
            table = board.table(title, len(marked))
            hits, rejections = np.transpose([each.measures.estimate[:2] for each in marked])
            x, y = table.column("x", 1 - rejections), table.column("y", hits)
            series.append(points(x, y, title, shade, marker, size))
    board.show([roc_chart(board, series, "ROC curves")], within=SQUARE)
    return board
