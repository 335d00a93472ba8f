"""Estimates and tests in sentences. Every number is taken from a table."""

from collections.abc import Mapping, Sequence
from math import isclose, isfinite, isnan, nan
from typing import Any, NamedTuple

from xlbayes.analysis.labels import ends_at_one
from xlbayes.analysis.results.rounding import ALPHA, amount, figure, p_value, two_decimals
from xlbayes.analysis.results.wording import Wordings, factors_in, series, short, told_apart, were
from xlbayes.errors import count
from xlbayes.tables.output import Below, Row

MOST_LISTED = 4  # estimates; more are given as a range

#: A row by its columns' names. The user's columns come first, so ours hide any of the same name.
Record = Mapping[Any, Any]


class Estimate(NamedTuple):
    """A measure's value in one condition, with its interval."""

    name: str
    value: float
    low: float = nan
    high: float = nan


class Measure(NamedTuple):
    """A column, as a sentence speaks of it."""

    name: str
    words: str  # with its article, if it takes one
    decimals: int = 2
    is_error: bool = False  # whether less of it is better

    @property
    def subject(self) -> str:
        """Its words at the start of a sentence. A symbol keeps its case."""
        return f"T{self.words[1:]}" if self.words.startswith("the ") else self.words

    def number(self, value: float) -> str:
        """A value as text, with a true minus sign."""
        if not isfinite(value):
            return "undefined" if isnan(value) else "infinite"
        return figure(value, self.decimals, ends_at_one(self.name)).replace("-", "−")

    def interval(self, estimate: Estimate, named: bool = True) -> str:
        """Such as "95% CI 1.48 to 1.92", or nothing if there is no interval."""
        low, high, name = self.number(estimate.low), self.number(estimate.high), "95% CI " * named
        if not isfinite(estimate.high):
            return f"{name}from {low}, with no upper limit" if isfinite(estimate.low) else ""
        if not isfinite(estimate.low):
            return f"{name}up to {high}, with no lower limit"
        return f"{name}{low} to {high}"

    def stated(self, estimate: Estimate, named: bool = True) -> str:
        """Such as "1.70 (95% CI 1.48 to 1.92)"."""
        interval = self.interval(estimate, named)
        return self.number(estimate.value) + (f" ({interval})" if interval else "")


def records(table: Sequence[Row]) -> list[Record]:
    """The rows under the header."""
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


def column(table: Sequence[Row], name: str) -> list[Any]:
    """The values of one of our columns, or NaN if the table lacks it."""
    at = {each: at for at, each in enumerate(table[0])}.get(name)
    return [nan if at is None else row[at] for row in table[1:]]


def names_of(columns: Sequence[str], keys: Sequence[Sequence[Any]]) -> list[str]:
    """Each condition by the values that tell it from the others. A bare number gets its column."""
    parts = []
    for name, values in zip(columns, zip(*keys, strict=True), strict=False):
        if len(levels := list(dict.fromkeys(values))) > 1:
            words = told_apart(levels)
            if not all(len(each) > 1 and any(map(str.isalpha, each)) for each in words):
                words = [f"{short(name, 2)} {each}" for each in words]
            parts.append(list(map(dict(zip(levels, words, strict=True)).get, values)))
    return [short("/".join(each), 6) for each in zip(*parts, strict=True)] or [""] * len(keys)


def p_of(test: Record, name: str = "p") -> float:
    """A test's p value, as a number."""
    p = test[name]
    return p.limit if isinstance(p, Below) else float(p)


def p_stated(p: float) -> str:
    """Such as "p = .012" or "p < .001"."""
    shown = p_value(p)
    return f"p {shown}" if shown[0] in "<>" else f"p = {shown}"


def described(measure: Measure, estimates: Sequence[Estimate]) -> Wordings:
    """The estimates alone: each of a few, or the range of many."""
    known = [each for each in estimates if not isnan(each.value)]
    if len(estimates) == 1 and (known or measure.interval(estimates[0])):
        return [f"{measure.subject} was {measure.stated(estimates[0])}."]
    if not known:
        return [f"{measure.subject} could not be estimated."]
    least, most = (pick(known, key=lambda each: each.value) for pick in (min, max))
    span = f"ranged from {measure.number(least.value)} to {measure.number(most.value)}"
    if least.value == most.value:
        span = f"was {measure.number(least.value)} wherever it could be estimated"
    if len(estimates) <= MOST_LISTED:
        full = f"was {series(_each_for(measure, estimates))}"
    else:
        ends = " to ".join(_each_for(measure, [least, most]))
        full = f"ranged from {ends}" if least.value < most.value else span
    return [f"{measure.subject} {each}." for each in (full, full, span)]


def compared(measure: Measure, a: Estimate, b: Estimate, test: Record) -> Wordings:
    """Two estimates, and the test of a − b. A direction is named only if the test supports it."""
    p, difference = p_of(test), Estimate("", test["difference"], test["low"], test["high"])
    if isnan(p):
        return [f"{each} They could not be tested." for each in described(measure, [a, b])]
    while p < ALPHA and measure.decimals < 6 and measure.number(a.value) == measure.number(b.value):
        measure = measure._replace(decimals=measure.decimals + 1)
    statistic, df = test.get("t", test.get("z")), test.get("df", nan)
    figures = f"{f't({amount(df)})' if isfinite(df) else 'z'} = {two_decimals(statistic)}"
    figures += f", {p_stated(p)}"
    way = "higher" if difference.value > 0 else "lower"
    if measure.is_error:
        way += " (worse)" if difference.value > 0 else " (better)"
    # A paired test leaves out whoever lacks one value, and so may even point the other way.
    is_of_all = isclose(difference.value, a.value - b.value, abs_tol=1e-9)
    if p < ALPHA and is_of_all:
        one, other = (
            ", ".join(filter(None, [measure.number(each.value), measure.interval(each, each is a)]))
            for each in (a, b)
        )
        return [
            f"{measure.subject} was {way} for {a.name} ({one}) than for {b.name} ({other}), "
            f"{figures}."
        ]
    both = described(measure, [a, b])[0]
    lead = "The" if is_of_all else "Where both were measured, the"
    verdict = f"significant ({a.name} was {way})" if p < ALPHA else "not significant"
    stated = measure.stated(difference)
    return [
        f"{both} {lead} difference{size} was {verdict}, {figures}."
        for size in (f", {stated},", f", {stated},", "")
    ]


def effects(factors: Sequence[str], rows: Sequence[Record]) -> Wordings:
    """Which effects of an ANOVA were significant."""
    tested = [row for row in rows if not isnan(row["p"])]
    if not tested:
        return ["No ANOVA could be made of these conditions."]

    def said(row: Record, in_full: bool) -> str:
        name = " × ".join(short(each, 3) for each in factors_in(row["effect"], factors))
        f = f"F({amount(row['df1'])}, {amount(row['df2'])}) = {two_decimals(row['F'])}"
        epsilon = f", ε = {row['epsilon']:.2f}" if row["epsilon"] < 1 else ""
        return f"{name} ({f'{f}{epsilon}, ' * in_full}{p_stated(row['p'])})"

    def sentence(found_in_full: bool, rest_in_full: bool) -> str:
        shown = series(said(row, found_in_full) for row in found)
        others = series((said(row, rest_in_full) for row in tested if row not in found), last="or")
        if not found:
            return f"The ANOVA was not significant for {others}."
        return f"The ANOVA was significant for {shown}{f', but not for {others}' * bool(others)}."

    found = [row for row in tested if row["p"] < ALPHA]
    tally = f"In the ANOVA, {len(found)} of {count(len(tested), 'effect')} {were(len(found))}"
    return [
        *(sentence(True, True), sentence(True, False), sentence(False, False)),
        f"{tally} significant.",
    ]


def pairs_tested(p_values: Sequence[float], adjustment: str) -> Wordings:
    """Where there are several tests and no ANOVA, none is singled out."""
    tested = [p for p in p_values if not isnan(p)]
    if not tested:
        return ["They were not compared by a test."]
    found = sum(p < ALPHA for p in tested)
    tally = (
        f"Of {count(len(tested), 'comparison')}, {found or 'none'} {were(found or 1)} significant"
    )
    return [f"{tally}{f', {adjustment}' * (len(tested) > 1)}."]


def _each_for(measure: Measure, estimates: Sequence[Estimate]) -> list[str]:
    """Each estimate with its name. Only the first interval is marked "95% CI"."""
    first = next((each for each in estimates if measure.interval(each)), None)
    return [f"{measure.stated(each, each is first)} for {each.name}" for each in estimates]
