"""From forecasts and outcomes to Brier scores, reliability curves and comparisons."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.forecasts import ForecastsRequest
from xlbayes.analysis.forecasts.read import up_to_one
from xlbayes.analysis.reading.classes import ONE, OTHER
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import Design, without_intervals
from xlbayes.analysis.reading.groups import Groups
from xlbayes.analysis.reading.measures import Measure
from xlbayes.analysis.reading.observations import Mask, Observations
from xlbayes.analysis.results.result import Result
from xlbayes.catalog import unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import p_holm
from xlbayes.engine.forecasts import (
    THRESHOLD,
    BrierComparison,
    BrierSummary,
    Calibration,
    TrackRecords,
    compare_forecasts,
)
from xlbayes.engine.frequencies import counts_of
from xlbayes.errors import count
from xlbayes.tables.numbers import fractions
from xlbayes.tables.output import OtherTable, Row

MOST_COMPARISONS = 100_000
_OF_SCORES = (
    "The Brier score is the mean squared difference between forecast and outcome. It was split "
    "into miscalibration − discrimination + uncertainty by isotonic regression, with tied "
    "forecasts pooled (Dimitriadis, Gneiting and Jordan, 2021). Skill is 1 − brier / uncertainty. "
    "The log score is the mean of −ln(the probability given to what happened), with no clipping."
)
_OF_INFINITE = "The log score is not summarised across participants, since some have no finite one."
_OF_RELIABILITY = (
    "Each step of a reliability curve is a range of forecasts that the isotonic regression pooled."
)
_OF_COMPARISONS = (
    "Each comparison uses only the cases with both forecasts. Its difference is a's Brier score "
    "less b's, so below 0 means that a was better. p_holm has Holm's adjustment over the pairs of "
    "forecasts in its group."
)


class Forecast(NamedTuple):
    """A probability for each row, and how it was read."""

    name: str
    values: Floats  # NaN where missing
    methods: list[str]


class Dependence(NamedTuple):
    """Which rows are not independent, and what the comparisons do about it."""

    clusters: NDArray[np.intp] | None  # of each row; -1 where it is missing
    tested: bool
    sentence: str


@dataclass(frozen=True, repr=False, eq=False)
class ForecastsResult(Result):
    """The scores. Curves and comparisons are worked out when they are asked for."""

    forecasts: list[Forecast]
    happened: Mask
    records: list[TrackRecords]  # of each forecast
    dependence: Dependence
    threshold: float
    event: str  # in words

    @property
    def measures(self) -> Sequence[str]:
        # A mean of only the finite log scores would leave out the worst forecasters.
        left_out = ["uncertainty", "log_score"] if self.sure_and_wrong else ["uncertainty"]
        return [name for name in BrierSummary._fields[2:] if name not in left_out]

    @property
    def sure_and_wrong(self) -> bool:
        """Whether any log score is infinite."""
        return any(_sure_and_wrong(each, self.happened).any() for each in self.forecasts)

    @property
    def all_sentences(self) -> list[str]:
        infinite = [_OF_INFINITE] if self.across and self.sure_and_wrong else []
        return [*super().all_sentences, *infinite]

    @property
    def apart(self) -> Sequence[str]:
        return ["forecast"]

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        steps = [_OF_RELIABILITY]
        tested = [_OF_COMPARISONS, self.dependence.sentence]
        return {
            "reliability": OtherTable("Reliability", self.reliability, steps, printed=False),
            "comparisons": OtherTable("Paired comparisons", self.comparisons, tested),
        }

    @cached_property
    def reliability(self) -> list[Row]:
        """The steps of every curve, group by group, under a header."""
        steps = [
            (group, [*self.groups.keys[group], forecast.name, *step])
            for forecast, records in zip(self.forecasts, self.records, strict=True)
            for owners, curve in [records.calibration]
            for group, step in zip(owners.tolist(), _by_row(curve), strict=True)
        ]
        steps.sort(key=lambda step: step[0])
        return [[*self.groups.columns, "forecast", *Calibration._fields], *(s for _, s in steps)]

    @cached_property
    def comparisons(self) -> list[Row]:
        """The test of each pair of forecasts in each group, under a header."""
        header = [*self.groups.columns, "forecast_a", "forecast_b", *BrierComparison._fields]
        rows: list[Row] = [[*header, "p_holm", "note"]]
        if _too_many_comparisons(self.groups, self.forecasts):
            return rows
        pairs = {(a.name, b.name): self._compared(a, b) for a, b in combinations(self.forecasts, 2)}
        for key, tests in zip(self.groups.keys, zip(*pairs.values(), strict=True), strict=False):
            adjusted = unchecked(p_holm)(np.array([test.p for test, _ in tests])).tolist()
            rows += [
                [*key, *pair, *test, holm, note]
                for pair, (test, note), holm in zip(pairs, tests, adjusted, strict=True)
            ]
        return rows

    def _compared(self, a: Forecast, b: Forecast) -> list[tuple[BrierComparison, str]]:
        """Each group's test, and a note on it."""
        clusters, tested, _ = self.dependence
        common = ~np.isnan(a.values + b.values)
        if clusters is not None:
            common &= clusters >= 0
            clusters = clusters[common]
        cases = a.values[common], b.values[common], self.happened[common]
        groups, counts = self.groups.index[common], counts_of(common, self.design.weight)
        found = compare_forecasts(*cases, groups, len(self.groups), clusters, counts=counts)
        rows = []
        for row in map(BrierComparison._make, _by_row(found)):
            note = _why_untested(row, "case" if clusters is None else "cluster")
            if not tested:
                row = row._replace(**dict.fromkeys(["low", "high", "t", "df", "p"], np.nan))
                note = note or "no test: the rows are not independent"
            rows.append((row._replace(df=int(row.df) if row.df > 0 else row.df), note))
        return rows


def compute(dataset: Dataset[ForecastsRequest]) -> ForecastsResult:
    """Each forecast's scores, for each group."""
    request, data, design, outcome = dataset.request, dataset.rows, dataset.design, dataset.truth
    assert outcome
    threshold = THRESHOLD if request.threshold is None else request.threshold
    happened, grouped = outcome.side == ONE, design.groups
    forecasts = [_probabilities(dataset, each) for each in dataset.measures]
    records = [_record(each, happened, design) for each in forecasts]
    results = [
        _results(data, grouped, happened, each, record.summary(threshold))
        for each, record in zip(forecasts, records, strict=True)
    ]
    table: list[Row] = [[*grouped.columns, "forecast", *BrierSummary._fields, "note"]]
    table += [[*key, *rows[group]] for group, key in enumerate(grouped.keys) for rows in results]
    methods = [
        *data.methods_with_gaps("forecast", {f.name: np.isnan(f.values) for f in forecasts}),
        f"The event happened if {outcome.name} was {outcome.words(ONE)}, and did not if it was "
        f"{outcome.words(OTHER)}.",
        *(sentence for each in forecasts for sentence in each.methods),
        grouped.pooled,
        _OF_SCORES,
        "p_if_true and p_if_false are the shares of events and of other cases with a forecast of "
        f"{threshold:.15g} or more.",
    ]
    if _too_many_comparisons(grouped, forecasts):
        methods.append(
            f"Paired comparisons are left out, since there would be over {MOST_COMPARISONS:,}."
        )
    dependence = _dependence(data, design, request.cluster)
    event = f"{outcome.name} is {outcome.words(ONE)}"
    return ForecastsResult(
        request, design, table, methods, forecasts, happened, records, dependence, threshold, event
    )


def _probabilities(dataset: Dataset[ForecastsRequest], forecast: Measure) -> Forecast:
    name, values = forecast.name, forecast.values
    if not forecast.is_percent:
        return Forecast(name, values, [])
    methods = [f"The values of {name} were read as percentages."]
    probabilities = fractions(pl.Series(values)).to_numpy()
    are_fractions = dataset.request.up_to_one == "fraction" and not dataset.request.bare
    if are_fractions and (small := up_to_one(dataset, forecast)).any():
        probabilities = np.where(small, values, probabilities)
        methods.append(
            f"In files or groups where none was above 1 ({count(int(small.sum()), 'row')}), "
            "they were read as probabilities."
        )
    return Forecast(name, probabilities, methods)


def _record(forecast: Forecast, happened: Mask, design: Design) -> TrackRecords:
    made, groups = ~np.isnan(forecast.values), design.groups
    cases = forecast.values[made], happened[made], groups.index[made]
    return TrackRecords(*cases, len(groups), counts_of(made, design.weight))


def _by_row(fields: Sequence[NDArray[np.number]]) -> list[tuple[float, ...]]:
    return list(zip(*(each.tolist() for each in fields), strict=True))


def _too_many_comparisons(grouped: Groups, forecasts: list[Forecast]) -> bool:
    return len(grouped) * comb(len(forecasts), 2) > MOST_COMPARISONS


def _sure_and_wrong(forecast: Forecast, happened: Mask) -> Mask:
    return np.equal(forecast.values, ~happened)


def _results(
    data: Observations, grouped: Groups, happened: Mask, forecast: Forecast, summary: BrierSummary
) -> list[Row]:
    """A row for each group, with a note on what is undefined."""
    wrong = np.flatnonzero(_sure_and_wrong(forecast, happened))
    owners, firsts = np.unique(grouped.index[wrong], return_index=True)
    counts = np.bincount(grouped.index[wrong], counts_of(wrong, data.weight))[owners].astype(int)
    notes: list[list[str]] = [[] for _ in grouped.keys]
    for group, row, times in zip(owners, wrong[firsts].tolist(), counts.tolist(), strict=True):
        notes[group].append(
            f"log_score is infinite: a sure forecast (0 or 1) was wrong in {count(times, 'case')}, "
            f"first in {data.place(row)}"
        )
    for group in np.flatnonzero((summary.events == 0) | (summary.events == summary.n)):
        how_often = "always" if summary.events[group] else "never"
        notes[group].append(
            f"the event {how_often} happened, so skill, auc and one likelihood are undefined"
            if summary.n[group]
            else "there are no forecasts"
        )
    for group in np.flatnonzero(summary.auc < 0.5):
        notes[group].append("auc is below 0.5: the forecasts may be of the other outcome")
    return [
        [forecast.name, *row, "; ".join(note)]
        for row, note in zip(_by_row(summary), notes, strict=True)
    ]


def _why_untested(row: BrierComparison, unit: str) -> str:
    if not row.n:
        return "no case has both forecasts"
    if np.isnan(row.df):
        return f"no test: there is only one {unit}"
    return f"no test: the difference is the same in every {unit}" if np.isnan(row.t) else ""


def _dependence(data: Observations, design: Design, cluster: str) -> Dependence:
    test = "The 95% interval and two-sided p are the paired t test's"
    if not cluster:
        if people := design.pooled:
            sentence = (
                f"{without_intervals(data.header[people], 'cluster')} If they forecast the same "
                "cases, name the column of the cases there instead."
            )
            return Dependence(None, False, sentence)
        return Dependence(None, True, f"{test}. It takes the cases to be independent.")
    found = data.levels(cluster)
    unknown = np.array(found.missing)[found.index]
    sentence = (
        f"{test}, with a standard error from leaving out one {found.name} at a time, and one "
        "degree of freedom less than there are of them."
    )
    if unknown.any():
        sentence += f" The comparisons leave out {count(data.total(unknown), 'case')} without one."
    return Dependence(np.where(unknown, -1, found.index).astype(np.intp), True, sentence)
