from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from xlbayes.cli.analyze.shared import Outcome, analysis, column, values

if TYPE_CHECKING:
    from xlbayes.analysis.data import Request


@analysis
@column(
    "score", "A score for each case. Repeat it to compare several.", required=True, multiple=True
)
@column("label", "What each case really is.", required=True)
@values("positive", "The label of a positive case.", required=True)
@click.option(
    "--negative",
    "--noise",
    "--no",
    metavar="VALUE",
    multiple=True,
    help="The label of a negative case.",
)
@click.option("--lower-is-positive", is_flag=True, help="Lower scores point to a positive case.")
@column("lower", "The same, for this one score.", multiple=True)
def roc(
    request: "Request", score: Sequence[str], label: str,
    positive: Sequence[str], negative: Sequence[str], lower_is_positive: bool, lower: Sequence[str],
) -> Outcome:  # fmt: skip
    """Areas, curves, cut-offs and predictive values for scores."""
    from xlbayes.analysis.roc import analyze
    from xlbayes.analysis.sides import Placing

    found = analyze(
        request,
        Placing(label, positive, negative, "--positive", "--negative"),
        score,
        score if lower_is_positive else lower,
    )

    def workbook() -> bytes:
        from xlbayes.analysis.reports.roc import report

        return report(found)

    return found, workbook
