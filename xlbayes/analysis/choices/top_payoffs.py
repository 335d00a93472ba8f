"""Each option's payoff of largest size, as it was paid or as the user states it."""

import numpy as np
import polars as pl

from xlbayes.analysis.choices import ChoicesRequest
from xlbayes.analysis.choices.series import Choices
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.engine.learner_fits import top_payoffs
from xlbayes.errors import InputError, brief, listing, option
from xlbayes.tables.numbers import Texts, numbers


def tops_of(request: ChoicesRequest, choices: Choices) -> Floats:
    """The risky and the safe top of each problem."""
    problem = choices.problems
    paid = top_payoffs(choices.risky, choices.payoffs, problem.repeat(choices.lengths))
    keys = [choices.conditions[at] for at in np.unique(problem, return_index=True)[1]]
    tops = paid.copy()
    for side, name in enumerate(["risky_top", "safe_top"]):
        stated = np.zeros(len(keys), bool)
        for typed in sorted(getattr(request, name), key=lambda each: "=" not in each):
            value, equals, number = typed.rpartition("=")
            said, top = option(name, typed), _number(number, option(name))
            meant = np.array([not equals or code(value) in map(code, key) for key in keys])
            if not meant.any():
                values = listing(sorted({each for key in keys for each in key}), 12) or "none"
                raise InputError(f"{said} names no value of {option('by')}, which has: {values}.")
            if not equals and stated.all():
                raise InputError(f"{said} is not needed, since each problem has its top already.")
            if equals and (meant & stated).any():
                raise InputError(f"{said} gives a problem a second top. Give it one.")
            meant &= ~stated
            if (larger := paid[meant & (abs(paid[:, side]) > abs(top)), side]).size:
                raise InputError(
                    f"{said} must be the payoff of largest size, but that option paid "
                    f"{larger[0]:g}."
                )
            against = paid[meant & (paid[:, side] * top < 0), side]
            if against.size and not equals and len(keys) > 1:
                raise InputError(
                    f"{said} would also hold where that option paid {against[0]:g}. State a top "
                    f"for each value of {option('by')}, as VALUE=NUMBER."
                )
            tops[meant, side], stated = top, stated | meant
    return tops


def _number(text: str, parameter: str) -> float:
    try:
        (number,) = numbers(Texts(pl.Series([text]), (), False, lambda _: parameter))
    except InputError:
        number = np.nan
    if np.isnan(number):
        raise InputError(f"{parameter} needs a plain number, such as 32, not {brief(text)}.")
    return float(number)
