from dataclasses import replace

import numpy as np

from xlbayes.engine import learn_mean, learn_quantile
from xlbayes.engine.learners import tie_margin
from xlbayes.engine.learning import break_even_chance
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.pseudorandom import uniform
from xlbayes.formula.sheet import (
    first_of,
    how_many,
    index,
    is_number,
    join,
    lower_case,
    rounded,
    total,
    trimmed,
)
from xlbayes.lessons.experience.inputs import LUCK, RISKY_PAYOFF, SAFE_PAYOFF
from xlbayes.lessons.experience.play import (
    LIVE,
    TRIAL_AXIS,
    TRIALS,
    Game,
    Learner,
    Play,
    described,
    totals,
)
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Axis, Chart, Series
from xlbayes.workbook.dashboard import STAGE, Dashboard

_YOU = Learner("bayes", "You", style.CHOSEN, "", "your")
_RIVALS = [learner for learner in LIVE if learner.rule != "recency"]  # which would need a rate
# Hot Stove's workings show the draws of streams 0 and 1, so this sheet's luck comes from others.
_WINS, _COINS, _CHANCE = 2, 3, 4
_ROWS, _BLOCK = 20, 8  # choices down a block, and a block's columns
_GRID = STAGE._replace(columns=TRIALS // _ROWS * _BLOCK)
_FIRST_ROW = _GRID.row + 3


@sheet(
    "Be the Gambler",
    "Choose 60 times yourself, and then compare yourself with the learners.",
    "Earn as much as you can. Each option pays its amount or nothing, with a fixed chance that you "
    "are not told. You see only what your own choice pays.",
    "What an option seems worth = its payoff × (wins + 1) / (tries + 2)",
)
def gambler(board: Dashboard) -> None:
    board.heading("Inputs")
    risky = board.input(replace(RISKY_PAYOFF, label="What A can pay"))
    safe = board.input(replace(SAFE_PAYOFF, label="What B can pay"))
    seed = board.input(LUCK)
    board.gap()

    # No cell holds the chance or a draw before the end: each payoff works them out for itself.
    chance = _chance(risky, safe, seed)
    luck = [(uniform(seed, n, _WINS), uniform(seed, n, _COINS)) for n in range(1, TRIALS + 1)]
    board.heading("So far")
    choices, paid, made = _choose(board, [IF(draw < chance, risky, 0) for draw, _ in luck], safe)
    waiting = board.advice("waiting", [(made < TRIALS, "at the end")])
    game = Game(board, (risky, safe), chance, luck, shown=made == TRIALS)
    you = Play(game, _YOU, choices)
    plays = [you, *(Play(game, learner) for learner in _RIVALS)]

    board.gap()
    board.heading("You and the learners, on the same luck")
    totals(plays, "Chose A", waiting)
    board.gap()
    _beliefs(board, you, waiting)
    _progress(board, game, paid, made)
    board.gap()
    board.note(f"To play again, delete your choices and change the seed. {described(_RIVALS)}", 4)
    board.show(
        [you.beliefs("At the end: what each seemed worth, to a Bayesian", "A", "B", style.BLUE)],
        [_choices(plays)],
        within=STAGE._replace(
            column=_GRID.column + _GRID.columns, columns=STAGE.columns - _GRID.columns
        ),
    )


def _chance(risky: Cell, safe: Cell, seed: Cell) -> Num:
    """Within 30% of the chance that breaks even, so that either option may be the better."""
    near = break_even_chance(risky, safe) * (0.7 + 0.6 * uniform(seed, 0, _CHANCE))
    return np.clip(rounded(near, 2), 0.01, 0.95)


def _choose(board: Dashboard, gamble_pays: list[Num], safe: Cell) -> tuple[list[Cell], Whole, Cell]:
    """Place the answer cells. Returns the choices, what each paid, and how many were made.

    A choice is 1 for A, 0 for B, and #N/A from the first gap on.
    """
    table = board.table("Your choices", TRIALS)
    chose_a, paid = table.stack("Chose A"), table.stack("Paid")
    choices: list[Cell] = []
    for trial, pays in enumerate(gamble_pays, 1):
        block, line = divmod(trial - 1, _ROWS)
        row, left = _FIRST_ROW + line, _GRID.column + block * _BLOCK
        if not line:
            board.put(row - 1, left + 2, "Choice", style.HEADER, across=3)
            board.put(row - 1, left + 5, "Paid", style.HEADER, across=3)
        board.put(row, left, trial, replace(style.LEAD, align="right"), across=2)
        answer = board.entry(row, left + 2, Field(f"choice_{trial}", choices=("A", "B")), across=3)
        letter = lower_case(trimmed(answer))
        choice = first_of((letter == "a", 1), (letter == "b", 0), otherwise=np.nan)
        if choices:
            choice = IF(is_number(choices[-1]), choice, np.nan)
        choices.append(choice := chose_a.add(choice))
        payoff = paid.add(IF(is_number(choice), IF(choice == 1, pays, safe), 0))
        look = style.RESULT.showing("General")
        board.result_at(row, left + 5, IF(is_number(choice), payoff, ""), look, across=3)
    made = board.result("Choices made", how_many(chose_a.whole), "choices_made", style.WHOLE)
    board.result("Your payoff", total(paid.whole), "payoff_so_far", "General")
    return choices, paid.whole, made


def _beliefs(board: Dashboard, you: Play, waiting: Cell) -> None:
    board.heading("A's chance, as a Bayesian would see it from your choices")
    seen = board.step("wins", you.wins), board.step("tries", total(you.choices))
    rows = [
        ("Mean", learn_mean(*seen), "posterior_mean"),
        ("95% credible interval, from", learn_quantile(0.025, *seen), "credible_low"),
        ("… to", learn_quantile(0.975, *seen), "credible_high"),
        ("Its true chance", board.step("drawn_chance", you.game.chance), "true_chance"),
    ]
    for label, value, name in rows:
        board.result(label, value, name, unless=waiting)


def _progress(board: Dashboard, game: Game, paid: Whole, made: Cell) -> None:
    worth = game.risky * game.chance
    verdict = first_of(
        (abs(worth - game.safe) <= tie_margin(game.risky, game.safe), "They were equally good."),
        (worth > game.safe, "A was better."),
        otherwise="B was better.",
    )
    # It is said here too, because the drop-down's hint covers the payoff beside its cell.
    last = IF(made > 0, join("The last paid ", index(paid, made), ". "), "")
    so_far = join("You have made ", made, f" of {TRIALS} choices. ", last)
    playing = join(so_far, "Type A or B beside number ", made + 1, ".")
    truth = join(
        "Finished. A was worth ", rounded(worth, 4), " a try, and B always paid ", game.safe
    )
    words = IF(made < TRIALS, playing, join(truth, ". ", verdict))
    words = board.long_step("progress_words", words)
    cell = board.result_at(_GRID.row, _GRID.column, words, style.VERDICT, name="progress")
    cell.span = (2, _GRID.columns)


def _choices(plays: list[Play]) -> Chart:
    """Your line is wide and pale, so that a learner who chose as you did shows through it."""
    yours, *theirs = (
        Series(play.game.trial, play.gambles_so_far, play.learner.label, play.learner.colour)
        for play in plays
    )
    return Chart(
        "Your choices and, at the end, the learners'",
        "How often you and each learner had chosen A, trial by trial.",
        TRIAL_AXIS,
        Axis("Times A was chosen", 0, TRIALS, 20),
        [replace(yours, width=5, opacity=0.35), *theirs],
    )
