import numpy as np

from xlbayes.catalog import Domain
from xlbayes.charts.detection import shade, shading
from xlbayes.engine import learn_above, learn_density, learn_ignorant, learn_mean, learn_quantile
from xlbayes.engine.learning import region_log_likelihood
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import largest, total
from xlbayes.lessons.experience.inputs import PAYOFF, RISKY_PAYOFF, SAFE_PAYOFF
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, share
from xlbayes.workbook.dashboard import Dashboard

_SEEN = Domain(0, 10_000, whole=True)
_MOST_REGIONS = 40
_CHANCE, _DENSITY = share("The gamble's chance of a win"), Axis("Density", 0)


@sheet(
    "Learning",
    "What to believe about a gamble after some wins and losses.",
    "Begin with no wins and no losses, and add them one at a time. Then try 30 and 10.",
)
def learning(board: Dashboard) -> None:
    board.heading("Inputs")
    wins, losses = (
        board.input(Field("wins", 3, "Wins", _SEEN)),
        board.input(Field("losses", 1, "Losses", _SEEN)),
    )
    risky, safe = board.input(RISKY_PAYOFF), board.input(SAFE_PAYOFF)
    level = board.input(Field("level", 0.95, "Level of the credible interval", Domain(0.5, 0.999)))
    regions = board.input(
        Field("regions", 10, "Regions of the discrete model", Domain(2, _MOST_REGIONS, whole=True))
    )
    imagined = board.input(Field("max_payoff", 10, "Highest payoff imagined", PAYOFF))
    board.gap()

    board.heading("The chance of a win")
    seen = wins, board.result("Trials", wins + losses, "trials", style.WHOLE)
    mean = board.result("Mean: the next trial's chance", learn_mean(*seen), "posterior_mean")
    low = board.result(
        "Credible interval, from", learn_quantile((1 - level) / 2, *seen), "credible_low"
    )
    high = board.result("… to", learn_quantile((1 + level) / 2, *seen), "credible_high")
    even = np.minimum(safe / risky, 1)
    board.result("P(the gamble beats the sure payoff)", learn_above(even, *seen), "gamble_better")
    board.gap()
    board.heading("The payoff to expect from the gamble")
    board.result("Incomplete ignorance", risky * mean, "incomplete_ignorance")
    board.result(
        "Complete ignorance", learn_ignorant(imagined, wins * risky, seen[1]), "complete_ignorance"
    )
    board.gap()
    board.note(
        "In incomplete ignorance you know the payoffs but not the chance. In complete ignorance "
        "you know neither, and begin from anything between 0 and the highest payoff you imagine.",
        lines=4,
    )

    # The curve is drawn where the belief is, however narrow that becomes.
    ends = board.table("Where the belief is")
    left, right = (ends.column(f"Quantile {q}", learn_quantile(q, *seen)) for q in (0.0001, 0.9999))
    table = board.table("Density", 81)
    x = table.column("Chance", left + table.steps("Across", 0, 1) * (right - left))
    y = table.column("Density", learn_density(x, *seen))
    stripes, across, up = shading(board, "Credible interval")
    inside = stripes.column("Chance", np.minimum(low + across * np.maximum(high - low, 0.8), high))
    interval = shade(
        inside,
        stripes.column("Density", up * learn_density(inside, *seen)),
        "Credible interval",
        style.SKY,
    )
    line = board.table("Break-even chance", 2)
    end = line.steps("End", 0, 1)
    break_even = Series(
        line.column("x", even),
        line.column("y", end * largest(Whole(y))),
        "Break even",
        style.CHOSEN,
        1.5,
    )
    belief = Chart(
        "What you believe now",
        "The posterior density, its credible interval, and the chance at which the gamble breaks "
        "even.",
        _CHANCE,
        _DENSITY,
        [Series(x, y, colour=style.BLUE), break_even, interval],
    )
    discrete = Chart(
        "The discrete model beside the continuous one",
        "A step for each region, which comes closer to the smooth density as regions are added.",
        _CHANCE,
        _DENSITY,
        [Series(x, y, "Continuous", style.BLUE), _steps(board, regions, *seen)],
    )
    board.show(
        [belief, _first_trials(board)], [discrete, _ignorance(board, risky, safe, imagined, *seen)]
    )


def _steps(board: Dashboard, regions: Cell, wins: Num, trials: Num) -> Series:
    """Two rows for each region: its left and right edge."""
    table = board.table("Discrete model", 2 * _MOST_REGIONS)
    number, side = (
        table.column(*pair)
        for pair in zip(("Region", "Side"), np.divmod(np.arange(2, table.rows + 2), 2), strict=True)
    )
    used = number <= regions
    log = table.column(
        "Log likelihood", region_log_likelihood(np.minimum(number, regions), regions, wins, trials)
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
    series = [
        Series(
            x, table.column(name, learn_density(x, *seen)), name, colour, 1.5, dashed=seen[1] < 2
        )
        for (name, seen), colour in zip(histories.items(), colours, strict=True)
    ]
    about = "The density before any trial, and after each possible first and second one."
    return Chart(
        "Figure 1. After one or two wins (W) and losses (L)", about, _CHANCE, _DENSITY, series
    )


def _ignorance(
    board: Dashboard, risky: Cell, safe: Cell, imagined: Cell, wins: Num, trials: Num
) -> Chart:
    table = board.table("Expected payoff, at your share of wins", 21)
    n = table.column("Trials", np.arange(table.rows))
    won = table.column("Wins", n * np.where(trials > 0, wins / trials, 0.5))
    return Chart(
        "Two kinds of ignorance, at your share of wins",
        "The payoff that each kind of learner expects, trial by trial. They come together.",
        Axis("Trials", 0, 20),
        Axis("Expected payoff", 0),
        [
            Series(
                n, table.column("Incomplete", risky * learn_mean(won, n)), "Incomplete", style.BLUE
            ),
            Series(
                n,
                table.column("Complete", learn_ignorant(imagined, won * risky, n)),
                "Complete",
                style.RED,
            ),
            Series(n, table.column("Sure payoff", safe), "Sure payoff", style.GREY, 1, dashed=True),
        ],
    )
