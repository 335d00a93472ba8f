"""Numbers that may stand for a missing value, such as 99 on a scale from 1 to 6.

The values at each end of a column have prior odds of being codes, by how they look. The gap before
them and the trials that have them change those odds, and the user is asked if they pass 1.
"""

import re
from dataclasses import replace

import numpy as np
from scipy.special import betaln, expit, logit, xlogy

from xlbayes.analysis.forecasts.read import unsigned
from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import MISSING, ONE
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.measures import Measure, Role
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, Reading, count, listing
from xlbayes.numerals import floats

#: By how a value is written: -99 and 999 are seldom data, while 0 and 8 nearly always are.
_PRIOR_ODDS = {
    r"(-99|999)9*(\.9+)?": 1,
    r"0": 1 / 20,
    r"-1|-?9|99(\.9+)?|-?(99+[6-8]|666+|777+|888+)": 1 / 30,
    r"-2|-?(7|8|66|77|88|9[6-8])": 1 / 300,
}
_ANY_RATING = 1 / 1000  # the prior odds of another number that lies far from an even scale
_OUT_OF_PATTERN = 1000  # the factor for the only negative values, or for 99 among tens
_MOST_IN_LINE = 100  # The trials lower the odds by no more, since only one class may have gaps.
_NEIGHBOURS = 0.15  # the share of the rows, nearest an end, that shows what is usual there
_MOST_NEIGHBOURS = 40  # rows that they count as, since a real end differs a little from them
_SURER = 1.3  # The log odds at a scale's end lie this many times as far out as its neighbours'.
_MOST_POWER = 9  # of a gap, since some people never use a category, however many trials they have
_MOST_CODES = 4  # at one end
_SCALES = Role.RATING, Role.CONFIDENCE


def number_may_mean_missing(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A number that looks like a code for a missing value does not fit the rest of its column."""
    for measure in dataset.with_role(*_SCALES, Role.SCORE, Role.FORECAST, Role.PAYOFF):
        if measure.signs is not None:
            measure = replace(measure, values=np.where(measure.signs == "", measure.values, np.nan))
        if _may_have_codes(dataset, measure) and (found := question(dataset, measure)):
            return found
    return None


def _may_have_codes(dataset: Dataset[Request], measure: Measure) -> bool:
    ends = np.fmin.reduce(measure.values), np.fmax.reduce(measure.values)
    if measure.role is Role.FORECAST:
        return ends[1] == 99 and 99 in measure.values[unsigned(dataset, measure)]
    role = measure.role
    return not measure.words and (role in _SCALES or any(_prior(end, role) for end in ends))


def _prior(value: float, role: Role) -> float:
    if role is Role.PAYOFF and abs(value) < 99:
        return 0  # Any small amount may be paid.
    return next((odds for k, odds in _PRIOR_ODDS.items() if re.fullmatch(k, f"{value:.15g}")), 0)


def _suspects(tally: Floats, role: Role) -> list[float]:
    """`tally` has three rows: the values from the lowest, their trials, and the positive ones."""
    values, at = tally[0], np.arange(tally.shape[1])
    sizes = range(1, min(_MOST_CODES, len(at) - 2) + 1)
    ends = [*(at < n for n in sizes), *(at[::-1] < n for n in sizes)]
    ends += [values == 99] if sizes and values[-2:].tolist() == [99, 100] else []
    ends = [end for end in ends if role in _SCALES or all(_prior(v, role) for v in values[end])]
    odds = [_log_odds(tally[:, end], tally[:, ~end], role) for end in ends]
    if max(odds, default=0) <= 0:
        return []
    worst = ends[np.argmax(odds)]
    return [*values[worst], *_suspects(tally[:, ~worst], role)]


@np.errstate(all="ignore")
def _log_odds(end: Floats, rest: Floats, role: Role) -> float:
    """The log odds that the values at an `end` are codes, if the `rest` are data."""
    codes, values, steps = end[0], rest[0], np.diff(rest[0])
    is_low, is_scale, step = codes[0] < values[0], role in _SCALES, steps.mean()
    gap = values[0] - codes[-1] if is_low else codes[0] - values[-1]
    gap = max(gap - step, 0) / (np.ptp(values) + step)  # the empty stretch, in ranges of the data
    is_far = is_scale and gap > 1 and len(steps) > 1 and steps.max() <= 2 * steps.min()
    prior = min(_prior(each, role) or is_far * _ANY_RATING for each in codes)
    if not prior or (len(codes) >= len(steps) and gap < 1):
        return -np.inf
    has_signs = role is not Role.CONFIDENCE and 1 <= values[-1] / -codes[0] <= 3  # as -1 to 3 has
    is_odd = (codes[-1] < 0 <= values[0] and not has_signs) or (
        is_scale and 99 in codes and len(values) > 3 and not (values % 10).any()
    )
    # A gap says more among many rows. Skewed scores, though, often have a lone outlier.
    power = 2 + min(np.sqrt(rest[1].sum()), _MOST_POWER, np.inf if is_scale else 2 * end[1].sum())
    trials = _out_of_line(end, rest if is_low else rest[:, ::-1], _SURER if is_scale else 1)
    return float(np.log(prior * _OUT_OF_PATTERN**is_odd) + power * np.log1p(gap) + trials)


def _out_of_line(end: Floats, rest: Floats, surer: float) -> float:
    """The log likelihood ratio of the trials at an end. `rest` starts with its neighbours.

    A code falls on trials of any kind, but a real end has the kind that its neighbours have.
    """
    (rows, hits), (all_rows, all_hits) = end[1:].sum(axis=1), rest[1:].sum(axis=1)
    near, near_hits = rest[1:, rest[1].cumsum() - rest[1] < _NEIGHBOURS * all_rows].sum(axis=1)
    share, near_share = (all_hits + 0.5) / (all_rows + 1), (near_hits + 0.5) / (near + 1)
    expected = expit(logit(share) + surer * (logit(near_share) - logit(share)))
    a, b = np.array([expected, 1 - expected]) * (min(near, _MOST_NEIGHBOURS) + 1)
    as_code = xlogy(hits, share) + xlogy(rows - hits, 1 - share)
    as_real = betaln(a + hits, b + rows - hits) - betaln(a, b)
    return float(max(as_code - as_real, -np.log(_MOST_IN_LINE)))


def _tally(dataset: Dataset[Request], measure: Measure) -> Floats:
    """The positive trials are those that should score higher: signals, or right answers."""
    truth, answers, weight = dataset.truth, dataset.answers, dataset.design.weight
    if truth:
        rows = np.ones(len(truth.side)) if weight is None else weight
        rows = rows * (answers.side != MISSING) if answers else rows
        positives = rows * (truth.side == (answers.side if answers else ONE))
    else:
        noise, positives = (each.values for each in dataset.with_role(Role.COUNT))
        rows = noise + positives
    values, rank = measure.distinct
    sums = [np.bincount(rank + 1, each, len(values) + 1)[1:] for each in (rows, positives)]
    return np.array([values, *sums]).compress(sums[0] > 0, axis=1)


def question(dataset: Dataset[Request], measure: Measure, **also: str) -> AmbiguityError | None:
    """Ask about the suspects that were not called real. Leaving them out also sets `also`."""
    data, tally, is_scale = dataset.rows, _tally(dataset, measure), measure.role in _SCALES
    doubted = np.isin(tally[0], _suspects(tally, measure.role))
    declared, cells = set(map(code, dataset.request.real_numbers)), data.texts(measure.column).cells
    found, places = {}, []
    for value, rows, _ in tally.T[doubted]:
        first = int((measure.values == value).argmax())
        label = f"{value:.15g}{'%' if cells[first].strip().endswith('%') else ''}"
        if code(label) not in declared:
            found[label] = f"{label} for {count(int(rows), 'trial' if is_scale else 'case')}"
            places.append(first)
    if not found:
        return None
    name = measure.name
    low, high = (f"{end:.15g}{measure.unit}" for end in tally[0, ~doubted][[0, -1]])
    missing = [equation(name, each) if _elsewhere(dataset, name, each) else each for each in found]
    return AmbiguityError(
        f"{name} runs from {low} to {high}, but is {listing(found.values())} "
        f"(first in {data.place(min(places))}).",
        f"What does {' or '.join(found)} mean?",
        [
            Reading("A missing value", {**also, "missing": missing}),
            Reading(f"A real {'rating' if is_scale else 'score'}", {"real": list(found)}),
        ],
    )


def _elsewhere(dataset: Dataset[Request], column: str, label: str) -> bool:
    """Whether another column has this value too, so that `missing` must name the column."""
    data = dataset.rows
    others = (k for k, name in data.header.items() if name != column and k not in data.request.by)
    numbers = (floats(data.texts(k).cells.unique().cast(str).str.strip_chars(" %")) for k in others)
    return any((each == float(label.rstrip("%"))).any() for each in numbers)
