"""Simulated learners.

They are xlbayes' own. Each sees only the payoff of the option that it chose.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from xlbayes.catalog import Domain, Number, Option, cell_function, unchecked
from xlbayes.engine.learning import learn_mean
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

LEARNERS = ("bayes", "bayes-sure", "thompson", "hot-stove", "recency")
MAX_CHOICES = 100_000_000
LEARNING_RATE = Domain(0.001, 1)
USUAL_LEARNING_RATE = 0.2
UNTRIED_CHANCE = 0.5  # what an option's chance of paying seems to be before it is taken


def believed_chance(learner: str, wins: Num, tries: Num) -> Num:
    """An option's chance of paying, as a learner who has tried it sees it."""
    return wins / tries if learner == "hot-stove" else unchecked(learn_mean)(wins, tries)


def recency_update(belief: Num, outcome: Num, rate: Num) -> Num:
    """The recency learner's belief about an option, once it is taken and gives this outcome."""
    return belief + rate * (outcome - belief)


def tie_margin(risky_payoff: Num, safe_payoff: Num) -> Num:
    """Values this close are equal but for rounding."""
    return 1e-12 * (abs(risky_payoff) + abs(safe_payoff))


def takes_gamble(lead: Num, risky_payoff: Num, safe_payoff: Num, coin: Num) -> Num:
    """Whether a learner gambles, when the gamble seems better by `lead`. The coin settles a tie."""
    return np.where(abs(lead) <= tie_margin(risky_payoff, safe_payoff), coin, lead > 0)


def is_trying_each(learner: str, trial: int) -> bool:
    """Whether a learner has yet to try both options, and so has no beliefs. Trials count from 0."""
    return learner == "hot-stove" and trial < 2


def tries_gamble(trial: int, gambles: Num, toss: Callable[[], Num]) -> Num:
    """Whether a learner who is trying each option gambles. A coin settles which comes first."""
    return gambles == 0 if trial else toss()


@cell_function(
    gives="whole",
    example=("hot-stove", 4, 0.8, 3, 6, 1000),
    undefined=f"trials × agents is above {MAX_CHOICES:,}",
)
def learn_simulate(
    learner: Annotated[str, Option("The rule for choosing", LEARNERS)],
    risky_payoff: Annotated[Num, Number("What the gamble pays when it wins; otherwise 0")],
    risky_chance: Annotated[Num, Number("Its chance of winning", PROBABILITY)],
    safe_payoff: Annotated[Num, Number("What the safe option pays")],
    trials: Annotated[Num, Number("Choices by each learner", Domain(1, 100_000, whole=True))] = 400,
    agents: Annotated[Num, Number("Number of learners", Domain(1, 1e6, whole=True))] = 10_000,
    seed: Annotated[
        Num, Number("The same seed gives the same draws", Domain(0, 1e15, whole=True))
    ] = 0,
    safe_chance: Annotated[
        Num, Number("Below 1, the safe option is a gamble too", PROBABILITY)
    ] = 1,
    rate: Annotated[
        Num, Number("How far recency moves towards each payoff", LEARNING_RATE)
    ] = USUAL_LEARNING_RATE,
) -> Num:
    """The share of simulated learners who choose the gamble, on each trial.

    bayes knows both payoffs but neither chance, and takes the higher posterior mean payoff, from
    uniform priors. bayes-sure also knows the safe option's chance. thompson draws each chance
    from its posterior. hot-stove tries each option once, then takes the higher average so far.
    recency starts each option at half its payoff, and moves that by rate × (payoff − value).
    All toss a coin at a tie.
    """
    trials, agents = int(trials), int(agents)
    if trials * agents > MAX_CHOICES:
        raise DomainError(
            f"trials × agents is {trials * agents:,}, but may be {MAX_CHOICES:,} at most."
        )
    rng = np.random.Generator(np.random.SFC64(int(seed)))
    unit = max(abs(risky_payoff), abs(safe_payoff)) or 1
    risky_payoff, safe_payoff = float(risky_payoff / unit), float(safe_payoff / unit)

    def chance(wins: Num, tries: Num) -> Num:
        if learner == "thompson":
            return rng.beta(wins + 1, tries - wins + 1)
        return believed_chance(learner, wins, tries)

    def lead(trial: int, tries: Num, wins: Num, safe_wins: Num) -> Num:
        """How much better the gamble seems."""
        safe, safe_tries = float(safe_chance), trial - tries
        if learner != "bayes-sure":
            safe = chance(safe_tries if safe_chance == 1 else safe_wins, safe_tries)
        return risky_payoff * chance(wins, tries) - safe_payoff * safe

    # Single precision holds the counts exactly at twice the speed; close calls are made in double.
    tries, wins, safe_wins = history = np.zeros((3, agents), np.float32)
    shares = np.empty(trials)
    recent = np.full((2, agents if learner == "recency" else 0), UNTRIED_CHANCE)
    risky: Num
    for trial in range(trials):
        if is_trying_each(learner, trial):
            risky = tries_gamble(trial, tries, lambda: rng.random(agents) < 0.5)
        elif learner == "recency":
            ahead = risky_payoff * recent[0] - safe_payoff * recent[1]
            risky = takes_gamble(ahead, risky_payoff, safe_payoff, rng.random(agents) < 0.5)
        else:
            rough = lead(trial, *history)
            risky = rough > 0
            if (close := (abs(rough) < 1e-6).nonzero()[0]).size:
                exact = (
                    rough[close]
                    if learner == "thompson"
                    else lead(trial, *history[:, close].astype(float))
                )
                coins = rng.random(close.size) < 0.5
                risky[close] = takes_gamble(exact, risky_payoff, safe_payoff, coins)
        draw = rng.bit_generator.random_raw(agents // 2 + 1).view(np.uint32)[:agents]
        tries += risky.view(np.uint8)  # which converts faster than bool
        wins += (risky & (draw < round(risky_chance * 2**32))).view(np.uint8)
        if safe_chance < 1:
            safe_wins += ~risky & (draw < round(safe_chance * 2**32))
        if learner == "recency":
            won = np.array([draw < round(each * 2**32) for each in (risky_chance, safe_chance)])
            recent = recency_update(recent, won, rate * np.array([risky, ~risky]))
        shares[trial] = np.count_nonzero(risky) / agents
    return shares
