"""From series of choices to each learner's fit, and to how many people each fits best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.choices import ChoicesRequest
from xlbayes.analysis.choices.series import Choices, choices_of
from xlbayes.analysis.choices.top_payoffs import tops_of
from xlbayes.analysis.inference.method import Method
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import Design
from xlbayes.analysis.reading.groups import Groups
from xlbayes.analysis.results.account import account_of, meant
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.results.wording import named
from xlbayes.catalog.arguments import Floats
from xlbayes.engine.choice_rule import HIGHEST, LOWEST
from xlbayes.engine.learner_fits import FEWEST_CHOICES, FITTED_LEARNERS, LearnerFits, fit_learners
from xlbayes.engine.learners import LEARNING_RATE
from xlbayes.errors import InputError, count, option
from xlbayes.tables.output import OtherTable, Row

_BOUNDS = {
    "bias": (LOWEST[0], HIGHEST[0]),
    "sensitivity": (LOWEST[1], HIGHEST[1]),
    "rate": (LEARNING_RATE.low, LEARNING_RATE.high),
}
_COLUMNS = ["learner", "trials", "log_likelihood", *_BOUNDS, "bic", "best"]
_MOST_BLOCKS = 25  # of a curve
_OF_LEARNERS = (
    "Four learners were fitted to each series by maximum likelihood. An option taken n times for a "
    "sum S was worth 0 to constant, (top + S) / (n + 2) to bayes, and S / n to hot-stove (top / 2 "
    "until tried). For recency it began at top / 2, and moved by rate × (payoff − value)."
)
_OF_THE_RULE = (
    "P(risky) was logistic(bias + sensitivity × (risky value − safe value) / scale), where scale "
    "is the larger size of the two tops. Bounds were {}. The best learner has the lowest BIC."
).format(", ".join(f"{low:g} to {high:g} for {name}" for name, (low, high) in _BOUNDS.items()))


class _WithoutInterval(Method):
    has_interval = False
    sentences = (
        "Means and differences have no interval. A few people's fits lie at a bound, far from "
        "the rest, so it would not hold its level. The tests do.",
    )


class Problem(NamedTuple):
    """The fitted series that share their values of `by`."""

    key: tuple[str, ...]
    name: str  # empty if there is no `by`
    members: NDArray[np.intp]  # among the fitted series
    tops: Floats


class Curves(NamedTuple):
    """Shares of risky choices, in blocks of trials."""

    size: int  # of a block
    trial: Floats  # the mean in each block
    people: NDArray[np.intp]  # who reached it; games, where there are any
    observed: Floats
    predicted: Floats  # a column for each learner


@dataclass(frozen=True, repr=False, eq=False)
class ChoicesResult(Result):
    """The fits. The last four fields leave out the series that are too short to fit."""

    problems: list[Problem]
    fits: LearnerFits
    risky: NDArray[np.bool_]
    chances: Floats
    afresh: NDArray[np.bool_] | None  # the first choice of each game, where there are games

    @property
    def measures(self) -> Sequence[str]:
        return [*_BOUNDS, "bic"]

    @property
    def special_methods(self) -> Mapping[str, Method]:
        return dict.fromkeys(self.measures, _WithoutInterval())

    @property
    def apart(self) -> Sequence[str]:
        return ["learner"]

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        shared = "A person whom several learners fit equally well was shared among them."
        sentences = [shared] if (self.fits.best.sum(axis=1) > 1).any() else []
        return {"learners": OtherTable("People best fitted", self.learners, sentences)}

    @cached_property
    def learners(self) -> list[Row]:
        """For each problem and learner, under their header."""
        columns = ["learner", "people", "best_for", "share", "total_bic", "risky_top", "safe_top"]
        rows: list[Row] = [[*self.design.factor_names, *columns]]
        for problem in self.problems:
            people, bics = len(problem.members), self.fits.bic[problem.members].sum(axis=0)
            totals = zip(FITTED_LEARNERS, self.best_for(problem), bics.tolist(), strict=True)
            rows += [
                [*problem.key, learner, people, best, best / people, bic, *problem.tops.tolist()]
                for learner, best, bic in totals
            ]
        return rows

    def best_for(self, problem: Problem) -> list[float]:
        """How many people each learner fits best."""
        best = self.fits.best[problem.members]
        return list((best / best.sum(axis=1, keepdims=True)).sum(axis=0).tolist())

    def curves(self, problem: Problem) -> Curves:
        """What people chose, and what each learner predicts from each person's own past."""
        lengths = self.fits.trials[:, 0]
        own, starts = lengths[problem.members], (lengths.cumsum() - lengths)[problem.members]
        trial = np.arange(own.sum()) - (own.cumsum() - own).repeat(own)
        rows = starts.repeat(own) + trial
        if self.afresh is not None:
            place = np.arange(len(rows))
            trial = place - np.maximum.accumulate(place * self.afresh[rows])
        size = int(trial.max()) // _MOST_BLOCKS + 1
        block = trial // size
        middle, observed, *predicted = (
            np.bincount(block, values) / np.bincount(block)
            for values in (trial + 1, self.risky[rows], *self.chances[rows].T)
        )
        people = np.bincount(block[trial % size == 0])
        return Curves(size, middle, people, observed, np.transpose(predicted))


def compute(dataset: Dataset[ChoicesRequest]) -> ChoicesResult:
    """Fit every learner to every series."""
    request, design, choices = dataset.request, dataset.design, choices_of(dataset)
    lengths = choices.lengths
    fitted = lengths >= FEWEST_CHOICES
    if not fitted.any():
        raise InputError(
            f"No series has the {FEWEST_CHOICES} choices that a fit needs. The data must have a "
            f"row for each choice; check {option('participant')} and {option('by')}."
        )
    tops, problem = tops_of(request, choices), choices.problems
    rows = fitted.repeat(lengths)
    risky, afresh = choices.risky[rows], None if choices.afresh is None else choices.afresh[rows]
    fits, chances = fit_learners(
        risky, choices.payoffs[rows], lengths[fitted], tops[problem[fitted]], afresh
    )
    table = _table(design.groups, choices, fitted, fits)
    problems = _problems(design, choices, fitted, tops)
    sentences = [*choices.sentences, _OF_LEARNERS, _of_tops(request, problems), _OF_THE_RULE]
    if flagged := int((fits.at_bound & fits.best).any(axis=1).sum()):
        sentences.append(
            f"In {flagged:,} of {len(fits.best):,} series the best learner has a parameter at a "
            "bound, so the data do not settle its size. Such fits are flagged, and count in means."
        )
    if short := int((~fitted).sum()):
        sentences.append(
            f"Series of fewer than {FEWEST_CHOICES} choices were not fitted ({short:,} of them)."
        )
    assert dataset.truth
    account = account_of(dataset.rows, int(lengths.sum()), "choice", meant("risky", dataset.truth))
    found = problems, fits, risky, chances, afresh
    return ChoicesResult(request, design, table, sentences, *found, account=account)


def _table(
    grouped: Groups, choices: Choices, fitted: NDArray[np.bool_], fits: LearnerFits
) -> list[Row]:
    lengths = choices.lengths
    gambles = np.add.reduceat(choices.risky, lengths.cumsum() - lengths, dtype=int).tolist()
    each_fit = zip(*(getattr(fits, name).tolist() for name in _COLUMNS), strict=True)
    table: list[Row] = [[*grouped.columns, *_COLUMNS, "flag"]]
    for key, trials, taken, has_fit in zip(
        grouped.keys, lengths.tolist(), gambles, fitted, strict=True
    ):
        if not has_fit:
            note = f"not fitted: only {count(trials, 'choice')}"
            table += [[*key, name, trials, *[np.nan] * 6, note] for name in FITTED_LEARNERS]
            continue
        habit = {0: ["always safe"], trials: ["always risky"]}.get(taken, [])
        for row in zip(*next(each_fit), strict=True):
            bounded = [
                f"{name} at its bound"
                for (name, bounds), value in zip(_BOUNDS.items(), row[3:6], strict=True)
                if value in bounds
            ]
            table.append([*key, *row, "; ".join([*habit, *bounded])])
    return table


def _problems(
    design: Design, choices: Choices, fitted: NDArray[np.bool_], tops: Floats
) -> list[Problem]:
    groups, number = np.flatnonzero(fitted), choices.problems[fitted]
    order = number.argsort(kind="stable")
    problems = []
    for members in np.split(order, np.flatnonzero(np.diff(number[order])) + 1):
        key = choices.conditions[groups[members[0]]]
        name = ", ".join(named(design.factor_names, key))
        problems.append(Problem(key, name, members, tops[number[members[0]]]))
    return problems


def _of_tops(request: ChoicesRequest, problems: list[Problem]) -> str:
    stated = ", unless it was stated" if request.risky_top or request.safe_top else ""
    listed = [
        "{:g} and {:g}".format(*each.tops) + (f" ({each.name})" if each.name else "")
        for each in problems[:6]
    ]
    more = "; the table of learners has the rest" if len(problems) > len(listed) else ""
    return (
        f"An option's top was the payoff of largest size that it paid to anyone in that problem"
        f"{stated}. The risky and safe tops were {'; '.join(listed)}{more}."
    )
