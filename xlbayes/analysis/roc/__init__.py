"""The analysis of scores against a true label."""

# ruff: noqa: RUF009 (the defaults are descriptors)

from dataclasses import dataclass

from xlbayes.analysis.options.parameters import Choice, Codes, Column, Columns, Conditions, Flag
from xlbayes.analysis.options.request import BARE, CLUSTER, COUNT, ORDER, REAL, THOUSANDS, Request


@dataclass(kw_only=True, eq=False)
class RocRequest(Request):
    """Areas, curves, cut-offs and predictive values for scores.

    Examples
    --------
    >>> result = xlbayes.analyze.roc(
    ...     "docs/samples/simulated-markers.csv",
    ...     score=["marker_a", "marker_b"], label="diagnosis", positive="ill",
    ... )
    >>> list(result.tables)
    ['results', 'cutoffs', 'comparisons']
    """

    score: Columns = Columns("A score for each case. Give several to compare them.", required=True)
    label: Column = Column("What each case really is.", required=True)
    positive: Codes = Codes("The label of a positive case.", of="label", required=True)
    negative: Codes = Codes("The label of a negative case.", of="label", aliases=["noise", "no"])
    lower_is_positive: Flag = Flag("Lower scores point to a positive case.")
    lower: Columns = Columns("The same, for this one score.", rare=True)
    cutoff: Conditions = Conditions(
        "A cut-off chosen beforehand; SCORE=VALUE for one score.", placeholder="VALUE"
    )
    specificity: Codes = Codes("Give the sensitivity at this specificity, such as 0.9.")
    cluster: Column = CLUSTER
    count: Column = COUNT
    order: Codes = ORDER
    real: Codes = REAL
    limits: Choice = Choice(
        "How to rank <0.5 if smaller values were measured: tied with them, or below them.",
        ["tie", "ends"],
        rare=True,
    )
    bare: Choice = BARE
    thousands: Choice = THOUSANDS
