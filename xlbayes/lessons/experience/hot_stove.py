import random
from typing import NamedTuple

import numpy as np

from xlbayes.engine.learners import believed_chance, tie_margin
from xlbayes.formula.expr import Num
from xlbayes.lessons.experience.inputs import CHANCE, RISKY_PAYOFF, SAFE_PAYOFF
from xlbayes.lessons.lesson import sheet
from xlbayes.lessons.replication.figures import AGENTS, GAMBLES, blocks, learning_curves
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, share
from xlbayes.workbook.dashboard import Dashboard

TRIALS = 60
SEED = 5  # luck under which the two learners part ways at the default inputs
_COLOURS = {
    "bayes": style.BLUE,
    "bayes-sure": style.SKY,
    "thompson": style.GREEN,
    "hot-stove": style.RED,
}


class Play(NamedTuple):
    """One learner's trials."""

    belief: Whole  # what the gamble seems worth before each trial
    share: Whole  # of gambles so far
    gambles: Cell
    earned: Num


@sheet(
    "Hot Stove",
    "A learner who stops trying after bad luck, beside one who allows for it.",
    "Both learners have the same luck. Lower the chance a little at a time, and see who gives up "
    "first.",
)
def hot_stove(board: Dashboard) -> None:
    board.heading("Inputs")
    risky, chance, safe = board.input(RISKY_PAYOFF), board.input(CHANCE), board.input(SAFE_PAYOFF)

    rng = random.Random(SEED)  # its stream never changes
    luck = [(round(rng.random(), 4), rng.random() < 0.5) for _ in range(TRIALS)]
    table = board.table("The stored luck", TRIALS)
    trial, sure = table.column("Trial", np.arange(1, TRIALS + 1)), table.column("Sure payoff", safe)
    draws, coins = table.stack("Wins if below the chance"), table.stack("Gambles at a tie")
    stored = [(draws.add(draw), coins.add(int(coin))) for draw, coin in luck]
    plays = {
        learner: _play(board, learner, stored, risky, chance, safe)
        for learner in ("bayes", "hot-stove")
    }

    board.gap()
    board.heading(f"In {TRIALS} trials")
    names = [f"{who}_{what}" for what in ("gambles", "earned") for who in ("bayes", "hot_stove")]
    totals = [*(play.gambles for play in plays.values()), *(play.earned for play in plays.values())]
    look = style.RESULT.showing("General")
    board.matrix(
        ("bayes", "hot-stove"),
        ["Gambles taken", "Total payoff"],
        lambda row, column, i: board.result_at(row, column, totals[i], look, name=names[i]),
    )
    board.gap()
    board.note(
        "bayes takes the higher posterior mean payoff, and does not know that the sure payoff is "
        "sure. hot-stove tries each once, then takes the higher average so far: once it stops "
        "gambling, nothing can change its mind.",
        lines=4,
    )
    board.heading("Share of gambles in 400 trials (not live)")
    curves = [learning_curves(payoff, odds) for payoff, odds, _ in GAMBLES]
    means = [people for *_, people in GAMBLES] + [
        each[name].mean() for name in _COLOURS for each in curves
    ]
    board.matrix(
        (f"{GAMBLES[0][0]}, chance {GAMBLES[0][1]}", f"{GAMBLES[1][0]}, chance {GAMBLES[1][1]}"),
        ["People, in the paper", *_COLOURS],
        lambda row, column, i: board.put(row, column, means[i], style.DATUM.showing("0.00")),
    )
    board.note(
        f"Computed when the workbook was built, by LEARN_SIMULATE, for {AGENTS:,} learners, seed 0 "
        "and a sure 3. bayes-sure knows that the 3 is sure; thompson draws from its beliefs.",
        lines=4,
    )

    def both(part: str) -> list[Series]:
        return [
            Series(trial, getattr(play, part), name, _COLOURS[name]) for name, play in plays.items()
        ]

    x = Axis("Trial", 0, TRIALS, 10)
    line = Series(trial, sure, "Sure payoff", style.GREY, 1, dashed=True)
    about = "for one Bayesian and one hot-stove learner, trial by trial."
    live = [
        Chart(
            "What the gamble seems worth",
            f"The gamble's estimated payoff {about}",
            x,
            Axis("Payoff", 0),
            [*both("belief"), line],
        ),
        Chart(
            "How often each has gambled",
            f"The share of gambles {about}",
            x,
            share("Share so far"),
            both("share"),
        ),
    ]
    board.show(live, [_many(board, *gamble) for gamble in GAMBLES])


def _play(
    board: Dashboard,
    learner: str,
    luck: list[tuple[Cell, Cell]],
    risky: Cell,
    chance: Cell,
    safe: Cell,
) -> Play:
    table = board.table(f"The {learner} learner", TRIALS)
    headers = [
        "Gamble seems worth",
        "Sure seems worth",
        "Gambles",
        "Gambles so far",
        "Wins so far",
        "Share so far",
    ]
    beliefs, safe_beliefs, choices, gambles_so_far, wins_so_far, shares = map(table.stack, headers)
    gambles: Num = 0
    wins: Num = 0
    for done, (draw, coin) in enumerate(luck):
        if learner == "hot-stove" and done < 2:  # it tries each once, in the coin's order
            beliefs.add(np.nan)
            safe_beliefs.add(np.nan)
            choice = choices.add(1 - gambles if done else coin)
        else:
            lead = beliefs.add(risky * believed_chance(learner, wins, gambles))
            lead = lead - safe_beliefs.add(
                safe * believed_chance(learner, done - gambles, done - gambles)
            )
            choice = choices.add(
                np.where(abs(lead) <= tie_margin(risky, safe), coin, np.where(lead > 0, 1, 0))
            )
        gambles, wins = (
            gambles_so_far.add(gambles + choice),
            wins_so_far.add(wins + np.where(draw < chance, choice, 0)),
        )
        shares.add(gambles / (done + 1))
    return Play(beliefs.whole, shares.whole, gambles, wins * risky + (TRIALS - gambles) * safe)


def _many(board: Dashboard, payoff: float, chance: float, people: float) -> Chart:
    table = board.table(f"Simulated: {payoff} with a chance of {chance}", 40)
    x = table.column("Trial", blocks(np.arange(1.0, 401)))
    series = [
        Series(x, table.column(name, blocks(curve)), name, _COLOURS[name], 1.75)
        for name, curve in learning_curves(payoff, chance).items()
    ]
    return Chart(
        f"{payoff} with a chance of {chance}, or a sure 3 (not live)",
        "The share of four kinds of learner who gamble, in blocks of ten trials, and people's "
        "overall share.",
        Axis("Trial", 0, 400, 100),
        share("Share who gamble"),
        [
            *series,
            Series(x, table.column("People", people), "People", style.CHOSEN, 1.25, dashed=True),
        ],
    )
