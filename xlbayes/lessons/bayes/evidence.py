import numpy as np

from xlbayes.engine import bayes_post
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import if_error, join
from xlbayes.lessons.bayes.inputs import EVENT, PRIOR, chance_of, impossible, no
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field, Value
from xlbayes.workbook.chart import Axis, Chart, Series, share
from xlbayes.workbook.dashboard import STAGE, Dashboard
from xlbayes.workbook.diagrams import header, spans

PIECES = 20
_WIDTHS = [2, 8, 6, 6, 5]
_EXAMPLES: dict[int, tuple[Value, Value, Value]] = {
    1: ("A first warning", 0.7, 0.3),
    2: ("A second warning", 0.6, 0.2),
    3: ("Some good news", 0.2, 0.5),
}


@sheet(
    "Evidence",
    "Up to 20 pieces of evidence, one after another.",
    "Add evidence in the yellow rows. Then change its order: the path changes, but does the end?",
)
def evidence(board: Dashboard) -> None:
    board.heading("Inputs")
    event = board.input(EVENT)
    prior = board.input(PRIOR, join("Prior P(", event, ")"))

    top = STAGE.row + 1
    board.put(
        STAGE.row,
        STAGE.column,
        "Each piece of evidence, and how likely it is",
        style.HEADING,
        across=sum(_WIDTHS),
    )
    header(
        board,
        STAGE,
        top,
        _WIDTHS,
        ["", "What was seen", join("If ", event), join("If ", no(event)), "Posterior"],
    )
    numbered, *typed, shown = spans(STAGE, _WIDTHS)

    table = board.table("All the evidence so far", PIECES + 1)
    piece = table.column("Piece", np.arange(table.rows))
    if_true, if_false = table.stack("Likelihood if true"), table.stack("Likelihood if false")
    path = table.stack("Posterior", [prior])
    so_far: tuple[Num, Num] = if_true.add(1), if_false.add(1)
    for number in range(1, PIECES + 1):
        what, true, false = _EXAMPLES.get(number, ("", "", ""))
        fields = [
            Field(f"seen_{number}", what),
            Field(
                f"p_if_true_{number}",
                true,
                f"Piece {number}: its first likelihood",
                PROBABILITY,
                optional=True,
            ),
            Field(
                f"p_if_false_{number}",
                false,
                f"Piece {number}: its second likelihood",
                PROBABILITY,
                optional=True,
            ),
        ]
        row = top + number
        board.put(row, numbered[0], number, style.WORKING, across=numbered[1])
        _, a, b = (
            board.input_at(row, at, field, across)
            for field, (at, across) in zip(fields, typed, strict=True)
        )
        unused = a == ""
        board.require(
            if_error(np.where(unused, b == "", b != ""), True),
            f"Piece {number} needs both likelihoods, or neither.",
        )
        # Products lose nothing, where a posterior that has rounded to 1 could never come back.
        so_far = (
            if_true.add(so_far[0] * np.where(unused, 1, a)),
            if_false.add(so_far[1] * np.where(unused, 1, b)),
        )
        posterior, cannot = bayes_post(prior, *so_far), impossible(prior, *so_far)
        board.result_at(
            row,
            shown[0],
            posterior,
            style.RESULT,
            shown[1],
            f"posterior_{number}",
            [(unused, ""), *cannot],
        )
        path.add(np.where(unused, np.nan, if_error(posterior, np.nan)))

    board.gap()
    board.heading("The posterior")
    board.result(chance_of(event, "all the evidence"), posterior, "posterior", unless=cannot)
    board.gap()
    board.note(
        "Each posterior is the prior for the next piece. That is right only if the pieces are "
        "independent once the truth is known: two reports of one rumour count as one.",
        lines=4,
    )
    chart = Chart(
        "The running posterior",
        "The probability of the event before the evidence, and after each piece.",
        Axis("Pieces of evidence", 0, PIECES, 2),
        share("Probability of the event"),
        [Series(piece, path.whole, colour=style.BLUE, marker="circle", size=7)],
    )
    board.show(
        [chart], within=STAGE._replace(column=STAGE.column + 28, columns=20, rows=PIECES + 2)
    )
