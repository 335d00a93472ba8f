from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from xlbayes.catalog import Domain, unchecked
from xlbayes.charts.detection import diagonal, mark
from xlbayes.engine import bayes_freq, bayes_post
from xlbayes.engine.bayes import Frequencies, likelihood_ratio, total_probability, updated_odds
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import charted, if_error, join, rounded
from xlbayes.lessons.bayes.inputs import chance_of, impossible, no, situation_inputs
from xlbayes.lessons.bayes.ratios import RATIO, no_odds, no_ratio, prior_odds
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.chart import Axis, Chart, Series, points, share
from xlbayes.workbook.dashboard import Dashboard, Figure
from xlbayes.workbook.diagrams import Node, tree
from xlbayes.workbook.page import Box

DOTS, DOWN = 1000, 20  # in the icon array, and in each of its columns
POPULATION = Field(
    "population", 1000, "The population", Domain(1, 1e10, whole=True), slider=(100, 10_000, 100)
)
_CHANCE = "[>=0.001]0.0000;[>0]0.00E+00;0.0000"
_CASES = "[>=1000]#,##0;[>=1]0.0;0.0###"


@sheet(
    "Bayes",
    "One piece of evidence, as a formula, as odds, as a tree and as a crowd of cases.",
    "Make the event rare, and see the false positives outnumber the true ones.",
    "P(H | E) = P(H) × P(E | H) / P(E),   where P(E) = P(H) × P(E | H) + P(not H) × P(E | not H)",
)
def theorem(board: Dashboard) -> None:
    event, evidence, prior, p_if_true, p_if_false = situation_inputs(board)
    population = board.input(POPULATION, "Population: cases in the tree")
    positive, negative = (p_if_true, p_if_false), (1 - p_if_true, 1 - p_if_false)

    def posterior(seen: Num, pair: tuple[Num, Num], denominator: str, suffix: str = "") -> Cell:
        board.result(join("P(", seen, ")"), total_probability(prior, *pair), denominator, _CHANCE)
        advice = board.advice(f"impossible{suffix}", impossible(prior, *pair))
        return board.result(
            chance_of(event, seen), bayes_post(prior, *pair), f"posterior{suffix}", _CHANCE, advice
        )

    board.gap()
    board.heading("Bayes' theorem")
    after = posterior(evidence, positive, "p_evidence")
    posterior(no(evidence), negative, "p_no_evidence", "_negative")
    board.gap()
    _in_odds(board, prior, positive, negative)
    board.gap()
    board.note(
        "H is the event and E the evidence; read | as “given”. Odds are p / (1 − p), and the "
        "likelihood ratio is P(E | H) / P(E | not H). In the tree, the blue and red boxes are all "
        "the cases with the evidence, and the posterior is blue's share of them.",
        lines=4,
    )

    counts = unchecked(bayes_freq)(population, prior, *positive)
    leaves = [
        Node(label, count, colour=colour, name=name)
        for label, count, colour, name in zip(
            [evidence, no(evidence)] * 2, counts, style.OUTCOMES, counts._fields, strict=True
        )
    ]
    branches = [
        Node(event, counts[0] + counts[1], leaves[:2]),
        Node(no(event), counts[2] + counts[3], leaves[2:]),
    ]
    frequencies = tree(
        board, "Natural frequencies", Node("All cases", population, branches), _CASES
    )

    table = board.table("Posterior against prior", 61)
    # Cosines crowd the ends, where strong evidence makes the curves steep.
    priors = table.column("Prior", (1 - np.cos(np.linspace(0, np.pi, table.rows))) / 2)

    def curve(name: str, pair: tuple[Num, Num], colour: str) -> Series:
        return Series(
            priors, table.column(name, if_error(bayes_post(priors, *pair), np.nan)), name, colour
        )

    curves = [curve("Seen", positive, style.HIT), curve("Not seen", negative, style.MISS)]
    yours = mark(board, "Yours", prior, charted(after), style.CHOSEN)
    against_prior = Chart(
        "Posterior against prior",
        "The posterior at every prior, with the evidence and without it.",
        share("Prior"),
        share("Posterior"),
        [diagonal(board, ""), *curves, yours],
    )
    names = [join(a, ", ", b) for a in (event, no(event)) for b in (evidence, no(evidence))]
    icons = _icon_array(board, population, counts, names)
    board.show([frequencies], [icons, against_prior], widths=[28, 20], heights=[11, 14])


def _in_odds(board: Dashboard, prior: Cell, *pairs: tuple[Num, Num]) -> None:
    """The update in odds, with the evidence and without it."""
    board.heading("The same in odds")
    before = prior_odds(board, prior)
    ratios: list[Cell] = []

    def place(row: int, column: int, index: int) -> Cell:
        is_odds, side = divmod(index, 2)
        suffix = "_negative" if side else ""
        if is_odds:
            advice = board.advice(f"no_odds{suffix}", no_odds(before, ratios[side]))
            odds = updated_odds(before, ratios[side])
            return board.result_at(row, column, odds, RATIO, 1, f"posterior_odds{suffix}", advice)
        advice = board.advice(f"no_ratio{suffix}", no_ratio(*pairs[side]))
        ratio, name = likelihood_ratio(*pairs[side]), f"likelihood_ratio{suffix}"
        ratios.append(board.result_at(row, column, ratio, RATIO, 1, name, advice))
        return ratios[side]

    board.matrix(("Seen", "Not seen"), ["× the likelihood ratio", "Posterior odds"], place)


def _icon_array(
    board: Dashboard, population: Cell, counts: Frequencies, names: list[Num]
) -> Figure:
    """Up to DOTS dots, each for the same whole number of cases, over a caption that says so."""
    per_dot = board.step("cases_per_dot", np.floor((population - 1) / DOTS) + 1)
    groups = board.table("Icon groups", 4)
    labels, totals, ends = (groups.stack(each) for each in ("Name", "Cases so far", "Last icon"))
    spans = []
    cases: Num = 0
    start: Num = 0
    for count, name in zip(counts, names, strict=True):
        cases = totals.add(cases + count)
        end = ends.add(rounded(rounded(cases / per_dot, 6), 0))  # twice, so that a half is exact
        spans.append((labels.put(name), start, end))
        start = end
    table = board.table("Icon array", DOTS)
    index = np.arange(DOTS)
    icon = table.column("Icon", index + 1)
    x, y = table.column("x", index // DOWN + 1), table.column("y", DOWN - index % DOWN)
    series = []
    for at, (label, low, high) in enumerate(spans):
        dots = table.column(f"Group {at + 1}", np.where((icon > low) & (icon <= high), y, np.nan))
        series.append(points(x, dots, label, style.OUTCOMES[at], size=5))
    chart = Chart(
        "The population, to the nearest dot",
        "A grid of dots, coloured as the four ends of the tree are.",
        Axis("", 0, DOTS // DOWN + 1),
        Axis("", 0, DOWN + 1),
        series,
    )
    scale = np.where(
        per_dot == 1, "Each dot is one case.", join("Each dot is ", per_dot, " cases.")
    )
    fraction = reduce(or_, ((count > 0) & (rounded(count, 6) < 1) for count in counts))
    hint = np.where(fraction, " A box of the tree has under one case: raise the population.", "")

    def draw(box: Box) -> None:
        board.show([chart], within=box._replace(rows=box.rows - 1))
        look = replace(style.LABEL, align="center")
        board.result_at(box.row + box.rows - 1, box.column, join(scale, hint), look, box.columns)

    return draw
