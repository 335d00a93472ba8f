"""Numbers that may stand for a missing value, such as 99 on a scale from 1 to 6."""

import re
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.forecasts.read import unsigned
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading.classes import MISSING, ONE
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.measures import Measure, Role
from xlbayes.analysis.reading.observations import Observations
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, Reading, count, listing
from xlbayes.numerals import floats

_LONG = re.compile(r"-?(9+[6-9](\.9+)?|66+|77+|88+)")  # 99, -99, 998, 999.9, 777
_SHORT = {-9, -8, -7, -1, 0, 7, 8, 9}  # just as often real
_MOST_CODES = 4  # at one end
_MOST_CATEGORIES = 12  # of a scale that is not a slider
_FEW_ROWS = 5  # for each category
_CLEAR = 2  # standard errors


class Tally(NamedTuple):
    """A column's different values, lowest first, with the rows that have each."""

    values: Floats
    rows: Floats
    positives: Floats  # of those rows, the kind that the values are meant to tell from the rest

    @classmethod
    def of(cls, measure: Measure, positives: Floats, rows: Floats | None) -> "Tally":
        """Each row is one trial, or so many `rows`, of which `positives` should score higher."""
        values, rank = measure.distinct
        totals, hits = (
            np.bincount(rank + 1, w, len(values) + 1)[1:].astype(float) for w in (rows, positives)
        )
        used = totals > 0
        return cls(values[used], totals[used], hits[used])

    def part(self, which: slice) -> "Tally":
        return Tally(self.values[which], self.rows[which], self.positives[which])

    @property
    def share(self) -> float:
        return float(self.positives.sum() / self.rows.sum())


def is_long_code(value: float) -> bool:
    """Whether it is a run of digits such as 99 or -999, which data seldom end on by chance."""
    return bool(_LONG.fullmatch(f"{value:.15g}"))


def is_code(value: float) -> bool:
    """Whether software or custom uses this number for a missing value."""
    return value in _SHORT or is_long_code(value)


@np.errstate(over="ignore", invalid="ignore")
def suspects(tally: Tally, *, ratings: bool) -> Floats:
    """The values that look like codes and lie apart from the rest.

    Ratings come from a fixed scale. Scores may be skewed, so more is needed to doubt one.
    """
    size = len(tally.values)
    ends = sorted(product(range(_MOST_CODES + 1), repeat=2), key=sum, reverse=True)
    for low, high in ends:
        if not (low or high) or size - low - high < 2:
            continue
        rest = tally.part(slice(low, size - high))
        parts = [(-1, tally.part(slice(low))), (1, tally.part(slice(size - high, size)))]
        if all(_apart(end, rest, side, ratings) for side, end in parts if len(end.values)):
            return np.concatenate([end.values for _, end in parts])
    # 99 lies inside 50, 60 … 100, but is not one of its steps.
    on_steps = tally.values % 5 == 0
    off_steps = tally.values[~on_steps]
    return off_steps if on_steps.sum() > 3 and off_steps.tolist() == [99] else np.empty(0)


def _apart(end: Tally, rest: Tally, side: int, ratings: bool) -> bool:
    """Whether the values at the low (-1) or high (1) end do not belong with the rest."""
    codes, long = (all(map(test, end.values)) for test in (is_code, is_long_code))
    if not (codes or ratings):
        return False
    if not long and len(end.values) >= len(rest.values):
        return False
    lowest, highest = rest.values[[0, -1]]
    gap = end.values[0] - highest if side > 0 else lowest - end.values[-1]
    span, steps = highest - lowest, len(rest.values) - 1
    step = _step(rest.values)
    is_scale = step > 0
    negative = end.values[-1] < 0 <= lowest
    if not codes:
        lopsided = negative and highest > -2 * end.values[0] and (is_scale or not is_code(highest))
        return bool(lopsided or (is_scale and steps > 1 and gap > 2 * span))
    if negative and (highest > 2 or gap > step):
        return bool(ratings or long or end.rows.sum() > 1 or gap > 0.9 * span or steps > 20)
    if long:
        piled = abs(end.values).min() > 100 and end.rows.min() > 2
        return bool(gap > 0.9 * span or piled or (is_scale and gap > 2 * step))
    if not ratings and end.rows.sum() < 3:
        return False
    if not is_scale:
        return bool(gap > 0.9 * span)
    # Among few rows, one unused category means nothing.
    skips = gap > (1 if rest.rows.mean() >= _FEW_ROWS else 2) * step
    if ratings and (gap > 2 * step or (skips and end.values.tolist() == [9])):
        return True
    return gap > 2 * span or _out_of_line(end, rest, side, clearly=not skips)


def _step(values: Floats) -> float:
    """The step of an even scale, of which a few categories may be unused; otherwise 0."""
    if len(values) > _MOST_CATEGORIES:
        return 0
    gaps = np.diff(values)
    steps = gaps / gaps.min()
    even = np.allclose(steps, steps.round()) and steps.mean() <= 1.5
    return float(gaps.min()) if even else 0


def _out_of_line(end: Tally, rest: Tally, side: int, *, clearly: bool) -> bool:
    """A real end of a scale tells the classes apart as its neighbour does. A code does not."""
    near = rest.part(slice(-1, None) if side > 0 else slice(1))
    outward = side * np.sign(rest.values @ (rest.positives - rest.share * rest.rows))
    ours, theirs = (outward * (each.share - rest.share) for each in (end, near))
    if ours > max(theirs, 0) / 2:
        return False
    pooled = (end.positives.sum() + near.positives.sum()) / (end.rows.sum() + near.rows.sum())
    variance = pooled * (1 - pooled) * (1 / end.rows.sum() + 1 / near.rows.sum())
    return not clearly or bool(theirs - ours > _CLEAR * np.sqrt(variance))


def number_may_mean_missing(dataset: Dataset[Request]) -> AmbiguityError | None:
    """A number that looks like a code lies apart from the rest of its column."""
    for measure in dataset.with_role(
        Role.RATING, Role.CONFIDENCE, Role.SCORE, Role.FORECAST, Role.PAYOFF
    ):
        if measure.signs is not None:
            measure = replace(measure, values=np.where(measure.signs == "", measure.values, np.nan))
        if measure.words or not _may_have_codes(dataset, measure):
            continue
        if found := question(dataset, measure, Tally.of(measure, *_trials(dataset))):
            return found
    return None


def _may_have_codes(dataset: Dataset[Request], measure: Measure) -> bool:
    ends = np.fmin.reduce(measure.values), np.fmax.reduce(measure.values)
    if measure.role is Role.FORECAST:
        bare = measure.values[unsigned(dataset, measure)] if measure.is_percent else ()
        return is_long_code(np.fmax.reduce(bare, initial=0))
    if measure.role is Role.PAYOFF:
        return any(map(is_long_code, ends))
    return measure.role is not Role.SCORE or any(map(is_code, ends))


def _trials(dataset: Dataset[Request]) -> tuple[Floats, Floats | None]:
    """For each row, the trials that should score higher, and all its trials."""
    truth, answers, weight = dataset.truth, dataset.answers, dataset.design.weight
    if not truth:
        noise, signal = (each.values for each in dataset.with_role(Role.COUNT))
        return signal, noise + signal
    each = np.ones(len(truth.side)) if weight is None else weight
    if answers:
        return each * (answers.side == truth.side), each * (answers.side != MISSING)
    return each * (truth.side == ONE), weight


def question(
    dataset: Dataset[Request], measure: Measure, tally: Tally, also: dict[str, str] | None = None
) -> AmbiguityError | None:
    """About the suspects that are not named as real. Leaving them out needs `also`."""
    data, column, ratings = (
        dataset.rows,
        measure.column,
        measure.role in (Role.RATING, Role.CONFIDENCE),
    )
    doubted: NDArray[np.bool_] = np.isin(tally.values, suspects(tally, ratings=ratings))
    declared, cells = set(map(code, dataset.request.real_numbers)), data.texts(column).cells
    found = {}
    for value, rows in zip(tally.values[doubted], tally.rows[doubted], strict=True):
        first = int((measure.values == value).argmax())
        label = f"{value:.15g}{'%' if cells[first].strip().endswith('%') else ''}"
        if code(label) not in declared:
            found[label] = f"{label} for {count(int(rows), 'trial' if ratings else 'case')}", first
    if not found:
        return None
    name, labels = data.header[column], list(found)
    low, high = (f"{end:.15g}{measure.unit}" for end in tally.values[~doubted][[0, -1]])
    missing = [f"{name}={each}" if _elsewhere(data, column, each) else each for each in labels]
    return AmbiguityError(
        f"{name} runs from {low} to {high}, but is {listing(text for text, _ in found.values())} "
        f"(first in {data.place(min(row for _, row in found.values()))}).",
        f"What does {' or '.join(labels)} mean?",
        [
            Reading("A missing value", {**(also or {}), "missing": missing}),
            Reading(f"A real {'rating' if ratings else 'score'}", {"real": labels}),
        ],
    )


def _elsewhere(data: Observations, column: str, label: str) -> bool:
    """Whether another column has this value too, so that `missing` must name the column."""
    for name in data.header:
        if data.header[name] != data.header[column] and name not in data.request.by:
            cells = data.texts(name).cells.unique().cast(str).str.strip_chars()
            same = floats(cells)
            if (cells == label).any() or (same == float(label.rstrip("%"))).any():
                return True
    return False
