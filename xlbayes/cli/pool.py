"""The command that pools a class's games."""

from pathlib import Path

import click

import xlbayes
from xlbayes.cli import options


@click.command()
@options.handed_in
@options.output("class.xlsx to project, or a table as .csv.", required=True)
@click.option(
    "--game", metavar="NAME", help="observer, forecaster or gambler, if several were played."
)
@click.option("--names", is_flag=True, help="Say in the tables whose each file is.")
@click.option("--table", metavar="NAME", help="The table of a .csv file, such as trials.")
@options.force
def pool(
    sources: tuple[Path, ...],
    output: Path,
    game: str | None,
    names: bool,
    table: str | None,
    force: bool,
) -> None:
    """Gather the games that a class played into one workbook to project."""
    with options.progress_bar() as progress:
        pooled = xlbayes.pool(sources, game=game, names=names, ignore=[output], progress=progress)
    pooled.save(output, force, table=table)
    click.echo("\n".join([pooled.headline, "", f"Wrote {output}", *pooled.sentences[1:]]))
    for file, _, why in pooled.left_out:
        click.echo(f"  {file}: {why}")
    if table and table.strip().lower() == "trials":
        click.echo(f"To analyse them: {pooled.command(output)}")
    else:
        click.echo(
            "For the trials, and the command that analyses them: -o trials.csv --table trials"
        )
