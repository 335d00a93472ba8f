"""Options that several commands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from xlbayes.analysis.options.calls import spelled as spelled
from xlbayes.errors import InputError, brief
from xlbayes.progress import Progress

PATH = click.Path(path_type=Path, readable=False)

force = click.option("--force", is_flag=True, help="Replace a file that exists and differs.")
sheet = click.option("--sheet", metavar="NAME", help="The sheet to read from a workbook.")
encoding = click.option(
    "--encoding", metavar="NAME", help="Of a text file that is not Unicode. Default: cp1252."
)
sliders = click.option(
    "--sliders", is_flag=True, default=None, help="Put a scroll bar beside each numeric input."
)
formulas = click.option(
    "--formulas",
    type=click.Choice(["native", "lambda", "addin"], case_sensitive=False),
    help="native (the default) works anywhere; lambda needs Excel 365 or 2024; "
    "addin calls the installed functions.",
)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A callback that draws a bar, on a terminal only."""
    with click.progressbar(length=1000, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda done, total: bar.update(1000 * done // max(total, 1) - bar.pos)


def pairs(texts: Iterable[str], option: str) -> dict[str, str]:
    """From repeated NAME=VALUE options."""
    found = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{option} {brief(text)} has no value. Write {option} NAME=VALUE.")
        found[name.strip().lower()] = value.strip()
    return found
