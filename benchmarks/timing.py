import subprocess
import sys
import time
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
    HEADER = (
        "| Work | Baseline | xlbayes | Baseline | Times as fast | Target | Note "
        "|\n|---|---|--:|--:|--:|--:|---|"
    )

    work: str
    baseline: str
    ours: float  # seconds
    theirs: float
    target: float = 2  # for theirs / ours
    note: str = ""

    @property
    def distance(self):
        return self.target * self.ours / self.theirs

    def __str__(self):
        note = ", ".join(filter(None, [self.note, "**short**" if self.distance > 1 else ""]))
        times = [seconds(self.ours), seconds(self.theirs), f"{self.theirs / self.ours:.2f}"]
        return f"| {' | '.join([self.work, self.baseline, *times, f'{self.target:.2g}', note])} |"


def race(*runners, rounds=5, least=0.05):
    """The best seconds a call for each runner. They take turns, so that they share any noise."""
    best = [float("inf")] * len(runners)
    for _ in range(rounds):
        for index, runner in enumerate(runners):
            start, calls = time.perf_counter(), 0
            while (elapsed := time.perf_counter() - start) < least or not calls:
                runner()
                calls += 1
            best[index] = min(best[index], elapsed / calls)
    return best


def process(*command):
    return lambda: subprocess.run(command, check=True, capture_output=True)


def python(script, *args):
    return process(sys.executable, "-c", script, *args)


def memory(*command):
    """The peak of the largest process, on Linux."""
    return f"{int(python(_PEAK, *command)().stdout) / 1024:.0f} MB"
