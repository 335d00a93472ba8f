"""Commands that analyse a user's own data."""

from collections.abc import Callable, Sequence
from functools import reduce, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from xlbayes import files
from xlbayes.cli import options
from xlbayes.errors import InputError

if TYPE_CHECKING:
    from xlbayes.analysis.data import Request
    from xlbayes.analysis.findings import Findings
    from xlbayes.analysis.sides import Placing

F = TypeVar("F", bound=Callable[..., Any])
#: What a command found, and how to make its workbook.
Outcome = tuple["Findings", Callable[[], bytes]]


def _column(name: str, about: str, **more: Any) -> Callable[[F], F]:
    return click.option(f"--{name}", metavar="COLUMN", help=about, **more)


def _values(name: str, about: str, **more: Any) -> Callable[[F], F]:
    return click.option(f"--{name}", metavar="VALUE", multiple=True, help=about, **more)


_SHARED = [
    click.argument("paths", metavar="FILE...", type=options.PATH, nargs=-1, required=True),
    _column("by", "A result for each value. `file` is the file's name.", multiple=True),
    click.option(
        "--where", metavar="COLUMN=VALUE", multiple=True, help="Keep these rows; also != < >."
    ),
    _column("require", "Leave out rows where it is empty.", multiple=True),
    _values("missing", "A code to leave out; COLUMN=VALUE for one column."),
    options.sheet,
    click.option(
        "-o", "--output", type=options.PATH, metavar="FILE", help="A .xlsx report or a .csv table."
    ),
    options.force,
]
_noise = _values("noise", "The stimulus of a noise trial.")
_yes = _values("yes", "The response that means yes. Default: as --signal.")
_no = _values("no", "The response that means no.")


@click.group()
def analyze() -> None:
    """Analyse your own trials, ratings or scores, from CSV, TSV or xlsx."""


def _command(run: Callable[..., Outcome]) -> click.Command:
    """Give an analysis the shared options, and deliver what it finds."""

    @wraps(run)
    def command(paths: Sequence[Path], output: Path | None, force: bool, **given: Any) -> None:
        from xlbayes.analysis.data import Request
        from xlbayes.tables.output import to_csv, to_text

        if output and options.ending(output, ".xlsx", ".csv").resolve() in map(Path.resolve, paths):
            raise InputError(
                f"{output} is one of the data files. Choose another name for the results."
            )
        shared = {name: given.pop(name) for name in ("sheet", "by", "where", "require", "missing")}
        found, workbook = run(Request(paths, **shared), **given)
        if output:
            files.write(
                output,
                to_csv(found.table) if output.suffix.lower() == ".csv" else workbook(),
                force=force,
            )
            parts = [f"Wrote {output}"]
        else:
            parts = [
                to_text(found.table),
                *(f"{title}\n{to_text(rows)}" for title, rows in found.other_tables.items()),
            ]
        click.echo("\n\n".join([*parts, "\n".join(found.methods)]))

    return analyze.command()(
        reduce(lambda inner, option: option(inner), reversed(_SHARED), command)
    )


def _placings(given: dict[str, Any]) -> tuple["Placing", "Placing"]:
    from xlbayes.analysis.sides import Placing

    return (
        Placing(given["stimulus"], given["signal"], given["noise"], "--signal", "--noise"),
        Placing(given["response"], given["yes"] or given["signal"], given["no"], "--yes", "--no"),
    )


@_command
@_column("stimulus", "What was presented.", required=True)
@_values("signal", "The stimulus of a signal trial.", required=True)
@_noise
@_column("response", "What was answered.", required=True)
@_yes
@_no
@click.option(
    "--correction",
    type=click.Choice(["loglinear", "half", "none"], case_sensitive=False),
    default="loglinear",
    help="How rates are kept from 0 and 1. Default: loglinear.",
)
@_column("participant", "Group by it, and summarise across it in the report.")
def trials(request: "Request", correction: str, participant: str | None, **given: Any) -> Outcome:
    """Counts, d′ and bias from yes/no trials."""
    from xlbayes.analysis.trials import analyze

    found = analyze(request, *_placings(given), correction, participant)

    def workbook() -> bytes:
        from xlbayes.analysis.reports.trials import report

        return report(found)

    return found, workbook


@_command
@_column("stimulus", "What was presented.")
@_values("signal", "The stimulus of a signal trial.")
@_noise
@_column("rating", "A rating; higher means surer of a signal.")
@_column("response", "A yes/no answer, with --confidence.")
@_yes
@_no
@_column("confidence", "How sure that answer was; higher is surer.")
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

    stimulus, response = _placings(given)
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


@_command
@_column(
    "score", "A score for each case. Repeat it to compare several.", required=True, multiple=True
)
@_column("label", "What each case really is.", required=True)
@_values("positive", "The label of a positive case.", required=True)
@click.option(
    "--negative",
    "--noise",
    "--no",
    metavar="VALUE",
    multiple=True,
    help="The label of a negative case.",
)
@click.option("--lower-is-positive", is_flag=True, help="Lower scores point to a positive case.")
@_column("lower", "The same, for this one score.", multiple=True)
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
