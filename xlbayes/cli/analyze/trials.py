from typing import TYPE_CHECKING, Any

import click

from xlbayes.cli.analyze.shared import Outcome, analysis, column, no, noise, placings, values, yes

if TYPE_CHECKING:
    from xlbayes.analysis.data import Request


@analysis
@column("stimulus", "What was presented.", required=True)
@values("signal", "The stimulus of a signal trial.", required=True)
@noise
@column("response", "What was answered.", required=True)
@yes
@no
@click.option(
    "--correction",
    type=click.Choice(["loglinear", "half", "none"], case_sensitive=False),
    default="loglinear",
    help="How rates are kept from 0 and 1. Default: loglinear.",
)
@column("participant", "Group by it, and summarise across it in the report.")
def trials(request: "Request", correction: str, participant: str | None, **given: Any) -> Outcome:
    """Counts, d′ and bias from yes/no trials."""
    from xlbayes.analysis.trials import analyze

    found = analyze(request, *placings(given), correction, participant)

    def workbook() -> bytes:
        from xlbayes.analysis.reports.trials import report

        return report(found)

    return found, workbook
