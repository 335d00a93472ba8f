"""The command that marks it."""

from pathlib import Path
from typing import Any

import click

import xlbayes
from xlbayes.cli import options


@click.command()
@click.argument("key_path", metavar="KEY", type=options.PATH)
@click.argument(
    "sources", metavar="FILES_FOLDERS_OR_ZIP...", type=options.PATH, nargs=-1, required=True
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="FILE",
    required=True,
    help="grades.xlsx or grades.csv.",
)
@click.option(
    "--into", type=options.PATH, metavar="EXPORT.csv", help="Fill in the platform's own export."
)
@click.option("--column", metavar="NAME", help="The column of that export to fill.")
@click.option("--unscaled", is_flag=True, help="Upload points, not scaled to the column's maximum.")
@click.option("--replace-grades", is_flag=True, help="Replace numbers already in that column.")
@options.encoding
@options.force
def grade(key_path: Path, sources: tuple[Path, ...], output: Path, **saving: Any) -> None:
    """Mark the workbooks that students handed in."""
    with options.progress_bar() as progress:
        ignore = [output, saving["into"] or output]
        grades = xlbayes.grade(key_path, sources, ignore=ignore, progress=progress)
    notes = grades.save(output, **saving)
    click.echo("\n".join([f"Wrote {output}: {grades}", *notes]))
