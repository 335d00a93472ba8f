"""The command that hands work out."""

from pathlib import Path
from typing import Any

import click

import xlbayes
from xlbayes.cli import options


@click.command()
@click.argument("source", metavar="TEMPLATE")
@click.argument("table", type=options.PATH)
@options.output("The folder to fill.", "DIR", required=True)
@click.option("--id", metavar="COLUMN", help="The column of ids, if it is not `id`.")
@options.sheet
@options.encoding
@click.option("--moodle", is_flag=True, help="Also write the zip that Moodle hands out.")
@click.option(
    "--one-file", is_flag=True, help="Write one workbook, in which each student types their id."
)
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
