from typing import NamedTuple

import numpy as np

from xlbayes.catalog import Domain
from xlbayes.engine import learn_above, learn_density, learn_ignorant, learn_mean, learn_quantile
from xlbayes.engine.learning import break_even_chance, posterior_shape, region_log_likelihood
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import largest, total
from xlbayes.lessons.experience.inputs import PAYOFF, RISKY_PAYOFF, SAFE_PAYOFF
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, share
from xlbayes.workbook.dashboard import Dashboard

_SEEN, _IMAGINED = Domain(0, 10_000, whole=True), Domain(0.5, 1000)
_MOST_REGIONS, _STRIPES = 40, 70
_CHANCE, _DENSITY = share("The gamble's chance of a win"), Axis("Density", 0)
_INPUTS = [
    Field("wins", 3, "Wins", _SEEN, slider=(0, 50, 1)),
    Field("losses", 1, "Losses", _SEEN, slider=(0, 50, 1)),
    Field("prior_a", 1, "Prior a, which counts as wins", _IMAGINED, slider=(0.5, 20, 0.5)),
    Field("prior_b", 1, "Prior b, which counts as losses", _IMAGINED, slider=(0.5, 20, 0.5)),
    RISKY_PAYOFF,
    SAFE_PAYOFF,
    Field(
        "level",
        0.95,
        "Level of the credible interval",
        Domain(0.5, 0.999),
        slider=(0.5, 0.99, 0.01),
    ),
    Field("regions", 10, "Regions of the discrete model", Domain(2, _MOST_REGIONS, whole=True)),
    Field("max_payoff", 10, "Highest payoff imagined", PAYOFF, slider=(1, 100, 1)),
]


class Belief(NamedTuple):
    """What was seen, and the Beta(a, b) prior."""

    wins: Num
    trials: Num
    a: Num
    b: Num


@sheet(
    "Learning",
    "What to believe about a gamble after some wins and losses.",
    "Add wins and losses one at a time, from none. Then try 30 and 10. The prior is uniform at "
    "a = b = 1: see how a = b = 10 resists the evidence.",
    "Posterior = Beta(α, β), where α = wins + a and β = losses + b.   Its mean = α / (α + β)",
)
def learning(board: Dashboard) -> None:
    board.heading("Inputs")
    wins, losses, a, b, risky, safe, level, regions, imagined = map(board.input, _INPUTS)
    board.gap()

    board.heading("The chance of a win")
    trials = board.result("Trials", wins + losses, "trials", style.WHOLE)
    belief = Belief(wins, trials, a, b)
    alpha, beta = posterior_shape(*belief)
    board.result("α: wins + a", alpha, "alpha", "General")
    board.result("β: losses + b", beta, "beta", "General")
    mean = board.result("Mean: the next trial's chance", learn_mean(*belief), "posterior_mean")
    q_low, q_high = board.step("q_low", (1 - level) / 2), board.step("q_high", (1 + level) / 2)
    low = board.result("Credible interval, from", learn_quantile(q_low, *belief), "credible_low")
    high = board.result("… to", learn_quantile(q_high, *belief), "credible_high")
    even = board.result("The gamble breaks even at", break_even_chance(risky, safe), "break_even")
    board.result("P(the gamble is better)", learn_above(even, *belief), "gamble_better")
    board.gap()
    board.heading("The payoff to expect from the gamble")
    board.result("Incomplete ignorance", risky * mean, "incomplete_ignorance")
    board.result(
        "Complete ignorance", learn_ignorant(imagined, wins * risky, trials), "complete_ignorance"
    )
    board.gap()
    board.note(
        "In incomplete ignorance you know the payoffs but not the chance. In complete ignorance "
        "you know neither, and begin from anything between 0 and the highest payoff you imagine.",
        lines=4,
    )

    x, y = _density(board, "Posterior", belief)
    discrete = Chart(
        "The discrete model beside the continuous one",
        "A step for each region, which comes closer to the smooth density as regions are added.",
        _CHANCE,
        _DENSITY,
        [Series(x, y, "Continuous", style.BLUE), _steps(board, regions, alpha, beta)],
    )
    board.show(
        [_belief_now(board, belief, (x, y), (low, high), even), _first_trials(board)],
        [discrete, _ignorance(board, risky, safe, imagined, belief)],
    )


def _density(board: Dashboard, title: str, belief: Belief) -> tuple[Cell, Cell]:
    """A curve drawn where the belief is, however narrow. It stops short of an infinite end."""
    below, above = (np.where(shape < 1, 0.05, 0.0001) for shape in posterior_shape(*belief))
    ends = board.table(f"{title}: where it is")
    left = ends.column("From", learn_quantile(ends.column("Left out below", below), *belief))
    right = ends.column("To", learn_quantile(1 - ends.column("Left out above", above), *belief))
    table = board.table(title, 61)
    x = table.column("Chance", left + table.steps("Across", 0, 1) * (right - left))
    return x, table.column("Density", learn_density(x, *belief))


def _belief_now(
    board: Dashboard,
    belief: Belief,
    curve: tuple[Cell, Cell],
    interval: tuple[Cell, Cell],
    even: Cell,
) -> Chart:
    prior = _density(board, "Prior", belief._replace(wins=0, trials=0))
    line = board.table("Break-even chance", 2)
    top = largest(Whole(curve[1]))
    upright = line.column("x", even), line.column("y", line.steps("End", 0, 1) * top)
    low, high = interval
    # The shading is one translucent line that runs up and down between the axis and the curve.
    stripes = board.table("Credible interval", 2 * _STRIPES + 2)
    across = stripes.column("Across", np.arange(stripes.rows) // 2 / _STRIPES)
    up = stripes.column("Up", np.arange(1, stripes.rows + 1) // 2 % 2)
    inside = stripes.column("Chance", np.minimum(low + across * np.maximum(high - low, 0.8), high))
    height = stripes.column("Density", up * np.minimum(learn_density(inside, *belief), top))
    return Chart(
        "What you believe now",
        "The prior and posterior densities, the credible interval, and the chance at which the "
        "gamble breaks even.",
        _CHANCE,
        _DENSITY,
        [
            Series(*prior, "Prior", style.GREY, 1.25),
            Series(*curve, "Posterior", style.BLUE),
            Series(*upright, "Break even", style.CHOSEN, 1.5),
            Series(inside, height, "Interval", style.SKY, width=3.75, opacity=0.55),
        ],
    )


def _steps(board: Dashboard, regions: Cell, alpha: Num, beta: Num) -> Series:
    """Two rows for each region: its left and right edge."""
    table = board.table("Discrete model", 2 * _MOST_REGIONS)
    numbers, sides = np.divmod(np.arange(2, table.rows + 2), 2)
    number, side = table.column("Region", numbers), table.column("Side", sides)
    used = number <= regions
    wins, trials = alpha - 1, alpha + beta - 2  # what would lead here from a uniform prior
    log = table.column(
        "Log weight", region_log_likelihood(np.minimum(number, regions), regions, wins, trials)
    )
    weight = table.column(
        "Weight", np.where(used, np.exp(np.maximum(log - largest(Whole(log)), -700)), 0)
    )
    x = table.column("Chance", np.where(used, (number - 1 + side) / regions, np.nan))
    height = table.column(
        "Probability × regions", np.where(used, 2 * regions * weight / total(Whole(weight)), np.nan)
    )
    return Series(x, height, "Discrete", style.ORANGE)


def _first_trials(board: Dashboard) -> Chart:
    table = board.table("The first two trials", 21)
    chances = np.linspace(0, 1, table.rows)
    x = table.column("Chance", chances)
    histories = {
        "Before": (0, 0),
        "W": (1, 1),
        "L": (0, 1),
        "WW": (2, 2),
        "WL": (1, 2),
        "LL": (0, 2),
    }
    colours = style.GREY, style.BLUE, style.RED, style.BLUE, style.GREEN, style.RED
    series = []
    for (name, (wins, trials)), colour in zip(histories.items(), colours, strict=True):
        y = table.column(name, learn_density(chances, wins, trials))
        series.append(Series(x, y, name, colour, 1.5, dashed=trials < 2))
    about = "The density before any trial, and after each possible first and second one."
    return Chart(
        "Figure 1. Wins (W) and losses (L), from a uniform prior", about, _CHANCE, _DENSITY, series
    )


def _ignorance(board: Dashboard, risky: Cell, safe: Cell, imagined: Cell, belief: Belief) -> Chart:
    wins, trials, a, b = belief
    table = board.table("Expected payoff, at your share of wins", 21)
    n = table.column("Trials", np.arange(table.rows))
    won = table.column("Wins", n * np.where(trials > 0, wins / trials, 0.5))
    incomplete = table.column("Incomplete", risky * learn_mean(won, n, a, b))
    complete = table.column("Complete", learn_ignorant(imagined, won * risky, n))
    return Chart(
        "Two kinds of ignorance, at your share of wins",
        "The payoff that each kind of learner expects, trial by trial. They come together.",
        Axis("Trials", 0, 20),
        Axis("Expected payoff", 0),
        [
            Series(n, incomplete, "Incomplete", style.BLUE),
            Series(n, complete, "Complete", style.RED),
            Series(n, table.column("Sure payoff", safe), "Sure payoff", style.GREY, 1, dashed=True),
        ],
    )
