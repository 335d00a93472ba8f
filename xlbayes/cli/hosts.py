"""Commands that put the functions into spreadsheet programs."""

from pathlib import Path

import click

from xlbayes.cli import options
from xlbayes.hosts import installation

_host = click.argument("host", type=click.Choice(installation.HOSTS, case_sensitive=False))


@click.command()
@_host
@click.option("-o", "--output", type=options.PATH, metavar="FILE", help="Only build it, as FILE.")
@options.force
def install(host: str, output: Path | None, force: bool) -> None:
    """Add the functions to Excel on Windows, or to LibreOffice Calc."""
    click.echo(installation.install(host, output=output, force=force))


@click.command()
@_host
@click.option("--force", is_flag=True, help="Remove the add-in even if it has been changed.")
def uninstall(host: str, force: bool) -> None:
    """Remove what `install` added."""
    click.echo(installation.uninstall(host, force=force))


@click.command()
def doctor() -> int:
    """Say what is installed, what is broken, and how to mend it."""
    diagnosis = installation.diagnose()
    click.echo(diagnosis.versions)
    for name, status in diagnosis.statuses.items():
        click.echo(f"{name}: {status.description}")
        if status.remedy:
            click.echo(f"  To mend it: {status.remedy}")
    return int(diagnosis.broken)
