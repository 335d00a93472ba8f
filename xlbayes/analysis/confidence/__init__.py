"""The analysis of confidence in one's own answers."""

# ruff: noqa: RUF009 (the defaults are descriptors)

from dataclasses import dataclass

from xlbayes.analysis.options.parameters import Choice, Codes, Column, Flag, WholeNumber
from xlbayes.analysis.options.request import (
    BARE,
    BINS,
    ORDER,
    REAL,
    THOUSANDS,
    TWO_SIDED,
    AnswersRequest,
)


@dataclass(kw_only=True, eq=False)
class ConfidenceRequest(AnswersRequest):
    """Meta-d′, M-ratio and type 2 AUC: how well confidence tells right answers from wrong.

    Examples
    --------
    >>> result = xlbayes.analyze.confidence(
    ...     "docs/samples/simulated-confidence.csv",
    ...     stimulus="stimulus",
    ...     signal="right",
    ...     response="response",
    ...     confidence="confidence",
    ...     participant="participant",
    ... )
    >>> len(result.tables["results"]["m_ratio"])
    12
    """

    confidence: Column = Column("How sure that answer was; higher is surer.", required=True)
    bins: WholeNumber = BINS
    two_sided: Flag = TWO_SIDED
    order: Codes = ORDER
    real: Codes = REAL
    bare: Choice = BARE
    thousands: Choice = THOUSANDS
