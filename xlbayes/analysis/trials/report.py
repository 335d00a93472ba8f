"""The workbook of the trials analysis."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from xlbayes.analysis.inference.participants import SHARES, ParticipantTables
from xlbayes.analysis.labels import label
from xlbayes.analysis.results.answer import whole_report
from xlbayes.analysis.results.report import (
    COMPUTED,
    COUNT,
    TEXT,
    Block,
    check_size,
    fixed_page,
    summary_lead,
    table_input,
    table_page,
)
from xlbayes.analysis.results.wording import named
from xlbayes.analysis.trials.compute import CORRECTED, COUNTS, INTERVAL, TrialsResult, raw_rates
from xlbayes.analysis.trials.forced import ForcedChoiceResult, task_in_words
from xlbayes.catalog import unchecked
from xlbayes.charts.detection import roc_chart, roc_curve
from xlbayes.engine import sdt_summary
from xlbayes.engine.means import share_interval, t_margin
from xlbayes.engine.measures import CORRECTIONS, Summary, separation
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import average, first_of, how_many, is_number, spread
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Series, points
from xlbayes.workbook.dashboard import SQUARE, Dashboard
from xlbayes.workbook.page import Book, Page


class Condition(NamedTuple):
    """The rows that differ only in their participant."""

    key: tuple[str, ...]
    omitted: bool  # from the summary
    measures: Summary
    x: Cell
    y: Cell


def report(found: TrialsResult | ForcedChoiceResult) -> Book:
    """The workbook: results, any summary, ROC space and methods."""
    if isinstance(found, ForcedChoiceResult):
        return _forced_report(found)
    check_size(len(found.groups))
    columns, keys, participant = found.groups.columns, found.groups.keys, found.design.unit
    rows: dict[tuple[tuple[str, ...], bool], list[int]] = defaultdict(list)
    omitted = {-1, *found.omitted} if found.across else set()
    for row, key in enumerate(keys):
        condition = tuple(value for at, value in enumerate(key) if at != participant)
        rows[condition, found.design.people[row] in omitted].append(row)

    check_size(len(rows) * len(found.measures))
    results = table_page(
        "Results",
        "The measures are formulas on the counts, and follow the correction.",
        found.table,
        True,
        columns,
    )
    correction, ok = table_input(
        results, Field("correction", found.correction, "Correction", choices=CORRECTIONS)
    )
    conditions = [
        _condition(results, found, *key, members, correction, ok) for key, members in rows.items()
    ]
    apart = [name for at, name in enumerate(columns) if at != participant]
    pages = [results, _roc_space(conditions, apart, bool(columns), found.task)]
    live = first_of(
        *((correction == name, words) for name, words in CORRECTED.items()), otherwise=""
    )
    stated = CORRECTED[found.correction]
    methods = [live if text == stated else text for text in found.all_sentences]
    summary = None
    if found.across:
        summary = _summary(found.across, conditions, ok)
        methods.append(
            "The summary follows the correction cell. The first sheet and the other sheets across "
            f"participants keep the correction “{found.correction}”."
        )
    task = "forced-choice" if found.task == "2afc" else "yes/no"
    return whole_report(found, f"Signal detection in {task} trials", pages, methods, summary)


def _forced_report(found: ForcedChoiceResult) -> Book:
    """The answer, any panel's means, the results and the methods."""
    check_size(len(found.groups))
    test = "a difference" if found.panel.similar is None else "similarity"
    lead = f"p is one-sided, and tests for {test}. {COMPUTED}"
    pages = [fixed_page("Results", lead, found.table, found.groups.columns)[0]]
    if found.across:
        pages.insert(0, fixed_page("Panel", lead, found.panel_table, found.groups.columns)[0])
    title = task_in_words(found.panel.task).capitalize()
    return whole_report(found, title, pages)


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
    summary = unchecked(sdt_summary)(
        hits, misses, false_alarms, rejections, correction, task=found.task
    )
    measures = Summary._make(
        block.fixed(values[found.table[0].index(name, width)])
        if found.design.pooled and name in INTERVAL
        else block.live(each, unless=no_signal | no_noise)
        for name, each in summary._asdict().items()
    )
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


def _summary(across: ParticipantTables, conditions: list[Condition], ok: Num) -> Page:
    """The table `summary`, as formulas on the results."""
    page = table_page(
        across.summary.title, summary_lead(across), across.summary.rows, theirs=across.columns
    )
    cells = {each.key: each.measures for each in conditions if not each.omitted}
    for key in across.conditions:
        for name in across.measures:
            block, values = Block(page, 1, ok), Whole(getattr(cells[key], name))
            for text in (*key, label(name).text):
                block.fixed([text])
            n = block.live(how_many(values), look=COUNT)
            mean, sd = block.live(average(values)), block.live(spread(values))
            reach = t_margin(sd / np.sqrt(n), n - 1)
            for end in (
                share_interval(mean, reach) if name in SHARES else (mean - reach, mean + reach)
            ):
                block.live(end)
    return page


def _roc_space(conditions: list[Condition], columns: list[str], grouped: bool, task: str) -> Page:
    board = Dashboard("ROC space", "A point for each group, from its corrected rates.")
    board.note(
        "The grey curves join points of equal d′: 1, 2 and 3. Along a curve, points further down "
        "and to the left have a stricter criterion.",
        lines=4,
    )
    marks = []
    if len(conditions) > len(style.SERIES):
        x, y = Whole(*(each.x for each in conditions)), Whole(*(each.y for each in conditions))
        marks.append(points(x, y, "Groups", style.BLUE, size=6))
    else:
        for each, colour in zip(conditions, style.SERIES, strict=False):
            name = ", ".join(named(columns, each.key)) or ("Groups" if grouped else "All rows")
            name += " (omitted from the summary)" if each.omitted else ""
            marks.append(points(each.x, each.y, name, colour, size=7))
    guides = [
        Series(*roc_curve(board, dprime * separation(task)), colour=style.RULE, width=1)
        for dprime in (1, 2, 3)
    ]
    board.show([roc_chart(board, [*guides, *marks], "The groups in ROC space")], within=SQUARE)
    return board
