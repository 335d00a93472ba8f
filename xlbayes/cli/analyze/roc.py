from typing import TYPE_CHECKING, Any

import click

from xlbayes.cli.analyze.shared import Outcome, analysis, column, values
from xlbayes.cli.analyze.values import bare, order, real, thousands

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
@order
@real
@click.option(
    "--limits",
    type=click.Choice(["tie", "ends"], case_sensitive=False),
    help="How to rank <0.5 if smaller values were measured: tied with them, or below them.",
)
@bare
@thousands
def roc(request: "Request", **given: Any) -> Outcome:
    """Areas, curves, cut-offs and predictive values for scores."""
    from xlbayes.analysis.roc import analyze

    found = analyze(request, **given)
    if not click.get_current_context().params["output"]:  # only then are the other tables printed
        found.methods.extend(found.other_methods)

    def workbook() -> bytes:
        from xlbayes.analysis.reports.roc import report

        return report(found)

    return found, workbook
