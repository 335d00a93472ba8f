"""The engine's worst error on seeded arguments. Run as a module, it prints the table."""

import math
import random

from mpmath import mp, mpf

import xlbayes
from tests.accuracy.exact import EXACT, outcomes
from xlbayes.catalog import Option
from xlbayes.engine import CATALOGUE

SMALLEST = 1e-290  # below this a float has lost digits of its own

# A result that crosses 0 is a difference, and so has the error of its terms. This is their size.
TERMS = {
    "SDT_DPRIME": ("1", lambda *_: 1),
    "SDT_CRITERION": ("1", lambda *_: 1),
    "SDT_APRIME": ("1", lambda *_: 1),
    "SDT_BPP": ("1", lambda *_: 1),
    "SDT_BPPD": ("1", lambda *_: 1),
    "EU_VALUE": (
        "the mean absolute payoff",
        lambda *args: sum(p * abs(x) for p, x in outcomes(*args)),
    ),
    "EU_CRITERION": ("1 / d′", lambda d, *_: 1 / abs(d)),
    "LEARN_IGNORANT": ("the mean payoff", lambda top, total, n, w: abs(total) / (n + w)),
}
WITH_Z = {
    "SDT_ROC",
    "SDT_POWER",
    "SDT_DPRIME",
    "SDT_CRITERION",
    "SDT_BETA",
}  # slow, and cancel little
BOUNDS = dict.fromkeys(["LEARN_DENSITY", "LEARN_POPULATION"], 1e-8)


def draw(rng, p):
    if isinstance(p.kind, Option):
        return rng.choice(p.kind.choices)
    domain, dice = p.kind.domain, rng.random()
    if domain.whole and domain.high < 10:
        return rng.randint(int(domain.low), int(domain.high))
    if domain.high == 1:
        tails = [
            10 ** -rng.uniform(1, 15),
            10 ** -rng.uniform(15, 100 if p.name == "q" else 280),
            1 - 10 ** -rng.uniform(1, 15),
        ]
        ends = [0, 1] if dice > 0.8 and not domain.strict else []
        return rng.random() if dice < 0.5 else rng.choice([*tails, *ends])
    if p.name in ("trials", "total", "n"):
        return round(10 ** rng.uniform(0, 6)) - (not domain.strict)
    if p.name in ("dprime", "criterion", "effect"):
        return (
            rng.choice([0, rng.uniform(-40, 40), 10 ** -rng.uniform(0, 12)])
            if dice < 0.5
            else rng.uniform(-5, 5)
        )
    if domain.low == 0:
        return 10 ** rng.uniform(-2, 2)
    return rng.choice([-1, 1, 1, 0]) * 10 ** rng.uniform(-3, 6)


def arguments(rng, function):
    args = {p.name: draw(rng, p) for p in function.parameters}
    for part, whole in [("wins", "trials"), ("yes", "total")]:
        if part in args:
            share = rng.choice([0, 1, rng.random(), rng.random()])
            args[part] = round(share * args[whole])
            for name in {"x", "chance"} & args.keys():  # near the data, where the density is
                near = share + rng.gauss(0, 4 / math.sqrt(args[whole] + 4))
                args[name] = near if 0 < near < 1 and rng.random() < 0.6 else args[name]
    return list(args.values())


def error(name, args):
    """Relative; infinite if only one side thinks that the result is defined."""
    with mp.workdps(50 if name.startswith("LEARN") or name in WITH_Z else 360):
        exact_args = [arg if isinstance(arg, str) else mpf(arg) for arg in args]
        try:
            exact = mpf(EXACT[name](*exact_args))
        except ZeroDivisionError:
            exact = mp.nan
        try:
            found = getattr(xlbayes, name.lower())(*args)
        except xlbayes.InputError:
            return 0 if not abs(exact) < 1e300 else math.inf
        if not mp.isfinite(exact):
            return math.inf
        size = TERMS[name][1](*exact_args) if name in TERMS else 0
        return float(abs(found - exact) / max(abs(exact), size, SMALLEST))


def worst(name, samples):
    rng = random.Random(name)
    lists = [arguments(rng, CATALOGUE[name]) for _ in range(samples)]
    return max(((error(name, args), args) for args in lists), key=lambda pair: pair[0])


if __name__ == "__main__":
    print("| Function | Worst error | Bound | Relative to |\n|---|--:|--:|---|")
    for name in EXACT:
        size = f"the result, or {TERMS[name][0]} if larger" if name in TERMS else "the result"
        print(f"| {name} | {worst(name, 3000)[0]:.0e} | {BOUNDS.get(name, 1e-12):.0e} | {size} |")
