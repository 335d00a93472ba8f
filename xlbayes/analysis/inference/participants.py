"""An analysis's measures across its participants: summary, anova, comparisons and wide."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, zip_longest
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.inference.anova import anova_table
from xlbayes.analysis.inference.method import ConditionValues, Key, Method
from xlbayes.analysis.labels import label
from xlbayes.analysis.reading.design import Design
from xlbayes.catalog import unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import unused
from xlbayes.engine import mean_paired, mean_summary, p_holm
from xlbayes.engine.means import MeanDifference, MeanSummary, between_groups, share_interval
from xlbayes.errors import fold, listing
from xlbayes.tables.output import OtherTable, Row

MAX_COMPARED = 20  # values of one column
MAX_CONDITIONS = 1_000  # to compare
MAX_WIDE_COLUMNS, MAX_WIDE_CELLS = 1_000, 5_000_000
#: The measures that run from 0 to 1, and are skewed near either end.
SHARES = {
    "hit_rate",
    "fa_rate",
    "aprime",
    "auc",
    "auc_empirical",
    "type2_auc",
    "p_if_true",
    "p_if_false",
}
COMPARED = "(compared)"  # in place of a value of the column that `a` and `b` are from
PAIRED, WELCH = "paired", "Welch"
_TESTS = {
    PAIRED: (
        "Conditions were compared by paired t tests, over the participants who had both values. "
        "Their effect size is Cohen's dz: the mean difference over the standard deviation of the "
        "differences."
    ),
    WELCH: (
        "Where no participant had both values, conditions were compared by Welch's t test. Its "
        "effect size is Cohen's d: the difference over the root of the mean of the two variances."
    ),
}


class _Comparison(NamedTuple):
    family: Key  # Holm's adjustment is within each
    labels: list[str]
    figures: MeanDifference
    test: str
    unpaired: bool  # whether anyone was left out for having one value only


class ParticipantTables:
    """A result's measures, by condition and participant."""

    def __init__(
        self,
        design: Design,
        table: Sequence[Row],
        measures: Sequence[str],
        apart: Sequence[str],
        omitted: Collection[int],
        methods: Mapping[str, Method],
        compares_apart: bool,
    ) -> None:
        """Each group has a row of the table for each value of the columns that keep rows `apart`.

        The participants with the numbers in `omitted` are left out.
        """
        assert design.unit is not None
        (header, *rows), groups = table, design.groups
        width, number = len(groups.columns), {key: at for at, key in enumerate(groups.keys)}
        keyed = design.factors + [header.index(name, width) for name in apart]
        self.who, self.measures = groups.columns[design.unit], list(measures)
        self.columns = [str(header[at]) for at in keyed]
        #: How many of those columns, from the left, are factors.
        self.by = len(keyed if compares_apart else design.factors)
        owners = [number[cast(Key, tuple(row[:width]))] for row in rows]
        is_out = (design.people < 0) | np.isin(design.people, list(omitted))
        self._omitted = list(dict.fromkeys(map(design.person, np.flatnonzero(is_out).tolist())))
        kept = np.flatnonzero(~is_out[owners])
        rows, owners = [rows[at] for at in kept], [owners[at] for at in kept]
        _, firsts, people = np.unique(design.people[owners], return_index=True, return_inverse=True)
        self.people = [str(rows[at][design.unit]) for at in firsts]
        #: Each participant's value of the factors that vary only between people.
        self._between = {
            design.factors.index(column): [str(rows[at][column]) for at in firsts]
            for column in design.between
        }
        measured = [header.index(name, width) for name in measures]
        values = np.array([[row[at] for row in rows] for at in measured], float)
        self._are_shares = np.isin(self.measures, list(SHARES))
        self._special = [methods.get(name, Method()) for name in measures]
        self.estimates = [method.estimate for method in self._special]
        tested = np.array(
            [
                own if method.pseudo_values is None else method.pseudo_values[kept]
                for own, method in zip(values, self._special, strict=True)
            ]
        )
        values[np.isinf(values)] = tested[np.isinf(tested)] = np.nan
        members: dict[Key, list[int]] = defaultdict(list)
        for at, row in enumerate(rows):
            members[tuple(str(row[column]) for column in keyed)].append(at)
        self.conditions = {
            key: ConditionValues(people[own], values[:, own], tested[:, own], kept[own])
            for key in _ordered(members, [groups.values[at] for at in design.factors])
            for own in [members[key]]
        }

    @cached_property
    def means(self) -> dict[Key, list[MeanSummary]]:
        """The summary of each measure, in each condition."""
        with np.errstate(all="ignore"):
            return {
                key: [
                    method.mean(each.members) or usual
                    for method, usual in zip(self._special, self._usual_means(each), strict=True)
                ]
                for key, each in self.conditions.items()
            }

    def _usual_means(self, condition: ConditionValues) -> list[MeanSummary]:
        plain = unchecked(mean_summary)(condition.tested)
        of_shares = share_interval(plain.mean, plain.high - plain.mean)
        ends = np.where(self._are_shares, of_shares, (plain.low, plain.high))
        ends = np.where([each.has_interval for each in self._special], ends, np.nan)
        return list(map(MeanSummary._make, _rows((*plain[:3], *ends))))

    @cached_property
    def summary(self) -> OtherTable:
        """A row for each condition and measure."""
        table: list[Row] = [[*self.columns, "measure", *MeanSummary._fields]]
        for key, means in self.means.items():
            named = zip(self.measures, means, strict=True)
            has_any = any(mean.n for mean in means)  # a learner may lack a parameter
            table += [[*key, name, *mean] for name, mean in named if mean.n or not has_any]
        separately = f", separately for each {' × '.join(self.columns)}" if self.columns else ""
        without = f" It omits {listing(self._omitted)}." if self._omitted else ""
        taken = f"takes each {self.who} as one participant, and weights them equally"
        if fold(self.who) == "participant":
            taken = "weights participants equally"
        sentence = f"The summary {taken}{separately}.{without}"
        usual = [n for n, own in zip(self.measures, self._special, strict=True) if own.has_interval]
        special = dict.fromkeys(each for method in self._special for each in method.sentences)
        if usual:
            sentence += (
                f" {'Except as follows, its' if special else 'Its'} 95% intervals are Student's t "
                "intervals across the n participants who have a value."
            )
        if shares := listing(label(name).text for name in usual if name in SHARES):
            sentence += f" For {shares}, they are made on the logit of the mean."
        return OtherTable("Summary", table, [sentence, *special])

    @cached_property
    def comparisons(self) -> OtherTable:
        """A row for each measure and two conditions that differ in one column."""
        columns, sentences = self._comparable()
        found = [each for at in columns for each in self._compare(at)]
        families = defaultdict(list)
        for number, each in enumerate(found):
            families[each.family].append(number)
        adjusted = np.array([each.figures.p for each in found])
        for members in families.values():
            adjusted[members] = p_holm(adjusted[members])
        shown = self.columns[1:] if self.by == 1 else self.columns
        *figures, effect = MeanDifference._fields
        table: list[Row] = [[*shown, "measure", "a", "b", *figures, "p_holm", effect, "test"]]
        table += [
            [*each.labels, *each.figures[:-1], holm, each.figures.effect_size, each.test]
            for each, holm in zip(found, adjusted.tolist(), strict=True)
        ]
        return OtherTable("Conditions compared", table, [*self._methods(found), *sentences])

    @cached_property
    def anova(self) -> OtherTable:
        """It has rows only if there are two factors, or one with three levels."""
        methods = dict(zip(self.measures, self._special, strict=True))
        return anova_table(self.columns, self.by, self.conditions, methods)

    @cached_property
    def wide(self) -> OtherTable:
        """A row for each participant. A column in which each has one value stays a column."""
        between, parts = self._between, defaultdict(list)
        for key, condition in self.conditions.items():
            parts[tuple(v for at, v in enumerate(key) if at not in between)].append(condition)
        width = len(parts) * len(self.measures)
        if width > MAX_WIDE_COLUMNS or width * len(self.people) > MAX_WIDE_CELLS:
            sentence = (
                f"There is no wide table: it would be over the limit of {MAX_WIDE_COLUMNS:,} "
                f"columns or {MAX_WIDE_CELLS:,} cells."
            )
            return OtherTable("Wide", [], [sentence])
        values = np.full((len(self.measures), len(parts), len(self.people)), np.nan)
        for at, conditions in enumerate(parts.values()):
            for people, measured, *_ in conditions:
                values[:, at, people] = measured
        titles = [(name, *key) for name in self.measures for key in parts]
        columns = [self.people, *between.values()]
        header = [self.who, *(self.columns[at] for at in between)]
        taken = set(map(str.casefold, header))
        for title, column in zip(titles, values.reshape(width, -1), strict=True):
            if not np.isnan(column).all():
                header.append(_variable(title, taken))
                columns.append(column.tolist())
        return OtherTable("Wide", [header, *map(list, zip(*columns, strict=True))], [], False)

    def _comparable(self) -> tuple[list[int], list[str]]:
        """The columns to compare, and sentences on those that are too large."""
        if self.by and len(self.conditions) > MAX_CONDITIONS:
            return [], [f"Conditions were not compared: there are over {MAX_CONDITIONS:,}."]
        sizes = [len({key[at] for key in self.conditions}) for at in range(self.by)]
        return [at for at, size in enumerate(sizes) if size <= MAX_COMPARED], [
            f"The values of {name} were not compared: there are over {MAX_COMPARED}."
            for name, size in zip(self.columns, sizes, strict=False)
            if size > MAX_COMPARED
        ]

    def _compare(self, column: int) -> Iterator[_Comparison]:
        """Every two values of a column, within each value of the others."""
        alike = defaultdict(list)
        for key in self.conditions:
            alike[(*key[:column], COMPARED, *key[column + 1 :])].append(key)
        for rest, keys in alike.items():
            shown = rest[1:] if self.by == 1 else rest
            for a, b in combinations(keys, 2):
                one, other = self.conditions[a], self.conditions[b]
                for at, (paired, welch) in enumerate(_tests(one, other, self._are_shares)):
                    if self.means[a][at].n and self.means[b][at].n:
                        name = self.measures[at]
                        figures, test = (paired, PAIRED) if paired.n else (welch, WELCH)
                        if not self._special[at].has_interval:
                            figures = figures._replace(low=np.nan, high=np.nan)
                        usual = figures, test
                        yield _Comparison(
                            (name, *rest[self.by :]),
                            [*shown, name, a[column], b[column]],
                            *(self._special[at].difference(one.members, other.members) or usual),
                            0 < 2 * paired.n < welch.n,
                        )

    def _methods(self, found: list[_Comparison]) -> list[str]:
        if not found:
            return []
        used = {each.test for each in found}
        sentences = [words for test, words in _TESTS.items() if test in used]
        sizes = [len(each.people) for each in self.conditions.values()]
        if WELCH in used and self._are_shares.any() and max(sizes) >= 2 * min(sizes):
            sentences.append(
                "For a rate or an area in groups of which one is twice the other or more, the "
                "degrees of freedom are Hsu's (1938): one less than the smaller group."
            )
        if unpaired := sum(each.unpaired for each in found):
            sentences.append(
                f"In {unpaired:,} of the {len(found):,} comparisons, participants who had only one "
                "of the two values were left out, so the difference is not that of the summary's "
                "means."
            )
        within = " Each column's values were compared within each value of the others."
        apart = "".join(f" and {name}" for name in self.columns[self.by :])
        interval, unadjusted = "a 95% interval and ", "; the intervals are not adjusted"
        if np.isnan([each.figures.low for each in found]).all():
            interval = unadjusted = ""
        sentences.append(
            f"Each difference is A − B, with {interval}a two-sided p value."
            f"{within if self.by > 1 else ''} p (Holm) has Holm's adjustment over all the "
            f"comparisons of one measure{apart}{unadjusted}."
        )
        return sentences


def _ordered(keys: Collection[Key], values: list[Sequence[str]]) -> list[Key]:
    """Keys in the order of the first columns' `values`, and otherwise as they first occur."""
    ranks = [
        {value: rank for rank, value in enumerate(dict.fromkeys([*known, *column]))}
        for known, column in zip_longest(values, zip(*keys, strict=True), fillvalue=())
    ]
    return sorted(keys, key=lambda key: [each[v] for each, v in zip(ranks, key, strict=True)])


def _rows(record: tuple[object, ...]) -> Iterator[tuple[float, ...]]:
    return zip(*(cast(Floats, field).tolist() for field in record), strict=True)


@np.errstate(all="ignore")
def _tests(
    a: ConditionValues, b: ConditionValues, skewed: NDArray[np.bool_]
) -> list[tuple[MeanDifference, MeanDifference]]:
    """The paired test and Welch's, for each measure."""
    _, in_a, in_b = np.intersect1d(a.people, b.people, assume_unique=True, return_indices=True)
    paired = unchecked(mean_paired)(a.tested[:, in_a], b.tested[:, in_b])
    welch = between_groups(a.tested, b.tested, skewed=skewed)
    return [
        (MeanDifference._make(one), MeanDifference._make(other))
        for one, other in zip(_rows(paired), _rows(welch), strict=True)
    ]


def _variable(parts: Key, taken: set[str]) -> str:
    """A name that statistics programs accept, which is then `taken`."""
    signed = (re.sub("^[-−]", "minus", part).replace("+", "plus") for part in parts)
    name = unused(re.sub(r"[^\w.]+", "_", "_".join(signed)).rstrip("_."), taken)
    taken.add(name.casefold())
    return name
