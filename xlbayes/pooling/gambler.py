"""Be the Gambler: does the class learn like a Bayesian, and does early bad luck put it off?"""

import numpy as np

from xlbayes.formula.evaluate import Values
from xlbayes.lessons.experience.gambler import gambler
from xlbayes.lessons.experience.play import LIVE, TRIAL_AXIS, TRIALS
from xlbayes.pooling.conditions import Condition
from xlbayes.pooling.game import Analysis, Columns, Game
from xlbayes.pooling.replay import Replay
from xlbayes.pooling.slides import Deck, mean
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series

_LEARNERS = [learner for learner in LIVE if learner.rule in ("bayes", "hot-stove")]
_EARLY = 10  # the first trials, in which giving up counts as early
_BLOCK = 5  # trials for each point of a curve
_FIRST_TRIES = {
    "won": ("Won", style.GREEN),
    "lost": ("Lost", style.ORANGE),
    "never": ("Never tried", style.GREY),
}
_SHARE = Axis("Share choosing A", 0, 1, 0.25, "0%")


class Gambler(Game):
    name, sheet, answered = "gambler", gambler, "choices_made"
    measures = ("risky_share",)
    analysis = Analysis(
        "choices",
        {"choice": "choice", "risky": "A", "payoff": "payoff", "trial": "trial"},
        ["gamble"],
    )
    sentences = (
        "A is the gamble, and First try says how a player's first choice of it went. "
        "Stopped early is yes for one whose last try of A paid nothing, and came within the "
        f"first {_EARLY} trials. The learners played on each player's own luck.",
    )

    def results(self, played: Replay) -> Columns:
        chose, paid = _choices(played)
        players, tried = np.arange(len(chose)), chose.any(axis=1)
        first, last = chose.argmax(axis=1), TRIALS - 1 - chose[:, ::-1].argmax(axis=1)
        stopped = tried & (last < _EARLY) & (paid[players, last] == 0)
        return {
            "risky_share": played["your_gambles"] / TRIALS,
            "payoff": played["your_earned"],
            "first_try": np.where(tried, np.where(paid[players, first], "won", "lost"), "never"),
            "stopped_early": np.where(stopped, "yes", "no"),
            "true_chance": played["true_chance"],
            **{f"{each.prefix}_payoff": played[f"{each.prefix}_earned"] for each in _LEARNERS},
        }

    def trials(self, played: Replay) -> Columns:
        chose, paid = _choices(played)
        offers = zip(played["risky_payoff"], played["safe_payoff"], strict=True)
        gambles = [f"{risky:g} or {safe:g}" for risky, safe in offers]
        theirs = {
            f"{each.prefix}_choice": played.workings(each.label, "Gambles") for each in _LEARNERS
        }
        return {
            "gamble": np.broadcast_to(np.array(gambles)[:, None], chose.shape),
            "choice": np.where(chose, "A", "B"),
            "payoff": paid,
            **{name: np.where(choices, "A", "B") for name, choices in theirs.items()},
        }

    def show(self, deck: Deck, results: Columns, trials: Columns) -> None:
        shown = deck.alike or deck.conditions
        pairs = [shown[at : at + 2] for at in range(0, len(shown), 2)]
        for pair, number in zip(pairs, ("", " 2"), strict=False):
            deck.add(
                f"Learning{number}",
                "How often did we take the gamble?",
                [_shares(each, results) for each in pair],
                [_beside_learners(deck, each, trials) for each in pair],
            )
            deck.add(
                f"Early losses{number}",
                "Who stopped after an early loss?",
                [
                    f"These never chose A again, after a loss in the first {_EARLY} trials:",
                    *(_stopped(each, results) for each in pair),
                ],
                [_by_first_try(deck, each, results, trials) for each in pair],
            )
        if len(deck.alike) > 1:
            deck.add(
                "Gambles compared",
                "Did the gamble on offer change what we chose?",
                ["The share of choices that were A.", deck.difference("risky_share", ".0%")],
                [deck.means("risky_share", "Each player's share of A", _SHARE)],
            )


def _choices(played: Replay) -> tuple[Values, Values]:
    """By player and trial, whether the gamble was chosen, and what the choice paid."""
    return played.workings("Your choices", "Chose A") == 1, played.workings("Your choices", "Paid")


def _shares(condition: Condition, results: Columns) -> str:
    def of(name: str) -> float:
        return mean(results[name][condition.members])

    theirs = ", ".join(f"{each.label} {of(f'{each.prefix}_payoff'):,.0f}" for each in _LEARNERS)
    ours = f"we chose A {of('risky_share'):.0%} of the time, and earned {of('payoff'):,.0f}"
    return f"{condition.label}: {ours} ({theirs})."


def _stopped(condition: Condition, results: Columns) -> str:
    def among(first_try: str) -> str:
        stopped = results["stopped_early"][condition.members & (results["first_try"] == first_try)]
        return f"{np.sum(stopped == 'yes'):,} of {len(stopped):,} whose first try {first_try}"

    return f"{condition.label}: {among('lost')}, and {among('won')}."


def _curve(
    deck: Deck, name: str, choices: Values, colour: str, *, is_learner: bool = False
) -> Series:
    shares = (choices == "A").mean(axis=0).reshape(-1, _BLOCK).mean(axis=1)
    data = deck.data(name, np.arange(1, TRIALS + 1).reshape(-1, _BLOCK).mean(axis=1), shares)
    if is_learner:
        return Series(*data, name, colour, 1.75)
    return Series(*data, name, colour, 3, marker="circle", size=6)


def _beside_learners(deck: Deck, condition: Condition, trials: Columns) -> Chart:
    members = condition.members
    learners = [
        _curve(
            deck, each.label, trials[f"{each.prefix}_choice"][members], each.colour, is_learner=True
        )
        for each in _LEARNERS
    ]
    return Chart(
        f"{condition.label} and the learners",
        f"The share of choices that were the gamble, in blocks of {_BLOCK} trials.",
        TRIAL_AXIS,
        _SHARE,
        [*learners, _curve(deck, "We", trials["choice"][members], style.CHOSEN)],
    )


def _by_first_try(deck: Deck, condition: Condition, results: Columns, trials: Columns) -> Chart:
    series = [
        _curve(deck, f"{name} ({len(choices):,})", choices, colour)
        for outcome, (name, colour) in _FIRST_TRIES.items()
        if len(choices := trials["choice"][condition.members & (results["first_try"] == outcome)])
    ]
    return Chart(
        f"{condition.label}, by the first try of A",
        "The share of choices that were the gamble, after a first win and after a first loss.",
        TRIAL_AXIS,
        _SHARE,
        series,
    )
