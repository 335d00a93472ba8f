"""Print a Markdown table for each group, with the rows furthest from their target first."""

import sys
import tempfile
from contextlib import chdir
from importlib import import_module

GROUPS = [
    "cells",
    "peers",
    "calc",
    "studies",
    "classroom",
    "analysis",
    "ratings",
    "forecasts",
    "commands",
    "choices",
    "catalogue",
]


for group in sys.argv[1:] or GROUPS:
    module = import_module(f"benchmarks.{group}")
    print(f"\n### {module.__doc__.splitlines()[0]} (`{group}`)\n")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        rows = sorted(module.rows(), key=lambda row: row.distance, reverse=True)
    print(rows[0].HEADER, *rows, sep="\n", flush=True)
