"""Commands that build a workbook or a template, or print the functions' help or the papers."""

from pathlib import Path
from typing import Any

import click

import xlbayes
from xlbayes.cli import options
from xlbayes.errors import pick


@click.command()
@click.argument("source", metavar="LESSON_OR_TEMPLATE")
@options.output("Default: NAME.xlsx, here.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set an input.")
@options.formulas
@options.sliders
@options.force
def build(source: str, output: Path | None, settings: tuple[str, ...], **given: Any) -> None:
    """Build a workbook from a template file or a lesson: sdt, bayes, experience, functions."""
    inputs = options.pairs(settings, "--set")
    click.echo(f"Wrote {xlbayes.build(source, output, inputs=inputs, **given)}")


@click.command()
@click.argument("source", metavar="LESSON_OR_TEMPLATE")
@options.output(".xlsx or .toml. Default: print TOML.")
@options.force
def template(source: str, output: Path | None, force: bool) -> None:
    """Start a template as a workbook or TOML, or convert one."""
    from xlbayes.generator.starter import as_toml

    if output:
        click.echo(f"Wrote {xlbayes.template(source, output, force=force)}")
    else:
        click.echo(as_toml(source))


@click.command()
@click.argument("name", required=False)
@click.option("--markdown", is_flag=True, help="Print the whole reference page.")
def functions(name: str | None, markdown: bool) -> None:
    """List the cell functions, or explain one."""
    from xlbayes.catalog import help
    from xlbayes.engine import CATALOGUE

    if name:
        click.echo(help.page(CATALOGUE[pick(name, CATALOGUE, "function")]))
    else:
        click.echo((help.reference if markdown else help.index)(CATALOGUE.values()))


@click.command()
def papers() -> None:
    """Recompute the three papers' figures, and print them beside the published ones."""
    from xlbayes.lessons.replication.page import comparison

    click.echo(comparison())
