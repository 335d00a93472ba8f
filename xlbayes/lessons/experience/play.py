"""A gamble against a sure payoff, played trial by trial in a sheet's workings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xlbayes.engine.learners import (
    UNTRIED_CHANCE,
    believed_chance,
    is_trying_each,
    recency_update,
    takes_gamble,
    tries_gamble,
)
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.sheet import total
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, points
from xlbayes.workbook.dashboard import Dashboard, Unless

TRIALS = 60
TRIAL_AXIS = Axis("Trial", 0, TRIALS, 10)


class Learner(NamedTuple):
    """One of the engine's learners, as the sheets present it."""

    rule: str  # LEARN_SIMULATE's word for it
    label: str
    colour: str
    about: str
    prefix: str = ""  # of its named results; a learner with one plays live


LEARNERS = [
    Learner(
        "bayes",
        "Bayesian",
        style.BLUE,
        "knows both payoffs but neither chance, so an untried option seems worth half its payoff",
        "bayes",
    ),
    Learner("bayes-sure", "Informed Bayesian", style.SKY, "knows that the sure payoff is sure"),
    Learner("thompson", "Belief sampler", style.GREEN, "acts on a random draw from its beliefs"),
    Learner(
        "hot-stove",
        "Hot-stove learner",
        style.RED,
        "tries each option once, then takes the higher average so far",
        "hot_stove",
    ),
    Learner(
        "recency",
        "Recency learner",
        "7B3294",  # purple, since the charts use every other colour
        "starts like the Bayesian, then moves part of the way to each new payoff",
        "recency",
    ),
]
LIVE = [learner for learner in LEARNERS if learner.prefix]


def described(learners: Sequence[Learner]) -> str:
    """A sentence on each learner."""
    return " ".join(f"{learner.label}: {learner.about}." for learner in learners)


class Game:
    """The payoffs and the luck that all players share.

    Until `shown` holds they are #N/A, and so is all that follows from them.
    """

    def __init__(
        self,
        board: Dashboard,
        payoffs: tuple[Cell, Cell],
        chance: Num,
        luck: Sequence[tuple[Num, Num]],
        shown: Num = True,
    ) -> None:
        """`luck` has two uniform draws for each trial: for the gamble, and for the coin."""
        self.board, self.payoffs = board, payoffs

        def hidden(value: Num) -> Num:
            return value if shown is True else IF(shown, value, np.nan)

        table = board.table("The game")
        self.risky = table.column("A win pays", hidden(payoffs[0]))
        self.safe = table.column("The other pays", hidden(payoffs[1]))
        self.chance = table.column("Chance", hidden(chance))
        table = board.table("The luck", TRIALS)
        self.trial = table.column("Trial", np.arange(1, TRIALS + 1))
        wins, coins = table.stack("Gamble would win"), table.stack("Gambles at a tie")
        self.wins = [wins.add(IF(draw < self.chance, 1, 0)) for draw, _ in luck]
        self.coins = [coins.add(hidden(IF(draw < 0.5, 1, 0))) for _, draw in luck]
        table = board.table("True worth, and the top of the scale", 2)
        ends = table.steps("Trial", 0, TRIALS)
        worth = table.column("Worth", self.risky * self.chance)
        top = table.column("Top", np.maximum(*payoffs))
        self.frame = [
            Series(ends, worth, "True worth", style.BEST, 1),
            Series(ends, top, width=0),
        ]


class Play:
    """One player's trials, which follow the learner's rule. `rate` is the recency learner's.

    If `choices` are given (1 for the gamble, 0 for the sure payoff), only the beliefs follow it.
    """

    def __init__(
        self, game: Game, learner: Learner, choices: Sequence[Cell] = (), rate: Num = None
    ) -> None:
        self.game, self.learner = game, learner
        self._worth = game.risky * UNTRIED_CHANCE, game.safe * UNTRIED_CHANCE
        table = game.board.table(learner.label, TRIALS)
        self._risky_worth = table.stack("Gamble seems worth")
        self._safe_worth = table.stack("Other seems worth")
        chosen, gambles_so_far, wins_so_far, paid = map(
            table.stack, ["Gambles", "Gambles so far", "Wins so far", "Gamble paid"]
        )
        self.gambles: Num = 0
        self.wins: Num = 0
        for trial, win in enumerate(game.wins):
            own_choice = self._weigh(trial)
            choice = chosen.add(choices[trial] if choices else IF(own_choice, 1, 0))
            self.gambles = gambles_so_far.add(self.gambles + choice)
            self.wins = wins_so_far.add(self.wins + choice * win)
            paid.add(IF(choice == 1, win * game.risky, np.nan))
            if learner.rule == "recency":
                risky, safe = self._worth
                self._worth = (
                    recency_update(risky, win * game.risky, rate * choice),
                    recency_update(safe, game.safe, rate * (1 - choice)),
                )
        self.choices: Whole = chosen.whole
        self.gambles_so_far: Whole = gambles_so_far.whole
        self._paid = paid.whole

    def _weigh(self, trial: int) -> Num:
        """Write down what each option seems worth, and say whether the learner would gamble."""
        game, rule = self.game, self.learner.rule
        coin = game.coins[trial] == 1
        if is_trying_each(rule, trial):
            self._risky_worth.add(np.nan)
            self._safe_worth.add(np.nan)
            return tries_gamble(trial, self.gambles, lambda: coin)
        if rule == "recency":
            risky, safe = self._worth
        else:
            others = trial - self.gambles
            risky = game.risky * believed_chance(rule, self.wins, self.gambles)
            safe = game.safe * believed_chance(rule, others, others)
        risky, safe = self._worth = self._risky_worth.add(risky), self._safe_worth.add(safe)
        return takes_gamble(risky - safe, game.risky, game.safe, coin)

    def beliefs(self, title: str, gamble: str, other: str, colour: str) -> Chart:
        """What each option seems worth before each trial, under the names given."""
        trial = self.game.trial
        return Chart(
            title,
            "What each option seems worth before each trial, what the gamble paid when it was "
            "taken, and what it is truly worth.",
            TRIAL_AXIS,
            Axis("Payoff", 0),
            [
                Series(trial, self._risky_worth.whole, gamble, colour),
                Series(trial, self._safe_worth.whole, other, style.GREY),
                points(trial, self._paid, f"{gamble} paid", style.ORANGE, size=4),
                *self.game.frame,
            ],
        )


def totals(plays: Sequence[Play], gambles_header: str, unless: Cell | Unless = ()) -> None:
    """A row of results for each player: how often they gambled, and what they earned."""
    board, (risky, safe) = plays[0].game.board, plays[0].game.payoffs
    results = []
    for play in plays:
        prefix, gambles = play.learner.prefix, total(play.choices)
        winnings = board.step(f"{prefix}_winnings", play.wins * risky)
        earned = winnings + (TRIALS - gambles) * safe
        results += [(f"{prefix}_gambles", gambles), (f"{prefix}_earned", earned)]

    def place(row: int, column: int, index: int) -> Cell:
        name, value = results[index]
        look = style.RESULT.showing("General")
        return board.result_at(row, column, value, look, name=name, unless=unless)

    board.matrix((gambles_header, "Total payoff"), [play.learner.label for play in plays], place)
