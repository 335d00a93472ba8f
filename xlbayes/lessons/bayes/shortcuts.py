import numpy as np

from xlbayes.charts.detection import mark
from xlbayes.engine import bayes_post, bayes_threshold, decision, heuristic_safe, utility_loss
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.engine.shortcuts import (
    EVIDENCE_WEIGHT,
    HEURISTICS,
    METHODS,
    PRIOR_WEIGHT,
    by_each_method,
    cons,
    estimate,
    gamble_stakes,
    pros,
)
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import first_of, is_number, join
from xlbayes.lessons.bayes.inputs import HUNDREDTHS, Situation, cannot_occur, no, situation_inputs
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.chart import Chart, points, share
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.diagrams import Node, header, spans, tree
from xlbayes.workbook.page import Box

_WIDTHS = [9, 4, 6, 3, 6, 3]
_SIDE = 20  # of a map, in points


@sheet(
    "Shortcuts",
    "Three rules of thumb beside Bayes, and what their wrong decisions cost.",
    "Find inputs at which a shortcut decides wrongly. How much utility does it lose?",
    "pros and cons = [P(H) + P(E | H)] / [P(H) + P(E | H) + P(not H) + P(E | not H)]",
)
def shortcuts(board: Dashboard) -> None:
    asked = situation_inputs(board)
    event, _, prior, p_if_true, p_if_false = asked
    utility = board.input(
        Field("utility", 0.6, "Utility of the sure thing", PROBABILITY, slider=HUNDREDTHS)
    )
    mapped = board.input(Field("shortcut", "pros-cons", "Shortcut on the maps", choices=HEURISTICS))
    cannot = cannot_occur(*asked.numbers)
    typed = is_number(prior) & is_number(p_if_true) & is_number(p_if_false)
    board.require(
        np.where(typed, ~cannot, True), "With these probabilities the evidence cannot occur."
    )

    board.gap()
    board.heading("The shortcuts, for an event H and evidence E")
    board.note(
        "Take the Average = [P(H) + P(E | H)] / 2\n"
        f"The weighted update = {PRIOR_WEIGHT} × P(H) + {EVIDENCE_WEIGHT} × P(E | H), at most 1.\n"
        "Those are the weights that people were found to use.\n"
        "Sum the Pros, Sum the Cons = pros / (pros + cons)",
        lines=4,
    )
    board.heading("Sum the Pros, Sum the Cons")
    terms = [  # in reading order, each with its cell's name
        (prior, None),
        (1 - prior, "prior_against"),
        (p_if_true, None),
        (p_if_false, None),
        (pros(prior, p_if_true), "pros"),
        (cons(prior, p_if_false), "cons"),
    ]

    def term(row: int, column: int, index: int) -> Cell:
        value, name = terms[index]
        look = style.RESULT if name in ("pros", "cons") else style.DATUM
        return board.result_at(row, column, value, look, name=name)

    board.matrix(("Pros", "Cons"), ["The prior", "The likelihood", "Their sum"], term)
    board.gap()
    board.heading("Bayes would need a prior above")
    gain, loss = gamble_stakes(p_if_true, p_if_false, utility)
    board.step("upside", gain)
    board.step("downside", loss)
    for label, name, sure in [
        ("… to call it more probable", "threshold", None),
        ("… to take the gamble", "gamble_threshold", utility),
    ]:
        none = cannot_occur(1 - (0.5 if sure is None else sure), p_if_true, p_if_false)
        board.result(
            label,
            bayes_threshold(p_if_true, p_if_false, sure),
            name,
            unless=[(none, "no prior would do")],
        )
    avoid = (
        "Avoid the shortcuts for this gamble: the prior and the utility are both below 0.2, "
        "or both above 0.8."
    )
    unsafe = board.advice("unsafe", [(heuristic_safe(prior, utility) == 0, avoid)])
    board.sentence(unsafe, "warning")

    def decisions(box: Box) -> None:
        posterior = _comparison(board, box, asked, utility)

        def bet(label: Num, on_event: bool) -> Node:
            ends = [
                Node(
                    join(name, f": {int(wins)}"),
                    chance,
                    colour=style.REJECTION if wins else style.FALSE_ALARM,
                )
                for name, chance, wins in [
                    (event, posterior, on_event),
                    (no(event), 1 - posterior, not on_event),
                ]
            ]
            return Node(label, posterior if on_event else 1 - posterior, ends)

        either = [bet(join("Say ", event), True), bet(join("Say ", no(event)), False)]
        risky = [bet("Gamble", True), Node("Sure thing", utility)]
        board.show(
            [tree(board, "", Node("Which is more probable?", None, either), "0.000")],
            [tree(board, "", Node("A gamble, or a sure thing?", None, risky), "0.000")],
            heights=[10, 9],
            within=box._replace(row=box.row + 6, rows=box.rows - 6),
        )
        key = "Each choice has its expected utility, and each outcome its utility and probability."
        board.put(box.row + box.rows - 3, box.column + 20, key, style.NOTE, across=12, down=3)

    maps = _maps(board, asked, utility, mapped)
    board.show(
        [decisions, lambda box: board.show(*([each] for each in maps), within=box)], widths=[32, 16]
    )


def _comparison(board: Dashboard, box: Box, asked: Situation, utility: Cell) -> Cell:
    """Each method's estimate and decisions. Returns the cell of the true posterior."""
    event, methods = asked.event, zip(METHODS.items(), by_each_method(*asked.numbers), strict=True)
    titles = ["", "Posterior", "More probable", "Loss", "Gamble or not", "Loss"]
    header(board, box, box.row, _WIDTHS, titles)
    places = list(spans(box, _WIDTHS))
    cells: list[Cell] = []
    for row, ((name, label), value) in enumerate(methods, box.row + 1):
        board.put(row, box.column, label, across=_WIDTHS[0])
        cell = board.result_at(row, places[1][0], value, style.RESULT, _WIDTHS[1], name)
        cells.append(cell)
        choices: list[tuple[Num, Num, Num, str, str]] = [
            (None, event, no(event), "says_event", "loss"),
            (utility, "gamble", "sure thing", "gambles", "gamble_loss"),
        ]
        for at, (sure, yes, otherwise, verb, loss) in zip((2, 4), choices, strict=True):
            who = "bayes" if cell is cells[0] else name
            chosen = np.where(
                board.step(f"{who}_{verb}", decision(cell, sure)) == 1, yes, otherwise
            )
            if cell is not cells[0]:
                chosen = join(
                    np.where(
                        decision(cell, sure) == decision(cells[0], sure), "agrees: ", "WRONG: "
                    ),
                    chosen,
                )
                lost = utility_loss(cells[0], cell, sure)
                board.result_at(
                    row, places[at + 1][0], lost, style.DATUM, _WIDTHS[at + 1], f"{name}_{loss}"
                )
            board.result_at(row, places[at][0], chosen, style.DATUM, _WIDTHS[at])
    return cells[0]


def _maps(board: Dashboard, asked: Situation, utility: Cell, mapped: Cell) -> list[Chart]:
    table = board.table("Where the shortcut decides wrongly", _SIDE**2)
    across, up = np.divmod(np.arange(table.rows), _SIDE)
    case = (
        table.column("Prior", (across + 0.5) / _SIDE),
        table.column("Likelihood", (up + 0.5) / _SIDE),
        asked.p_if_false,
    )
    posterior = table.column("Bayes", bayes_post(*case))
    estimates = [(mapped == name, estimate(name, *case)) for name in HEURISTICS]
    shortcut = table.column("Shortcut", first_of(*estimates[:-1], otherwise=estimates[-1][1]))
    wrong = {
        title: table.column(
            "Wrong",
            np.where(decision(posterior, sure) == decision(shortcut, sure), np.nan, case[1]),
        )
        for title, sure in [("More probable", None), ("Gamble or not", utility)]
    }
    yours = mark(board, "Your case", asked.prior, asked.p_if_true, style.CHOSEN)
    return [
        Chart(
            f"{title}: the shortcut's errors",
            "The priors and likelihoods at which the shortcut and Bayes' theorem decide "
            "differently.",
            share("Prior"),
            share("Likelihood if the event is true"),
            [yours, points(case[0], y, "Wrong", style.ORANGE, "square", 7)],
        )
        for title, y in wrong.items()
    ]
