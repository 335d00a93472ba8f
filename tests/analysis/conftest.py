import csv
import shlex
from pathlib import Path

import pytest


@pytest.fixture
def analyze(run):
    """The rows that a command gives. Text as the source is written to data.csv first."""

    def analyze(kind, source, options):
        if isinstance(source, str | bytes):
            Path("data.csv").write_bytes(source.encode() if isinstance(source, str) else source)
            source = "data.csv"
        sources = source if isinstance(source, list) else [source]
        analyze.said = run(
            "analyze", kind, *sources, *shlex.split(options), "-o", "out.csv", "--force"
        )
        if analyze.said.returncode:
            return analyze.said
        with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return analyze


@pytest.fixture
def readings(analyze):
    """Expects a question, and gives the rows for the options of each answer, which must work."""

    def readings(kind, source, options):
        analyze(kind, source, options).asked()
        lines = analyze.said.stderr.splitlines()[1:]
        found = {}
        for added in (line.partition(": add --")[2] for line in lines if ": add --" in line):
            found[f"--{added}"] = analyze(kind, source, f"{options} --{added}")
            analyze.said.ok()
        return found

    return readings
