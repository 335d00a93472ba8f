# Written by docs/refresh.py from the catalogue. Do not edit.
# ruff: noqa
# fmt: off
# mypy: disable-error-code="overload-overlap"
# pyright: reportOverlappingOverload=false
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

class _HasArray(Protocol):
    def __array__(self) -> NDArray[Any]: ...

class _AnySeries(Protocol):
    @property
    def name(self) -> Any: ...
    def to_numpy(self) -> Any: ...

_Series = TypeVar("_Series", bound=_AnySeries)
_Real = TypeVar("_Real")
_Whole = TypeVar("_Whole")
_Floats: TypeAlias = NDArray[np.float64]
_Number: TypeAlias = float | np.floating[Any] | np.integer[Any] | Decimal | Fraction
_Lists: TypeAlias = Sequence[_Number] | Sequence[Sequence[_Number]]
_Numbers: TypeAlias = _Number | _Lists | NDArray[np.number[Any]]
_Column: TypeAlias = _Number | Sequence[_Number | np.bool_ | None] | NDArray[Any]
_Label: TypeAlias = str | _Number | np.bool_
_Labels: TypeAlias = list[Any] | tuple[Any, ...] | range | _HasArray

class Frequencies(NamedTuple, Generic[_Real]):
    true_positives: _Real
    false_negatives: _Real
    false_positives: _Real
    true_negatives: _Real

class Study(NamedTuple):
    cases: int
    disagreements: int
    agreement: float
    mean_loss: float
    loss_when_wrong: float

class TrialCounts(NamedTuple):
    group: NDArray[Any]
    hits: _Floats
    misses: _Floats
    false_alarms: _Floats
    correct_rejections: _Floats

class Summary(NamedTuple, Generic[_Real]):
    hit_rate: _Real
    fa_rate: _Real
    dprime: _Real
    dprime_se: _Real
    dprime_low: _Real
    dprime_high: _Real
    criterion: _Real
    beta: _Real
    aprime: _Real
    bppd: _Real

class RatingFit(NamedTuple):
    mu: NDArray[np.str_]
    sigma: NDArray[np.str_]
    mu_se: NDArray[np.str_]
    da: NDArray[np.str_]
    auc: NDArray[np.str_]
    loglik: NDArray[np.str_]

class RatingTests(NamedTuple):
    g2: NDArray[np.str_]
    df: NDArray[np.str_]
    p_fit: NDArray[np.str_]
    p_equal_variance: NDArray[np.str_]
    sigma_low: NDArray[np.str_]
    sigma_high: NDArray[np.str_]
    da_low: NDArray[np.str_]
    da_high: NDArray[np.str_]
    auc_empirical: NDArray[np.str_]

class Discrimination(NamedTuple, Generic[_Real]):
    share_right: _Real
    share_low: _Real
    share_high: _Real
    discriminators: _Real
    discriminators_low: _Real
    discriminators_high: _Real
    dprime: _Real
    dprime_low: _Real
    dprime_high: _Real
    p: _Real

class MetaD(NamedTuple):
    dprime: NDArray[np.str_]
    criterion: NDArray[np.str_]
    meta_d: NDArray[np.str_]
    m_ratio: NDArray[np.str_]
    type2_auc: NDArray[np.str_]

class ProspectFit(NamedTuple):
    curvature: float
    loss_aversion: float
    rmse: float

class LearnerFits(NamedTuple):
    learner: NDArray[np.str_]
    trials: NDArray[np.str_]
    log_likelihood: NDArray[np.str_]
    bias: NDArray[np.str_]
    sensitivity: NDArray[np.str_]
    rate: NDArray[np.str_]
    bic: NDArray[np.str_]
    best: NDArray[np.str_]
    at_bound: NDArray[np.str_]

class PartialArea(NamedTuple, Generic[_Real]):
    area: _Real
    standardised: _Real

class Points(NamedTuple):
    cutoff: _Floats
    sensitivity: _Floats
    specificity: _Floats

class RocSummary(NamedTuple, Generic[_Real, _Whole]):
    auc: _Real
    auc_se: _Real
    auc_low: _Real
    auc_high: _Real
    positives: _Whole
    negatives: _Whole
    missing: _Whole

class Comparison(NamedTuple, Generic[_Real]):
    difference: _Real
    low: _Real
    high: _Real
    z: _Real
    p: _Real

class UnpairedComparison(NamedTuple, Generic[_Real]):
    difference: _Real
    low: _Real
    high: _Real
    t: _Real
    p: _Real
    df: _Real

class AnovaTable(NamedTuple):
    effect: NDArray[Any]
    F: _Floats
    df1: _Floats
    df2: _Floats
    epsilon: _Floats
    p: _Floats
    partial_eta_squared: _Floats

class MeanSummary(NamedTuple, Generic[_Real, _Whole]):
    n: _Whole
    mean: _Real
    sd: _Real
    low: _Real
    high: _Real

class MeanDifference(NamedTuple, Generic[_Real, _Whole]):
    n: _Whole
    difference: _Real
    low: _Real
    high: _Real
    t: _Real
    df: _Real
    p: _Real
    effect_size: _Real

class ReaderComparison(NamedTuple, Generic[_Real]):
    difference: _Real
    low: _Real
    high: _Real
    t: _Real
    df: _Real
    p: _Real

class Diagnostics(NamedTuple):
    measure: NDArray[np.str_]
    estimate: _Floats
    low: _Floats
    high: _Floats

class AtSpecificity(NamedTuple):
    cutoff: float
    sensitivity: float
    low: float
    high: float
    specificity: float

class BrierSummary(NamedTuple):
    n: NDArray[np.str_]
    events: NDArray[np.str_]
    brier: NDArray[np.str_]
    miscalibration: NDArray[np.str_]
    discrimination: NDArray[np.str_]
    uncertainty: NDArray[np.str_]
    skill: NDArray[np.str_]
    log_score: NDArray[np.str_]
    auc: NDArray[np.str_]
    p_if_true: NDArray[np.str_]
    p_if_false: NDArray[np.str_]

class Calibration(NamedTuple):
    lowest: _Floats
    highest: _Floats
    n: NDArray[np.str_]
    events: NDArray[np.str_]
    mean_forecast: _Floats
    event_rate: _Floats

class BrierInterval(NamedTuple):
    n: NDArray[np.str_]
    brier: NDArray[np.str_]
    low: NDArray[np.str_]
    high: NDArray[np.str_]
    se: NDArray[np.str_]
    df: NDArray[np.str_]

class BrierComparison(NamedTuple):
    n: NDArray[np.str_]
    brier_a: NDArray[np.str_]
    brier_b: NDArray[np.str_]
    difference: NDArray[np.str_]
    low: NDArray[np.str_]
    high: NDArray[np.str_]
    t: NDArray[np.str_]
    df: NDArray[np.str_]
    p: NDArray[np.str_]

@overload
def bayes_post(prior: _Number, p_if_true: _Number, p_if_false: _Number | None = None) -> float:
    """Probability of the event after the evidence, by Bayes' theorem."""
@overload
def bayes_post(prior: _Numbers, p_if_true: _Numbers, p_if_false: _Numbers | None = None) -> _Floats: ...
@overload
def bayes_post(prior: _Numbers | _Series, p_if_true: _Numbers | _Series, p_if_false: _Numbers | _Series | None = None) -> _Series: ...
@overload
def bayes_post(prior: _Numbers | _HasArray, p_if_true: _Numbers | _HasArray, p_if_false: _Numbers | _HasArray | None = None) -> _Floats: ...

@overload
def bayes_seq(prior: _Number, p_if_true: _Column, p_if_false: _Column | None = None) -> _Floats:
    """The posterior after each of several independent pieces of evidence."""
@overload
def bayes_seq(prior: _Number, p_if_true: _Column | _Series, p_if_false: _Column | _Series | None = None) -> _Series: ...
@overload
def bayes_seq(prior: _Number, p_if_true: _Column | _HasArray, p_if_false: _Column | _HasArray | None = None) -> _Floats: ...

@overload
def bayes_multi(priors: _Column, likelihoods: _Column) -> _Floats:
    """The posterior of each of any number of hypotheses."""
@overload
def bayes_multi(priors: _Column | _Series, likelihoods: _Column | _Series) -> _Series: ...
@overload
def bayes_multi(priors: _Column | _HasArray, likelihoods: _Column | _HasArray) -> _Floats: ...

@overload
def bayes_freq(population: _Number, prior: _Number, p_if_true: _Number, p_if_false: _Number | None = None) -> Frequencies[float]:
    """Natural frequencies: how a population divides by event and evidence. They are not rounded."""
@overload
def bayes_freq(population: _Numbers, prior: _Numbers, p_if_true: _Numbers, p_if_false: _Numbers | None = None) -> Frequencies[_Floats]: ...
@overload
def bayes_freq(population: _Numbers | _Series, prior: _Numbers | _Series, p_if_true: _Numbers | _Series, p_if_false: _Numbers | _Series | None = None) -> Frequencies[_Series]: ...
@overload
def bayes_freq(population: _Numbers | _HasArray, prior: _Numbers | _HasArray, p_if_true: _Numbers | _HasArray, p_if_false: _Numbers | _HasArray | None = None) -> Frequencies[_Floats]: ...

@overload
def bayes_threshold(p_if_true: _Number, p_if_false: _Number | None = None, utility: _Number | None = 0.5) -> float:
    """The prior above which Bayes' theorem favours the event, given this evidence."""
@overload
def bayes_threshold(p_if_true: _Numbers, p_if_false: _Numbers | None = None, utility: _Numbers | None = 0.5) -> _Floats: ...
@overload
def bayes_threshold(p_if_true: _Numbers | _Series, p_if_false: _Numbers | _Series | None = None, utility: _Numbers | _Series | None = 0.5) -> _Series: ...
@overload
def bayes_threshold(p_if_true: _Numbers | _HasArray, p_if_false: _Numbers | _HasArray | None = None, utility: _Numbers | _HasArray | None = 0.5) -> _Floats: ...

@overload
def take_average(prior: _Number, p_if_true: _Number) -> float:
    """Take the Average: the mean of the prior and the likelihood."""
@overload
def take_average(prior: _Numbers, p_if_true: _Numbers) -> _Floats: ...
@overload
def take_average(prior: _Numbers | _Series, p_if_true: _Numbers | _Series) -> _Series: ...
@overload
def take_average(prior: _Numbers | _HasArray, p_if_true: _Numbers | _HasArray) -> _Floats: ...

@overload
def weighted_update(prior: _Number, p_if_true: _Number, prior_weight: _Number | None = 0.66, evidence_weight: _Number | None = 0.41) -> float:
    """How people were found to update: a weighted sum of prior and likelihood, capped at 1."""
@overload
def weighted_update(prior: _Numbers, p_if_true: _Numbers, prior_weight: _Numbers | None = 0.66, evidence_weight: _Numbers | None = 0.41) -> _Floats: ...
@overload
def weighted_update(prior: _Numbers | _Series, p_if_true: _Numbers | _Series, prior_weight: _Numbers | _Series | None = 0.66, evidence_weight: _Numbers | _Series | None = 0.41) -> _Series: ...
@overload
def weighted_update(prior: _Numbers | _HasArray, p_if_true: _Numbers | _HasArray, prior_weight: _Numbers | _HasArray | None = 0.66, evidence_weight: _Numbers | _HasArray | None = 0.41) -> _Floats: ...

@overload
def sum_pros_cons(prior: _Number, p_if_true: _Number, p_if_false: _Number | None = None) -> float:
    """Sum the Pros, Sum the Cons: Bayes' theorem with sums in place of products."""
@overload
def sum_pros_cons(prior: _Numbers, p_if_true: _Numbers, p_if_false: _Numbers | None = None) -> _Floats: ...
@overload
def sum_pros_cons(prior: _Numbers | _Series, p_if_true: _Numbers | _Series, p_if_false: _Numbers | _Series | None = None) -> _Series: ...
@overload
def sum_pros_cons(prior: _Numbers | _HasArray, p_if_true: _Numbers | _HasArray, p_if_false: _Numbers | _HasArray | None = None) -> _Floats: ...

@overload
def decision(probability: _Number, utility: _Number | None = 0.5) -> float:
    """1 to choose the event, or the gamble on it, and 0 otherwise. A tie gives 0."""
@overload
def decision(probability: _Numbers, utility: _Numbers | None = 0.5) -> _Floats: ...
@overload
def decision(probability: _Numbers | _Series, utility: _Numbers | _Series | None = 0.5) -> _Series: ...
@overload
def decision(probability: _Numbers | _HasArray, utility: _Numbers | _HasArray | None = 0.5) -> _Floats: ...

@overload
def utility_loss(posterior: _Number, estimate: _Number, utility: _Number | None = None) -> float:
    """Expected utility lost by deciding on an estimate; 0 if Bayes' theorem decides the same."""
@overload
def utility_loss(posterior: _Numbers, estimate: _Numbers, utility: _Numbers | None = None) -> _Floats: ...
@overload
def utility_loss(posterior: _Numbers | _Series, estimate: _Numbers | _Series, utility: _Numbers | _Series | None = None) -> _Series: ...
@overload
def utility_loss(posterior: _Numbers | _HasArray, estimate: _Numbers | _HasArray, utility: _Numbers | _HasArray | None = None) -> _Floats: ...

@overload
def heuristic_safe(prior: _Number, utility: _Number) -> float:
    """Goodwin's rule of thumb: 0 (avoid shortcuts) if both are below 0.2 or above 0.8, else 1."""
@overload
def heuristic_safe(prior: _Numbers, utility: _Numbers) -> _Floats: ...
@overload
def heuristic_safe(prior: _Numbers | _Series, utility: _Numbers | _Series) -> _Series: ...
@overload
def heuristic_safe(prior: _Numbers | _HasArray, utility: _Numbers | _HasArray) -> _Floats: ...

def heuristic_study(heuristic: Literal['average', 'pros-cons', 'weighted'] | str, indicator: Literal['symmetric', 'asymmetric', 'any'] | str, utilities: _Column | _HasArray | None = None, priors: _Column | _HasArray | None = None, grid_step: _Number | None = 0.01) -> Study:
    """How often a shortcut decides as Bayes' theorem does, over a grid of priors and likelihoods."""

@overload
def sdt_hit(dprime: _Number, criterion: _Number, sigma: _Number | None = 1) -> float:
    """Hit rate: the share of signals answered yes."""
@overload
def sdt_hit(dprime: _Numbers, criterion: _Numbers, sigma: _Numbers | None = 1) -> _Floats: ...
@overload
def sdt_hit(dprime: _Numbers | _Series, criterion: _Numbers | _Series, sigma: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def sdt_hit(dprime: _Numbers | _HasArray, criterion: _Numbers | _HasArray, sigma: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def sdt_miss(dprime: _Number, criterion: _Number, sigma: _Number | None = 1) -> float:
    """Miss rate: the share of signals answered no."""
@overload
def sdt_miss(dprime: _Numbers, criterion: _Numbers, sigma: _Numbers | None = 1) -> _Floats: ...
@overload
def sdt_miss(dprime: _Numbers | _Series, criterion: _Numbers | _Series, sigma: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def sdt_miss(dprime: _Numbers | _HasArray, criterion: _Numbers | _HasArray, sigma: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def sdt_fa(dprime: _Number, criterion: _Number) -> float:
    """False-alarm rate: the share of noise trials answered yes."""
@overload
def sdt_fa(dprime: _Numbers, criterion: _Numbers) -> _Floats: ...
@overload
def sdt_fa(dprime: _Numbers | _Series, criterion: _Numbers | _Series) -> _Series: ...
@overload
def sdt_fa(dprime: _Numbers | _HasArray, criterion: _Numbers | _HasArray) -> _Floats: ...

@overload
def sdt_cr(dprime: _Number, criterion: _Number) -> float:
    """Correct-rejection rate: the share of noise trials answered no."""
@overload
def sdt_cr(dprime: _Numbers, criterion: _Numbers) -> _Floats: ...
@overload
def sdt_cr(dprime: _Numbers | _Series, criterion: _Numbers | _Series) -> _Series: ...
@overload
def sdt_cr(dprime: _Numbers | _HasArray, criterion: _Numbers | _HasArray) -> _Floats: ...

@overload
def sdt_cut(dprime: _Number, criterion: _Number) -> float:
    """The absolute criterion: the strength of evidence above which the answer is yes."""
@overload
def sdt_cut(dprime: _Numbers, criterion: _Numbers) -> _Floats: ...
@overload
def sdt_cut(dprime: _Numbers | _Series, criterion: _Numbers | _Series) -> _Series: ...
@overload
def sdt_cut(dprime: _Numbers | _HasArray, criterion: _Numbers | _HasArray) -> _Floats: ...

@overload
def sdt_lr(dprime: _Number, criterion: _Number, sigma: _Number | None = 1) -> float:
    """The model's β: the likelihood ratio of signal to noise at the cut, for any sigma."""
@overload
def sdt_lr(dprime: _Numbers, criterion: _Numbers, sigma: _Numbers | None = 1) -> _Floats: ...
@overload
def sdt_lr(dprime: _Numbers | _Series, criterion: _Numbers | _Series, sigma: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def sdt_lr(dprime: _Numbers | _HasArray, criterion: _Numbers | _HasArray, sigma: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def sdt_roc(dprime: _Number, fa_rate: _Number, sigma: _Number | None = 1) -> float:
    """The hit rate that the ROC curve reaches at a false-alarm rate."""
@overload
def sdt_roc(dprime: _Numbers, fa_rate: _Numbers, sigma: _Numbers | None = 1) -> _Floats: ...
@overload
def sdt_roc(dprime: _Numbers | _Series, fa_rate: _Numbers | _Series, sigma: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def sdt_roc(dprime: _Numbers | _HasArray, fa_rate: _Numbers | _HasArray, sigma: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def sdt_auc(dprime: _Number, sigma: _Number | None = 1) -> float:
    """Area under the model's ROC curve."""
@overload
def sdt_auc(dprime: _Numbers, sigma: _Numbers | None = 1) -> _Floats: ...
@overload
def sdt_auc(dprime: _Numbers | _Series, sigma: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def sdt_auc(dprime: _Numbers | _HasArray, sigma: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def sdt_post(dprime: _Number, criterion: _Number, prior: _Number, response: _Number | None = 1) -> float:
    """Probability that there was a signal, given the answer."""
@overload
def sdt_post(dprime: _Numbers, criterion: _Numbers, prior: _Numbers, response: _Numbers | None = 1) -> _Floats: ...
@overload
def sdt_post(dprime: _Numbers | _Series, criterion: _Numbers | _Series, prior: _Numbers | _Series, response: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def sdt_post(dprime: _Numbers | _HasArray, criterion: _Numbers | _HasArray, prior: _Numbers | _HasArray, response: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def sdt_power(effect: _Number, n: _Number, significance: _Number | None = 0.05, tails: _Number | None = 2) -> float:
    """Power of the one-sample z test: the hit rate of a significance test."""
@overload
def sdt_power(effect: _Numbers, n: _Numbers, significance: _Numbers | None = 0.05, tails: _Numbers | None = 2) -> _Floats: ...
@overload
def sdt_power(effect: _Numbers | _Series, n: _Numbers | _Series, significance: _Numbers | _Series | None = 0.05, tails: _Numbers | _Series | None = 2) -> _Series: ...
@overload
def sdt_power(effect: _Numbers | _HasArray, n: _Numbers | _HasArray, significance: _Numbers | _HasArray | None = 0.05, tails: _Numbers | _HasArray | None = 2) -> _Floats: ...

def sdt_counts(stimuli: _Labels, responses: _Labels, signal: _Label, yes: _Label | None = None, groups: _Labels | None = None) -> TrialCounts:
    """Hits, misses, false alarms and correct rejections, from columns of trials."""

@overload
def sdt_rate(yes: _Number, total: _Number, correction: Literal['loglinear', 'half', 'none'] | str | None = 'loglinear') -> float:
    """A hit or false-alarm rate from counts, corrected so that its z score exists."""
@overload
def sdt_rate(yes: _Numbers, total: _Numbers, correction: Literal['loglinear', 'half', 'none'] | str | None = 'loglinear') -> _Floats: ...
@overload
def sdt_rate(yes: _Numbers | _Series, total: _Numbers | _Series, correction: Literal['loglinear', 'half', 'none'] | str | None = 'loglinear') -> _Series: ...
@overload
def sdt_rate(yes: _Numbers | _HasArray, total: _Numbers | _HasArray, correction: Literal['loglinear', 'half', 'none'] | str | None = 'loglinear') -> _Floats: ...

@overload
def sdt_dprime(hit_rate: _Number, fa_rate: _Number) -> float:
    """Sensitivity d′ from two rates, assuming equal variance."""
@overload
def sdt_dprime(hit_rate: _Numbers, fa_rate: _Numbers) -> _Floats: ...
@overload
def sdt_dprime(hit_rate: _Numbers | _Series, fa_rate: _Numbers | _Series) -> _Series: ...
@overload
def sdt_dprime(hit_rate: _Numbers | _HasArray, fa_rate: _Numbers | _HasArray) -> _Floats: ...

@overload
def sdt_criterion(hit_rate: _Number, fa_rate: _Number) -> float:
    """Criterion c from two rates, assuming equal variance."""
@overload
def sdt_criterion(hit_rate: _Numbers, fa_rate: _Numbers) -> _Floats: ...
@overload
def sdt_criterion(hit_rate: _Numbers | _Series, fa_rate: _Numbers | _Series) -> _Series: ...
@overload
def sdt_criterion(hit_rate: _Numbers | _HasArray, fa_rate: _Numbers | _HasArray) -> _Floats: ...

@overload
def sdt_beta(hit_rate: _Number, fa_rate: _Number) -> float:
    """Likelihood ratio β from two rates, assuming equal variance."""
@overload
def sdt_beta(hit_rate: _Numbers, fa_rate: _Numbers) -> _Floats: ...
@overload
def sdt_beta(hit_rate: _Numbers | _Series, fa_rate: _Numbers | _Series) -> _Series: ...
@overload
def sdt_beta(hit_rate: _Numbers | _HasArray, fa_rate: _Numbers | _HasArray) -> _Floats: ...

@overload
def sdt_aprime(hit_rate: _Number, fa_rate: _Number) -> float:
    """Sensitivity A′, which needs no z scores. Below chance it mirrors the value above."""
@overload
def sdt_aprime(hit_rate: _Numbers, fa_rate: _Numbers) -> _Floats: ...
@overload
def sdt_aprime(hit_rate: _Numbers | _Series, fa_rate: _Numbers | _Series) -> _Series: ...
@overload
def sdt_aprime(hit_rate: _Numbers | _HasArray, fa_rate: _Numbers | _HasArray) -> _Floats: ...

@overload
def sdt_bpp(hit_rate: _Number, fa_rate: _Number) -> float:
    """Grier's bias B″, from −1 (always yes) to 1 (always no)."""
@overload
def sdt_bpp(hit_rate: _Numbers, fa_rate: _Numbers) -> _Floats: ...
@overload
def sdt_bpp(hit_rate: _Numbers | _Series, fa_rate: _Numbers | _Series) -> _Series: ...
@overload
def sdt_bpp(hit_rate: _Numbers | _HasArray, fa_rate: _Numbers | _HasArray) -> _Floats: ...

@overload
def sdt_bppd(hit_rate: _Number, fa_rate: _Number) -> float:
    """Donaldson's bias B″D, from −1 (always yes) to 1 (always no)."""
@overload
def sdt_bppd(hit_rate: _Numbers, fa_rate: _Numbers) -> _Floats: ...
@overload
def sdt_bppd(hit_rate: _Numbers | _Series, fa_rate: _Numbers | _Series) -> _Series: ...
@overload
def sdt_bppd(hit_rate: _Numbers | _HasArray, fa_rate: _Numbers | _HasArray) -> _Floats: ...

@overload
def sdt_summary(hits: _Number, misses: _Number, false_alarms: _Number, correct_rejections: _Number, correction: Literal['loglinear', 'half', 'none'] | str | None = 'loglinear', level: _Number | None = 0.95, task: Literal['yes-no', '2afc'] | str | None = 'yes-no') -> Summary[float]:
    """The usual measures from four counts, from the corrected rates."""
@overload
def sdt_summary(hits: _Numbers, misses: _Numbers, false_alarms: _Numbers, correct_rejections: _Numbers, correction: Literal['loglinear', 'half', 'none'] | str | None = 'loglinear', level: _Numbers | None = 0.95, task: Literal['yes-no', '2afc'] | str | None = 'yes-no') -> Summary[_Floats]: ...
@overload
def sdt_summary(hits: _Numbers | _Series, misses: _Numbers | _Series, false_alarms: _Numbers | _Series, correct_rejections: _Numbers | _Series, correction: Literal['loglinear', 'half', 'none'] | str | None = 'loglinear', level: _Numbers | _Series | None = 0.95, task: Literal['yes-no', '2afc'] | str | None = 'yes-no') -> Summary[_Series]: ...
@overload
def sdt_summary(hits: _Numbers | _HasArray, misses: _Numbers | _HasArray, false_alarms: _Numbers | _HasArray, correct_rejections: _Numbers | _HasArray, correction: Literal['loglinear', 'half', 'none'] | str | None = 'loglinear', level: _Numbers | _HasArray | None = 0.95, task: Literal['yes-no', '2afc'] | str | None = 'yes-no') -> Summary[_Floats]: ...

@overload
def sdt_afc(proportion_correct: _Number, alternatives: _Number | None = 2) -> float:
    """Sensitivity d′ in forced choice, for an unbiased observer. It is negative below chance."""
@overload
def sdt_afc(proportion_correct: _Numbers, alternatives: _Numbers | None = 2) -> _Floats: ...
@overload
def sdt_afc(proportion_correct: _Numbers | _Series, alternatives: _Numbers | _Series | None = 2) -> _Series: ...
@overload
def sdt_afc(proportion_correct: _Numbers | _HasArray, alternatives: _Numbers | _HasArray | None = 2) -> _Floats: ...

def sdt_fit(noise_counts: _Column | _HasArray, signal_counts: _Column | _HasArray) -> RatingFit:
    """The unequal-variance model, fitted to ratings by maximum likelihood."""

def sdt_fit_tests(noise_counts: _Column | _HasArray, signal_counts: _Column | _HasArray, level: _Number | None = 0.95) -> RatingTests:
    """Tests of SDT_FIT's model, intervals for sigma and da, and the area under the observed points."""

def sdt_fit_criteria(noise_counts: _Column | _HasArray, signal_counts: _Column | _HasArray) -> _Floats:
    """The criteria of SDT_FIT's model: one between each two ratings in use, lowest first."""

@overload
def sdt_share_right(dprime: _Number, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str) -> float:
    """The share of right answers that a d′ gives in a forced-choice or sensory test."""
@overload
def sdt_share_right(dprime: _Numbers, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str) -> _Floats: ...
@overload
def sdt_share_right(dprime: _Numbers | _Series, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str) -> _Series: ...
@overload
def sdt_share_right(dprime: _Numbers | _HasArray, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str) -> _Floats: ...

@overload
def sdt_discrimination(right: _Number, trials: _Number, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str, level: _Number | None = 0.95) -> Discrimination[float]:
    """The share right and d′ of a forced-choice or sensory test, with its exact test."""
@overload
def sdt_discrimination(right: _Numbers, trials: _Numbers, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str, level: _Numbers | None = 0.95) -> Discrimination[_Floats]: ...
@overload
def sdt_discrimination(right: _Numbers | _Series, trials: _Numbers | _Series, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str, level: _Numbers | _Series | None = 0.95) -> Discrimination[_Series]: ...
@overload
def sdt_discrimination(right: _Numbers | _HasArray, trials: _Numbers | _HasArray, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str, level: _Numbers | _HasArray | None = 0.95) -> Discrimination[_Floats]: ...

@overload
def sdt_similarity(right: _Number, trials: _Number, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str, discriminators: _Number) -> float:
    """The exact p value of a similarity test. A small one shows that fewer can tell the difference."""
@overload
def sdt_similarity(right: _Numbers, trials: _Numbers, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str, discriminators: _Numbers) -> _Floats: ...
@overload
def sdt_similarity(right: _Numbers | _Series, trials: _Numbers | _Series, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str, discriminators: _Numbers | _Series) -> _Series: ...
@overload
def sdt_similarity(right: _Numbers | _HasArray, trials: _Numbers | _HasArray, task: Literal['triangle', 'duo-trio', 'tetrad', '2afc', '3afc', '4afc', '5afc', '6afc', '7afc', '8afc', '9afc', '10afc'] | str, discriminators: _Numbers | _HasArray) -> _Floats: ...

def sdt_metad(noise_counts: _Column | _HasArray, signal_counts: _Column | _HasArray, padding: _Number | None = None) -> MetaD:
    """Meta-d′: the d′ that someone's confidence implies, by Maniscalco and Lau's (2012) fit."""

@overload
def eu_value(dprime: _Number, criterion: _Number, prior: _Number, hit: _Number, miss: _Number, false_alarm: _Number, correct_rejection: _Number) -> float:
    """Expected utility of a trial: each outcome's payoff, weighted by its probability."""
@overload
def eu_value(dprime: _Numbers, criterion: _Numbers, prior: _Numbers, hit: _Numbers, miss: _Numbers, false_alarm: _Numbers, correct_rejection: _Numbers) -> _Floats: ...
@overload
def eu_value(dprime: _Numbers | _Series, criterion: _Numbers | _Series, prior: _Numbers | _Series, hit: _Numbers | _Series, miss: _Numbers | _Series, false_alarm: _Numbers | _Series, correct_rejection: _Numbers | _Series) -> _Series: ...
@overload
def eu_value(dprime: _Numbers | _HasArray, criterion: _Numbers | _HasArray, prior: _Numbers | _HasArray, hit: _Numbers | _HasArray, miss: _Numbers | _HasArray, false_alarm: _Numbers | _HasArray, correct_rejection: _Numbers | _HasArray) -> _Floats: ...

@overload
def eu_variance(dprime: _Number, criterion: _Number, prior: _Number, hit: _Number, miss: _Number, false_alarm: _Number, correct_rejection: _Number) -> float:
    """Variance of a trial's payoff around its expected utility."""
@overload
def eu_variance(dprime: _Numbers, criterion: _Numbers, prior: _Numbers, hit: _Numbers, miss: _Numbers, false_alarm: _Numbers, correct_rejection: _Numbers) -> _Floats: ...
@overload
def eu_variance(dprime: _Numbers | _Series, criterion: _Numbers | _Series, prior: _Numbers | _Series, hit: _Numbers | _Series, miss: _Numbers | _Series, false_alarm: _Numbers | _Series, correct_rejection: _Numbers | _Series) -> _Series: ...
@overload
def eu_variance(dprime: _Numbers | _HasArray, criterion: _Numbers | _HasArray, prior: _Numbers | _HasArray, hit: _Numbers | _HasArray, miss: _Numbers | _HasArray, false_alarm: _Numbers | _HasArray, correct_rejection: _Numbers | _HasArray) -> _Floats: ...

@overload
def eu_criterion(dprime: _Number, prior: _Number, hit: _Number, miss: _Number, false_alarm: _Number, correct_rejection: _Number) -> float:
    """The criterion with the highest expected utility, exactly."""
@overload
def eu_criterion(dprime: _Numbers, prior: _Numbers, hit: _Numbers, miss: _Numbers, false_alarm: _Numbers, correct_rejection: _Numbers) -> _Floats: ...
@overload
def eu_criterion(dprime: _Numbers | _Series, prior: _Numbers | _Series, hit: _Numbers | _Series, miss: _Numbers | _Series, false_alarm: _Numbers | _Series, correct_rejection: _Numbers | _Series) -> _Series: ...
@overload
def eu_criterion(dprime: _Numbers | _HasArray, prior: _Numbers | _HasArray, hit: _Numbers | _HasArray, miss: _Numbers | _HasArray, false_alarm: _Numbers | _HasArray, correct_rejection: _Numbers | _HasArray) -> _Floats: ...

@overload
def eu_risk_criterion(dprime: _Number, prior: _Number, hit: _Number, miss: _Number, false_alarm: _Number, correct_rejection: _Number) -> float:
    """The criterion between −4 and 4 with the highest expected utility over variance."""
@overload
def eu_risk_criterion(dprime: _Numbers, prior: _Numbers, hit: _Numbers, miss: _Numbers, false_alarm: _Numbers, correct_rejection: _Numbers) -> _Floats: ...
@overload
def eu_risk_criterion(dprime: _Numbers | _Series, prior: _Numbers | _Series, hit: _Numbers | _Series, miss: _Numbers | _Series, false_alarm: _Numbers | _Series, correct_rejection: _Numbers | _Series) -> _Series: ...
@overload
def eu_risk_criterion(dprime: _Numbers | _HasArray, prior: _Numbers | _HasArray, hit: _Numbers | _HasArray, miss: _Numbers | _HasArray, false_alarm: _Numbers | _HasArray, correct_rejection: _Numbers | _HasArray) -> _Floats: ...

@overload
def prospect_value(outcome: _Number, curvature: _Number | None = 1, loss_aversion: _Number | None = 1) -> float:
    """What a gain or loss is felt to be worth. Use it as a payoff in the EU functions."""
@overload
def prospect_value(outcome: _Numbers, curvature: _Numbers | None = 1, loss_aversion: _Numbers | None = 1) -> _Floats: ...
@overload
def prospect_value(outcome: _Numbers | _Series, curvature: _Numbers | _Series | None = 1, loss_aversion: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def prospect_value(outcome: _Numbers | _HasArray, curvature: _Numbers | _HasArray | None = 1, loss_aversion: _Numbers | _HasArray | None = 1) -> _Floats: ...

def prospect_fit(dprime: _Column | _HasArray, criterion: _Column | _HasArray, prior: _Column | _HasArray, hit: _Column | _HasArray, miss: _Column | _HasArray, false_alarm: _Column | _HasArray, correct_rejection: _Column | _HasArray) -> ProspectFit:
    """The curvature and loss aversion that best explain observed criteria, by least squares."""

@overload
def learn_mean(wins: _Number, trials: _Number, a: _Number | None = 1, b: _Number | None = 1) -> float:
    """The chance that the next trial wins."""
@overload
def learn_mean(wins: _Numbers, trials: _Numbers, a: _Numbers | None = 1, b: _Numbers | None = 1) -> _Floats: ...
@overload
def learn_mean(wins: _Numbers | _Series, trials: _Numbers | _Series, a: _Numbers | _Series | None = 1, b: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def learn_mean(wins: _Numbers | _HasArray, trials: _Numbers | _HasArray, a: _Numbers | _HasArray | None = 1, b: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def learn_density(x: _Number, wins: _Number, trials: _Number, a: _Number | None = 1, b: _Number | None = 1) -> float:
    """How believable each chance of winning is: the posterior density at x."""
@overload
def learn_density(x: _Numbers, wins: _Numbers, trials: _Numbers, a: _Numbers | None = 1, b: _Numbers | None = 1) -> _Floats: ...
@overload
def learn_density(x: _Numbers | _Series, wins: _Numbers | _Series, trials: _Numbers | _Series, a: _Numbers | _Series | None = 1, b: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def learn_density(x: _Numbers | _HasArray, wins: _Numbers | _HasArray, trials: _Numbers | _HasArray, a: _Numbers | _HasArray | None = 1, b: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def learn_quantile(q: _Number, wins: _Number, trials: _Number, a: _Number | None = 1, b: _Number | None = 1) -> float:
    """A quantile of the posterior. Those at 0.025 and 0.975 bound a 95% credible interval."""
@overload
def learn_quantile(q: _Numbers, wins: _Numbers, trials: _Numbers, a: _Numbers | None = 1, b: _Numbers | None = 1) -> _Floats: ...
@overload
def learn_quantile(q: _Numbers | _Series, wins: _Numbers | _Series, trials: _Numbers | _Series, a: _Numbers | _Series | None = 1, b: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def learn_quantile(q: _Numbers | _HasArray, wins: _Numbers | _HasArray, trials: _Numbers | _HasArray, a: _Numbers | _HasArray | None = 1, b: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def learn_above(x: _Number, wins: _Number, trials: _Number, a: _Number | None = 1, b: _Number | None = 1) -> float:
    """How sure one is that the chance of winning is above x."""
@overload
def learn_above(x: _Numbers, wins: _Numbers, trials: _Numbers, a: _Numbers | None = 1, b: _Numbers | None = 1) -> _Floats: ...
@overload
def learn_above(x: _Numbers | _Series, wins: _Numbers | _Series, trials: _Numbers | _Series, a: _Numbers | _Series | None = 1, b: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def learn_above(x: _Numbers | _HasArray, wins: _Numbers | _HasArray, trials: _Numbers | _HasArray, a: _Numbers | _HasArray | None = 1, b: _Numbers | _HasArray | None = 1) -> _Floats: ...

@overload
def learn_regions(prior_weights: _Column, wins: _Number, trials: _Number) -> _Floats:
    """The discrete model: the probability that the chance lies in each of n equal regions."""
@overload
def learn_regions(prior_weights: _Column | _Series, wins: _Number, trials: _Number) -> _Series: ...
@overload
def learn_regions(prior_weights: _Column | _HasArray, wins: _Number, trials: _Number) -> _Floats: ...

@overload
def learn_population(wins: _Number, trials: _Number, chance: _Number) -> float:
    """The share of learners who have seen exactly this many wins."""
@overload
def learn_population(wins: _Numbers, trials: _Numbers, chance: _Numbers) -> _Floats: ...
@overload
def learn_population(wins: _Numbers | _Series, trials: _Numbers | _Series, chance: _Numbers | _Series) -> _Series: ...
@overload
def learn_population(wins: _Numbers | _HasArray, trials: _Numbers | _HasArray, chance: _Numbers | _HasArray) -> _Floats: ...

@overload
def learn_ignorant(max_payoff: _Number, total_payoff: _Number, trials: _Number, prior_weight: _Number | None = 1) -> float:
    """Expected payoff under complete ignorance, where even the payoffs are unknown."""
@overload
def learn_ignorant(max_payoff: _Numbers, total_payoff: _Numbers, trials: _Numbers, prior_weight: _Numbers | None = 1) -> _Floats: ...
@overload
def learn_ignorant(max_payoff: _Numbers | _Series, total_payoff: _Numbers | _Series, trials: _Numbers | _Series, prior_weight: _Numbers | _Series | None = 1) -> _Series: ...
@overload
def learn_ignorant(max_payoff: _Numbers | _HasArray, total_payoff: _Numbers | _HasArray, trials: _Numbers | _HasArray, prior_weight: _Numbers | _HasArray | None = 1) -> _Floats: ...

def learn_simulate(learner: Literal['bayes', 'bayes-sure', 'thompson', 'hot-stove', 'recency'] | str, risky_payoff: _Number, risky_chance: _Number, safe_payoff: _Number, trials: _Number | None = 400, agents: _Number | None = 10000, seed: _Number | None = 0, safe_chance: _Number | None = 1, rate: _Number | None = 0.2) -> _Floats:
    """The share of simulated learners who choose the gamble, on each trial."""

def learn_fit(choices: _Column | _HasArray, payoffs: _Column | _HasArray, risky_top: _Number | None = None, safe_top: _Number | None = None) -> LearnerFits:
    """Four learners, fitted to one person's choices by maximum likelihood."""

@overload
def roc_partial(scores: _Column | _HasArray, labels: _Labels, max_fa_rate: _Number, positive: _Label | None = None, counts: _Column | _HasArray | None = None) -> PartialArea[float]:
    """The area up to a false-alarm rate, and McClish's rescaling of it, on which chance is 0.5."""
@overload
def roc_partial(scores: _Column | _HasArray, labels: _Labels, max_fa_rate: _Numbers, positive: _Label | None = None, counts: _Column | _HasArray | None = None) -> PartialArea[_Floats]: ...
@overload
def roc_partial(scores: _Column | _HasArray, labels: _Labels, max_fa_rate: _Numbers | _Series, positive: _Label | None = None, counts: _Column | _HasArray | None = None) -> PartialArea[_Series]: ...
@overload
def roc_partial(scores: _Column | _HasArray, labels: _Labels, max_fa_rate: _Numbers | _HasArray, positive: _Label | None = None, counts: _Column | _HasArray | None = None) -> PartialArea[_Floats]: ...

def roc_points(scores: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, counts: _Column | _HasArray | None = None) -> Points:
    """The ROC curve: a row for each observed score as the cut-off, lowest first."""

def roc_cutoff(scores: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, prior: _Number | None = None, miss_cost: _Number | None = None, counts: _Column | _HasArray | None = None) -> Points:
    """Every cut-off that ties for best: by Youden's index, or by expected cost if told the costs."""

def roc_auc(scores: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, counts: _Column | _HasArray | None = None) -> float:
    """Area under the ROC curve: the chance that a positive case outscores a negative one."""

@overload
def roc_summary(scores: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, level: _Number | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> RocSummary[float, int]:
    """The area with DeLong's standard error, and a t interval made on the logit scale."""
@overload
def roc_summary(scores: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, level: _Numbers | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> RocSummary[_Floats, NDArray[np.int64]]: ...
@overload
def roc_summary(scores: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, level: _Numbers | _Series | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> RocSummary[_Series, _Series]: ...
@overload
def roc_summary(scores: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, level: _Numbers | _HasArray | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> RocSummary[_Floats, NDArray[np.int64]]: ...

@overload
def roc_compare(scores_a: _Column | _HasArray, scores_b: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, level: _Number | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> Comparison[float]:
    """DeLong's paired test of two scores on the same cases: a's area less b's; p is two-sided."""
@overload
def roc_compare(scores_a: _Column | _HasArray, scores_b: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, level: _Numbers | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> Comparison[_Floats]: ...
@overload
def roc_compare(scores_a: _Column | _HasArray, scores_b: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, level: _Numbers | _Series | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> Comparison[_Series]: ...
@overload
def roc_compare(scores_a: _Column | _HasArray, scores_b: _Column | _HasArray, labels: _Labels, positive: _Label | None = None, level: _Numbers | _HasArray | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> Comparison[_Floats]: ...

@overload
def roc_unpaired(auc_a: _Number, se_a: _Number, cases_a: _Number, auc_b: _Number, se_b: _Number, cases_b: _Number, level: _Number | None = 0.95) -> UnpairedComparison[float]:
    """Compares two groups that share no cases: a's area less b's; p is two-sided."""
@overload
def roc_unpaired(auc_a: _Numbers, se_a: _Numbers, cases_a: _Numbers, auc_b: _Numbers, se_b: _Numbers, cases_b: _Numbers, level: _Numbers | None = 0.95) -> UnpairedComparison[_Floats]: ...
@overload
def roc_unpaired(auc_a: _Numbers | _Series, se_a: _Numbers | _Series, cases_a: _Numbers | _Series, auc_b: _Numbers | _Series, se_b: _Numbers | _Series, cases_b: _Numbers | _Series, level: _Numbers | _Series | None = 0.95) -> UnpairedComparison[_Series]: ...
@overload
def roc_unpaired(auc_a: _Numbers | _HasArray, se_a: _Numbers | _HasArray, cases_a: _Numbers | _HasArray, auc_b: _Numbers | _HasArray, se_b: _Numbers | _HasArray, cases_b: _Numbers | _HasArray, level: _Numbers | _HasArray | None = 0.95) -> UnpairedComparison[_Floats]: ...

def mean_anova(values: _Column | _HasArray, participants: _Labels, factor_a: _Labels, factor_b: _Labels | None = None, factor_c: _Labels | None = None) -> AnovaTable:
    """A type III ANOVA. A factor is between participants if each has one level of it."""

@overload
def mean_summary(values: _Column | _HasArray, level: _Number | None = 0.95) -> MeanSummary[float, int]:
    """The mean and standard deviation, with Student's t interval for the mean."""
@overload
def mean_summary(values: _Column | _HasArray, level: _Numbers | None = 0.95) -> MeanSummary[_Floats, NDArray[np.int64]]: ...
@overload
def mean_summary(values: _Column | _HasArray, level: _Numbers | _Series | None = 0.95) -> MeanSummary[_Series, _Series]: ...
@overload
def mean_summary(values: _Column | _HasArray, level: _Numbers | _HasArray | None = 0.95) -> MeanSummary[_Floats, NDArray[np.int64]]: ...

@overload
def mean_share(values: _Column | _HasArray, level: _Number | None = 0.95) -> MeanSummary[float, int]:
    """As MEAN_SUMMARY, for values from 0 to 1, with the interval made on the logit of the mean."""
@overload
def mean_share(values: _Column | _HasArray, level: _Numbers | None = 0.95) -> MeanSummary[_Floats, NDArray[np.int64]]: ...
@overload
def mean_share(values: _Column | _HasArray, level: _Numbers | _Series | None = 0.95) -> MeanSummary[_Series, _Series]: ...
@overload
def mean_share(values: _Column | _HasArray, level: _Numbers | _HasArray | None = 0.95) -> MeanSummary[_Floats, NDArray[np.int64]]: ...

@overload
def mean_paired(a: _Column | _HasArray, b: _Column | _HasArray, level: _Number | None = 0.95) -> MeanDifference[float, int]:
    """The paired t test of a − b, over the rows that have both."""
@overload
def mean_paired(a: _Column | _HasArray, b: _Column | _HasArray, level: _Numbers | None = 0.95) -> MeanDifference[_Floats, NDArray[np.int64]]: ...
@overload
def mean_paired(a: _Column | _HasArray, b: _Column | _HasArray, level: _Numbers | _Series | None = 0.95) -> MeanDifference[_Series, _Series]: ...
@overload
def mean_paired(a: _Column | _HasArray, b: _Column | _HasArray, level: _Numbers | _HasArray | None = 0.95) -> MeanDifference[_Floats, NDArray[np.int64]]: ...

@overload
def mean_welch(a: _Column | _HasArray, b: _Column | _HasArray, level: _Number | None = 0.95) -> MeanDifference[float, int]:
    """Welch's t test of a − b, for two groups of different people."""
@overload
def mean_welch(a: _Column | _HasArray, b: _Column | _HasArray, level: _Numbers | None = 0.95) -> MeanDifference[_Floats, NDArray[np.int64]]: ...
@overload
def mean_welch(a: _Column | _HasArray, b: _Column | _HasArray, level: _Numbers | _Series | None = 0.95) -> MeanDifference[_Series, _Series]: ...
@overload
def mean_welch(a: _Column | _HasArray, b: _Column | _HasArray, level: _Numbers | _HasArray | None = 0.95) -> MeanDifference[_Floats, NDArray[np.int64]]: ...

@overload
def p_holm(p: _Column) -> _Floats:
    """Holm's adjustment of each p value for the number of tests."""
@overload
def p_holm(p: _Column | _Series) -> _Series: ...
@overload
def p_holm(p: _Column | _HasArray) -> _Floats: ...

@overload
def roc_readers(scores_a: _Column | _HasArray, scores_b: _Column | _HasArray, labels: _Labels, readers: _Labels, cases: _Labels, positive: _Label | None = None, level: _Number | None = 0.95, counts: _Column | _HasArray | None = None) -> ReaderComparison[float]:
    """Obuchowski and Rockette's test of two treatments: the readers' mean area in a less that in b."""
@overload
def roc_readers(scores_a: _Column | _HasArray, scores_b: _Column | _HasArray, labels: _Labels, readers: _Labels, cases: _Labels, positive: _Label | None = None, level: _Numbers | None = 0.95, counts: _Column | _HasArray | None = None) -> ReaderComparison[_Floats]: ...
@overload
def roc_readers(scores_a: _Column | _HasArray, scores_b: _Column | _HasArray, labels: _Labels, readers: _Labels, cases: _Labels, positive: _Label | None = None, level: _Numbers | _Series | None = 0.95, counts: _Column | _HasArray | None = None) -> ReaderComparison[_Series]: ...
@overload
def roc_readers(scores_a: _Column | _HasArray, scores_b: _Column | _HasArray, labels: _Labels, readers: _Labels, cases: _Labels, positive: _Label | None = None, level: _Numbers | _HasArray | None = 0.95, counts: _Column | _HasArray | None = None) -> ReaderComparison[_Floats]: ...

def diagnostic_summary(hits: _Number, misses: _Number, false_alarms: _Number, correct_rejections: _Number, prior: _Number | None = None, level: _Number | None = 0.95) -> Diagnostics:
    """Sensitivity, specificity, both likelihood ratios and both predictive values, with intervals."""

def roc_at_cutoff(scores: _Column | _HasArray, labels: _Labels, cutoff: _Number, positive: _Label | None = None, prior: _Number | None = None, level: _Number | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> Diagnostics:
    """The measures of DIAGNOSTIC_SUMMARY for a cut-off that was chosen beforehand."""

def roc_at_specificity(scores: _Column | _HasArray, labels: _Labels, specificity: _Number, positive: _Label | None = None, level: _Number | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None) -> AtSpecificity:
    """The most sensitive cut-off with at least this specificity; of several, the most specific."""

def brier_summary(forecasts: _Column | _HasArray, outcomes: _Labels, positive: _Label | None = None, threshold: _Number | None = 0.5, counts: _Column | _HasArray | None = None) -> BrierSummary:
    """The Brier score, as miscalibration − discrimination + uncertainty, and other scores."""

def brier_calibration(forecasts: _Column | _HasArray, outcomes: _Labels, positive: _Label | None = None, counts: _Column | _HasArray | None = None) -> Calibration:
    """The reliability curve: a row for each range of forecasts, with how often the event followed."""

def brier_interval(forecasts: _Column | _HasArray, outcomes: _Labels, positive: _Label | None = None, level: _Number | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None, times: _Column | _HasArray | None = None, lag: _Number | None = None) -> BrierInterval:
    """The Brier score with its interval, which reaches further up than down if events are rare."""

def brier_compare(forecasts_a: _Column | _HasArray, forecasts_b: _Column | _HasArray, outcomes: _Labels, positive: _Label | None = None, level: _Number | None = 0.95, clusters: _Labels | None = None, counts: _Column | _HasArray | None = None, times: _Column | _HasArray | None = None, lag: _Number | None = None) -> BrierComparison:
    """The paired t test of two forecasters on their common cases: a's Brier score less b's."""

__all__ = [
    "bayes_post",
    "bayes_seq",
    "bayes_multi",
    "bayes_freq",
    "bayes_threshold",
    "take_average",
    "weighted_update",
    "sum_pros_cons",
    "decision",
    "utility_loss",
    "heuristic_safe",
    "heuristic_study",
    "sdt_hit",
    "sdt_miss",
    "sdt_fa",
    "sdt_cr",
    "sdt_cut",
    "sdt_lr",
    "sdt_roc",
    "sdt_auc",
    "sdt_post",
    "sdt_power",
    "sdt_counts",
    "sdt_rate",
    "sdt_dprime",
    "sdt_criterion",
    "sdt_beta",
    "sdt_aprime",
    "sdt_bpp",
    "sdt_bppd",
    "sdt_summary",
    "sdt_afc",
    "sdt_fit",
    "sdt_fit_tests",
    "sdt_fit_criteria",
    "sdt_share_right",
    "sdt_discrimination",
    "sdt_similarity",
    "sdt_metad",
    "eu_value",
    "eu_variance",
    "eu_criterion",
    "eu_risk_criterion",
    "prospect_value",
    "prospect_fit",
    "learn_mean",
    "learn_density",
    "learn_quantile",
    "learn_above",
    "learn_regions",
    "learn_population",
    "learn_ignorant",
    "learn_simulate",
    "learn_fit",
    "roc_partial",
    "roc_points",
    "roc_cutoff",
    "roc_auc",
    "roc_summary",
    "roc_compare",
    "roc_unpaired",
    "mean_anova",
    "mean_summary",
    "mean_share",
    "mean_paired",
    "mean_welch",
    "p_holm",
    "roc_readers",
    "diagnostic_summary",
    "roc_at_cutoff",
    "roc_at_specificity",
    "brier_summary",
    "brier_calibration",
    "brier_interval",
    "brier_compare",
]
