"""From scores and a true label to areas, cut-offs and comparisons."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.coding import MISSING, ONE, Coding, classify
from xlbayes.analysis.data import Data
from xlbayes.analysis.groups import groups
from xlbayes.analysis.result import OtherTable, Result
from xlbayes.analysis.roc import RocRequest
from xlbayes.analysis.roc import scores as score_columns
from xlbayes.analysis.roc.scores import Score
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import (
    diagnostic_summary,
    roc_auc,
    roc_compare,
    roc_cutoff,
    roc_points,
    roc_summary,
)
from xlbayes.engine.diagnostic import Diagnostics
from xlbayes.engine.scores import Comparison, RocSummary
from xlbayes.errors import DomainError, listing, pick
from xlbayes.tables.numbers import Notation
from xlbayes.tables.output import Below, Row

MOST_CUTOFFS = 10  # listed, of those that tie for best
SMALLEST_P = 1e-300
_CHART_STEPS = 300
_OF_CUTOFFS = "The best cut-offs maximise Youden's index on these same data, which flatters them."
_OF_COMPARISONS = (
    "Each paired comparison uses only the cases with both scores, and gives their number and "
    "their areas. Its 95% interval and two-sided test are DeLong's; p values are not adjusted."
)


class Sample(NamedTuple):
    """One group's rows."""

    key: tuple[str, ...]
    labels: Floats  # 1, 0 or NaN
    scores: dict[str, Floats]  # turned so that higher means positive
    areas: dict[str, RocSummary]  # of the scores that have both classes


class Cutoff(NamedTuple):
    """One of a score's best cut-offs, and how it does."""

    key: tuple[str, ...]
    score: str
    rule: str
    counts: list[int]  # hits, misses, false alarms and correct rejections
    measures: Diagnostics

    @property
    def cases(self) -> tuple[int, int]:
        """How many were positive, and how many negative."""
        return sum(self.counts[:2]), sum(self.counts[2:])


@dataclass(frozen=True, repr=False, eq=False)
class RocResult(Result):
    """The areas. Cut-offs and comparisons are worked out when they are asked for."""

    samples: list[Sample]
    scores: dict[str, Score]
    prevalence: float

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        columns = ["score", "rule", "sensitivity", "specificity", "positives", "negatives"]
        best: list[Row] = [[*self.groups.columns, *columns]]
        best += [
            [*c.key, c.score, c.rule, *c.measures.estimate[:2], *c.cases] for c in self.cutoffs
        ]
        return {
            "cutoffs": OtherTable("Best cut-offs", best, [_OF_CUTOFFS]),
            "comparisons": OtherTable("Paired comparisons", self.comparisons, [_OF_COMPARISONS]),
        }

    @cached_property
    def cutoffs(self) -> list[Cutoff]:
        """The best of each score in each group."""
        return [
            cutoff
            for sample in self.samples
            for name in sample.areas
            for cutoff in _best_cutoffs(sample, self.scores[name])
        ]

    @cached_property
    def comparisons(self) -> list[Row]:
        """Under their header."""
        columns = ["score_a", "score_b", *Comparison._fields, "auc_a", "auc_b"]
        rows: list[Row] = [[*self.groups.columns, *columns, "positives", "negatives"]]
        for sample in self.samples:
            for a, b in combinations(sample.areas, 2):
                if compared := _compared(sample, a, b):
                    rows.append([*sample.key, a, b, *compared])
        return rows


def analyze(request: RocRequest) -> RocResult:
    """The area under each score's ROC curve, for each group."""
    score, label, order = request.score, request.label, request.order
    lower = score if request.lower_is_positive else request.lower
    notation = Notation(request.bare, request.thousands)
    data = Data(request, [label, *score] if order else [label], score)
    turned = {data.header[pick(name, score, "score")] for name in lower}
    truth = classify(
        data, Coding(label, request.positive, request.negative, "positive", "negative")
    )
    labels = np.where(truth.side == MISSING, np.nan, truth.side == ONE)
    scores = {
        each.name: each.turned() if each.name in turned else each
        for each in score_columns.read(
            data, score, labels, order, notation, request.real, request.limits
        )
    }
    grouped = groups(data)
    samples = [
        _sample(key, labels[rows], {name: each.values[rows] for name, each in scores.items()})
        for key, rows in zip(grouped.keys, grouped.rows(), strict=True)
    ]
    table: list[Row] = [[*grouped.columns, "score", *RocSummary._fields, "note"]]
    table += [
        [*sample.key, name, *_result(sample, each)]
        for sample in samples
        for name, each in scores.items()
    ]
    methods = [
        *_account(data, truth.column, labels, scores),
        f"A case was positive if {truth.column} was {truth.one}, and negative if it was "
        f"{truth.other}.",
        *(sentence for each in scores.values() for sentence in each.methods),
        *(
            f"{way} values of {listing(named)} were taken to mean positive."
            for way, low in [("Higher", False), ("Lower", True)]
            if (named := [name for name, each in scores.items() if each.lower == low])
        ),
        grouped.pooled,
    ]
    if areas := [area for sample in samples for area in sample.areas.values()]:
        methods.append("The area counts ties as half, with no correction.")
        if any(np.isfinite(area.auc_se) for area in areas):
            methods[-1] += " Its 95% interval is DeLong's."
    return RocResult(request, grouped, table, methods, samples, scores, _prevalence(labels, scores))


def curve(labels: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """False-alarm and hit rates for a chart, thinned to the points either side of even steps."""
    points = roc_points(scores, labels)
    x, y = np.append(1 - points.specificity, 0), np.append(points.sensitivity, 0)
    steps = np.diff(np.floor((x + y) * _CHART_STEPS)) != 0
    keep = np.append(True, steps) | np.append(steps, True)
    return x[keep], y[keep]


def _unscored(scores: dict[str, Score]) -> NDArray[np.bool_]:
    """The rows that have no score at all."""
    return np.asarray(np.all([np.isnan(each.values) for each in scores.values()], axis=0))


def _prevalence(labels: Floats, scores: dict[str, Score]) -> float:
    positives, negatives = _classes(labels[~_unscored(scores)])
    return positives / max(positives + negatives, 1)


def _account(data: Data, label: str, labels: Floats, scores: dict[str, Score]) -> list[str]:
    labelled, unscored = ~np.isnan(labels), _unscored(scores)
    data.left_out[f"{label} is missing"] += int((~labelled).sum())
    what = next(iter(scores)) if len(scores) == 1 else "every score"
    data.left_out[f"{what} is missing"] += int((labelled & unscored).sum())
    gaps = [
        f"{lacking:,} for {name}"
        for name, each in scores.items()
        if (lacking := int((np.isnan(each.values) & labelled & ~unscored).sum()))
    ]
    sentences = data.account()
    if gaps:
        sentences.append(f"Rows that lacked a score counted for the others only: {listing(gaps)}.")
    return sentences


def _classes(labels: Floats) -> tuple[int, int]:
    return int((labels == 1).sum()), int((labels == 0).sum())


def _sample(key: tuple[str, ...], labels: Floats, scores: dict[str, Floats]) -> Sample:
    areas = {}
    for name, values in scores.items():
        with suppress(DomainError):  # one class only, which the result's note says
            areas[name] = roc_summary(values, labels)
    return Sample(key, labels, scores, areas)


def _result(sample: Sample, score: Score) -> Row:
    if not (area := sample.areas.get(score.name)):
        counts = _classes(sample.labels[~np.isnan(sample.scores[score.name])])
        note = (
            f"There are no {'negative' if counts[0] else 'positive'} cases with a score, and an "
            "ROC curve needs both classes."
        )
        return [*[np.nan] * 4, *counts, len(sample.labels) - sum(counts), note]
    notes = []
    if area.auc < 0.5:
        notes.append(f"below 0.5: {'higher' if score.lower else 'lower'} scores may mean positive")
    if np.isnan(area.auc_se):
        why = (
            "the classes are perfectly separated"
            if area.auc in (0, 1)
            else "there are too few cases or scores"
        )
        notes.append(f"the interval cannot be estimated: {why}")
    return [*area, "; ".join(notes)]


def _best_cutoffs(sample: Sample, score: Score) -> list[Cutoff]:
    labels, values = sample.labels, sample.scores[score.name]
    best, found = roc_cutoff(values, labels).cutoff, []
    for cutoff in best[:MOST_CUTOFFS].tolist():
        called, passed = values >= cutoff, values < cutoff
        counts = [
            int((side & (labels == truth)).sum()) for truth in (1, 0) for side in (called, passed)
        ]
        rule = score.rule(cutoff, values[passed & ~np.isnan(labels)].max(initial=-np.inf))
        if len(best) > MOST_CUTOFFS:
            rule += f" (one of {len(best):,} tied)"
        found.append(Cutoff(sample.key, score.name, rule, counts, diagnostic_summary(*counts)))
    return found


def _compared(sample: Sample, a: str, b: str) -> Row | None:
    """The paired test, with the areas and numbers of the cases that have both scores."""
    shared = ~np.isnan(sample.scores[a]) & ~np.isnan(sample.scores[b])
    counts = _classes(sample.labels[shared])
    if not all(counts):
        return None
    areas = [
        whole.auc
        if (whole.positives, whole.negatives) == counts
        else roc_auc(sample.scores[name][shared], sample.labels[shared])
        for name in (a, b)
        for whole in [sample.areas[name]]
    ]
    *test, p = roc_compare(sample.scores[a], sample.scores[b], sample.labels)
    return [*test, Below.of(SMALLEST_P) if p < SMALLEST_P else p, *areas, *counts]
