"""Commands that put the functions into spreadsheet programs."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

import click

from xlbayes import files
from xlbayes.cli import options

_HOSTS = ["excel", "calc"]
_host = click.argument("host", type=click.Choice(_HOSTS, case_sensitive=False))


def _setup(host: str) -> ModuleType:
    return import_module(f"xlbayes.hosts.{host}.setup")


@click.command()
@_host
@click.option("-o", "--output", type=options.PATH, metavar="FILE", help="Only build it, as FILE.")
@options.force
def install(host: str, output: Path | None, force: bool) -> None:
    """Add the functions to Excel on Windows, or to LibreOffice Calc."""
    setup = _setup(host)
    if output:
        files.write(options.ending(output, setup.SUFFIX), setup.build(), force=force)
    click.echo(f"Wrote {output}" if output else setup.install(force))


@click.command()
@_host
@click.option("--force", is_flag=True, help="Remove the add-in even if it has been changed.")
def uninstall(host: str, force: bool) -> None:
    """Remove what `install` added."""
    click.echo(_setup(host).uninstall(force))


@click.command()
def doctor() -> int:
    """Say what is installed, what is broken, and how to mend it."""
    from importlib.metadata import version

    from xlbayes.hosts.environment import describe

    click.echo(
        "xlbayes {}, with xlwings {xlwings}, in {python}".format(version("xlbayes"), **describe())
    )
    findings = {setup.NAME: setup.examine() for setup in map(_setup, _HOSTS)}
    for name, finding in findings.items():
        click.echo(
            f"{name}: {finding.words}" + (finding.mend and f"\n  To mend it: {finding.mend}")
        )
    return int(any(finding.mend for finding in findings.values()))
