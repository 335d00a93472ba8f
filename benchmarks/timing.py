import resource
import subprocess
import sys
import time
import traceback
from dataclasses import dataclass

XLBAYES = [sys.executable, "-m", "xlbayes"]

# A child inherits its parent's peak memory, so commands are started from a small process.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def seconds(value):
    unit, size = ("s", 1) if value >= 1 else ("ms", 1e-3) if value >= 1e-3 else ("µs", 1e-6)
    return f"{value / size:.3g} {unit}"


@dataclass
class Row:
    """Printed with its target and note. The page of figures has `figures` alone."""

    FIGURES = "| Work | Time | Baseline | Its time | Times as fast |\n|---|--:|---|--:|--:|"
    HEADER = (
        "| Work | Baseline | xlbayes | Baseline | Times as fast | Target | Note "
        "|\n|---|---|--:|--:|--:|--:|---|"
    )

    work: str
    baseline: str
    ours: float  # seconds
    theirs: float
    target: float | None = 2  # for theirs / ours; None where matching the baseline is enough
    note: str = ""
    allowed: float | None = None  # seconds, where the target is a time instead
    missed: bool = False  # a further target, which the note gives

    @property
    def distance(self):
        if self.allowed:
            return self.ours / self.allowed
        return (self.target or 0) * self.ours / self.theirs

    @property
    def figures(self):
        ratio = self.theirs / self.ours
        times = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"
        cells = [self.work, seconds(self.ours), self.baseline, seconds(self.theirs), times]
        return f"| {' | '.join(cells)} |"

    def __str__(self):
        short = "**short**" if self.distance > 1 or self.missed else ""
        note = ", ".join(filter(None, [self.note, short]))
        times = [seconds(self.ours), seconds(self.theirs), f"{self.theirs / self.ours:.2f}"]
        target = f"{self.target:g}" if self.target else "match"
        target = seconds(self.allowed) if self.allowed else target
        return f"| {' | '.join([self.work, self.baseline, *times, target, note])} |"


@dataclass
class Unmeasured:
    """In place of a row whose baseline is missing, or whose work failed."""

    HEADER = Row.HEADER
    distance = float("inf")

    work: str
    why: str

    @property
    def figures(self):
        return f"| {self.work} | not measured | | | |"

    def __str__(self):
        return f"| {self.work} | | | | | | **Not measured:** {self.why} |"


def measured(work, rows):
    """These rows; after a failure, one that says why, so that the rest of a long run is kept."""
    try:
        yield from rows
    except subprocess.CalledProcessError as error:
        said = (error.stderr or b"").decode().splitlines() or [str(error)]
        yield Unmeasured(work, next((line for line in said[::-1] if "Error" in line), said[-1]))
    except (ModuleNotFoundError, FileNotFoundError) as error:
        yield Unmeasured(work, str(error))
    except Exception as error:
        traceback.print_exc()
        yield Unmeasured(work, repr(error)[:200])


def cpu_time():
    """Of this process and its finished children. Other programs disturb it less than the clock."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def race(*runners, rounds=5, least=0.05, clock=time.perf_counter):
    """The best seconds a call for each runner. They take turns, so that they share any noise."""
    best = [float("inf")] * len(runners)
    for _ in range(rounds):
        for index, runner in enumerate(runners):
            start, calls = clock(), 0
            while (elapsed := clock() - start) < least or not calls:
                runner()
                calls += 1
            best[index] = min(best[index], elapsed / calls)
    return best


def process(*command):
    return lambda: subprocess.run(command, check=True, capture_output=True)


def python(script, *args):
    return process(sys.executable, "-c", script, *args)


def in_r(script):
    """The seconds that R reports for the work itself."""
    return float(process("Rscript", "-e", script)().stdout)


def megabytes(*command):
    """The peak of the largest process, on Linux."""
    return int(python(_PEAK, *command)().stdout) / 1024


def memory(*command):
    return f"{megabytes(*command):.0f} MB"
