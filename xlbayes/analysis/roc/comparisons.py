"""The table `comparisons`: scores on the same cases, and groups that share none."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from xlbayes.analysis.reading.groups import Groups
from xlbayes.analysis.roc.clusters import Dependence, names_cases
from xlbayes.analysis.roc.samples import Sample
from xlbayes.catalog import unchecked
from xlbayes.engine.areas import Comparison, paired_areas, roc_auc, roc_unpaired
from xlbayes.errors import listing, option
from xlbayes.tables.output import Below, OtherTable, Row

SMALLEST_P = 1e-300
MOST_COMPARED = 12  # values of one column

#: Two groups, by number, and the position of the one column in which they differ.
Pair = tuple[int, int, int]

_COLUMNS = ["score_a", "score_b", *Comparison._fields, "auc_a", "auc_b", "positives", "negatives"]


def independent_pairs(
    grouped: Groups, samples: list[Sample], dependence: Dependence
) -> tuple[list[Pair], list[str]]:
    """The groups that can be compared, and sentences on those that cannot."""

    @cache
    def ids(column: str, group: int) -> set[int]:
        return set(dependence.ids[column][samples[group].rows].tolist()) - {-1}

    pairs: list[Pair] = []
    sentences = []
    for at, column in enumerate(grouped.columns):
        alike = defaultdict(list)
        for group, number in enumerate(grouped.over([at]).tolist()):
            alike[number].append(group)
        most = max(map(len, alike.values()))
        if most == 1:
            continue
        if names_cases(column):  # readers, say, mostly judge the same cases
            sentences.append(f"Areas are not compared between one {column} and another.")
            continue
        if most > MOST_COMPARED:
            sentences.append(
                f"Areas are not compared across {column}: it has over {MOST_COMPARED} values."
            )
            continue
        shared: set[str] = set()
        for a, b in (pair for each in alike.values() for pair in combinations(each, 2)):
            common = {name for name in dependence.ids if ids(name, a) & ids(name, b)}
            shared |= common
            if not common:
                pairs.append((a, b, at))
        if shared:
            sentences.append(
                f"Groups of {column} that have a {listing(sorted(shared))} in common are not "
                "independent, so they have no unpaired test. For a paired one, give each group's "
                f"scores a column, and name each with {option('score')}. If different cases only "
                f"share a number, add {option('between', column)}."
            )
    return pairs, sentences


def table(
    grouped: Groups, samples: list[Sample], dependence: Dependence, pairs: list[Pair]
) -> OtherTable:
    """The paired tests, and then the unpaired. Only the columns that they need are added."""
    withheld, clustered = dependence.withheld, bool(dependence.cluster)
    paired = [row for sample in samples for row in _paired(sample, withheld)]
    unpaired = list(_unpaired(samples, pairs))
    has_df = clustered or any(row[-3] == row[-3] for row in paired)
    added = ["df", "a", "b"] if unpaired else ["df"] if has_df else []
    header: Row = [*grouped.columns, *_COLUMNS, *added]
    sentences = []
    if paired:
        how = ", with Obuchowski's standard error and t in place of z" if clustered else ""
        test = f" Its 95% interval and two-sided test are DeLong's{how}; p values are not adjusted."
        if has_df:
            test += (
                " With under 30 in a class, or an area near 1, z is referred to a t distribution, "
                "and the interval's bound away from 0 is widened."
            )
        sentences.append(
            "Each paired comparison uses only the cases with both scores, and gives their number "
            f"and their areas.{'' if withheld else test}"
        )
    if unpaired:
        sentences.append(
            "Groups are taken to share no cases. The difference is a's area less b's, and its "
            "interval squares and adds the margins of the areas' logit intervals (Zou and Donner, "
            "2008), with Welch's degrees of freedom. z is the t at which that interval would "
            "reach 0; p values are two-sided and not adjusted."
        )
    rows = [header, *(row[: len(header)] for row in paired), *unpaired]
    return OtherTable("Comparisons" if unpaired else "Paired comparisons", rows, sentences)


def _shown(p: float) -> float | Below:
    return Below.of(SMALLEST_P) if p < SMALLEST_P else p


def _paired(sample: Sample, withheld: bool) -> Iterator[Row]:
    """A row for each pair of scores, on the cases that have both."""
    for a, b in combinations(sample.areas, 2):
        classes, scores, counts = sample.classes(a, b), sample.scores, sample.counts
        if not all(sizes := sample.cases(classes)):
            continue
        labels = np.where(classes[0] | classes[1], sample.labels, np.nan)
        auc_a, auc_b = (
            whole.auc
            if [whole.positives, whole.negatives] == sizes
            else roc_auc(scores[name], labels, counts=counts)
            for name, whole in [(a, sample.areas[a]), (b, sample.areas[b])]
        )
        (*test, p), df = (
            ((auc_a - auc_b, *[np.nan] * 4), np.nan)
            if withheld
            else paired_areas(scores[a], scores[b], classes, 0.95, sample.cluster_labels, counts)
        )
        df = df if df < np.inf else np.nan
        yield [*sample.key, a, b, *test, _shown(p), auc_a, auc_b, *sizes, df, "", ""]


def _unpaired(samples: list[Sample], pairs: list[Pair]) -> Iterator[Row]:
    """A row for each pair and score. Where an area has no standard error, there is no test."""

    @cache
    def figures(group: int, score: str) -> tuple[float, float, float]:
        """The area, its standard error, and the number of independent units behind it."""
        area = samples[group].areas[score]
        return area.auc, area.auc_se, samples[group].fewer(score)

    wanted = [
        (a, b, at, s) for a, b, at in pairs for s in samples[a].areas if s in samples[b].areas
    ]
    if not wanted:
        return
    given = np.transpose([[*figures(a, score), *figures(b, score)] for a, b, _, score in wanted])
    with np.errstate(all="ignore"):
        tests = np.transpose(unchecked(roc_unpaired)(*given)).tolist()
    for (a, b, at, score), (*test, p, df) in zip(wanted, tests, strict=True):
        key, names = list(samples[a].key), (samples[a].key[at], samples[b].key[at])
        key[at] = " vs ".join(names)
        one, other = samples[a].areas[score], samples[b].areas[score]
        counts = one.positives + other.positives, one.negatives + other.negatives
        yield [*key, score, score, *test, _shown(p), one.auc, other.auc, *counts, df, *names]
