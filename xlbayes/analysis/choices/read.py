"""From rows to each person's series of choices and payoffs."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.choices import ChoicesRequest
from xlbayes.analysis.reading.classes import Coding, means_no_answer, with_truth
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import Design, design_of
from xlbayes.analysis.reading.filters import observations
from xlbayes.analysis.reading.groups import distinct
from xlbayes.analysis.reading.measures import Role, in_numbers
from xlbayes.analysis.reading.observations import Observations
from xlbayes.codes import code
from xlbayes.errors import InputError, option


def read(request: ChoicesRequest) -> Dataset[ChoicesRequest]:
    """The design's order puts each group's choices together, game by game, as they were made."""
    data = observations(
        request, [request.choice], [request.payoff, *request.trial], also=request.reset
    )
    safe = request.safe or _safe_codes(data, request)
    data, choices = with_truth(data, Coding(request.choice, request.risky, safe, "risky", "safe"))
    payoffs = in_numbers(data, request.payoff, Role.PAYOFF, request.notation)
    if np.isnan(payoffs.values).all():
        raise InputError(f"{payoffs.name} has no number. Name the payoffs with {option('payoff')}.")
    trials = [in_numbers(data, name, Role.TRIAL, request.notation) for name in request.trial]
    for each in trials:
        if (absent := np.isnan(each.values)).any():
            raise InputError(
                f"{data.texts(each.column).where(int(absent.argmax()))} is missing, so that choice "
                "has no place in its series. Fill it in, or leave such rows out with "
                f"{option('require', each.column)}."
            )
    design = design_of(data)
    games = _games(data, design, request.reset) if request.reset else None
    dataset = Dataset(request, data, design, choices, None, (payoffs, *trials), games)
    order = np.lexsort([*(each.values for each in reversed(trials)), dataset.runs])
    return replace(dataset, design=replace(design, order=order))


def _games(data: Observations, design: Design, columns: list[str]) -> NDArray[np.intp]:
    """A number for each row's game. They rise with the groups, and no two groups share one."""
    games = design.groups.index
    for name in columns:
        found = data.levels(name)
        if (absent := np.array([not label for label in found.labels])[found.index]).any():
            raise InputError(
                f"{found.name} is empty in {data.place(int(absent.argmax()))}, so that choice is "
                f"in no game. Fill it in, or leave such rows out with {option('require', name)}."
            )
        width = len(found.codes)
        _, games = distinct(games * width + found.index, (int(games.max()) + 1) * width)
    if games.max() + 1 == len(games):
        raise InputError(
            f"{option('reset', columns)} makes each choice a game of its own, so nothing could be "
            "learned. Name the column that numbers the games."
        )
    return games


def _safe_codes(data: Observations, request: ChoicesRequest) -> list[str]:
    """The unnamed codes, if there are several and yet no problem has more than one."""
    found = data.codes(request.choice)
    named = set(map(code, [*request.risky, *data.missing(request.choice)]))
    unnamed = ~np.array(found.missing) & [
        each not in named and not means_no_answer(each) for each in found.codes
    ]
    if unnamed.sum() < 2:
        return [each for each in found.codes if each == "safe" and each not in named]
    design, rows = design_of(data), unnamed[found.index]
    if mixed(design.condition_index[design.groups.index][rows], found.index[rows]).size:
        return []
    return [found.labels[at] for at in np.flatnonzero(unnamed)]


def mixed(owner: NDArray[np.integer], codes: NDArray[np.integer]) -> NDArray[np.integer]:
    """The owner of each row that does not share one code with the rest of that owner's rows."""
    one = np.zeros(owner.max() + 1, codes.dtype)
    one[owner] = codes
    return np.asarray(owner[one[owner] != codes])
