"""Be the Observer: how sensitive is the class, and does it heed the payoffs?"""

from dataclasses import replace

import numpy as np

from xlbayes.charts.detection import diagonal, roc_chart, roc_curve
from xlbayes.engine import eu_criterion, sdt_cut, sdt_fa, sdt_hit
from xlbayes.engine.observer import has_best_criterion
from xlbayes.formula.evaluate import Values
from xlbayes.formula.expr import IF
from xlbayes.formula.sheet import numbers
from xlbayes.lessons.sdt import inputs
from xlbayes.lessons.sdt.be_the_observer import be_the_observer
from xlbayes.lessons.sdt.observer_game import OUTCOMES
from xlbayes.pooling.game import Analysis, Columns, Game
from xlbayes.pooling.replay import Replay
from xlbayes.pooling.slides import Deck, in_front, mean, signed
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series, points

_PLAYERS_RESULTS = *OUTCOMES.values(), "hit_rate", "fa_rate", "dprime", "criterion", "payoff"
_CRITERION_QUESTION = "Did we draw the line where it pays?"
_BAND = 0.5  # readings are rounded to this, for the share of yes
_FEWEST = 5  # readings in a band that is drawn


class Observer(Game):
    name, sheet, answered = "observer", be_the_observer, "answered"
    measures = "dprime", "criterion", "hit_rate", "fa_rate"
    analysis = Analysis(
        "trials", {"stimulus": "stimulus", "signal": "signal", "response": "response", "yes": "yes"}
    )
    sentences = (
        "Rates have 0.5 added to each count. The ideal observer judged the same readings as each "
        "player. The best criterion pays most in the long run, at the game's own d′.",
    )

    def results(self, played: Replay) -> Columns:
        names = "dprime", "prior", *(f"payoff_{outcome}" for outcome in inputs.OUTCOMES)
        given = [played.cells[name] for name in names]
        best = IF(has_best_criterion(*given), eu_criterion(*given), np.nan)
        return {
            **{name: played[f"your_{name}"] for name in _PLAYERS_RESULTS},
            **{name: played[f"your_{name}"].astype(int) for name in OUTCOMES.values()},
            "best_criterion": numbers(played.of(best))[:, 0],
            **{name: played[name] for name in ("ideal_dprime", "ideal_criterion", "ideal_payoff")},
        }

    def trials(self, played: Replay) -> Columns:
        return {
            "reading": played.workings("The trials", "Reading"),
            "stimulus": np.where(played.workings("The trials", "Was a signal"), "signal", "noise"),
            "response": np.where(played.workings("The trials", "You said yes"), "yes", "no"),
            "payoff": played.workings("The trials", "Your payoff"),
        }

    def show(self, deck: Deck, results: Columns, trials: Columns) -> None:
        own, ideal = results["payoff"], results["ideal_payoff"]
        deck.add(
            "Sensitivity",
            "How near did we come to the ideal observer?",
            [
                f"Our mean d′ was {signed(mean(results['dprime']))}. On the same readings, the "
                f"ideal observer's was {signed(mean(results['ideal_dprime']))}.",
                f"We earned {signed(mean(own), ',.0f')} on average, and it earned "
                f"{signed(mean(ideal), ',.0f')}.",
                f"{np.sum(own > ideal):,} of {len(own):,} beat it, which takes luck.",
            ],
            [_roc(deck, results), _earnings(deck, results)],
        )
        if deck.alike:
            means = "\n".join(
                f"{each.name}: {signed(mean(results['criterion'][each.members]))} "
                f"(best {signed(mean(results['best_criterion'][each.members]))})"
                for each in deck.alike
            )
            deck.add(
                "Criterion",
                _CRITERION_QUESTION,
                [
                    "A lower criterion means more yeses. Our means:",
                    means,
                    deck.difference("criterion"),
                ],
                [_criteria(deck, results), _yeses(deck, results, trials)],
            )
        else:
            answer = "Each of us had other inputs, and so another best criterion."
            deck.add("Criterion", _CRITERION_QUESTION, [answer], [_own_criteria(deck, results)])


def _best(deck: Deck, results: Columns) -> tuple[Values, Values]:
    """Each condition's d′ and best criterion."""
    firsts = [each.members.argmax() for each in deck.alike]
    return results["game_dprime"][firsts], results["best_criterion"][firsts]


def _players(deck: Deck, x: Values, y: Values) -> list[Series]:
    return [
        deck.crowd(x[each.members], y[each.members], deck.colour(each)) for each in deck.conditions
    ]


def _named(name: str, series: list[Series]) -> list[Series]:
    """Series that look alike share one entry in the legend."""
    return [replace(each, name="" if at else name) for at, each in enumerate(series)]


def _roc(deck: Deck, results: Columns) -> Chart:
    dprimes, criteria = _best(deck, results)
    drawn = np.unique(dprimes if deck.alike else np.median(results["game_dprime"])).tolist()
    curves = [
        Series(*roc_curve(deck.board, deck.board.step(None, dprime)), "", style.BEST)
        for dprime in drawn
    ]
    players = _players(deck, results["fa_rate"], results["hit_rate"])
    best = [
        points(
            *deck.data("Best", sdt_fa(dprime, criterion), sdt_hit(dprime, criterion)),
            "",
            style.CHOSEN,
            "diamond",
            11,
        )
        for dprime, criterion in zip(dprimes, criteria, strict=True)
        if not np.isnan(criterion)
    ]
    chart = roc_chart(deck.board, [], "Each of us in ROC space")
    chance = replace(chart.series[0], name="")
    front = [*_named("Best", best), *_named("Ideal", curves)]
    return replace(chart, series=in_front(front, [chance, *players]))


def _earnings(deck: Deck, results: Columns) -> Chart:
    both = results["ideal_payoff"], results["payoff"]
    players = _players(deck, *both)
    return Chart(
        "What each of us earned",
        "Each player's payoff against the ideal observer's on the same readings.",
        Axis("The ideal observer's payoff"),
        Axis("The player's payoff"),
        [diagonal(deck.board, "Equal", both[0].min(), both[0].max()), *players],
    )


def _criteria(deck: Deck, results: Columns) -> Chart:
    chart = deck.means("criterion", "Our criteria, and the best", Axis("Criterion c", number="0.0"))
    best = [
        Series(*deck.data("Best", [x - 0.4, x + 0.4], [c, c]), "", style.BEST, 3)
        for x, c in enumerate(_best(deck, results)[1], 1)
    ]
    return replace(chart, series=[*_named("Best", best), *chart.series])


def _own_criteria(deck: Deck, results: Columns) -> Chart:
    players = _players(deck, results["best_criterion"], results["criterion"])
    return Chart(
        "Our criteria, and the best",
        "Each player's criterion against the best one for their own inputs.",
        Axis("The best criterion"),
        Axis("The player's criterion"),
        [diagonal(deck.board, "Equal", -2, 2), *players],
    )


def _yeses(deck: Deck, results: Columns, trials: Columns) -> Chart:
    series = []
    for each, dprime, criterion in zip(deck.alike, *_best(deck, results), strict=True):
        bands = np.round(trials["reading"][each.members] / _BAND) * _BAND
        yes, colour = trials["response"][each.members] == "yes", deck.colour(each)
        x, sizes = np.unique(bands, return_counts=True)
        y = [
            yes[bands == at].mean() if n >= _FEWEST else np.nan
            for at, n in zip(x, sizes, strict=True)
        ]
        series.append(Series(*deck.data(each.name, x, y), "", colour, marker="circle", size=5))
        if not np.isnan(criterion):
            cut = deck.data("Best cut", [sdt_cut(dprime, criterion)] * 2, [0, 1])
            series.append(Series(*cut, colour=colour, width=1.5, dashed=True))
    return Chart(
        "Our yeses, and the best cut",
        "The share of yes answers at each reading, and the reading above which yes pays more.",
        Axis("Reading"),
        Axis("Share of yes", 0, 1, 0.25, "0%"),
        series,
    )
