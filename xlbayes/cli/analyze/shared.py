"""What the analysis commands share."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import reduce, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from xlbayes import files
from xlbayes.cli import options
from xlbayes.errors import InputError

if TYPE_CHECKING:
    from xlbayes.analysis.findings import Findings

F = TypeVar("F", bound=Callable[..., Any])
#: What a command found, and how to make its workbook.
Outcome = tuple["Findings", Callable[[], bytes]]


def column(name: str, about: str, **more: Any) -> Callable[[F], F]:
    return click.option(f"--{name}", metavar="COLUMN", help=about, **more)


def values(name: str, about: str, **more: Any) -> Callable[[F], F]:
    return click.option(f"--{name}", metavar="VALUE", multiple=True, help=about, **more)


_SHARED = [
    click.argument("paths", metavar="FILE...", type=options.PATH, nargs=-1, required=True),
    column("by", "A result for each value. `file` is the file's name.", multiple=True),
    click.option(
        "--where", metavar="COLUMN=VALUE", multiple=True, help="Keep these rows; also != < > <= >="
    ),
    column("require", "Leave out rows where it is empty.", multiple=True),
    column("keep-empty", "Rows where it is empty pass its filter.", multiple=True),
    column("drop-empty", "Rows where it is empty fail its filter, unasked.", multiple=True),
    column("exact", "Each spelling is a group of its own: 1.1 is not 1.10.", multiple=True),
    column("merge", "Spellings of one code are one group: P1 is p1.", multiple=True),
    values("missing", "A code to leave out; COLUMN=VALUE for one column."),
    options.sheet,
    options.encoding,
    click.option(
        "-o", "--output", type=options.PATH, metavar="FILE", help="A .xlsx report or a .csv table."
    ),
    options.force,
]
noise = values("noise", "The stimulus of a noise trial.")
yes = values("yes", "The response that means yes. Default: as --signal.")
no = values("no", "The response that means no.")


@click.group()
def analyze() -> None:
    """Analyse your own trials, ratings or scores, from CSV, TSV or xlsx."""


def analysis(run: Callable[..., Outcome]) -> click.Command:
    """Give an analysis the shared options, and deliver what it finds."""

    @wraps(run)
    def command(paths: Sequence[Path], output: Path | None, force: bool, **given: Any) -> None:
        from xlbayes.analysis.data import Request
        from xlbayes.tables.output import to_csv, to_text

        if output and options.ending(output, ".xlsx", ".csv").resolve() in map(Path.resolve, paths):
            raise InputError(
                f"{output} is one of the data files. Choose another name for the results."
            )
        shared = {each.name: given.pop(each.name) for each in fields(Request) if each.name in given}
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
