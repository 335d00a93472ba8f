"""Scores against a true label."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from xlbayes.analysis.data import Data, Request
from xlbayes.analysis.findings import Findings
from xlbayes.analysis.groups import groups
from xlbayes.analysis.sides import MISSING, ONE, Placing, sides
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import diagnostic_summary, roc_compare, roc_cutoff, roc_points, roc_summary
from xlbayes.engine.diagnostic import Diagnostics
from xlbayes.engine.scores import Comparison, RocSummary
from xlbayes.errors import DomainError, listing, pick
from xlbayes.tables.output import Row

MOST_CUTOFFS = 10  # listed, of those that tie for best
_CHART_STEPS = 300


class Case(NamedTuple):
    """One group's rows."""

    key: tuple[str, ...]
    labels: Floats  # 1, 0 or NaN
    scores: dict[str, Floats]  # turned so that higher means positive


class Cutoff(NamedTuple):
    key: tuple[str, ...]
    score: str
    rule: str
    counts: list[int]
    measures: Diagnostics


@dataclass(frozen=True)
class Roc(Findings):
    cases: list[Case]
    turned: set[str]  # the scores that are positive when low
    prevalence: float

    @property
    def other_tables(self) -> dict[str, list[Row]]:
        best: list[Row] = [[*self.groups.columns, "score", "rule", "sensitivity", "specificity"]]
        best += [[*c.key, c.score, c.rule, *c.measures.estimate[:2]] for c in self.cutoffs()]
        tables = {"Best cut-offs": best, "Paired comparisons": self.comparisons()}
        return {title: rows for title, rows in tables.items() if len(rows) > 1}

    def cutoffs(self) -> list[Cutoff]:
        found = []
        for key, labels, scores in self.cases:
            for name, values in scores.items():
                if not _has_both(labels, values):
                    continue
                best = roc_cutoff(values, labels).cutoff
                for cutoff in best[:MOST_CUTOFFS]:
                    called = [values >= cutoff, values < cutoff]
                    counts = [
                        int((side & (labels == truth)).sum()) for truth in (1, 0) for side in called
                    ]
                    bar = f"≤ {-cutoff + 0.0:.12g}" if name in self.turned else f"≥ {cutoff:.12g}"
                    tied = f" (one of {len(best):,} tied)" * (len(best) > MOST_CUTOFFS)
                    found.append(
                        Cutoff(
                            key,
                            name,
                            f"positive if {bar}{tied}",
                            counts,
                            diagnostic_summary(*counts),
                        )
                    )
        return found

    def comparisons(self) -> list[Row]:
        rows: list[Row] = [[*self.groups.columns, "score_a", "score_b", *Comparison._fields]]
        for key, labels, scores in self.cases:
            for a, b in combinations(scores, 2):
                if _has_both(labels, scores[a] + scores[b]):
                    rows.append([*key, a, b, *roc_compare(scores[a], scores[b], labels)])
        return rows


def curve(labels: Floats, scores: Floats) -> tuple[Floats, Floats] | None:
    """False-alarm and hit rates for a chart, thinned to the points either side of even steps."""
    if not _has_both(labels, scores):
        return None
    points = roc_points(scores, labels)
    x, y = np.append(1 - points.specificity, 0), np.append(points.sensitivity, 0)
    steps = np.diff(np.floor((x + y) * _CHART_STEPS)) != 0
    keep = np.append(True, steps) | np.append(steps, True)
    return x[keep], y[keep]


def analyze(request: Request, label: Placing, names: Sequence[str], lower: Sequence[str]) -> Roc:
    data = Data(request, [label.column], names)
    turned = {data.header[pick(name, names, "score")] for name in lower}
    truth, grouped = sides(data, label), groups(data)
    labels = np.where(truth.side == MISSING, np.nan, truth.side == ONE)
    data.left_out[f"{truth.column} is missing"] += int(np.isnan(labels).sum())
    scores = {
        data.header[name]: data.numbers(name) * (-1 if data.header[name] in turned else 1)
        for name in names
    }
    cases = [
        Case(key, labels[rows], {name: values[rows] for name, values in scores.items()})
        for key, rows in zip(grouped.keys, grouped.rows(), strict=True)
    ]
    table: list[Row] = [[*grouped.columns, "score", *RocSummary._fields, "note"]]
    table += [
        [*c.key, name, *_summary(c.labels, values, name in turned)]
        for c in cases
        for name, values in c.scores.items()
    ]
    unscored = {
        name: int((np.isnan(values) & ~np.isnan(labels)).sum()) for name, values in scores.items()
    }
    gaps = [f"{n:,} for {name}" for name, n in unscored.items() if n]
    directions = [
        f"{way} values of {listing(named)} were taken to mean positive: a case is called positive "
        f"at or {side} the cut-off."
        for way, side, low in [("Higher", "above", False), ("Lower", "below", True)]
        if (named := [name for name in scores if (name in turned) == low])
    ]
    methods = [
        *data.account(),
        *[f"Further rows lacked a score, and were left out for that score only: {', '.join(gaps)}."]
        * bool(gaps),
        f"A case was positive if {truth.column} was {truth.one}, and negative if it was "
        f"{truth.other}.",
        *directions,
        grouped.pooled,
        "The area counts ties as half, with no correction. Its 95% interval, and the two-sided "
        "paired comparisons on cases with both scores, are DeLong's; p values are not adjusted.",
        "The best cut-offs maximise Youden's index on these same data, which flatters them. Shares "
        "have Wilson's 95% interval, and likelihood ratios the log method's.",
    ]
    return Roc(grouped, table, methods, cases, turned, float(np.nanmean(labels)))


def _has_both(labels: Floats, scores: Floats) -> bool:
    scored = labels[~np.isnan(scores)]
    return bool((scored == 1).any() and (scored == 0).any())


def _summary(labels: Floats, scores: Floats, lower_is_positive: bool) -> Row:
    try:
        summary = roc_summary(scores, labels)
    except DomainError as error:
        counts = [int(((labels == truth) & ~np.isnan(scores)).sum()) for truth in (1, 0)]
        return [*[np.nan] * 4, *counts, len(scores) - sum(counts), str(error)]
    notes = [
        f"below 0.5: {'higher' if lower_is_positive else 'lower'} scores may mean positive"
    ] * (summary.auc < 0.5)
    if np.isnan(summary.auc_se):
        why = (
            "the classes are perfectly separated"
            if summary.auc in (0, 1)
            else "there are too few cases or scores"
        )
        notes.append(f"the interval cannot be estimated: {why}")
    return [*summary, "; ".join(notes)]
