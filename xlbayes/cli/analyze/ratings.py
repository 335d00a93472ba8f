from typing import TYPE_CHECKING, Any

import click

from xlbayes.cli.analyze.shared import Outcome, analysis, column, no, noise, placings, values, yes
from xlbayes.errors import InputError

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
@click.option(
    "--order", metavar="A,B,C", default="", help="The ratings or confidences, lowest first."
)
def ratings(
    request: "Request", counts: tuple[str, str] | None, order: str, **given: Any
) -> Outcome:
    """The unequal-variance model, fitted to confidence ratings."""
    from xlbayes.analysis import ratings

    stimulus, response = placings(given)
    scale = [name.strip() for name in order.split(",")] if order else []
    used = {
        name for name in ("stimulus", "signal", "rating", "response", "confidence") if given[name]
    }
    if counts and used <= {"rating"} and (used or not scale):
        found = ratings.from_counts(request, *counts, given["rating"], scale)
    elif not counts and used == {"stimulus", "signal", "rating"}:
        found = ratings.from_ratings(request, stimulus, given["rating"], scale)
    elif not counts and used == {"stimulus", "signal", "response", "confidence"}:
        found = ratings.from_confidence(request, stimulus, response, given["confidence"], scale)
    else:
        raise InputError(
            "Give --stimulus and --signal with either --rating, or --response and --confidence. "
            "For a table of counts, give --counts instead."
        )

    def workbook() -> bytes:
        from xlbayes.analysis.reports.ratings import report

        return report(found)

    return found, workbook
