"""The analysis of confidence ratings."""

# ruff: noqa: RUF009 (the defaults are descriptors)

from dataclasses import dataclass

from xlbayes.analysis.options.parameters import Choice, Codes, Column, ColumnPair, Flag, WholeNumber
from xlbayes.analysis.options.request import (
    BARE,
    BINS,
    COUNT,
    NO,
    NOISE,
    ORDER,
    REAL,
    THOUSANDS,
    TWO_SIDED,
    YES,
    Request,
)


@dataclass(kw_only=True, eq=False)
class RatingsRequest(Request):
    """The unequal-variance model, fitted to confidence ratings.

    Examples
    --------
    >>> result = xlbayes.analyze.ratings(
    ...     "docs/samples/simulated-memory.csv", stimulus="stimulus", signal="old", rating="rating"
    ... )
    >>> result.tables["results"]["categories"].to_list()
    ['1 < 2 < 3 < 4 < 5 < 6']
    """

    stimulus: Column = Column("What was presented.")
    signal: Codes = Codes("The stimulus of a signal trial.", of="stimulus")
    noise: Codes = NOISE
    rating: Column = Column("A rating; higher means surer of a signal.")
    response: Column = Column("A yes/no answer, with `confidence`.")
    yes: Codes = YES
    no: Codes = NO
    confidence: Column = Column("How sure that answer was; higher is surer.")
    counts: ColumnPair = ColumnPair(
        "A table of counts, lowest rating first: its columns for noise and for signal.",
        placeholder="NOISE_COLUMN SIGNAL_COLUMN",
    )
    count: Column = COUNT
    bins: WholeNumber = BINS
    two_sided: Flag = TWO_SIDED
    one_scale: Flag = Flag("The rows of counts are one table, as they stand.", rare=True)
    order: Codes = ORDER
    real: Codes = REAL
    bare: Choice = BARE
    thousands: Choice = THOUSANDS
