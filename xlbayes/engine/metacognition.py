"""Signal detection: how well confidence tells right answers from wrong ones."""

from typing import Annotated, NamedTuple

import numpy as np

from xlbayes.catalog import Column, Number, cell_function, unchecked
from xlbayes.catalog.arguments import Floats
from xlbayes.engine import ordinal
from xlbayes.engine.binormal import MAX_CATEGORIES
from xlbayes.engine.measures import sdt_summary
from xlbayes.engine.quantities import COUNT
from xlbayes.engine.ratings import NOT_COUNTS, one_group
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num


class MetaD(NamedTuple):
    """The sensitivity of someone's answers, and of their confidence in them."""

    dprime: Num
    criterion: Num
    meta_d: Num
    m_ratio: Num
    type2_auc: Num


@cell_function(
    gives="whole",
    example=([40, 22, 14, 12, 8, 4], [5, 8, 13, 15, 21, 38]),
    undefined=f"{NOT_COUNTS}, d′ is 0, or the answers, "
    "their rightness or their confidence never varies",
)
def sdt_metad(
    noise_counts: Annotated[Num, Column("Noise trials, from “surely no” to “surely yes”", COUNT)],
    signal_counts: Annotated[Num, Column("Signal trials, in the same order", COUNT)],
    padding: Annotated[
        Num, Number("Added to every count. Default: 1 / the number of categories", COUNT)
    ] = None,
) -> MetaD:
    """Meta-d′: the d′ that someone's confidence implies, by Maniscalco and Lau's (2012) fit.

    The first half of the counts are “no” answers and the second half “yes”, so give 0 for a level
    that was not used. m_ratio is meta_d / dprime. type2_auc is the chance that a right answer was
    surer than a wrong one, with ties as half, and takes no padding.
    """
    counts = one_group(noise_counts, signal_counts)
    given = np.flatnonzero(~(np.isnan(noise_counts) & np.isnan(signal_counts)))
    counts = counts[..., given]
    if len(given) % 2 or not 4 <= len(given) <= 2 * MAX_CATEGORIES:
        raise DomainError(
            f"Meta-d′ needs the same 2 to {MAX_CATEGORIES} levels of confidence for no and for "
            f"yes, so an even number of counts from 4, not {len(given)}. Enter 0 for an unused one."
        )
    if np.ptp(given) >= len(given):
        raise DomainError("A category among the counts is blank. Enter 0 if it had no trials.")
    fits = MetaFits(counts, padding)
    if fits.reasons[0]:
        raise DomainError(fits.reasons[0])
    return MetaD(*np.ravel(fits.summary))


def _by_rightness(counts: Floats) -> Floats:
    """Each group's wrong answers and then its right ones, by confidence from the lowest."""
    levels = counts.shape[2] // 2
    return counts[:, ::-1, :levels][..., ::-1] + counts[..., levels:]


class MetaFits:
    """Meta-d′ for counts stacked by group, class and category, from “surely no” to “surely yes”.

    A group that cannot be fitted has NaN, and its entry in `reasons` says why.
    """

    @np.errstate(all="ignore")
    def __init__(self, counts: Floats, padding: Num = None) -> None:
        groups, _, size = counts.shape
        padded = counts + (1 / size if padding is None else padding)
        answers = padded.reshape(groups, 2, 2, -1).sum(axis=3)
        both = ordinal.has_both(counts)
        (rejections, alarms), (misses, hits) = answers.transpose(1, 2, 0)
        first = unchecked(sdt_summary)(hits, misses, alarms, rejections, "none")
        dprime, criterion = (
            np.where(both, each, np.nan) for each in (first.dprime, first.criterion)
        )
        rightness, by_answer = _by_rightness(counts), counts.sum(axis=1).reshape(groups, 2, -1)
        faults = {
            ordinal.ONE_CLASS: ~both,
            "Meta-d′ needs both yes and no answers.": ~ordinal.has_both(by_answer),
            "Meta-d′ needs both right and wrong answers.": ~ordinal.has_both(rightness),
            "Meta-d′ needs more than one level of confidence in use.": (
                ordinal.in_use(rightness).sum(axis=1) < 2
            ),
            "A rate is 0 or 1, so d′ is infinite. Use some padding.": ~np.isfinite(dprime),
            "d′ is 0, so meta-d′ is undefined.": abs(dprime) < 1e-9,
        }
        reasons = np.select(list(faults.values()), list(faults), "").astype(object)

        meta_d = np.full(groups, np.nan)
        in_use = padded.any(axis=(0, 1))
        noes, used = int(in_use[: size // 2].sum()), padded[..., in_use]
        for rows in ordinal.batches(np.flatnonzero(reasons == ""), size):
            meta_d[rows] = _meta_d(used[rows], answers[rows], noes, dprime[rows], criterion[rows])
        reasons[(reasons == "") & np.isnan(meta_d)] = ordinal.UNSETTLED

        self.reasons: list[str] = reasons.tolist()
        self.summary = MetaD(
            dprime, criterion, meta_d, meta_d / dprime, ordinal.area_under_points(rightness)
        )
        self.dprime_se: Floats = first.dprime_se
        #: Whether the 95% interval of d′ includes 0.
        self.near_chance = (first.dprime_low <= 0) & (first.dprime_high >= 0)


def _meta_d(
    counts: Floats, answers: Floats, noes: int, dprime: Floats, criterion: Floats
) -> Floats:
    """Maximise the likelihood of the confidences, given the answers.

    The first `noes` categories are no. The parameters are the cuts, measured from the one between
    no and yes; that one's place holds meta-d′, which moves the means and keeps c / d′ as it was.
    """
    size, middle = counts.shape[2] - 1, noes - 1
    all_moves = np.tile(np.eye(size), (len(counts), 2, 1, 1))
    all_moves[..., middle] = ((criterion / dprime)[:, None] + [0.5, -0.5])[..., None]

    def model(theta: Floats, rows: ordinal.Rows) -> ordinal.Likelihood:
        moves = all_moves[rows]
        edges = (moves @ theta[:, None, :, None])[..., 0]
        joint = ordinal.likelihood(counts[rows], edges, moves)
        given = ordinal.likelihood(answers[rows], edges[..., middle:noes], moves[:, :, middle:noes])
        return joint._replace(
            loglik=joint.loglik - given.loglik,
            gradient=joint.gradient - given.gradient,
            information=joint.information - given.information,
        )

    start = ordinal.observed_edges(counts + 0.5).mean(axis=1)
    start = start - start[:, middle:noes]
    start[:, middle] = dprime
    return ordinal.maximise(model, start).theta[:, middle]
