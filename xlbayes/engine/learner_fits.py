"""Which learner a person's repeated choices are most like."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from xlbayes.catalog import Column, Domain, Number, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.chunks import chunks
from xlbayes.engine import choice_rule
from xlbayes.engine.learners import (
    LEARNING_RATE,
    UNTRIED_CHANCE,
    believed_chance,
    recency_update,
)
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

FITTED_LEARNERS = ("constant", "bayes", "hot-stove", "recency")
FEWEST_CHOICES = 4  # one more than recency has parameters
BIC_TIE = 1e-6
_PARAMETERS = np.array([1, 2, 2, 3])
_RATES = np.r_[np.geomspace(LEARNING_RATE.low, 0.2, 22), np.linspace(0.25, 0.95, 13), 0.98, 1]
_PEAKS, _HALVINGS = 3, 14  # how many peaks among those rates are climbed, and how closely
_ROUGH, _FINE = 1e-3, 1e-7  # tolerances of the log-likelihood on the grid, and on a peak
_STEEPEST = 10  # a peak is given up if it could not catch up at this gain for each grid step
_BLOCK = 30_000  # choices that are worked on together, which fit the processor's cache


class LearnerFits(NamedTuple):
    """A row for each learner."""

    learner: Num
    trials: Num
    log_likelihood: Num
    bias: Num
    sensitivity: Num
    rate: Num
    bic: Num
    best: Num
    at_bound: Num


@cell_function(
    gives="whole",
    example=(
        [1, 1, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0],
        [4, 0, 3, 4, 4, 0, 3, 3, 0, 3, 3, 3, 4, 0, 3, 3],
    ),
    undefined=f"there are fewer than {FEWEST_CHOICES} choices, or an option paid more than its top",
)
def learn_fit(
    choices: Annotated[
        Num,
        Column("In order: 1 for risky and 0 for safe", Domain(0, 1, whole=True), logical=True),
    ],
    payoffs: Annotated[Num, Column("What each choice paid")],
    risky_top: Annotated[
        Num, Number("The risky option's payoff of largest size. If omitted, the largest seen")
    ] = None,
    safe_top: Annotated[Num, Number("The same for the safe option")] = None,
) -> LearnerFits:
    """Four learners, fitted to one person's choices by maximum likelihood.

    P(risky) = logistic(bias + sensitivity × (risky value − safe value) / the larger top's size).
    constant learns nothing; bayes, hot-stove and recency value an option as in LEARN_SIMULATE.
    best is 1 for the lowest bic. at_bound is 1 if bias is ±20, sensitivity 0 or 200, or rate 0.001
    or 1. A parameter that plays no part is undefined. A blank choice is left out, and a blank
    payoff teaches nothing.
    """
    made = ~np.isnan(choices)
    risky, payoffs = choices[made] == 1, payoffs[made]
    if len(risky) < FEWEST_CHOICES:
        raise DomainError(f"A fit needs {FEWEST_CHOICES} choices or more, but has {len(risky)}.")
    tops = top_payoffs(risky, payoffs, np.zeros(len(risky), np.intp))
    for side, (name, top) in enumerate([("risky_top", risky_top), ("safe_top", safe_top)]):
        if top is not None:
            if abs(top) < abs(tops[0, side]):
                raise DomainError(f"{name} is {top:g}, but that option paid {tops[0, side]:g}.")
            tops[0, side] = top
    fits, _ = fit_learners(risky, payoffs, np.array([len(risky)]), tops)
    return LearnerFits(*(field[0] for field in fits))


def top_payoffs(risky: NDArray[np.bool_], payoffs: Floats, problem: NDArray[np.intp]) -> Floats:
    """For each problem, the payoff of largest size from the risky option and from the safe one."""
    gain, loss = np.zeros((2, 2 * (problem.max() + 1)))
    option, paid = 2 * problem + ~risky, np.nan_to_num(payoffs)
    np.maximum.at(gain, option, paid)
    np.minimum.at(loss, option, paid)
    return np.asarray(np.where(gain >= -loss, gain, loss)).reshape(-1, 2)


def fit_learners(
    risky: NDArray[np.bool_],
    payoffs: Floats,
    lengths: NDArray[np.intp],
    tops: Floats,
    afresh: NDArray[np.bool_] | None = None,
) -> tuple[LearnerFits, Floats]:
    """Fit series that lie end to end, each with a row of `tops`.

    `afresh` marks the first trial of each game, where a series has several. Values start again
    there, and the parameters stay.

    Each field has a row for each series and a column for each learner. With them comes each
    learner's chance of a risky choice, a row for each trial.
    """
    shape = len(lengths), len(FITTED_LEARNERS)
    weights, height, rate = np.empty((*shape, 2)), np.empty(shape), np.full(shape, np.nan)
    chances, starts = np.empty((len(risky), shape[1])), lengths.cumsum() - lengths
    for batch in _batches(lengths):
        trial = np.arange(lengths[batch].max())
        real = trial < lengths[batch, None]
        rows = np.where(real, starts[batch, None] + trial, 0)
        choices = np.where(risky[rows], 1.0, -1.0) * real
        series = _Series.of(choices, payoffs[rows], tops[batch])
        if afresh is not None:
            series = series._replace(afresh=afresh[rows][:, None])
        rate[batch, -1] = _best_rates(series)
        start = choice_rule.bias_alone(series.choices)
        for at, learner in enumerate(FITTED_LEARNERS):
            leads = series.leads(learner, rate[batch, -1])
            fit = choice_rule.settle_rule(series.choices, leads, start)
            weights[batch, at], height[batch, at] = fit.weights, fit.log_likelihood
            chances[rows[real], at] = expit(fit.weights[:, :1] + fit.weights[:, 1:] * leads)[real]
    weights[:, 0, 1] = np.nan
    rate[weights[..., 1] == 0] = np.nan
    bound = ((weights == choice_rule.LOWEST) | (weights == choice_rule.HIGHEST)).any(axis=2)
    bound |= np.isin(rate, _RATES[[0, -1]])
    bic = _PARAMETERS * np.log(lengths[:, None]) - 2 * height
    best = bic <= bic.min(axis=1, keepdims=True) + BIC_TIE
    names, trials = np.broadcast_arrays(np.array(FITTED_LEARNERS), lengths[:, None])
    bias, sensitivity = weights.transpose(2, 0, 1)
    fields = height, bias, sensitivity, rate, bic, best.astype(int), bound.astype(int)
    return LearnerFits(names.copy(), trials.copy(), *fields), chances


def _batches(lengths: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    """Series of like length, so that padding at most doubles the work."""
    sizes = np.ceil(np.log2(lengths))
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        alike = alike[lengths[alike].argsort(kind="stable")]
        yield from _blocks(alike, lengths[alike[-1]])


def _blocks(rows: NDArray[np.intp], length: int) -> Iterator[NDArray[np.intp]]:
    return chunks(rows, max(_BLOCK // length, 1))


class _Series(NamedTuple):
    """Series padded to one length. The second axis of all but `choices` is the option."""

    choices: Floats  # 1 for risky, -1 for safe, 0 for padding
    seen: NDArray[np.bool_]  # whether the trial showed this option's payoff
    wins: Floats  # that payoff as a share of the option's top
    tops: Floats  # as shares of the larger one, with the safe option's sign turned
    afresh: NDArray[np.bool_] | None = None  # whether a game starts, for both options at once

    @classmethod
    def of(cls, choices: Floats, payoffs: Floats, tops: Floats) -> "_Series":
        seen = np.stack([choices > 0, choices < 0], axis=1) & ~np.isnan(payoffs[:, None])
        wins = np.where(seen, payoffs[:, None], 0) / np.where(tops, tops, 1)[..., None]
        scale = abs(tops).max(axis=1, keepdims=True)
        return cls(choices, seen, wins, tops * [1, -1] / np.where(scale, scale, 1))

    def only(self, rows: NDArray[np.intp]) -> "_Series":
        return _Series._make(None if each is None else each[rows] for each in self)

    def leads(self, learner: str, rates: Floats) -> Floats:
        """How much better the risky option seems before each trial."""
        if learner == "constant":
            return np.zeros_like(self.choices)
        beliefs = self._recent(rates) if learner == "recency" else self._counted(learner)
        return (self.tops[:, None] @ beliefs)[:, 0]

    def _counted(self, learner: str) -> Floats:
        wins, tries = (each.cumsum(axis=2) - each for each in (self.wins, self.seen))
        if self.afresh is not None:
            first = np.maximum.accumulate(self.afresh * np.arange(wins.shape[2]), axis=2)
            wins, tries = (each - np.take_along_axis(each, first, 2) for each in (wins, tries))
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(tries, believed_chance(learner, wins, tries), UNTRIED_CHANCE)

    def _recent(self, rates: Floats) -> Floats:
        """The update is linear, so all beliefs solve one bidiagonal system, with no loop."""
        from scipy.linalg.blas import dtbsv

        rate = rates[:, None, None] * self.seen
        band = np.zeros((*rate.shape, 2))
        band[..., :-1, 1] = -recency_update(1, 0, rate[..., :-1])
        added = np.full(rate.shape, UNTRIED_CHANCE)
        added[..., 1:] = recency_update(0, self.wins[..., :-1], rate[..., :-1])
        if self.afresh is not None:
            np.copyto(band[..., :-1, 1], 0, where=self.afresh[..., 1:])
            np.copyto(added, UNTRIED_CHANCE, where=self.afresh)
        beliefs: Floats = dtbsv(1, band.reshape(-1, 2).T, added.ravel(), lower=1, diag=1)
        return beliefs.reshape(rate.shape)


def _best_rates(series: _Series) -> Floats:
    """The likelihood may have several peaks. Find them on a grid, and climb the highest few."""
    count, grid = len(series.choices), np.arange(len(_RATES), dtype=float)
    owner, place = np.repeat(np.arange(count), len(grid)), np.tile(grid, count)
    start = choice_rule.bias_alone(series.choices)[owner]
    height, weights = _heights(series, owner, place, start, _ROUGH)
    around = np.pad(height.reshape(count, -1), [(0, 0), (1, 1)], constant_values=-np.inf)
    middle = around[:, 1:-1]
    peaks = np.where((middle > around[:, :-2]) & (middle >= around[:, 2:]), middle, -np.inf)
    highest = np.argsort(-peaks, axis=1)[:, :_PEAKS] + len(grid) * np.arange(count)[:, None]
    kept = highest[peaks.ravel()[highest] > -np.inf]
    owner, place = owner[kept], place[kept]
    height, weights = _heights(series, owner, place, weights[kept], _FINE)
    for step in 0.5 ** np.arange(1, _HALVINGS + 1):
        twice = np.tile(np.arange(len(owner)), 2)
        beside = np.r_[place - step, place + step].clip(0, grid[-1])
        found, fitted = _heights(series, owner[twice], beside, weights[twice], _FINE)
        for side in np.arange(len(twice)).reshape(2, -1):
            gains = found[side] > height + 1e-10
            moved = side[gains]
            place[gains], height[gains], weights[gains] = beside[moved], found[moved], fitted[moved]
        best = np.full(count, -np.inf)
        np.maximum.at(best, owner, height)
        kept = height >= best[owner] - _STEEPEST * step
        owner, place, height, weights = owner[kept], place[kept], height[kept], weights[kept]
    order = np.lexsort([-height, owner])
    return _rate_at(place[order][np.searchsorted(owner[order], np.arange(count))])


def _rate_at(place: Floats) -> Floats:
    return np.asarray(np.interp(place, np.arange(len(_RATES)), _RATES))


def _heights(
    series: _Series, owner: NDArray[np.intp], place: Floats, start: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    """The best log-likelihood and weights of each owner, at a place on the grid of rates.

    Where sensitivity is held at 0 the rate changes nothing, so the slope is added to lead the way.
    """
    height, weights = np.empty(len(owner)), np.empty_like(start)
    for rows in _blocks(np.arange(len(owner)), series.choices.shape[1]):
        some = series.only(owner[rows])
        leads = some.leads("recency", _rate_at(place[rows]))
        fit = choice_rule.fit_rule(some.choices, leads, start[rows], tolerance)
        held = np.where(fit.weights[:, 1] == 0, np.minimum(fit.slope, 0), 0)
        height[rows], weights[rows] = fit.log_likelihood + held, fit.weights
    return height, weights
