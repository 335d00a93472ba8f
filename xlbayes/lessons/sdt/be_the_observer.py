"""The student judges noisy readings, and is then compared with the ideal observer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlbayes.charts.detection import mark, roc_chart, roc_curve
from xlbayes.engine import eu_criterion, sdt_criterion, sdt_cut, sdt_dprime, sdt_rate
from xlbayes.engine.observer import has_best_criterion
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.sheet import (
    charted,
    count_of,
    first_of,
    index,
    is_number,
    join,
    rounded,
    total,
    trimmed,
)
from xlbayes.formula.special import normal_density
from xlbayes.lessons.lesson import SEED, sheet
from xlbayes.lessons.sdt.inputs import ANSWERS, DPRIME, PRIOR, Names, name_inputs, payoff_inputs
from xlbayes.lessons.sdt.observer_game import OUTCOMES, TRIALS, Game, play
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Axis, Chart, Series, points
from xlbayes.workbook.dashboard import STAGE, Dashboard, Workings
from xlbayes.workbook.diagrams import header, spans

_DOWN = 10  # trials in each block of the form
_WIDTHS = 1, 3, 3, 5  # of a trial's number, reading, answer and outcome
_BLOCK = STAGE.columns * _DOWN // TRIALS


@sheet(
    "Be the Observer",
    f"Judge {TRIALS} noisy readings yourself, and see how you compare with the ideal observer.",
    "Earn all you can: answer yes (y) or no (n) beside each reading. To play again, delete your "
    "answers and change the seed.",
    "Reading = noise, or d′ + noise          Your d′ = z(H) − z(F)",
)
def be_the_observer(board: Dashboard) -> None:
    board.heading("The game")
    names = name_inputs(board)
    dprime = board.input(replace(DPRIME, default=1.5))
    prior = board.input(PRIOR, names.prior)
    payoffs = payoff_inputs(board, (10, -20, -5, 5))  # misses so dear that a midway cut loses
    seed = board.input(SEED)

    responses = [_response(board, trial) for trial in range(1, TRIALS + 1)]
    game = play(board, responses, seed, dprime, prior, payoffs)
    _form(board, game, responses)
    progress = board.long_step("progress", _progress(game, names, dprime))
    look = replace(style.VERDICT, wrap=False, shrink=True)
    board.result_at(STAGE.row, STAGE.column, progress, look, STAGE.columns)

    board.gap()
    (your_fa, your_hit), (ideal_fa, ideal_hit) = _results(board, game, names)
    best = has_best_criterion(dprime, prior, *payoffs) & (game.pending == "")
    cut = IF(best, sdt_cut(dprime, eu_criterion(dprime, prior, *payoffs)), np.nan)
    on_roc = [
        Series(*roc_curve(board, dprime), colour=style.HIT),
        mark(board, "Ideal", charted(ideal_fa), charted(ideal_hit), style.BEST, "diamond"),
        mark(board, "You", charted(your_fa), charted(your_hit), style.CHOSEN),
    ]
    used = _DOWN + 2
    board.show(
        [_readings_chart(board, game, names, dprime, cut), roc_chart(board, on_roc)],
        widths=[28, 20],
        within=STAGE._replace(row=STAGE.row + used, rows=STAGE.rows - used),
    )


def _places(trial: int) -> tuple[int, list[tuple[int, int]]]:
    """A trial's row in the form, and the first column and the width of each of its parts."""
    block, line = divmod(trial - 1, _DOWN)
    box = STAGE._replace(column=STAGE.column + block * _BLOCK)
    return STAGE.row + 2 + line, list(spans(box, _WIDTHS))


def _response(board: Dashboard, trial: int) -> Cell:
    row, (_, _, (column, across), _) = _places(trial)
    field = Field(f"response_{trial}", choices=("yes", "no", "y", "n"))
    return board.entry(row, column, field, across)


def _form(board: Dashboard, game: Game, responses: Sequence[Cell]) -> None:
    """Everything around the answer cells."""
    for first in range(1, TRIALS, _DOWN):
        row, ((column, _), *_) = _places(first)
        titles = "", "Reading", "Answer", "Outcome"
        header(board, STAGE._replace(column=column), row - 1, _WIDTHS, titles)
    small = replace(style.DATUM, size=9, colour=style.GREY, number="General")
    for trial, response in enumerate(responses, 1):
        row, (number, reading, _, outcome) = _places(trial)
        board.put(row, number[0], trial, replace(small, edges=""))
        value = index(Whole(game.reading), trial)
        board.result_at(row, reading[0], value, style.RESULT.showing("0.00"), reading[1])
        unclear = (index(Whole(game.said_yes), trial) == "") & (trimmed(response) != "")
        words = IF(unclear, "yes or no?", index(Whole(game.judges[0].outcome), trial))
        board.result_at(row, outcome[0], words, replace(small, colour=style.INK), outcome[1])


def _progress(game: Game, names: Names, dprime: Cell) -> Num:
    question = join(
        game.answered, f" of {TRIALS} judged. Reading ", game.next_trial, ": ", names.signal,
        ", yes or no?     On average ", names.signal, " reads ", rounded(dprime, 2), " and ",
        names.noise, " reads 0, each give or take 1.",
    )  # fmt: skip
    return IF(game.pending == "", f"All {TRIALS} judged. Your results are on the left.", question)


def _results(board: Dashboard, game: Game, names: Names) -> list[tuple[Cell, Cell]]:
    """The student's matrix, and both observers' measures. Returns their points in ROC space."""
    you, ideal = game.judges
    outcomes = list(OUTCOMES.items())

    def tally(row: int, column: int, at: int) -> Cell:
        outcome, name = outcomes[at]
        look = style.RESULT.tinted(style.OUTCOMES[at]).showing(style.WHOLE)
        count = count_of(Whole(you.outcome), outcome)
        return board.result_at(row, column, count, look, 1, f"your_{name}", game.pending)

    board.heading(f"Your results, once all {TRIALS} are judged")
    yours = board.matrix(ANSWERS, names.states, tally)
    ideals = [
        board.step(
            f"ideal_{name}", IF(game.pending == "", count_of(Whole(ideal.outcome), outcome), "")
        )
        for outcome, name in outcomes
    ]
    totals = [
        board.step(name, IF(game.pending == "", yes + no, ""))
        for name, (yes, no) in (("signal_trials", yours[:2]), ("noise_trials", yours[2:]))
    ]
    no_rates = board.advice(
        "no_rates",
        [
            (game.pending != "", game.pending),
            (totals[0] == 0, join("all ", names.noise)),
            (totals[1] == 0, join("all ", names.signal)),
        ],
    )

    def pair(
        label: str, name: str, values: Sequence[Num], unless: Cell, number: str = "0.00"
    ) -> list[Cell]:
        board.put(board.row, 2, label)
        look = style.RESULT.showing(number)
        cells = [
            board.result_at(board.row, column, value, look, 1, f"{judge.name}_{name}", unless)
            for column, (judge, value) in enumerate(zip(game.judges, values, strict=True), 3)
        ]
        board.row += 1
        return cells

    def rates(label: str, name: str, at: int, trials: Cell) -> list[Cell]:
        return pair(label, name, [sdt_rate(each[at], trials) for each in (yours, ideals)], no_rates)

    board.gap()
    for column, title in enumerate(("You", "Ideal observer"), 3):
        board.put(board.row, column, title, style.SHORT_HEADER)
    board.gap()
    hit_rates = rates("Hit rate H, corrected", "hit_rate", 0, totals[0])
    fa_rates = rates("False-alarm rate F, corrected", "fa_rate", 2, totals[1])
    pair("Sensitivity d′", "dprime", list(map(sdt_dprime, hit_rates, fa_rates)), no_rates)
    pair("Criterion c", "criterion", list(map(sdt_criterion, hit_rates, fa_rates)), no_rates)
    earnings = [total(Whole(judge.payoff)) for judge in game.judges]
    earned = pair("Total payoff", "payoff", earnings, game.pending, "General")
    board.sentence(board.long_step("verdict", _verdict(game, *earned)), lines=2)
    board.note(
        "The ideal observer sees the same readings, and gives the answer that pays more on "
        "average. The correction adds 0.5 to each count.",
    )
    return list(zip(fa_rates, hit_rates, strict=True))


def _verdict(game: Game, yours: Cell, ideal: Cell) -> Num:
    lead = rounded(yours - ideal, 6)
    return first_of(
        (game.pending != "", ""),
        (lead < 0, join("The ideal observer earned ", abs(lead), " more on the same readings.")),
        (lead > 0, join("You earned ", lead, " more than the ideal observer. That is luck: "
                        "in the long run no rule beats it.")),
        otherwise="You earned as much as the ideal observer.",
    )  # fmt: skip


def _readings_chart(board: Dashboard, game: Game, names: Names, dprime: Cell, cut: Num) -> Chart:
    """What to expect, with the reading to judge next; afterwards, where the answers fell."""
    curves = board.table("What to expect", 57)
    offset = curves.steps("From the mean", -3.5, 3.5)
    height = curves.column("Density", normal_density(offset))
    series = [
        Series(offset, height, names.noise, style.REJECTION),
        Series(curves.column("Signal", dprime + offset), height, names.signal, style.HIT),
    ]

    answers = board.table("Your answers", TRIALS)
    trial = answers.steps("Trial", 1, TRIALS)
    series += [
        _answered(answers, game, trial, 1, "Your yes", 0.47, style.CHOSEN),
        _answered(answers, game, trial, 0, "Your no", 0.43, style.GREY),
    ]

    line = board.table("Next reading, then the ideal cut", 2)
    waiting = game.pending != ""
    x = line.column("x", IF(waiting, index(Whole(game.reading), game.next_trial), cut))
    upright = line.column("Height", IF(is_number(x), line.steps("End", 0, 0.5), np.nan))
    name = line.stack("Name").put(IF(waiting, "Next reading", "Ideal cut"))
    return Chart(
        "The readings to expect, and your answers",
        "Bell curves of the readings from noise and from a signal, under the answers given so far.",
        Axis("Reading", -4, 6, 1),
        Axis("Density", 0, 0.5, 0.1, "0.0"),
        [*series, Series(x, upright, name, style.BEST)],
    )


def _answered(
    table: Workings, game: Game, trial: Cell, answer: int, name: str, level: float, colour: str
) -> Series:
    """A row of markers, at the readings that were given one answer."""
    given = index(Whole(game.said_yes), trial) == answer
    x = table.column(name, index(Whole(game.reading), trial))
    y = table.column("Shown at", IF(given, level, np.nan))
    return points(x, y, name, colour, "circle" if answer else "square", 5)
