"""Learning from experience (Kobayashi and Fujikawa, 2010)."""

from typing import Annotated

import numpy as np

from xlbayes.catalog import Column, Domain, Needs, Number, cell_function
from xlbayes.engine.bayes import normalised
from xlbayes.engine.quantities import COUNT, POSITIVE, PROBABILITY, is_count
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.special import beta_above, beta_density, beta_quantile, binomial

Wins = Annotated[Num, Number("Trials that gave the high payoff", COUNT)]
Trials = Annotated[Num, Number("All trials so far", COUNT)]
A = Annotated[Num, Number("The prior is Beta(a, b): a counts for wins", POSITIVE)]
B = Annotated[Num, Number("The prior is Beta(a, b): b counts for losses", POSITIVE)]
Chance = Annotated[Num, Number("A chance of winning", PROBABILITY)]

_POSSIBLE = Needs(lambda wins, trials: wins <= trials, "wins is more than trials")
_COUNTED = (
    _POSSIBLE,
    Needs(
        lambda wins, trials: is_count(wins, trials),
        "wins is a rate in place of a count (multiply it by the number of trials)",
    ),
)
_ACCURATE = Needs(  # scipy's inverse is out by up to 2% further down
    lambda q: (q == 0) | (q >= 1e-100), "q is above 0 but below 1e-100"
)


def posterior_shape(wins: Num, trials: Num, a: Num, b: Num) -> tuple[Num, Num]:
    """The posterior is Beta of these."""
    return wins + a, trials - wins + b


def _at_end(x: Num) -> Num:
    return (x == 0) | (x == 1)


@cell_function(closed_form=True, example=(3, 4), needs=_COUNTED)
def learn_mean(wins: Wins, trials: Trials, a: A = 1, b: B = 1) -> Num:
    """The chance that the next trial wins.

    (wins + a) / (trials + a + b).
    """
    return (wins + a) / (trials + (a + b))


@cell_function(
    closed_form=True,
    example=(0.75, 3, 4),
    needs=_COUNTED,
    undefined="the density is infinite, or too large for a number",
)
def learn_density(x: Chance, wins: Wins, trials: Trials, a: A = 1, b: B = 1) -> Num:
    """How believable each chance of winning is: the posterior density at x.

    x^(A − 1) × (1 − x)^(B − 1) / Beta(A, B), where A = wins + a and B = trials − wins + b.
    """
    a, b = posterior_shape(wins, trials, a, b)
    near, far = IF(x == 0, a, b), IF(x == 0, b, a)
    end = np.where(near > 1, 0, np.where(near == 1, far, np.nan))
    return np.where(_at_end(x), end, beta_density(x, a, b))


@cell_function(closed_form=True, example=(0.025, 3, 4), needs=(*_COUNTED, _ACCURATE))
def learn_quantile(
    q: Annotated[Num, Number("Share of the belief that lies below the result", PROBABILITY)],
    wins: Wins, trials: Trials, a: A = 1, b: B = 1,
) -> Num:  # fmt: skip
    """A quantile of the posterior. Those at 0.025 and 0.975 bound a 95% credible interval."""
    return np.where(_at_end(q), q, beta_quantile(q, *posterior_shape(wins, trials, a, b)))


@cell_function(closed_form=True, example=(0.75, 3, 4), needs=_COUNTED)
def learn_above(x: Chance, wins: Wins, trials: Trials, a: A = 1, b: B = 1) -> Num:
    """How sure one is that the chance of winning is above x.

    With x as a sure payoff over the gamble's payoff: how sure one is that the gamble is better.
    """
    return np.where(_at_end(x), 1 - x, beta_above(x, *posterior_shape(wins, trials, a, b)))


def break_even_chance(risky_payoff: Num, safe_payoff: Num) -> Num:
    """The chance of winning above which a gamble beats a sure payoff."""
    return np.minimum(safe_payoff / risky_payoff, 1)


def region_log_likelihood(region: Num, regions: Num, wins: Num, trials: Num) -> Num:
    """The log probability of a sequence of outcomes, at the middle of a region of chances."""
    chance = (2 * region - 1) / (2 * regions)
    return wins * np.log(chance) + (trials - wins) * np.log(1 - chance)


@cell_function(
    gives="rows", example=([1, 1, 1, 1], 3, 4), needs=_COUNTED, undefined="all the weights are 0"
)
def learn_regions(
    prior_weights: Annotated[Num, Column("The prior weight of each region, lowest first", COUNT)],
    wins: Wins,
    trials: Trials,
) -> Num:
    """The discrete model: the probability that the chance lies in each of n equal regions.

    Region k stands for the chance (2k − 1) / 2n. A blank row is no region, and gives #N/A.
    """
    region = np.cumsum(~np.isnan(prior_weights))
    likelihood = region_log_likelihood(region, region.max(initial=0), wins, trials)
    return normalised(np.log(prior_weights) + likelihood)


@cell_function(closed_form=True, example=(0, 10, 0.1), needs=(_POSSIBLE,))
def learn_population(
    wins: Annotated[Num, Number("Trials that gave the high payoff", Domain(0, whole=True))],
    trials: Annotated[Num, Number("Trials that each learner has had", Domain(0, whole=True))],
    chance: Annotated[Num, Number("The true chance of winning", PROBABILITY)],
) -> Num:
    """The share of learners who have seen exactly this many wins.

    C(trials, wins) × chance^wins × (1 − chance)^(trials − wins).
    """
    certain = np.where(wins == chance * trials, 1, 0)
    return np.where(_at_end(chance), certain, binomial(wins, trials, chance))


def never_won(trials: Num, chance: Num) -> Num:
    """The share of learners who have seen no win, after at least one trial."""
    return (1 - chance) ** trials


@cell_function(
    closed_form=True,
    example=(10, 12, 4),
    needs=(
        Needs(
            lambda total_payoff, trials: (trials > 0) | (total_payoff == 0),
            "there is a payoff but no trial",
        ),
        Needs(
            lambda trials, prior_weight=1: trials + prior_weight > 0,
            "trials and prior_weight are both 0",
        ),
    ),
)
def learn_ignorant(
    max_payoff: Annotated[Num, Number("The highest payoff that the learner imagines", COUNT)],
    total_payoff: Annotated[Num, Number("The sum of the payoffs so far")],
    trials: Trials,
    prior_weight: Annotated[Num, Number("How many trials the prior is worth", COUNT)] = 1,
) -> Num:
    """Expected payoff under complete ignorance, where even the payoffs are unknown.

    A uniform prior from 0 to max_payoff is pooled with what was seen. The paper gives this prior;
    the update is xlbayes' own.
    """
    return (prior_weight * max_payoff / 2 + total_payoff) / (prior_weight + trials)
