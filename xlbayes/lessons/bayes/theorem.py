import numpy as np

from xlbayes.catalog import unchecked
from xlbayes.charts.detection import diagonal, mark
from xlbayes.engine import bayes_freq, bayes_post
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import charted, if_error, join
from xlbayes.lessons.bayes.inputs import chance_of, impossible, no, situation_inputs
from xlbayes.lessons.lesson import sheet
from xlbayes.workbook import style
from xlbayes.workbook.chart import Axis, Chart, Series, points, share
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.diagrams import Node, tree

CASES, DOWN = 1000, 20


@sheet(
    "Bayes",
    "One piece of evidence, as a formula, a tree and a crowd of 1,000 cases.",
    "Make the event rare, and see the false positives outnumber the true ones.",
)
def theorem(board: Dashboard) -> None:
    event, evidence, prior, p_if_true, p_if_false = situation_inputs(board)
    positive, negative = (p_if_true, p_if_false), (1 - p_if_true, 1 - p_if_false)
    board.gap()
    board.heading("The posterior")
    after, _ = (
        board.result(
            chance_of(event, seen),
            bayes_post(prior, *pair),
            name,
            "0.0000",
            impossible(prior, *pair),
        )
        for name, seen, pair in [
            ("posterior", evidence, positive),
            ("posterior_negative", no(evidence), negative),
        ]
    )
    board.gap()
    board.note(
        "Read | as “given”. To find the first posterior without a formula, take the blue and the "
        "red boxes of the tree: they are all the cases with the evidence. It is blue's share of "
        "those.",
        lines=4,
    )

    counts = unchecked(bayes_freq)(CASES, prior, *positive)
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
    frequencies = tree(board, "Natural frequencies", Node("All cases", CASES, branches), "#,##0.0")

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
    icons = _icon_array(board, list(counts), names)
    board.show([frequencies], [icons, against_prior], widths=[30, 18], heights=[12, 16])


def _icon_array(board: Dashboard, counts: list[Num], names: list[Num]) -> Chart:
    groups = board.table("Icon groups", 4)
    labels, ends = groups.stack("Name"), groups.stack("Last icon")
    spans = []
    start: Num = 0
    for count, name in zip(counts, names, strict=True):
        end = ends.add(start + count)
        spans.append((labels.add(name), start, end))
        start = end
    table = board.table("Icon array", CASES)
    index = np.arange(CASES)
    # Just past the half, so that no count ends on an icon's own middle.
    middle = table.column("Icon", index + 0.500001)
    x, y = table.column("x", index // DOWN + 1), table.column("y", DOWN - index % DOWN)
    series = [
        points(
            x,
            table.column(f"Group {at}", np.where((middle > low) & (middle < high), y, np.nan)),
            label,
            colour,
            size=5,
        )
        for at, ((label, low, high), colour) in enumerate(
            zip(spans, style.OUTCOMES, strict=True), 1
        )
    ]
    return Chart(
        f"{CASES:,} cases, a dot each",
        "A grid of dots, coloured as the four ends of the tree are.",
        Axis("", 0, CASES // DOWN + 1),
        Axis("", 0, DOWN + 1),
        series,
    )
