"""The analysis of yes/no trials."""

# ruff: noqa: RUF009 (the defaults are descriptors)

from dataclasses import dataclass

from xlbayes.analysis.options.parameters import Choice, Columns, Conditions
from xlbayes.analysis.options.request import AnswersRequest


@dataclass(kw_only=True, eq=False)
class TrialsRequest(AnswersRequest):
    """Counts, d′ and bias from yes/no or forced-choice trials.

    Examples
    --------
    >>> result = xlbayes.analyze.trials(
    ...     "docs/samples/simulated-memory.csv",
    ...     stimulus="stimulus", signal="old", response="response", by="condition",
    ... )
    >>> result.tables["results"]["condition"].to_list()
    ['easy', 'hard']
    """

    task: Choice = Choice(
        "Yes/no, or two-alternative forced choice with the target's place as `stimulus`.",
        ["yes-no", "2afc"],
        default="yes-no",
    )
    swap_keys: Conditions = Conditions("In these rows, yes and no swap.", rare=True)
    below_chance: Choice = Choice(
        "Whether the summary takes in participants who are far below chance.",
        ["keep", "omit"],
        rare=True,
    )
    shared_noise: Columns = Columns(
        "Group by it, with the same noise trials for each value.", rare=True
    )
    correction: Choice = Choice(
        "How rates are kept from 0 and 1. Default: loglinear.",
        ["loglinear", "half", "none"],
        default="loglinear",
    )
