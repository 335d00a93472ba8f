"""Print a Markdown table for each group, with the rows furthest from their target first."""

import compileall
import re
import secrets
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import click
import numpy as np

import xlbayes
from benchmarks.timing import Row, measured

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
    "designs",
    "teaching",
    "waits",
    "answers",
    "catalogue",
]
PAGE = Path(__file__).resolve().parent.parent / "docs" / "speed.md"


@click.command()
@click.argument(
    "groups", nargs=-1, type=click.Choice([*GROUPS, "checks", "matches", "calibration"])
)
@click.option("--only", multiple=True, metavar="MODULE", help="For `calibration`: one subject.")
@click.option("--write", is_flag=True, help="Put the table in docs, where it has a page.")
@click.option("--seed", default=None, type=int, help="Repeat an earlier run's inputs.")
def main(groups, only, write, seed):
    """Time xlbayes beside the alternatives. Without GROUPS, run them all.

    `checks`, `matches` and `calibration` each stand alone. By simulation, they measure the checks
    of the analyses, the notes on copied answers, and whether intervals and tests hold their level.
    """
    if groups in (("checks",), ("matches",)):
        import_module(f"benchmarks.{groups[0]}").report(seed or 0, write)
        return
    if groups == ("calibration",):
        raise SystemExit(not import_module("benchmarks.calibration").main(only, write))
    if {"checks", "matches", "calibration"} & set(groups) or (write and groups != ("headlines",)):
        raise click.UsageError("Give a simulation alone, and --write with one group.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    print(f"Seed {seed}")
    compileall.compile_dir(Path(xlbayes.__file__).parent, quiet=1)  # as installing it does
    for group in groups or GROUPS:
        module = import_module(f"benchmarks.{group}")
        print(f"\n### {module.__doc__.splitlines()[0]} (`{group}`)\n", flush=True)
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            rows = list(measured("The rest", module.rows(np.random.default_rng(seed))))
        if group != "headlines":
            rows.sort(key=lambda row: row.distance, reverse=True)
        print(rows[-1].HEADER, *rows, sep="\n", flush=True)
    if write:
        table = "".join(f"{line}\n" for line in [Row.FIGURES, *(row.figures for row in rows)])
        before, after = re.split(r"(?m)(?:^\|.*\n)+", PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(before + table + after, encoding="utf-8")


if __name__ == "__main__":
    main()
