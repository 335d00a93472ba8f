import numpy as np

from xlbayes.engine.learners import LEARNING_RATE, USUAL_LEARNING_RATE
from xlbayes.formula.pseudorandom import uniform
from xlbayes.lessons.experience.inputs import CHANCE, LUCK, RISKY_PAYOFF, SAFE_PAYOFF
from xlbayes.lessons.experience.play import LEARNERS, LIVE, TRIALS, Game, Play, described, totals
from xlbayes.lessons.lesson import sheet
from xlbayes.lessons.replication.figures import AGENTS, GAMBLES, blocks, learning_curves
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.chart import Axis, Chart, Series
from xlbayes.workbook.dashboard import Dashboard

_RATE = Field("learning_rate", USUAL_LEARNING_RATE, "The recency learner's rate", LEARNING_RATE)


@sheet(
    "Hot Stove",
    "A learner who stops trying after bad luck, beside one who allows for it.",
    "The learners have the same luck, and each takes the option whose line is higher. Change the "
    "seed, and see who gives up on a gamble that is worth more.",
    "Seems worth = payoff × (wins + 1) / (tries + 2) to the Bayesian, "
    "payoff × wins / tries to the hot-stove learner",
)
def hot_stove(board: Dashboard) -> None:
    board.heading("Inputs")
    risky, chance, safe, seed = map(board.input, [RISKY_PAYOFF, CHANCE, SAFE_PAYOFF, LUCK])
    rate = board.input(_RATE)
    board.gap()
    board.heading(f"In {TRIALS} trials")
    board.result("The gamble's true worth, a trial", risky * chance, "gamble_worth", "General")
    luck = [(uniform(seed, trial), uniform(seed, trial, 1)) for trial in range(1, TRIALS + 1)]
    game = Game(board, (risky, safe), chance, luck)
    plays = [Play(game, learner, rate=rate) for learner in LIVE]
    totals(plays, "Gambles")
    board.note(f"{described(LIVE)} A belief changes only when its option is tried.", lines=5)
    _simulated_shares(board)
    board.show(
        [
            play.beliefs(f"{each.label}'s beliefs", "Gamble", "Sure", each.colour)
            for play, each in zip(plays, LIVE, strict=True)
        ],
        [_simulated_chart(board, *gamble) for gamble in GAMBLES],
    )


def _simulated_shares(board: Dashboard) -> None:
    board.heading("Share of gambles in 400 trials (not live)")
    curves = [learning_curves(payoff, chance) for payoff, chance, _ in GAMBLES]
    means = [people for *_, people in GAMBLES] + [
        each[learner.rule].mean() for learner in LEARNERS for each in curves
    ]
    first, second = (f"{payoff} at {chance:.0%}" for payoff, chance, _ in GAMBLES)
    board.matrix(
        (first, second),
        ["People, in the paper", *(learner.label for learner in LEARNERS)],
        lambda row, column, i: board.put(row, column, means[i], style.DATUM.showing("0.00")),
    )
    board.note(
        f"{described([learner for learner in LEARNERS if learner not in LIVE])} Simulated when the "
        f"workbook was built, by LEARN_SIMULATE, for {AGENTS:,} learners, seed 0, a sure 3 and a "
        f"rate of {USUAL_LEARNING_RATE}.",
        lines=4,
    )


def _simulated_chart(board: Dashboard, payoff: float, chance: float, people: float) -> Chart:
    table = board.table(f"Simulated: {payoff} with a chance of {chance}", 40)
    x = table.column("Trial", blocks(np.arange(1.0, 401)))
    curves = learning_curves(payoff, chance)
    series = [
        Series(x, table.column(label, blocks(curves[rule])), label, colour, 1.75)
        for rule, label, colour, *_ in LEARNERS
    ]
    return Chart(
        f"{payoff} with a chance of {chance}, or a sure 3 (not live)",
        "The share of each kind of learner who gamble, in blocks of ten trials, and people's "
        "overall share.",
        Axis("Trial", 0, 400, 100),
        Axis("Share who gamble", 0, 1, 0.25, "0%"),
        [*series, Series(x, table.column("People", people), "People", style.CHOSEN, 1)],
    )
