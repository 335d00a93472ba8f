"""From scores and a true label to areas, cut-offs and comparisons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlbayes.analysis.inference.method import Method
from xlbayes.analysis.reading.classes import MISSING, ONE
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.results.account import account_of, meant
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.results.wording import series, short
from xlbayes.analysis.roc import RocRequest, chosen_cutoffs, clusters, comparisons, cutoffs
from xlbayes.analysis.roc.chosen_cutoffs import ChosenCutoffs
from xlbayes.analysis.roc.clusters import Dependence, SharedCases
from xlbayes.analysis.roc.cutoffs import Cutoff
from xlbayes.analysis.roc.readers import ReadersMethod
from xlbayes.analysis.roc.samples import Sample, sample_of
from xlbayes.analysis.roc.scores import Score, score_of
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.areas import RocSummary
from xlbayes.engine.scores import roc_points
from xlbayes.errors import listing, pick
from xlbayes.tables.output import OtherTable, Row

_CHART_STEPS = 300


@dataclass(frozen=True, repr=False, eq=False)
class RocResult(Result):
    """The areas. Cut-offs and comparisons are worked out when they are asked for."""

    _charts_each_group = True

    samples: list[Sample]
    scores: dict[str, Score]
    prevalence: float
    chosen: ChosenCutoffs
    dependence: Dependence
    pairs: list[comparisons.Pair]
    shared: SharedCases | None

    @property
    def measures(self) -> Sequence[str]:
        return ["auc"]

    @property
    def apart(self) -> Sequence[str]:
        return ["score"]

    @property
    def compares_apart(self) -> bool:
        return bool(self.shared) and len(self.scores) > 1

    @property
    def special_methods(self) -> Mapping[str, Method]:
        if not self.shared:
            return {}
        return {"auc": ReadersMethod(self.design, self.samples, list(self.scores), self.shared)}

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        rows: list[Row] = [[*self.groups.columns, *cutoffs.COLUMNS]]
        rows += [each.row for each in self.rules]
        how = cutoffs.methods(self.chosen, bool(self.dependence.cluster), self.dependence.withheld)
        return {"cutoffs": OtherTable("Cut-offs", rows, how), "comparisons": self.compared}

    @cached_property
    def rules(self) -> list[Cutoff]:
        """The cut-offs of each score in each group."""
        withheld = self.dependence.withheld
        return [
            cutoff
            for sample in self.samples
            for name in sample.areas
            for cutoff in cutoffs.cutoffs_of(sample, self.scores[name], self.chosen, withheld)
        ]

    @cached_property
    def compared(self) -> OtherTable:
        """The differences between scores, and between groups."""
        return comparisons.table(self.groups, self.samples, self.dependence, self.pairs)


def compute(dataset: Dataset[RocRequest]) -> RocResult:
    """The area under each score's ROC curve, for each group."""
    request, data, design, truth = dataset.request, dataset.rows, dataset.design, dataset.truth
    assert truth
    lower = request.score if request.lower_is_positive else request.lower
    turned = {data.header[pick(name, request.score, "score")] for name in lower}
    grouped, labelled = design.groups, truth.side != MISSING
    labels = np.where(labelled, truth.side == ONE, np.nan)
    scores = {
        each.name: each.turned() if each.name in turned else each
        for each in (score_of(m, data, request.limits) for m in dataset.measures)
    }
    chosen = chosen_cutoffs.read(request, scores, data.files.decimal_comma)
    data = data.counting(~labelled, f"{truth.name} is missing")
    unscored = {name: labelled & np.isnan(each.values) for name, each in scores.items()}
    used = labelled & ~np.all(list(unscored.values()), axis=0)
    dependence = clusters.find(dataset, used)
    samples = [
        sample_of(key, rows, labels, scores, design.weight, dependence)
        for key, rows in zip(grouped.keys, grouped.rows(), strict=True)
    ]
    table: list[Row] = [[*grouped.columns, "score", *RocSummary._fields, "note"]]
    table += [
        [*sample.key, name, *_result(sample, each, dependence)]
        for sample in samples
        for name, each in scores.items()
    ]
    data = data.with_gaps("score", unscored)
    methods = [
        *data.methods(),
        truth.sentence("A case was positive", "negative"),
        *(sentence for each in scores.values() for sentence in each.methods),
        *(
            f"{way} values of {listing(named)} were taken to mean positive."
            for way, low in [("Higher", False), ("Lower", True)]
            if (named := [name for name, each in scores.items() if each.lower == low])
        ),
        grouped.pooled,
    ]
    methods += _of_areas(samples, dependence)
    pairs: list[comparisons.Pair] = []
    if not request.participant and not dependence.withheld:  # else they are compared across people
        pairs, not_compared = comparisons.independent_pairs(grouped, samples, dependence)
        methods += not_compared
    prevalence = data.total(used & (labels == 1)) / data.total(used)
    shared = clusters.shared_cases(dataset, used)
    found = samples, scores, prevalence, chosen, dependence, pairs, shared
    noun = "reading" if shared else "observation" if dependence.cluster else "case"
    account = account_of(data, data.total(used), noun, meant("positive", truth), _direction(scores))
    return RocResult(request, design, table, methods, *found, account=account)


def _direction(scores: dict[str, Score]) -> str:
    """A clause on which scores point to a positive case."""
    lower = [short(name) for name, each in scores.items() if each.lower]
    if 0 < len(lower) < len(scores):
        return f"higher scores pointed to it, but lower for {series(lower, 2)}"
    return f"{'lower' if lower else 'higher'} scores pointed to it"


def _of_areas(samples: list[Sample], dependence: Dependence) -> list[str]:
    """Sentences on how the areas and their intervals were found."""
    areas = [area for sample in samples for area in sample.areas.values()]
    sentence = "The area counts ties as half, with no correction." if areas else ""
    if any(np.isfinite(each.auc_se) for each in areas):
        error = "Obuchowski's (1997)" if dependence.cluster else "that of DeLong et al. (1988)"
        sentence += (
            f" Its standard error is {error}, and its 95% interval a t interval on the logit."
        )
    if any(each.auc in (0, 1) and np.isfinite(each.auc_low) for each in areas):
        sentence += " An area of 0 or 1 has Newcombe's (2006) score interval."
    return list(filter(None, [sentence, dependence.methods]))


def curve(labels: Floats, scores: Floats, counts: Floats | None = None) -> tuple[Floats, Floats]:
    """False-alarm and hit rates for a chart, thinned to the points either side of even steps."""
    points = roc_points(scores, labels, counts=counts)
    x, y = np.append(1 - points.specificity, 0), np.append(points.sensitivity, 0)
    steps = np.diff(np.floor((x + y) * _CHART_STEPS)) != 0
    keep = np.append(True, steps) | np.append(steps, True)
    return x[keep], y[keep]


def _result(sample: Sample, score: Score, dependence: Dependence) -> Row:
    """The fields of ROC_SUMMARY, and a note on any that are odd or undefined."""
    if not (area := sample.areas.get(score.name)):
        positive, negative = sample.classes(score.name)
        counts = sample.cases([positive, negative, ~(positive | negative)])
        note = (
            f"There are no {'negative' if counts[0] else 'positive'} cases with a score, and an "
            "ROC curve needs both classes."
        )
        return [*[np.nan] * 4, *counts, note]
    notes = []
    if area.auc < 0.5:
        notes.append(f"below 0.5: {'higher' if score.lower else 'lower'} scores may mean positive")
    if np.isnan(area.auc_se) and not dependence.withheld:
        why = (
            "the classes are perfectly separated"
            if area.auc in (0, 1)
            else f"there are too few {'clusters' if dependence.cluster else 'cases'} or scores"
        )
        lacking = "interval" if np.isnan(area.auc_low) else "standard error"
        notes.append(f"the {lacking} cannot be estimated: {why}")
    return [*area, "; ".join(notes)]
