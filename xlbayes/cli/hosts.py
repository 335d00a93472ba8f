"""Commands that install the spreadsheet add-ins and the app's shortcut."""

from pathlib import Path

import click

from xlbayes.cli import options
from xlbayes.hosts import installation

_host = click.argument("host", type=click.Choice(installation.HOSTS, case_sensitive=False))


@click.command()
@_host
@options.output("Only build the add-in, as FILE.")
@options.force
def install(host: str, output: Path | None, force: bool) -> None:
    """Add xlbayes to Excel or Calc, or make a shortcut to the app."""
    click.echo(installation.install(host, output=output, force=force))


@click.command()
@_host
@click.option("--force", is_flag=True, help="Remove it even if it has been changed.")
def uninstall(host: str, force: bool) -> None:
    """Remove what `install` added."""
    click.echo(installation.uninstall(host, force=force))


@click.command()
@click.option(
    "--workbook",
    type=options.PATH,
    metavar="FILE",
    help="Only write FILE, a workbook that checks every function in Excel or Calc.",
)
@options.force
def doctor(workbook: Path | None, force: bool) -> int:
    """Say what is installed, what is broken, and how to mend it."""
    if workbook:
        from xlbayes.hosts import check

        click.echo(check.write(workbook, force=force))
        return 0
    diagnosis = installation.diagnose()
    click.echo(diagnosis.versions)
    for name, status in diagnosis.statuses.items():
        click.echo(f"{name}: {status.description}")
        if status.remedy:
            click.echo(f"  To mend it: {status.remedy}")
    click.echo("To check every function in Excel or Calc: xlbayes doctor --workbook check.xlsx")
    return int(diagnosis.broken)
