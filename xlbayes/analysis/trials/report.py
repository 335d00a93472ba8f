"""The workbook of the trials analysis."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from xlbayes.analysis.report import (
    COUNT,
    TEXT,
    Block,
    check_size,
    finish,
    table_input,
    table_page,
)
from xlbayes.analysis.trials.compute import CORRECTED, COUNTS, TrialsResult, raw_rates
from xlbayes.catalog import unchecked
from xlbayes.charts.detection import roc_chart, roc_curve
from xlbayes.engine import sdt_summary
from xlbayes.engine.measures import CORRECTIONS, Summary
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import average, first_of, how_many, is_number, spread
from xlbayes.tables.output import Row
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Series, points
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book, Page

_AVERAGED = ["hit_rate", "fa_rate", "dprime", "criterion", "aprime", "bppd"]


class Condition(NamedTuple):
    """The rows that differ only in their participant."""

    key: tuple[str, ...]
    omitted: bool  # from the summary
    measures: Summary
    x: Cell
    y: Cell


def report(found: TrialsResult) -> Book:
    """The workbook: results, any summary, ROC space and methods."""
    check_size(len(found.groups))
    columns, keys, participant = found.groups.columns, found.groups.keys, found.participant
    rows: dict[tuple[tuple[str, ...], bool], list[int]] = defaultdict(list)
    for row, key in enumerate(keys):
        condition = tuple(value for at, value in enumerate(key) if at != participant)
        rows[condition, bool(found.omitted[row])].append(row)

    check_size(len(rows) * len(_AVERAGED))
    results = table_page(
        "Results",
        "The measures are formulas on the counts, and follow the correction.",
        found.table,
        True,
    )
    correction, ok = table_input(
        results, Field("correction", found.correction, "Correction", choices=CORRECTIONS)
    )
    conditions = [
        _condition(results, found, *key, members, correction, ok) for key, members in rows.items()
    ]
    pages = [results, _roc_space(conditions, bool(columns))]
    live = first_of(
        *((correction == name, words) for name, words in CORRECTED.items()), otherwise=""
    )
    methods = [live if text == CORRECTED[found.correction] else text for text in found.sentences]
    if participant is not None and found.summarised:
        who, apart = (
            columns[participant],
            [name for at, name in enumerate(columns) if at != participant],
        )
        pages.insert(1, _across(who, apart, [c for c in conditions if not c.omitted], ok))
    return finish(found, "Signal detection in yes/no trials", pages, methods)


def _condition(
    page: Page,
    found: TrialsResult,
    key: tuple[str, ...],
    omitted: bool,
    members: list[int],
    correction: Num,
    ok: Num,
) -> Condition:
    block, width = Block(page, len(members), ok), len(found.groups.columns)
    values = list(zip(*(found.table[row + 1] for row in members), strict=True))
    cells = [block.fixed(column) for column in values[: width + len(COUNTS)]]
    hits, misses, false_alarms, rejections = counts = cells[width : width + 4]
    for rate in raw_rates(*counts):
        block.live(rate)
    no_signal, no_noise = hits + misses == 0, false_alarms + rejections == 0
    summary = unchecked(sdt_summary)(hits, misses, false_alarms, rejections, correction)
    measures = Summary(*(block.live(each, unless=no_signal | no_noise) for each in summary))
    block.fixed(values[-2])  # the flag, which does not depend on the correction
    reasons = zip((no_signal, no_noise, ~is_number(measures.dprime)), found.notes, strict=True)
    block.live(first_of(*reasons, otherwise=""), look=TEXT)
    return Condition(
        key,
        omitted,
        measures,
        block.for_chart("x", measures.fa_rate),
        block.for_chart("y", measures.hit_rate),
    )


def _across(who: str, apart: list[str], conditions: list[Condition], ok: Num) -> Page:
    header = [*apart, "measure", "participants", "mean", "standard deviation", "standard error"]
    sample: list[Row] = [[*each.key, "criterion", 0, 0, 0, 0] for each in conditions]
    page = table_page(
        "Summary", f"Across the values of {who}, each taken as one participant.", [header, *sample]
    )
    for key, _, measures, _, _ in conditions:
        for name in _AVERAGED:
            block, values = Block(page, 1, ok), Whole(getattr(measures, name))
            for text in (*key, name):
                block.fixed([text])
            n = block.live(how_many(values), look=COUNT)
            block.live(average(values))
            block.live(block.live(spread(values)) / np.sqrt(n))
    return page


def _roc_space(conditions: list[Condition], grouped: bool) -> Page:
    board = Dashboard("ROC space", "A point for each group, from its corrected rates.")
    board.note(
        "The grey curves join points of equal d′: 1, 2 and 3. Along a curve, points further down "
        "and to the left have a stricter criterion.",
        lines=4,
    )
    if len(conditions) <= len(style.SERIES):
        names = [
            ", ".join([*each.key, "Omitted from the summary"] if each.omitted else each.key)
            or ("Groups" if grouped else "All rows")
            for each in conditions
        ]
        marks = [
            points(c.x, c.y, name, colour, size=7)
            for c, name, colour in zip(conditions, names, style.SERIES, strict=False)
        ]
    else:
        marks = [
            points(
                Whole(*(c.x for c in conditions)),
                Whole(*(c.y for c in conditions)),
                "Groups",
                style.BLUE,
                size=6,
            )
        ]
    guides = [Series(*roc_curve(board, dprime), colour=style.RULE, width=1) for dprime in (1, 2, 3)]
    board.show([roc_chart(board, [*guides, *marks], "The groups in ROC space")], within=SQUARE)
    return board
