"""From forecasts and outcomes to Brier scores, reliability curves and comparisons."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from xlbayes.analysis.forecasts import ForecastsRequest
from xlbayes.analysis.forecasts.across import SharedEvents, Untested, scored
from xlbayes.analysis.forecasts.dependence import Dependence, dependence_of
from xlbayes.analysis.forecasts.read import up_to_one
from xlbayes.analysis.inference.method import Method
from xlbayes.analysis.reading.classes import ONE
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.groups import Groups
from xlbayes.analysis.reading.measures import Measure
from xlbayes.analysis.reading.observations import Mask, Observations
from xlbayes.analysis.results.account import account_of, meant
from xlbayes.analysis.results.findings import column
from xlbayes.analysis.results.result import Result
from xlbayes.catalog import unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import p_holm
from xlbayes.engine.brier_intervals import (
    FEW_EVENTS,
    BrierComparison,
    compare_forecasts,
    score_forecasts,
)
from xlbayes.engine.consistency import MOST_POINTS, RESAMPLES, Band, consistency_band
from xlbayes.engine.dependence import Cases
from xlbayes.engine.forecasts import THRESHOLD, BrierSummary, Calibration, TrackRecords
from xlbayes.engine.frequencies import counts_of
from xlbayes.errors import count
from xlbayes.tables.numbers import fractions
from xlbayes.tables.output import OtherTable, Row

MOST_COMPARISONS = 100_000
MOST_BAND_POINTS = 10_000  # over all curves
_OF_SCORES = (
    "The Brier score is the mean squared difference between forecast and outcome. It was split "
    "into miscalibration − discrimination + uncertainty by isotonic regression, with tied "
    "forecasts pooled (Dimitriadis, Gneiting and Jordan, 2021). Skill is 1 − Brier / uncertainty. "
    "The log score is the mean of −ln(the probability given to what happened), with no clipping."
)
_OF_INTERVAL = (
    "The Brier score's 95% interval is from beta distributions with the score's mean and "
    "standard error, widened for the degrees of freedom. After Fay and Feuer (1997), each limit "
    "adds part of an extreme case, since a record may lack the rare large errors."
)
_OF_BAND = (
    "The 95% band is the pointwise consistency band at the step's mean forecast: "
    f"where the curve lay in {RESAMPLES} records whose outcomes were drawn with the forecast "
    "probabilities (Dimitriadis, Gneiting and Jordan, 2021)."
)
_OF_THINNING = (
    "For the band, each record was thinned to the number of independent cases that would give its "
    "mean error as precisely."
)
_OF_INFINITE = "The log score is not summarised across participants, since some have no finite one."
_OF_RELIABILITY = (
    "Each step of a reliability curve is a range of forecasts that the isotonic regression pooled."
)
_OF_COMPARISONS = (
    "Each comparison uses only the cases with both forecasts. Its difference is A's Brier score "
    "less B's, so below 0 means that A was better. p (Holm) is adjusted over the pairs of "
    "forecasts in its group. The 95% interval and two-sided p are the paired t test's (Diebold "
    f"and Mariano, 1995). With the equivalent of under {FEW_EVENTS} independent events, other "
    "cases or expected surprises, its error is raised towards that of two equally good forecasters."
)


class Forecast(NamedTuple):
    """A probability for each row, and how it was read."""

    name: str
    values: Floats  # NaN where missing
    methods: list[str]


@dataclass(frozen=True, repr=False, eq=False)
class ForecastsResult(Result):
    """The scores. Curves and comparisons are worked out when they are asked for."""

    _charts_each_group = True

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

    @cached_property
    def special_methods(self) -> Mapping[str, Method]:
        cases, unit, width = self.dependence.cases, self.dependence.unit, len(self.forecasts)
        if cases.units is None or unit == self.design.unit_name:
            return {}
        who = self.design.people[cases.groups]
        one_of_each = np.empty(cases.units.max() + 1, np.intp)
        one_of_each[cases.units] = who
        if not cases.in_series and (one_of_each[cases.units] == who).all():
            return {}  # No two people share a cluster.
        of_means = (
            "For the Brier score and the shares of events and non-events called, the "
            "95% intervals and tests across people "
            f"take both the people and the values of {unit} as samples. They use the two-way "
            "variance of Cameron, Gelbach and Miller (2011), with Satterthwaite's degrees of "
            "freedom: a beta interval for a mean, a t test for a difference, and for an ANOVA an F "
            "test whose degrees of freedom are multiplied by Box's epsilon. An ANOVA uses only the "
            "people who have a value in every cell."
        )
        of_others = (
            "The other measures have no interval or test across people, since the people shared "
            f"values of {unit}, and that variance holds only for means of bounded values."
        )
        people = self.design.people.repeat(width)
        values = np.array([each.values for each in self.forecasts])
        forecast, rows = np.nonzero(~np.isnan(values))
        stacked = cases.only(rows)._replace(
            groups=cases.groups[rows] * width + forecast, size=len(people)
        )
        means = scored(values[forecast, rows], self.happened[rows], stacked, self.threshold)
        return {
            name: SharedEvents(means[name], people, of_means)
            if name in means
            else Untested(np.array(column(self.table, name), float), people, of_others)
            for name in self.measures
        }

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        steps = [_OF_RELIABILITY]
        if self.bands:
            steps += [_OF_BAND] if self.dependence.cases.units is None else [_OF_BAND, _OF_THINNING]
        elif self.dependence.tested:
            steps.append("There are too many curves to give each a consistency band.")
        return {
            "reliability": OtherTable("Reliability", self.reliability, steps, printed=False),
            "comparisons": OtherTable("Paired comparisons", self.comparisons, [_OF_COMPARISONS]),
        }

    @cached_property
    def bands(self) -> dict[tuple[int, str], Band]:
        """By group and forecast. There are none if the rows' dependence is unknown."""
        steps = sum(len(each.calibration[0]) for each in self.records)
        if not self.dependence.tested or steps > MOST_BAND_POINTS:
            return {}
        made = [[each.made(group) for group in range(len(self.groups))] for each in self.records]
        if sum(min(len(n), MOST_POINTS) for each in made for _, n in each) > MOST_BAND_POINTS:
            return {}
        bands = {}
        for forecast, records in zip(self.forecasts, made, strict=True):
            values, happened, cases = _made(forecast, self.happened, self.dependence.cases)
            effective = cases.effective(values - happened)
            for group, (different, n) in enumerate(records):
                if n.size:
                    bands[group, forecast.name] = consistency_band(different, n, effective[group])
        return bands

    @cached_property
    def reliability(self) -> list[Row]:
        """The steps of every curve, group by group, under a header."""
        steps: list[tuple[int, Row]] = []
        for forecast, records in zip(self.forecasts, self.records, strict=True):
            owners, curve = records.calibration
            limits = np.full((2, len(owners)), np.nan)
            for group in np.unique(owners).tolist() if self.bands else []:
                own = owners == group
                limits[:, own] = self.bands[group, forecast.name].at(curve.mean_forecast[own])[1:]
            steps += [
                (group, [*self.groups.keys[group], forecast.name, *step])
                for group, step in zip(owners.tolist(), _by_row([*curve, *limits]), strict=True)
            ]
        steps.sort(key=lambda step: step[0])
        header = [*self.groups.columns, "forecast", *Calibration._fields, "band_low", "band_high"]
        return [[*header], *(step for _, step in steps)]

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
        common = ~np.isnan(a.values + b.values)
        if self.dependence.unknown is not None:
            common &= ~self.dependence.unknown
        cases = self.dependence.cases.only(common)
        found = compare_forecasts(a.values[common], b.values[common], self.happened[common], cases)
        rows = []
        for row, lag in zip(
            map(BrierComparison._make, _by_row(found)), _lags(cases, found.df), strict=True
        ):
            note = _why_untested(row, cases) or lag
            if not self.dependence.tested:
                row = row._replace(**dict.fromkeys(["low", "high", "t", "df", "p"], np.nan))
                note = note or "no test: the rows are not independent"
            rows.append((row._replace(df=int(row.df) if row.df % 1 == 0 else row.df), note))
        return rows


def compute(dataset: Dataset[ForecastsRequest]) -> ForecastsResult:
    """Each forecast's scores, for each group."""
    request, data, design, outcome = dataset.request, dataset.rows, dataset.design, dataset.truth
    assert outcome
    threshold = THRESHOLD if request.threshold is None else request.threshold
    happened, grouped = outcome.side == ONE, design.groups
    forecasts = [_probabilities(dataset, each) for each in dataset.measures]
    dependence = dependence_of(dataset)
    made = [_made(each, happened, dependence.cases) for each in forecasts]
    records = [TrackRecords(p, y, cases.groups, cases.size, cases.counts) for p, y, cases in made]
    results: list[list[Row]] = []
    for forecast, record, (p, y, cases) in zip(forecasts, records, made, strict=True):
        summary, interval = record.summary(threshold), score_forecasts(p, y, cases)
        limits = np.where(dependence.tested, [interval.low, interval.high], np.nan)
        notes = _notes(data, grouped, happened, forecast, summary)
        lacking = (np.isnan(interval.low) & (interval.n > 1)).tolist()
        for note, lacks, df, lag in zip(
            notes, lacking, interval.df, _lags(cases, interval.df), strict=True
        ):
            why = "every forecast is 0.5" if df > 0 else _too_few(cases)
            note += [f"no interval: {why}"] if lacks else [lag] if lag else []
        rows = zip(_by_row(_with_limits(summary, limits)), notes, strict=True)
        results.append([[forecast.name, *row, "; ".join(note)] for row, note in rows])
    figures = _with_limits(BrierSummary._fields, ["brier_low", "brier_high"])
    table: list[Row] = [[*grouped.columns, "forecast", *figures, "note"]]
    table += [[*key, *rows[group]] for group, key in enumerate(grouped.keys) for rows in results]
    lacking_each = {each.name: np.isnan(each.values) for each in forecasts}
    data = data.with_gaps("forecast", lacking_each)
    methods = [
        *data.methods(),
        outcome.sentence("The event happened", "did not"),
        *(sentence for each in forecasts for sentence in each.methods),
        grouped.pooled,
        _OF_SCORES,
        *([_OF_INTERVAL] if dependence.tested else []),
        dependence.sentence,
        "Events called and non-events called are the shares of events and of other cases "
        f"with a forecast of {threshold:.15g} or more.",
    ]
    if _too_many_comparisons(grouped, forecasts):
        methods.append(
            f"Paired comparisons are left out, since there would be over {MOST_COMPARISONS:,}."
        )
    event = f"{outcome.name} is {outcome.words(ONE)}"
    used = data.total(~np.all(list(lacking_each.values()), axis=0))
    in_percent = "forecasts were read as percentages" * all(m.is_percent for m in dataset.measures)
    account = account_of(data, used, "case", meant("the event", outcome), in_percent)
    found = forecasts, happened, records, dependence, threshold, event
    return ForecastsResult(request, design, table, methods, *found, account=account)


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


def _made(forecast: Forecast, happened: Mask, cases: Cases) -> tuple[Floats, Mask, Cases]:
    """The rows that have this forecast."""
    made = ~np.isnan(forecast.values)
    if made.all():
        return forecast.values, happened, cases
    return forecast.values[made], happened[made], cases.only(made)


def _with_limits(summary: Sequence[Any], limits: Iterable[Any]) -> list[Any]:
    after = BrierSummary._fields.index("brier") + 1
    return [*summary[:after], *limits, *summary[after:]]


def _by_row(fields: Sequence[NDArray[np.number]]) -> list[tuple[float, ...]]:
    return list(zip(*(each.tolist() for each in fields), strict=True))


def _too_many_comparisons(grouped: Groups, forecasts: list[Forecast]) -> bool:
    return len(grouped) * comb(len(forecasts), 2) > MOST_COMPARISONS


def _sure_and_wrong(forecast: Forecast, happened: Mask) -> Mask:
    return np.equal(forecast.values, ~happened)


def _notes(
    data: Observations, grouped: Groups, happened: Mask, forecast: Forecast, summary: BrierSummary
) -> list[list[str]]:
    """Each group's notes on what is undefined."""
    wrong = np.flatnonzero(_sure_and_wrong(forecast, happened))
    owners, firsts = np.unique(grouped.index[wrong], return_index=True)
    counts = np.bincount(grouped.index[wrong], counts_of(wrong, data.weight))[owners].astype(int)
    notes: list[list[str]] = [[] for _ in grouped.keys]
    for group, row, times in zip(owners, wrong[firsts].tolist(), counts.tolist(), strict=True):
        notes[group].append(
            f"the log score is infinite: a sure forecast (0 or 1) was wrong "
            f"in {count(times, 'case')}, first in {data.place(row)}"
        )
    for group in np.flatnonzero((summary.events == 0) | (summary.events == summary.n)):
        how_often = "always" if summary.events[group] else "never"
        notes[group].append(
            f"the event {how_often} happened, so skill, AUC and one likelihood are undefined"
            if summary.n[group]
            else "there are no forecasts"
        )
    for group in np.flatnonzero(summary.auc < 0.5):
        notes[group].append("AUC is below 0.5: the forecasts may be of the other outcome")
    return notes


def _lags(cases: Cases, df: Floats) -> list[str]:
    """Each group's lag in words, if the cases are a series."""
    lags = cases.lags(df) if cases.in_series else np.full(cases.size, np.nan)
    return [f"lag {each:.0f}" if each >= 0 else "" for each in lags.tolist()]


def _unit(cases: Cases) -> str:
    return "case" if cases.units is None else "period" if cases.in_series else "cluster"


def _too_few(cases: Cases) -> str:
    return "the series is too short" if cases.in_series else f"there is only one {_unit(cases)}"


def _why_untested(row: BrierComparison, cases: Cases) -> str:
    if not row.n:
        return "no case has both forecasts"
    if np.isnan(row.df):
        return f"no test: {_too_few(cases)}"
    same = f"no test: the difference is the same in every {_unit(cases)}"
    return same if np.isnan(row.t) else ""
