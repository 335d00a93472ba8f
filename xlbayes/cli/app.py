"""The command that opens the window."""

from pathlib import Path

import click

from xlbayes.cli import options


@click.command()
@click.argument("data", metavar="[DATA_FILE]", type=options.PATH, required=False)
@click.option(
    "--folder",
    type=options.PATH,
    metavar="DIR",
    help="Where it keeps your work. Default: Documents/xlbayes.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def app(data: Path | None, folder: Path | None, no_browser: bool) -> None:
    """Do every job in a window of your browser, with no terminal."""
    from xlbayes.app.launch import run

    run(folder, data, browser=not no_browser, say=click.echo)
