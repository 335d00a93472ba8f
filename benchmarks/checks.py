"""How often each check of an analysis catches its fault, and how often it troubles a clean file."""

import re
from collections import Counter
from importlib import import_module
from pathlib import Path
from zlib import crc32

import numpy as np

from benchmarks.checks_faults import FAULTS
from benchmarks.checks_studies import SIZES, STUDIES, pick
from xlbayes.analysis.checks import CHECKS
from xlbayes.errors import InputError

PAGE = Path(__file__).resolve().parent.parent / "docs" / "checks.md"
CLEAN_RUNS, FAULTY_RUNS = 1000, 100  # of each analysis or fault, at each size


def first_doubt(study):
    """The name of the check that stops a study, "reading" if it cannot be read, or None."""
    package = import_module(f"xlbayes.analysis.{study.analysis}")
    request = getattr(package, f"{study.analysis.title()}Request")(study.frame, **study.options)
    try:
        dataset = import_module(".read", package.__name__).read(request)
    except InputError:
        return "reading"
    return next((check.__name__ for check in CHECKS if check(dataset)), None)


def stops(make, size, runs, seed=0):
    """How many of the studies that `make` gives were stopped by each check."""
    rng = np.random.default_rng([seed, crc32(f"{make.__name__}{make.__doc__}{size}".encode())])
    found = Counter(first_doubt(make(rng, pick(rng, SIZES[size]))) for _ in range(runs))
    del found[None]
    return found


def tables(seed):
    """In Markdown, one for the analyses and one for the checks."""
    clean = {(make, n): stops(make, n, CLEAN_RUNS, seed) for make in STUDIES for n in SIZES}
    analyses = [["Analysis", "Small files", "Larger files"]]
    for make in STUDIES:
        shares = (f"{clean[make, size].total() / CLEAN_RUNS:.1%}" for size in SIZES)
        analyses.append([f"`{make.__name__}`", *shares])
    checks = [["Check", "Planted fault", "Caught", "Clean files stopped"]]
    for check in CHECKS:
        name = check.__name__
        about = f"`{name}`"
        worst = (max(clean[make, size][name] for make in STUDIES) for size in SIZES)
        troubled = " / ".join(f"{each / CLEAN_RUNS:.1%}" for each in worst)
        for fault in (each for each in FAULTS if each.check == name):
            caught = (stops(fault.plant, size, FAULTY_RUNS, seed)[name] for size in SIZES)
            rates = " / ".join(f"{each / FAULTY_RUNS:.0%}" for each in caught)
            checks.append([about, fault.what.removesuffix("."), rates, troubled])
            about = troubled = ""
    return [_markdown(*analyses), _markdown(*checks)]


def _markdown(header, *rows):
    head, *body = (f"| {' | '.join(row)} |\n" for row in (header, *rows))
    return "".join([head, "|---" * len(header), "|\n", *body])


def report(seed, write):
    """Print the tables, and with `write` put them in place of those in docs/checks.md."""
    found = tables(seed)
    print(*found, sep="\n", end="")
    if write:
        page = re.sub(r"(?m)(?:^\|.*\n)+", lambda _: found.pop(0), PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(page, encoding="utf-8")
