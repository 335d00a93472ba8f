"""Print a Markdown table for each group, with the rows furthest from their target first."""

import sys
import tempfile
from contextlib import chdir
from importlib import import_module

GROUPS = ["cells", "calc", "studies", "classroom", "analysis", "commands"]


def seconds(value):
    unit, size = next((u, s) for u, s in [("s", 1), ("ms", 1e-3), ("µs", 0)] if value >= s)
    return f"{value / (size or 1e-6):.3g} {unit}"


for group in sys.argv[1:] or GROUPS:
    module = import_module(f"benchmarks.{group}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        rows = sorted(module.rows(), key=lambda row: row.ratio / row.target)
    print(f"\n### {module.__doc__.splitlines()[0]} (`{group}`)\n")
    print("| Work | Baseline | xlbayes | Baseline's time | Ratio | Target | Note |")
    print("|---|---|--:|--:|--:|--:|---|")
    for row in rows:
        note = ", ".join(filter(None, [row.note, "**short**" * int(row.ratio < row.target)]))
        cells = [row.work, row.baseline, seconds(row.ours), seconds(row.theirs)]
        print(f"| {' | '.join(cells)} | {row.ratio:.2f} | {row.target:.2g} | {note} |", flush=True)
