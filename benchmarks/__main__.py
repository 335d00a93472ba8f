"""Print a Markdown table for each group, with the rows furthest from their target first."""

import re
import secrets
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import click
import numpy as np

from benchmarks.timing import measured

GROUPS = [
    "headlines",
    "cells",
    "peers",
    "calc",
    "studies",
    "classroom",
    "analysis",
    "ratings",
    "forecasts",
    "choices",
    "commands",
    "jobs",
    "catalogue",
]
PAGE = Path(__file__).resolve().parent.parent / "docs" / "speed.md"


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice([*GROUPS, "checks"]))
@click.option("--write", is_flag=True, help="Put the tables of `headlines` or `checks` in docs.")
@click.option("--seed", default=None, type=int, help="Repeat an earlier run's inputs.")
def main(groups, write, seed):
    """Time xlbayes beside the alternatives. Without GROUPS, run them all.

    `checks` stands alone: it measures the checks of the analyses by simulation.
    """
    if groups == ("checks",):
        import_module("benchmarks.checks").report(seed or 0, write)
        return
    if "checks" in groups or (write and groups != ("headlines",)):
        raise click.UsageError("Give checks alone, and --write with headlines or checks alone.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    print(f"Seed {seed}")
    for group in groups or GROUPS:
        module = import_module(f"benchmarks.{group}")
        print(f"\n### {module.__doc__.splitlines()[0]} (`{group}`)\n", flush=True)
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            rows = list(measured("The rest", module.rows(np.random.default_rng(seed))))
        if group != "headlines":
            rows.sort(key=lambda row: row.distance, reverse=True)
        table = "".join(f"{line}\n" for line in [rows[-1].HEADER, *rows])
        print(table, end="", flush=True)
    if write:
        before, after = re.split(r"(?m)(?:^\|.*\n)+", PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(before + table + after, encoding="utf-8")


if __name__ == "__main__":
    main()
