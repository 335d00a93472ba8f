"""The analysis of probability forecasts against what happened."""

# ruff: noqa: RUF009 (the defaults are descriptors)

from dataclasses import dataclass

from xlbayes.analysis.options.parameters import Choice, Codes, Column, Columns, Probability
from xlbayes.analysis.options.request import BARE, CLUSTER, COUNT, REAL, THOUSANDS, Request


@dataclass(kw_only=True, eq=False)
class ForecastsRequest(Request):
    """Brier scores, reliability and likelihoods for probability forecasts.

    Examples
    --------
    >>> result = xlbayes.analyze.forecasts(
    ...     "docs/samples/simulated-forecasts.csv",
    ...     forecast=["careful", "bold"], outcome="weather", event="rain",
    ... )
    >>> list(result.tables)
    ['results', 'reliability', 'comparisons']
    """

    forecast: Columns = Columns(
        "The probability given to the event. Give several to compare them.", required=True
    )
    outcome: Column = Column("What happened.", required=True)
    event: Codes = Codes("The outcome that was forecast.", of="outcome", required=True)
    nonevent: Codes = Codes("An outcome that is not the event.", of="outcome", aliases=["no"])
    threshold: Probability = Probability("The lowest forecast that calls the event. Default: 0.5.")
    cluster: Column = CLUSTER
    time: Column = Column("The rows are a series in this order: numbers, dates or quarters.")
    count: Column = COUNT
    percent: Columns = Columns("This forecast is in percent, without the sign.", rare=True)
    up_to_one: Choice = Choice(
        "What a file's or group's forecasts are if none is above 1, among percentages.",
        ["percent", "fraction"],
        rare=True,
    )
    real: Codes = REAL
    bare: Choice = BARE
    thousands: Choice = THOUSANDS
