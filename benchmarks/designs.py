"""Studies with conditions, clusters, readers and times, small and tenfold, in CPU time"""

from functools import partial

import numpy as np
import polars as pl

from benchmarks.jobs import each_way, tenfold

SAID = {"stimulus": "truth", "signal": "1", "response": "said"}
SCORED = {"label": "truth", "positive": "1", "score": ["first", "second"]}
FORECAST = {"outcome": "truth", "event": "1", "forecast": ["first", "second"]}
WITHIN = {"participant": "who", "by": "level"}
MIXED = {"participant": "who", "by": ["level", "kind"], "between": "group"}
DESIGNS = {
    "2 × 3 × 2, with its ANOVA": ("trials", SAID | MIXED),
    "a triangle test": ("trials", {"task": "triangle", "correct": "right"} | MIXED),
    "a slider in bins": (
        "ratings",
        {"stimulus": "truth", "signal": "1", "rating": "first", "bins": "6"} | WITHIN,
    ),
    "two conditions": ("confidence", SAID | {"confidence": "confidence"} | WITHIN),
    "each person's cut-offs": ("roc", SCORED | WITHIN | {"cutoff": "0.5", "specificity": "0.9"}),
    "clusters of four": ("roc", SCORED | {"cluster": "cluster"}),
    "readers of the same cases": ("roc", SCORED | {"participant": "who", "cluster": "case"}),
    "a site for each person": ("roc", SCORED | {"by": "who"}),
    "each person's forecasts": ("forecasts", FORECAST | WITHIN),
    "a series in time": ("forecasts", FORECAST | {"time": "time"}),
}


def study(rng, people, cases=240):
    """Everybody meets the same cases."""
    who, case = np.divmod(row := np.arange(people * cases), cases)
    truth = rng.integers(0, 2, cases)[case]
    evidence = rng.normal(1.4, 0.4, people)[who] * (truth - 0.5) + rng.normal(size=len(row))

    def noisy(spread):
        return evidence + rng.normal(0, spread, len(row))

    return pl.DataFrame(
        {
            "who": who, "case": case, "time": row, "cluster": row // 4, "truth": truth,
            "level": case % 2, "kind": case // 2 % 3, "group": who % 2,
            "said": (evidence > 0) * 1, "right": ((evidence > 0) == truth) * 1,
            "confidence": 1 + np.digitize(abs(noisy(0.4)), [0.5, 1, 1.6]),
            "first": (1 / (1 + np.exp(-noisy(0.2)))).round(2).clip(0.01, 0.99),
            "second": (1 / (1 + np.exp(-noisy(1)))).round(2).clip(0.01, 0.99),
        }
    )  # fmt: skip


def analysed(name, keywords, rng, people):
    study(rng, people).write_csv("data.csv")
    return each_way(name, ["data.csv"], keywords)


def rows(rng):
    for design, (name, keywords) in DESIGNS.items():
        yield tenfold(f"`{name}`: {design}", partial(analysed, name, keywords, rng), 50, "people")
