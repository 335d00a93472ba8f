"""The command that writes a quiz for Moodle."""

from pathlib import Path
from typing import Any

import click

import xlbayes
from xlbayes.cli import options


@click.command()
@click.argument("source", metavar="TEMPLATE")
@options.output("The .xml file to write.")
@click.option(
    "--versions", type=int, default=30, metavar="N", help="Draws of the numbers. Default: 30."
)
@options.force
def quiz(source: str, output: Path | None, **given: Any) -> None:
    """Write an assignment as a quiz that Moodle marks."""
    with options.progress_bar() as progress:
        made = xlbayes.quiz(source, output, progress=progress, **given)
    click.echo(made)
