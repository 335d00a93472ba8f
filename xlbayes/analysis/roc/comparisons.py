"""The table `comparisons`: scores on the same cases, and groups that share none."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from xlbayes.analysis.reading.groups import Groups
from xlbayes.analysis.roc.clusters import Cases, names_cases
from xlbayes.analysis.roc.samples import Sample, class_sizes
from xlbayes.catalog import unchecked
from xlbayes.engine.areas import Comparison, roc_auc, roc_compare, roc_unpaired
from xlbayes.errors import listing, option
from xlbayes.tables.output import Below, OtherTable, Row

SMALLEST_P = 1e-300
MOST_COMPARED = 12  # values of one column

#: Two groups, by number, and the position of the one column in which they differ.
Pair = tuple[int, int, int]

_COLUMNS = ["score_a", "score_b", *Comparison._fields, "auc_a", "auc_b", "positives", "negatives"]


def independent_pairs(
    grouped: Groups, samples: list[Sample], cases: Cases
) -> tuple[list[Pair], list[str]]:
    """The groups that can be compared, and sentences on those that cannot."""

    @cache
    def values(column: str, group: int) -> set[int]:
        return set(cases.columns[column][samples[group].rows].tolist()) - {-1}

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
            common = {name for name in cases.columns if values(name, a) & values(name, b)}
            shared |= common
            if not common:
                pairs.append((a, b, at))
        if shared:
            sentences.append(
                f"Groups of {column} that have a {listing(sorted(shared))} in common are not "
                "independent, so they have no unpaired test. For a paired one, give each group's "
                f"scores a column, and name each with {option('score')}."
            )
    return pairs, sentences


def table(grouped: Groups, samples: list[Sample], cases: Cases, pairs: list[Pair]) -> OtherTable:
    """The paired tests, and then the unpaired. Only the columns that they need are added."""
    paired = [
        (sample, a, b, compared)
        for sample in samples
        for a, b in combinations(sample.areas, 2)
        if (compared := _paired(sample, a, b, cases.withheld))
    ]
    unpaired = list(_unpaired(samples, pairs))
    added = ["df", "a", "b"] if unpaired else ["df"] if cases.cluster else []
    rows: list[Row] = [[*grouped.columns, *_COLUMNS, *added]]
    for sample, a, b, compared in paired:
        df = float(sample.units(a, b) - 1) if _has_clusters(sample, a, b) else np.nan
        rest: Row = [df, "", ""]
        rows.append([*sample.key, a, b, *compared, *rest[: len(added)]])
    method = (
        "DeLong's, with Obuchowski's standard error and t in place of z"
        if cases.cluster
        else "DeLong's"
    )
    tested = f" Its 95% interval and two-sided test are {method}; p values are not adjusted."
    sentences = []
    if paired:
        sentences.append(
            "Each paired comparison uses only the cases with both scores, and gives their number "
            f"and their areas.{'' if cases.withheld else tested}"
        )
    if unpaired:
        sentences.append(
            "Groups are compared by DeLong's unpaired test, which takes them to share no cases. "
            "The difference is a's area less b's, and z is referred to a t distribution with "
            "Welch's degrees of freedom; p values are two-sided and not adjusted."
        )
    return OtherTable(
        "Comparisons" if unpaired else "Paired comparisons", rows + unpaired, sentences
    )


def _has_clusters(sample: Sample, a: str, b: str) -> bool:
    return sample.clusters is not None and sample.units(a, b) < sample.scored(a, b).sum()


def _shown(p: float) -> float | Below:
    return Below.of(SMALLEST_P) if p < SMALLEST_P else p


def _paired(sample: Sample, a: str, b: str, withheld: bool) -> Row | None:
    """The test, with the areas and numbers of the cases that have both scores."""
    shared = sample.scored(a, b)
    counts = class_sizes(sample.labels[shared])
    if not all(counts):
        return None
    areas = [
        whole.auc
        if (whole.positives, whole.negatives) == counts
        else roc_auc(sample.scores[name][shared], sample.labels[shared])
        for name in (a, b)
        for whole in [sample.areas[name]]
    ]
    if withheld:
        return [areas[0] - areas[1], *[np.nan] * 4, *areas, *counts]
    *test, p = roc_compare(
        sample.scores[a], sample.scores[b], sample.labels, clusters=sample.clusters
    )
    return [*test, _shown(p), *areas, *counts]


def _unpaired(samples: list[Sample], pairs: list[Pair]) -> Iterator[Row]:
    """A row for each pair and score. Where an area has no standard error, there is no test."""

    @cache
    def figures(group: int, score: str) -> tuple[float, float, int]:
        area = samples[group].areas[score]
        return area.auc, area.auc_se, samples[group].units(score)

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
