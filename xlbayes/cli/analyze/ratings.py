from typing import TYPE_CHECKING, Any

import click

from xlbayes.cli.analyze.shared import Outcome, analysis, column, no, noise, values, yes
from xlbayes.cli.analyze.values import bare, order, real, thousands

if TYPE_CHECKING:
    from xlbayes.analysis.data import Request


@analysis
@column("stimulus", "What was presented.")
@values("signal", "The stimulus of a signal trial.")
@noise
@column("rating", "A rating; higher means surer of a signal.")
@column("response", "A yes/no answer, with --confidence.")
@yes
@no
@column("confidence", "How sure that answer was; higher is surer.")
@click.option(
    "--counts",
    nargs=2,
    metavar="NOISE_COLUMN SIGNAL_COLUMN",
    help="A table of counts, lowest rating first.",
)
@click.option("--one-scale", is_flag=True, help="The rows of counts are one table, as they stand.")
@order
@real
@bare
@thousands
def ratings(request: "Request", **given: Any) -> Outcome:
    """The unequal-variance model, fitted to confidence ratings."""
    from xlbayes.analysis.ratings import analyze

    found = analyze(request, **given)

    def workbook() -> bytes:
        from xlbayes.analysis.reports.ratings import report

        return report(found)

    return found, workbook
