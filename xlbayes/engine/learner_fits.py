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
_PEAKS = 3  # among those rates, that are climbed
_CLOSE = 2**-14  # how closely, in steps of that grid
_ROUGH, _FINE = 1e-3, 1e-7  # tolerances of the log-likelihood on the grid, and on a peak
_NO_GAIN = 1e-10
_STEEPEST = 10  # a peak is given up if it could not catch up at this gain for each grid step
_BATCH = 200_000  # choices that are fitted together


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
        games = None if afresh is None else afresh[rows]
        series = _Series(choices, payoffs[rows], tops[batch], games)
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
        yield from chunks(alike, max(_BATCH // lengths[alike[-1]], 1))


class _Series:
    """Series padded to one length. A choice is 1 for risky, -1 for safe, and 0 for padding.

    Each row's payoffs are lined up by option and then by time. What is believed after each then
    follows from the one before it, and a last place holds what is believed of an untried option.
    """

    def __init__(
        self, choices: Floats, payoffs: Floats, tops: Floats, afresh: NDArray[np.bool_] | None
    ) -> None:
        self.choices, (count, length) = choices, choices.shape
        scale = abs(tops).max(axis=1, keepdims=True)
        #: As shares of the larger one, with the safe option's sign turned.
        self._tops = tops * [1, -1] / np.where(scale, scale, 1)
        seen = np.stack([choices > 0, choices < 0], axis=1) & ~np.isnan(payoffs[:, None])
        wins = np.where(seen, payoffs[:, None], 0) / np.where(tops, tops, 1)[..., None]
        won, tries = (each.cumsum(axis=2) - each for each in (wins, seen))
        places = tries + seen[:, :1].sum(axis=2, keepdims=True) * [[0], [1]]
        if afresh is not None:
            first = np.maximum.accumulate(afresh[:, None] * np.arange(length), axis=2)
            won, tries = (each - np.take_along_axis(each, first, 2) for each in (won, tries))
        self._won, self._tries = won, tries  # in this game, by series, option and trial
        self._latest = np.where(tries, places - 1, length)  # the place of that option's last payoff
        where = (places + (length + 1) * np.arange(count)[:, None, None])[seen]
        self._wins = np.full((count, length + 1), UNTRIED_CHANCE)  # as shares of the option's top
        self._follows = np.zeros((count, length + 1))  # 0 for an option's first payoff in a game
        self._wins.put(where, wins[seen])
        self._follows.put(where, tries[seen] > 0)
        self._prior = UNTRIED_CHANCE * (1 - self._follows)

    def leads(self, learner: str, rates: Floats) -> Floats:
        """How much better the risky option seems before each trial."""
        if learner == "constant":
            return np.zeros_like(self.choices)
        if learner == "recency":
            return self.recent_leads(np.arange(len(rates)), rates)
        with np.errstate(divide="ignore", invalid="ignore"):
            beliefs = believed_chance(learner, self._won, self._tries)
        return (self._tops[:, None] @ np.where(self._tries, beliefs, UNTRIED_CHANCE))[:, 0]

    def recent_leads(self, rows: NDArray[np.intp], rates: Floats) -> Floats:
        """The update is linear, so all beliefs solve one bidiagonal system, with no loop."""
        from scipy.linalg.blas import dtbsv

        leads = np.empty((len(rows), self.choices.shape[1]))
        for block in choice_rule.blocks(*leads.shape):
            own, rate = rows[block], rates[block, None]
            added = recency_update(self._prior[own], self._wins[own], rate)
            band = np.zeros((added.size, 2))
            band[:-1, 1] = (-recency_update(1, 0, rate) * self._follows[own]).ravel()[1:]
            beliefs = dtbsv(1, band.T, added.ravel(), lower=1, diag=1, overwrite_x=1)
            latest = self._latest[own]
            latest += np.arange(0, added.size, added.shape[1])[:, None, None]
            np.matmul(self._tops[own, None], beliefs.take(latest), out=leads[block, None])
        return leads


def _best_rates(series: _Series) -> Floats:
    """The likelihood may have several peaks. Find them on a grid, and climb the highest few."""
    height, weights = _on_grid(series)
    around = np.pad(height, [(0, 0), (1, 1)], constant_values=-np.inf)
    peaks = np.where((height > around[:, :-2]) & (height >= around[:, 2:]), height, -np.inf)
    highest = np.argsort(-peaks, axis=1)[:, :_PEAKS]
    owner, rank = np.nonzero(np.take_along_axis(peaks, highest, 1) > -np.inf)
    place = highest[owner, rank]
    places = (place + np.array([[-1], [0], [1]])).clip(0, len(_RATES) - 1)
    top, reached = _climb(series, owner, places * 1.0, height[owner, places], weights[owner, place])
    order = np.lexsort([-reached, owner])
    return _rate_at(top[order][np.searchsorted(owner[order], np.arange(len(height)))])


def _on_grid(series: _Series) -> tuple[Floats, Floats]:
    """Each series' height and weights at each rate. Most fits start from their neighbours'."""
    count, grid = len(series.choices), np.arange(len(_RATES))
    height = np.empty((count, len(grid)))
    weights = choice_rule.bias_alone(series.choices)[:, None].repeat(len(grid), axis=1)
    for places, gap in [(grid[::4], 0), (grid[2::4], 2), (grid[1::2], 1)]:
        start = (weights[:, places - gap] + weights[:, places + gap]).reshape(-1, 2) / 2
        owner, place = np.arange(count).repeat(len(places)), np.tile(places, count)
        height[owner, place], weights[owner, place] = _heights(series, owner, place, start, _ROUGH)
    return height, weights


@np.errstate(divide="ignore", invalid="ignore")
def _climb(
    series: _Series, owner: NDArray[np.intp], places: Floats, heights: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """The place and height of each peak, from three places of which the middle one is highest.

    Each turn tries the top of the parabola through the three, and keeps the three round the best.
    """
    heights[1], weights = _heights(series, owner, places[1], weights, _FINE)
    best = np.full(len(series.choices), -np.inf)
    while True:
        np.maximum.at(best, owner, heights[1])
        (left, right), (rise, fall) = np.diff(places, axis=0), (heights[1] - heights[::2]).clip(0)
        wide = np.maximum(left, right)
        # A concave peak can gain no more than a side's slope would, run on across the other side.
        is_near = (wide <= 0.5) & (np.maximum(rise * right / left, fall * left / right) < _NO_GAIN)
        could_win = heights[1] >= best[owner] - _STEEPEST * wide
        (going,) = np.nonzero((wide > _CLOSE) & ~is_near & could_win)
        if not going.size:
            return places[1], heights[1]
        step = (rise * right**2 - fall * left**2) / (2 * (rise * right + fall * left))
        # Both sides are halved first. Later, a step that is too short narrows the wider side.
        across = np.where(right > left, right, -left)
        step = np.where(wide > 0.5, across / 2, np.where(abs(step) > wide / 16, step, across / 16))
        tried = (places[1] + step)[going]
        found, fitted = _heights(series, owner[going], tried, weights[going], _FINE)
        gains = found > heights[1, going] + _NO_GAIN
        end = np.where(gains == (step[going] > 0), 0, 2)  # the one that moves in
        for three, new in (places, tried), (heights, found):
            middle = three[1, going]
            three[end, going], three[1, going] = np.where(gains, [middle, new], [new, middle])
        weights[going[gains]] = fitted[gains]


def _rate_at(place: Num) -> Floats:
    return np.asarray(np.interp(place, np.arange(len(_RATES)), _RATES))


def _heights(
    series: _Series, owner: NDArray[np.intp], place: Num, start: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    """The best log-likelihood and weights of each owner, at a place on the grid of rates.

    Where sensitivity is held at 0 the rate changes nothing, so the slope is added to lead the way.
    """
    height, weights = np.empty(len(owner)), np.empty_like(start)
    for rows in chunks(np.arange(len(owner)), max(_BATCH // series.choices.shape[1], 1)):
        leads = series.recent_leads(owner[rows], _rate_at(place[rows]))
        fit = choice_rule.fit_rule(series.choices[owner[rows]], leads, start[rows], tolerance)
        held = np.where(fit.weights[:, 1] == 0, np.minimum(fit.slope, 0), 0)
        height[rows], weights[rows] = fit.log_likelihood + held, fit.weights
    return height, weights
