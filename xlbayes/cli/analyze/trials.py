from typing import TYPE_CHECKING, Any

import click

from xlbayes.cli.analyze.shared import Outcome, analysis, column, no, noise, values, yes

if TYPE_CHECKING:
    from xlbayes.analysis.data import Request


@analysis
@column("stimulus", "What was presented.", required=True)
@values("signal", "The stimulus of a signal trial.", required=True)
@noise
@column("response", "What was answered.")
@yes
@no
@column("correct", "Whether the answer was right. With it, --response only shows timeouts.")
@values("incorrect", "A code of --correct that means wrong, besides the usual ones.")
@click.option(
    "--swap-keys", metavar="COLUMN=VALUE", multiple=True, help="In these rows, yes and no swap."
)
@click.option(
    "--below-chance",
    type=click.Choice(["keep", "omit"], case_sensitive=False),
    help="Whether the summary takes in participants who are far below chance.",
)
@column("shared-noise", "Group by it, with the same noise trials for each value.", multiple=True)
@click.option(
    "--correction",
    type=click.Choice(["loglinear", "half", "none"], case_sensitive=False),
    default="loglinear",
    help="How rates are kept from 0 and 1. Default: loglinear.",
)
@column("participant", "Group by it, and summarise across it in the report.")
def trials(request: "Request", **given: Any) -> Outcome:
    """Counts, d′ and bias from yes/no trials."""
    from xlbayes.analysis.trials import analyze

    found = analyze(request, **given)

    def workbook() -> bytes:
        from xlbayes.analysis.reports.trials import report

        return report(found)

    return found, workbook
