"""The page that sets the papers' figures beside ours."""

from collections.abc import Iterable

from xlbayes import engine as xb
from xlbayes.lessons.replication.figures import (
    AGENTS,
    GAMBLES,
    PrintedFigure,
    goodwin,
    learning_curves,
)

_PAGE = """\
# The papers' figures, and ours

`xlbayes papers` computes and prints this page.

## Goodwin (2014), When simple alternatives to Bayes formula work well

{examples}

The studies use `HEURISTIC_STUDY` on the grid 0.01 … 0.99, with utilities of 0.1, 0.3, 0.5, 0.7 and
0.9 for the sure thing. The event is chosen only when its probability is strictly above the
threshold, and a tie in decimals is a tie. Two figures do not reproduce.

{studies}

## Fisher (2014), Using spreadsheets to teach signal detection theory

d′ is 2, and payoffs are hit, miss, false alarm and correct rejection. The paper's text does not
list the phone's payoffs; (10, −10, −5, 5) fits its description and gives its first two figures.

{fisher}

The paper's c = 6.57 for the highest posterior is where Solver stopped: the posterior rises with c
for ever. What it calls a variance, σ, is a standard deviation.

## Kobayashi and Fujikawa (2010), An incomplete ignorance state in repeated-play decision making

{densities}

The paper has no model of choice, and no update for complete ignorance: the five learners and
`LEARN_IGNORANT` are xlbayes' own. This is the share of risky choices in 400 trials against a sure
3, for people (table 1; its text says 0.28 for the second gamble) and for {agents:,} simulated
learners, whose standard error is up to 0.01.

{learners}"""


def comparison() -> str:
    """The page, in Markdown."""
    examples = [
        PrintedFigure("Prior 0.2, symmetric 0.7: Bayes", "0.37", xb.bayes_post(0.2, 0.7)),
        PrintedFigure("… the average", "0.45", xb.take_average(0.2, 0.7)),
        PrintedFigure("Prior 0.2, 0.7 against 0.05: Bayes", "0.78", xb.bayes_post(0.2, 0.7, 0.05)),
        PrintedFigure("… the threshold", "0.07", xb.bayes_threshold(0.7, 0.05)),
        PrintedFigure(
            "Defective, given a failed test", "78.6%", xb.bayes_post(0.12, 110 / 120, 30 / 880)
        ),
    ]
    phone, toaster = (10, -10, -5, 5), (100, -1000, -50, 100)
    best = xb.eu_criterion(2, 0.5, *phone)
    why = "It depends on payoffs that the text does not give."
    fisher = [
        PrintedFigure("Phone, prior 0.5: best c", "−.35", best),
        PrintedFigure("… P(signal) after a yes", ".78", xb.sdt_post(2, best, 0.5)),
        PrintedFigure(
            "… best c with a hit worth 50", "−.98", xb.eu_criterion(2, 0.5, 50, *phone[1:]), why
        ),
        PrintedFigure(
            "Toaster (100, −1000, −50, 100), prior 0.05: best c",
            ".48",
            xb.eu_criterion(2, 0.05, *toaster),
        ),
    ]
    shapes = [
        ("2x", 1, 1),
        ("2 − 2x", 0, 1),
        ("3x²", 2, 2),
        ("6x(1 − x)", 1, 2),
        ("3(1 − x)²", 0, 2),
    ]
    densities = [
        PrintedFigure(
            f"Density at x = 0.25 after {wins} of {trials}",
            shape,
            xb.learn_density(0.25, wins, trials),
        )
        for shape, wins, trials in shapes
    ]
    learners = [
        [f"{payoff} with a chance of {chance}", f"{people}"]
        + [f"{curve.mean():.2f}" for curve in learning_curves(payoff, chance).values()]
        for payoff, chance, people in GAMBLES
    ]
    return _PAGE.format(
        examples=_findings("Example", examples),
        studies="\n\n".join(_findings(title, rows) for title, rows in goodwin().items()),
        fisher=_findings("Example", fisher),
        densities=_findings("Figure 1", densities),
        agents=AGENTS,
        learners=_table(["Gamble", "People", *(f"`{name}`" for name in xb.LEARNERS)], learners),
    )


def _findings(title: str, findings: Iterable[PrintedFigure]) -> str:
    rows = [
        [f.label, f.printed, format(f.ours, ".2%" if f.is_share else ".4f"), f.remark]
        for f in findings
    ]
    return _table([title, "Paper", "xlbayes", "Where they differ"], rows)


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
