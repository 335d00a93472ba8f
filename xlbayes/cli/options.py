"""Options that several commands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from xlbayes.errors import InputError, brief

PATH = click.Path(path_type=Path, readable=False)

force = click.option("--force", is_flag=True, help="Replace a file that exists and differs.")
formulas = click.option(
    "--formulas",
    type=click.Choice(["native", "lambda", "addin"], case_sensitive=False),
    help="native (the default) works anywhere; lambda needs Excel 365 or 2024; "
    "addin calls the installed functions.",
)


def pairs(texts: Iterable[str], option: str) -> dict[str, str]:
    found = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{option} {brief(text)} has no value. Write {option} NAME=VALUE.")
        found[name.strip().lower()] = value.strip()
    return found


def ending(path: Path, *suffixes: str) -> Path:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"The output {path} must end in {' or '.join(suffixes)}.")
    return path


sheet = click.option("--sheet", metavar="NAME", help="The sheet to read from a workbook.")
