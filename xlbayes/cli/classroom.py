"""Commands for a whole class."""

from pathlib import Path
from typing import Any

import click

import xlbayes
from xlbayes.cli import options


@click.command()
@click.argument("source", metavar="TEMPLATE")
@click.argument("table", type=options.PATH)
@click.option(
    "-o", "--output", type=options.PATH, metavar="DIR", required=True, help="The folder to fill."
)
@click.option("--id", metavar="COLUMN", help="The column of ids, if it is not `id`.")
@options.sheet
@options.encoding
@click.option("--moodle", is_flag=True, help="Also write the zip that Moodle hands out.")
@click.option(
    "--jobs", type=click.IntRange(1, 60), metavar="N", help="Cores to use. Default: all, up to 8."
)
@options.formulas
@options.sliders
@options.force
def batch(source: str, table: Path, output: Path, **given: Any) -> None:
    """Build a workbook for each row of a class list or a table of scenarios."""
    with options.progress_bar() as progress:
        made = xlbayes.batch(source, table, output, progress=progress, **given)
    click.echo(made)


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
