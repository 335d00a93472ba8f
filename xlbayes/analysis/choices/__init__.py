"""The analysis of repeated choices between a risky option and a safe one."""

# ruff: noqa: RUF009 (the defaults are descriptors)

from dataclasses import dataclass

from xlbayes.analysis.options.parameters import Choice, Codes, Column, Columns, Conditions
from xlbayes.analysis.options.request import BARE, REAL, THOUSANDS, Request


@dataclass(kw_only=True, eq=False)
class ChoicesRequest(Request):
    """Which learner fits each person's repeated choices best.

    Examples
    --------
    >>> result = xlbayes.analyze.choices(
    ...     "docs/samples/simulated-choices.csv",
    ...     choice="choice", risky="risky", payoff="payoff",
    ...     participant="participant", by="problem",
    ... )
    >>> list(result.tables)[:2]
    ['results', 'learners']
    """

    choice: Column = Column("The option that was taken.", required=True)
    risky: Codes = Codes("The choice of the risky option.", of="choice", required=True)
    safe: Codes = Codes("The choice of the safe option.", of="choice")
    payoff: Column = Column("What that choice paid.", required=True)
    participant: Column = Column("Who chose, if several did. `file` if each has a file.")
    trial: Columns = Columns("Numbers that order the trials: block, then trial. Default: the rows.")
    reset: Columns = Columns("The game: learning starts afresh at each value, in one fit for all.")
    risky_top: Conditions = Conditions(
        "The risky option's payoff of largest size; VALUE=NUMBER for one value of `by`. "
        "Default: the largest that it paid.",
        placeholder="NUMBER",
    )
    safe_top: Conditions = Conditions("The same for the safe option.", placeholder="NUMBER")
    no_payoff: Choice = Choice(
        "What a choice without a payoff means: it paid 0, or its payoff was not seen.",
        ["zero", "unseen"],
        rare=True,
    )
    real: Codes = REAL
    bare: Choice = BARE
    thousands: Choice = THOUSANDS
