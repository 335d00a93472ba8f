"""The answer from confidence in one's own answers."""

from xlbayes.analysis.confidence.compute import DOUBTFUL, ConfidenceResult
from xlbayes.analysis.results import headline as shared
from xlbayes.analysis.results.findings import Measure, column

_RATIO, _AREA = Measure("m_ratio", "the M-ratio"), Measure("type2_auc", "the type 2 AUC", 3)
_DPRIME, _META = Measure("dprime", "d′"), Measure("meta_d", "meta-d′")


def headline(result: ConfidenceResult) -> str:
    """It gives the M-ratio, or else the area, which needs no fit."""
    if shared.is_estimated(result, _RATIO):
        parts = [*shared.finding(result, _RATIO), shared.aside(result, _META)]
    else:
        why = "There is no M-ratio, since d′ was too near 0 or meta-d′ could not be fitted."
        parts = [[why], *shared.finding(result, _AREA)]
    doubtful = (note in DOUBTFUL for note in column(result.table, "note"))
    return shared.written(
        result,
        *parts,
        shared.aside(result, _DPRIME),
        ["Pooling people distorts meta-d′."] if result.design.pooled else [],
        shared.caution(result, doubtful, "d′ is not clearly above 0, so its ratio is unreliable"),
    )
