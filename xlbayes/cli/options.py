"""Options that several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from xlbayes.analysis.options.calls import spelled as spelled
from xlbayes.errors import InputError, brief
from xlbayes.progress import Progress

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)

handed_in = click.argument(
    "sources", metavar="FILES_FOLDERS_OR_ZIP...", type=PATH, nargs=-1, required=True
)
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


def output(help: str, metavar: str = "FILE", *, required: bool = False) -> Callable[[F], F]:
    """The option -o."""
    return click.option("-o", "--output", type=PATH, metavar=metavar, required=required, help=help)


def refusing_repeats(command: click.Command) -> click.Command:
    """Make each option that takes one value refuse a second. Click would keep the last."""
    for each in command.params:
        if isinstance(each, click.Option) and not (each.multiple or each.is_flag):
            default = each.to_info_dict()["default"]
            each.multiple, each.callback = True, _only_value
            if default is not None:
                each.default = [default]
    return command


def _only_value(context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
    if len(values) > 1:
        name = option.get_error_hint(context)
        raise click.UsageError(
            f"Option {name} is given {len(values)} times. Give it once.", context
        )
    return values[0] if values else None


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A callback that draws a bar, on a terminal only."""
    with click.progressbar(length=1000, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda done, total: bar.update(1000 * done // max(total, 1) - bar.pos)


def pairs(texts: Iterable[str], option: str) -> dict[str, str]:
    """The values of a repeated NAME=VALUE option, by name."""
    found = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{option} {brief(text)} has no value. Write {option} NAME=VALUE.")
        if (name := name.strip().lower()) in found:
            raise InputError(f"{option} gives {brief(name)} twice. Give it once.")
        found[name] = value.strip()
    return found
