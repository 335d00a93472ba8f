"""Commands for one workbook."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from xlbayes import files
from xlbayes.cli import options
from xlbayes.errors import pick

if TYPE_CHECKING:
    from xlbayes.workbook.page import Formulas


@click.command()
@click.argument("source", metavar="LESSON_OR_TEMPLATE")
@click.option("-o", "--output", type=options.PATH, metavar="FILE", help="Default: NAME.xlsx, here.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set an input.")
@options.formulas
@options.force
def build(
    source: str,
    output: Path | None,
    settings: tuple[str, ...],
    formulas: "Formulas | None",
    force: bool,
) -> None:
    """Build a workbook from a template file or a lesson: sdt, bayes, experience, functions."""
    from xlbayes.classroom.build import build
    from xlbayes.classroom.template import find

    template = find(source)
    output = options.ending(output or Path(f"{Path(template.source).stem}.xlsx"), ".xlsx")
    files.write(output, build(template, options.pairs(settings, "--set"), formulas), force=force)
    click.echo(f"Wrote {output}")


@click.command()
@click.argument("lesson")
def template(lesson: str) -> None:
    """Print a template to start from."""
    from xlbayes.classroom.starter import starter
    from xlbayes.lessons import LESSONS

    click.echo(starter(LESSONS[pick(lesson, LESSONS, "lesson")]))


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
