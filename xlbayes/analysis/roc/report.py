"""The workbook of the roc analysis."""

import numpy as np

from xlbayes.analysis.results.answer import whole_report
from xlbayes.analysis.results.curves_plot import AVERAGED
from xlbayes.analysis.results.means_plot import MOST_CHARTS
from xlbayes.analysis.results.report import (
    COMPUTED,
    Block,
    check_size,
    fixed_page,
    has_room,
    table_input,
    table_page,
)
from xlbayes.analysis.roc.compute import RocResult
from xlbayes.analysis.roc.cutoffs import Cutoff
from xlbayes.analysis.roc.figure import curves_chart, has_mean_curves
from xlbayes.engine.diagnostic import Estimate, predictive_values
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.formula.expr import IF
from xlbayes.tables.output import Row
from xlbayes.workbook.cell import Field
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book, Page

#: The first MEASURES, which do not depend on the prevalence.
_OF_THE_TEST = "sensitivity", "specificity", "Likelihood ratio +", "Likelihood ratio −"
_RULE = ["score", "rule", "chosen"]
_COUNTS = ["True positives", "False negatives", "False positives", "True negatives"]


def report(found: RocResult) -> Book:
    """The workbook of an ROC analysis."""
    check_size(len(found.table) - 1)
    cutoffs, comparisons = found.rules, found.compared.rows
    pages = [fixed_page("Results", COMPUTED, found.table, found.groups.columns)[0]]
    methods = found.all_sentences
    if has_room("cutoffs", len(cutoffs) * len(_OF_THE_TEST), methods):
        pages += [_cutoffs(found, cutoffs), _predictive_values(found, cutoffs)]
        methods.append("Predictive values hold at the prevalence typed on their sheet.")
        if not found.dependence.withheld:
            methods[-1] += (
                " Their bounds follow from those of the likelihood ratios, which have the log "
                "method's 95% interval, or Donner and Zou's (2012) where a count is 0."
            )
    if has_room("comparisons", len(comparisons) - 1, methods):
        lead = "A's area less B's. Two scores are compared on the cases that have both."
        pages.append(fixed_page("Comparisons", lead, comparisons, found.groups.columns)[0])
    if has_mean_curves(found):
        methods.append(AVERAGED)
    for at in range(min(len(found.samples), MOST_CHARTS)):
        pages.append(_curves(f"Curves {at + 1}" if len(found.samples) > 1 else "Curves", found, at))
    if len(found.samples) > MOST_CHARTS:
        methods.append(f"Curves are drawn for the first {MOST_CHARTS} groups only.")
    return whole_report(found, "ROC analysis", pages, methods)


def _cutoffs(found: RocResult, cutoffs: list[Cutoff]) -> Page:
    figures = [*_COUNTS, "measure", "Estimate", "low", "high"]
    table: list[Row] = [[*found.groups.columns, *_RULE, *figures]]
    for key, score, rule, chosen, counts, measures in cutoffs:
        table += [
            [*key, score, rule, chosen, *counts, *row]
            for row in zip(_OF_THE_TEST, *(field.tolist() for field in measures[1:]), strict=False)
        ]
    lead = "How each rule does. One chosen by Youden's index is flattered by these data."
    return fixed_page("Cut-offs", lead, table, found.groups.columns)[0]


def _predictive_values(found: RocResult, cutoffs: list[Cutoff]) -> Page:
    given = ["sensitivity", "specificity", "LR+, lower", "LR+, upper", "LR−, lower", "LR−, upper"]
    fixed: list[Row] = []
    for cutoff in cutoffs:
        _, estimate, low, high = cutoff.measures
        test = [*estimate[:2], low[2], high[2], low[3], high[3]]
        test = [each if each < np.inf else np.nan for each in test]
        fixed.append([*cutoff.key, cutoff.score, cutoff.rule, cutoff.chosen, *cutoff.cases, *test])
    live = [f"{value}{part}" for value in ("PPV", "NPV") for part in ("", ", lower", ", upper")]
    header = [*found.groups.columns, *_RULE, "positives", "negatives", *given, *live]
    lead = (
        "Type the prevalence where the test will be used. It begins as the whole sample's, which "
        "is often far higher."
    )
    table: list[Row] = [header, *([*row, *[0.0] * len(live)] for row in fixed)]
    page = table_page("Predictive values", lead, table, True, found.groups.columns)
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


def _curves(name: str, found: RocResult, at: int) -> Page:
    sample, group = found.samples[at], found.groups.name(at)
    board = Dashboard(name, f"{group}. {COMPUTED}")
    board.groups = [group] if found.groups.columns else []
    board.each_person = found.has_own_figures
    board.heading("Cut-offs")
    for cutoff in [each for each in found.rules if each.key == sample.key][:24]:
        board.note(f"{cutoff.score}: {cutoff.rule} ({cutoff.chosen})", lines=1)
    board.show([curves_chart(board, found, [at])], within=SQUARE)
    return board
