"""Be the Forecaster: does the class think like Bayes, and what does it lose if not?"""

import numpy as np

from xlbayes.errors import listing
from xlbayes.formula.evaluate import Values
from xlbayes.lessons.bayes.forecaster import forecaster
from xlbayes.lessons.bayes.resemblance import CLOSE, RIVALS
from xlbayes.lessons.bayes.towns import TOWNS, Town
from xlbayes.lessons.replication.figures import PROS_CONS_LOSS
from xlbayes.pooling.game import Analysis, Columns, Game
from xlbayes.pooling.replay import Replay
from xlbayes.pooling.slides import Deck, in_front, mean
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series

_NONE = "None"
_MOST_POINTS = 600  # more estimates than this are drawn smaller


class Forecaster(Game):
    name, sheet, answered = "forecaster", forecaster, "answered"
    measures = "bayes_gap", "loss"
    analysis = Analysis(
        "trials", {"stimulus": "bayes_forecast", "signal": "rain", "response": "forecast"}
    )
    sentences = (
        "A gap is the mean distance between a player's estimates and a method's. A player "
        f"resembles the method with the least gap, or {_NONE} if that is above {CLOSE}. A loss is "
        "the utility lost over all ten towns, against forecasting as Bayes does.",
    )

    def results(self, played: Replay) -> Columns:
        gaps = {f"{rival.name}_gap": played[f"{rival.name}_gap"] for rival in RIVALS}
        is_close = np.min([*gaps.values()], axis=0).round(9) <= CLOSE
        return {
            "resembles": np.where(is_close, played.shown("resembles"), _NONE),
            "loss": played["your_loss"],
            **gaps,
            **{f"{rival.name}_loss": played[f"{rival.name}_loss"] for rival in RIVALS[1:]},
        }

    def trials(self, played: Replay) -> Columns:
        return {
            **{name: played.each(name, TOWNS) for name in Town._fields},
            "estimate": played.each("yours", TOWNS),
            "bayes": played.each("bayes", TOWNS),
            "forecast": np.where(played.each("you_say", TOWNS), "rain", "dry"),
            "bayes_forecast": np.where(played.each("bayes_says", TOWNS), "rain", "dry"),
            "loss": played.each("loss", TOWNS),
        }

    def show(self, deck: Deck, results: Columns, trials: Columns) -> None:
        deck.add(
            "Estimates",
            "Do we think like Bayes?",
            [
                f"On average, our estimates were {100 * mean(results['bayes_gap']):.0f} percentage "
                "points from Bayes'.",
                "Look at the chart on the right. If our line is flatter than Bayes', we gave too "
                "little weight to how often it rains at all.",
            ],
            [_estimates(deck, trials), _base_rate(deck, trials)],
        )
        _methods(deck, results)
        _losses(deck, results, trials)


def _means(x: Values, y: Values) -> tuple[Values, list[float]]:
    """The different values of x, and the mean of y at each."""
    levels = np.unique(x)
    return levels, [y[x == level].mean() for level in levels]


def _percent(title: str) -> Axis:
    return Axis(title, 0, 1, 0.2, "0%")


def _estimates(deck: Deck, trials: Columns) -> Chart:
    bayes, estimate = trials["bayes"], trials["estimate"]
    fifths = np.minimum(bayes // 0.2, 4)
    means = deck.data("Means", _means(fifths, bayes)[1], _means(fifths, estimate)[1])
    return Chart(
        "Every estimate, against Bayes'",
        "Each player's ten estimates against the posterior, with the class's mean.",
        _percent("Chance of rain by Bayes' theorem"),
        _percent("Our estimate"),
        in_front(
            [
                Series(*deck.data("Bayes", [0, 1], [0, 1]), "Bayes", style.BEST, 2.5),
                Series(*means, "Our mean", style.NAVY, 2.5, marker="circle", size=7),
            ],
            [deck.crowd(bayes, estimate, style.SKY, 3 if bayes.size > _MOST_POINTS else 5)],
        ),
    )


def _base_rate(deck: Deck, trials: Columns) -> Chart:
    return Chart(
        "Did the base rate move us?",
        "The mean estimate of the class and of Bayes, in the towns with each prior.",
        _percent("Prior: the share of wet days"),
        _percent("Mean estimate"),
        [
            Series(
                *deck.data(name, *_means(trials["prior"], trials[column])),
                name,
                colour,
                2.5,
                marker="circle",
                size=7,
            )
            for name, column, colour in [
                ("Bayes", "bayes", style.BEST),
                ("Our mean", "estimate", style.NAVY),
            ]
        ],
    )


def _methods(deck: Deck, results: Columns) -> None:
    names = {rival.label: rival.header for rival in RIVALS} | {_NONE: _NONE}
    sizes = {label: int(np.sum(results["resembles"] == label)) for label in names}
    colours = {RIVALS[0].label: style.BEST, _NONE: style.GREY}
    most, step = max(sizes.values()), max(sizes.values()) // 5 + 1
    commonest = listing(names[label] for label, size in sizes.items() if size == most)
    chart = Chart(
        "The method nearest to each of us",
        "How many players resemble each method.",
        Axis(""),
        Axis("Players", 0, step * (most // step + 1), step),
        [],
    )
    bars = [(names[label], n, colours.get(label, style.BLUE)) for label, n in sizes.items()]
    deck.add_bars(
        "Resemblance",
        "Whom do we resemble?",
        f"{sizes[RIVALS[0].label]:,} of {len(results['loss']):,} resemble Bayes. Commonest: "
        f"{commonest} ({most:,}). “{_NONE}” means that no method came within "
        f"{100 * CLOSE:.0f} percentage points.",
        chart,
        bars,
    )


def _losses(deck: Deck, results: Columns, trials: Columns) -> None:
    ours = mean(trials["loss"])
    bars = [
        ("We", ours, style.NAVY),
        *(
            (rival.header, mean(results[f"{rival.name}_loss"]) / len(TOWNS), style.BLUE)
            for rival in RIVALS[1:]
        ),
        ("Goodwin's study", float(PROS_CONS_LOSS), style.GREY),
    ]
    chart = Chart(
        "Utility lost in a forecast, by us and by each shortcut",
        "The mean loss of the class and of each shortcut, beside the paper's for pros and cons.",
        Axis(""),
        Axis("Mean loss", 0, number="0.00"),
        [],
    )
    deck.add_bars(
        "Losses",
        "What did it cost us?",
        f"We forecast as Bayes does in {mean(trials['forecast'] == trials['bayes_forecast']):.0%} "
        f"of towns, and lost {ours:.3f} a forecast. Over all cases, Goodwin found that pros and "
        f"cons loses only {PROS_CONS_LOSS}. Our towns were chosen to be hard for the shortcuts.",
        chart,
        bars,
    )
