"""Entries that are wrong for a student's own numbers, but right for one classmate's."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.matches.chance import REACH, Chance, Table, in_tolerances
from xlbayes.classroom.marking.results import StudentResult
from xlbayes.questions.number import NumberQuestion
from xlbayes.questions.question import Verdict

_CLASSES = 100  # Chance may give a match in at most one of so many.
_PROBES = 5  # of a student's entries, the rarest, by whose pairs classmates are looked up
_NEAREST = 32  # classmates that one pair of entries may bring up
_EXPLAINED = (Verdict.FOLLOWED, Verdict.MISTAKE)  # by the student's own numbers


def number_matches(
    key: Key, papers: Mapping[int, StudentResult], teams: Sequence[str | int]
) -> Iterator[tuple[int, int, list[int]]]:
    """The positions of a student, of a classmate, and of the questions."""
    asked = {at: q for at, q in enumerate(key.questions) if isinstance(q, NumberQuestion)}
    columns, authors, size = list(asked), list(papers), len(teams)
    if len(asked) < 2 or not papers:
        return
    # The class's one file has the numbers of whichever of a student's ids they typed.
    own = {at: p.variant for at, p in papers.items() if not (p.marked and p.marked.is_of_group)}
    variants = (own.get(at, issued) for at, issued in enumerate(key.variants))
    answers = np.array([[each.answers[at] for at in columns] for each in variants], float)
    marks = [[(q, paper.marks[at]) for at, q in asked.items()] for paper in papers.values()]
    entries = np.array(
        [
            [None if m.verdict is Verdict.RIGHT else q.understood(m.typed) for q, m in row]
            for row in marks
        ],
        float,
    )
    scaled = in_tolerances(np.vstack([answers, entries]), list(asked.values()))
    right, typed = scaled[:size], np.where(np.isnan(entries), np.nan, scaled[size:])
    shares = _shares(right, typed)
    is_odd = shares > 0  # The entry is wrong for its student, but right for somebody.
    is_slip = is_odd & ~np.array([[m.verdict in _EXPLAINED for _, m in row] for row in marks])
    odd, slips = is_odd.sum(axis=1), is_slip.sum(axis=1)
    shares[slips == 0] = 0
    chance = Chance(key, columns, answers)

    @cache
    def as_wrong(least_slips: int, least_odd: int) -> int:
        return int(np.count_nonzero((slips >= least_slips) & (odd >= least_odd)))

    for row, classmate, fits in _best(right, typed, shares):
        student, source = papers[authors[row]], papers.get(classmate)
        # A copy has its source's errors too.
        misses = sum(
            not (source and source.marks[columns[at]].typed == student.marks[columns[at]].typed)
            for at in np.flatnonzero(~np.isnan(entries[row]))
            if at not in fits
        )
        own_slips = is_slip[row, fits].sum()
        if teams[authors[row]] == teams[classmate] or misses >= len(fits) or not own_slips:
            continue
        # Any paper as wrong as this could have matched any classmate, in any so many entries.
        tries = (size - 1) * as_wrong(own_slips, len(fits)) * math.comb(len(fits) + misses, misses)
        # Matches of every kind share the allowance. Those that leave questions out get less of
        # it, and so do those that mostly follow from a slip or two, as honest work does.
        weakness = (1 + len(columns) - len(fits)) ** 2 * math.ceil(len(fits) / own_slips / 2)
        limit = 1 / (_CLASSES * tries * weakness)
        # The product of the shares understates chance, but is quick to rule most out.
        least = np.prod(shares[row, fits] - 1 / size)
        if least <= limit and chance.is_below(limit, entries[row], fits):
            yield authors[row], classmate, [columns[at] for at in fits]


def _shares(right: Table, typed: Table) -> Table:
    """The share of the class for whom each entry would be right."""
    counts = [
        answers.searchsorted(entries + REACH) - answers.searchsorted(entries - REACH)
        for answers, entries in zip(np.sort(right.T), typed.T, strict=True)
    ]
    return np.asarray(np.transpose(counts) / len(right))


def _best(right: Table, typed: Table, shares: Table) -> Iterator[tuple[int, int, list[int]]]:
    """Each row that one classmate fits better than any other, with the columns that fit."""
    most, best = np.zeros(len(typed), int), np.full(len(typed), -1)
    for rows, near in _looked_up(right, typed, shares):
        for classmates in near.T:
            at, classmates = rows[classmates < len(right)], classmates[classmates < len(right)]
            if not len(at):
                break
            fitting = (abs(right[classmates] - typed[at]) <= REACH).sum(axis=1)
            best[at[(fitting == most[at]) & (classmates != best[at])]] = -1
            is_better = fitting > most[at]
            best[at[is_better]], most[at[is_better]] = classmates[is_better], fitting[is_better]
    for row in np.flatnonzero(best >= 0).tolist():
        fits = np.flatnonzero(abs(right[best[row]] - typed[row]) <= REACH)
        yield row, int(best[row]), fits.tolist()


def _looked_up(
    right: Table, typed: Table, shares: Table
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Rows, with the classmates whom two of their entries fit. This avoids trying every pair."""
    probes = defaultdict[tuple[int, ...], list[int]](list)
    for row, each in enumerate(shares.tolist()):
        rarest = sorted(filter(each.__getitem__, range(len(each))), key=each.__getitem__)
        for pair in pairwise(rarest[:_PROBES]):
            probes[tuple(sorted(pair))].append(row)
    # A tree cannot split equal answers, and would search them all.
    apart = right + np.linspace(0, 1e-7, len(right))[:, None]
    for columns, rows in probes.items():
        tree, points = KDTree(apart[:, columns]), typed[np.ix_(rows, columns)]
        _, nearest = tree.query(points, _NEAREST, p=np.inf, distance_upper_bound=REACH)
        yield np.array(rows), np.asarray(nearest)
