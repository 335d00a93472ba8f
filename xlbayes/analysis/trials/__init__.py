"""The analysis of yes/no trials."""

# ruff: noqa: RUF009 (the defaults are descriptors)

from dataclasses import dataclass

from xlbayes.analysis.parameters import Choice, Codes, Column, Columns, Conditions
from xlbayes.analysis.request import NO, NOISE, YES, Request


@dataclass(kw_only=True, eq=False)
class TrialsRequest(Request):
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

    stimulus: Column = Column("What was presented.", required=True)
    signal: Codes = Codes("The stimulus of a signal trial.", of="stimulus", required=True)
    noise: Codes = NOISE
    response: Column = Column("What was answered.")
    yes: Codes = YES
    no: Codes = NO
    correct: Column = Column(
        "Whether the answer was right. With it, `response` only shows timeouts."
    )
    incorrect: Codes = Codes(
        "A code of `correct` that means wrong, besides the usual ones.", of="correct", rare=True
    )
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
