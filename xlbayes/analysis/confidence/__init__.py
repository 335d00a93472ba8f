"""The analysis of confidence in one's own answers."""

# ruff: noqa: RUF009 (the defaults are descriptors)

from dataclasses import dataclass

from xlbayes.analysis.parameters import Choice, Codes, Column
from xlbayes.analysis.request import BARE, NO, NOISE, ORDER, REAL, THOUSANDS, YES, Request


@dataclass(kw_only=True, eq=False)
class ConfidenceRequest(Request):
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

    stimulus: Column = Column("What was presented.", required=True)
    signal: Codes = Codes("The stimulus of a signal trial.", of="stimulus", required=True)
    noise: Codes = NOISE
    response: Column = Column("A yes/no answer, or a choice of two.", required=True)
    yes: Codes = YES
    no: Codes = NO
    confidence: Column = Column("How sure that answer was; higher is surer.", required=True)
    order: Codes = ORDER
    real: Codes = REAL
    bare: Choice = BARE
    thousands: Choice = THOUSANDS
