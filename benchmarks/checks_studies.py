"""Simulated studies with nothing wrong in them, as their programs would log them."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.special import expit, ndtr

#: The rows of a file, or of each person in it.
SIZES = {"small": [20, 20, 20, 30, 40], "larger": [60, 100, 200, 400]}
STIMULI = [("old", "new"), ("1", "0"), ("present", "absent"), ("target", "lure")]
KEYS = [("j", "f"), ("y", "n"), ("1", "0"), ("m", "z"), ("left", "right"), ("k", "d"), ("b", "r")]
LABELS = [("1", "0"), ("ill", "well"), ("yes", "no"), ("malignant", "benign")]
SCALES = [range(1, 7), range(11), range(101), range(-3, 4), range(1, 10), range(6), range(1, 6)]
CONFIDENCES = [range(1, 4), range(1, 5), range(1, 7), range(11), range(50, 101, 10), range(101)]


@dataclass(frozen=True)
class Study:
    """A file, and the call that analyses it."""

    analysis: str
    frame: pl.DataFrame
    options: dict

    def having(self, **columns):
        added = {name: np.asarray(cells).astype(str).tolist() for name, cells in columns.items()}
        return replace(self, frame=pl.DataFrame(self.frame.to_dict() | added))

    def called(self, **options):
        """With these options changed. None takes one away."""
        merged = self.options | options
        return replace(self, options={k: v for k, v in merged.items() if v is not None})

    def rows(self, which):
        return replace(self, frame=self.frame[np.arange(len(self.frame))[which]])

    def __getitem__(self, name):
        return self.frame[name].to_numpy().astype(str)


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def _log(rng, analysis, n, people):
    """The columns that any experiment has."""
    trial = np.tile(np.arange(n), people)
    return Study(analysis, pl.DataFrame(), {"participant": "participant"}).having(
        participant=np.repeat(np.arange(people) + 1, n),
        age=np.repeat(rng.integers(18, 70, people), n),
        group=np.repeat(np.resize(["control", "patient"], people), n),
        trial=trial + 1,
        block=trial * pick(rng, [1, 2, 4]) // n + 1,
        rt=rng.lognormal(6.5, 0.35, len(trial)).astype(int),
    )


def _observers(rng, analysis, n, people):
    """A log, which trials had a signal, and the evidence less the observer's criterion."""
    people = people or pick(rng, [1, 1, 1, 4, 10])
    study = _log(rng, analysis, n, people)
    share = pick(rng, [0.5, 0.5, 0.5, 0.25, 0.75])
    signal = np.concatenate([rng.permutation(n) < share * n for _ in range(people)])
    d = np.repeat(abs(rng.normal(pick(rng, [0.5, 1, 1.5, 2, 3.5]), 0.3, people)), n)
    criterion = np.repeat(rng.normal(0, 0.5, people), n)
    spread = np.where(signal, pick(rng, [1, 1.25]), 1)
    evidence = rng.normal(d * (signal - 0.5), spread) - criterion
    names = pick(rng, STIMULI)
    study = study.having(stimulus=np.where(signal, *names))
    study = study.called(stimulus="stimulus", signal=names[0])
    return (study.called(participant=None) if rng.random() < 0.3 else study), signal, evidence


def _answered(rng, study, signal, evidence):
    keys = pick(rng, KEYS)
    late = rng.random(len(signal)) < pick(rng, [0, 0, 0.02, 0.05])
    right = ((evidence > 0) == signal) & ~late
    study = study.having(
        key=np.where(late, pick(rng, ["", "None", "NA"]), np.where(evidence > 0, *keys)),
        rt=np.where(late, "", study["rt"]),
        correct=right.astype(int),
        feedback=np.where(late, "too slow", np.where(right, "well done", "wrong")),
    )
    return study.called(response="key", yes=keys[0], where=pick(rng, [None, None, "rt>200"]))


def _on_scale(rng, position, scale):
    """Positions from 0 to 1 as ratings. Some people never use one or two of the categories."""
    scale = np.array(scale)
    if len(scale) > 5 and rng.random() < 0.3:
        scale = np.delete(scale, rng.integers(1, len(scale) - 1, 2))
    return scale[np.minimum(position * len(scale), len(scale) - 1).astype(int)]


def trials(rng, n, people=None):
    study = _answered(rng, *_observers(rng, "trials", n, people))
    if rng.random() < 0.25:
        return study.called(correct="correct", yes=None, response=pick(rng, ["key", None]))
    return study


def rated(rng, n, scale=None, people=None):
    study, _, evidence = _observers(rng, "ratings", n, people)
    position = ndtr(evidence / rng.uniform(0.7, 2))
    study = study.having(rating=_on_scale(rng, position, scale or pick(rng, SCALES)))
    return study.called(rating="rating")


def counted(rng, n):
    """A table of counts, with a column that labels its rows."""
    scale = pick(rng, [each for each in SCALES if len(each) < 12])
    study = rated(rng, n, scale)
    signal, rows = study["stimulus"] == study.options["signal"], study["rating"].astype(int)
    noise, signal = (np.bincount(rows[k] - scale[0], None, len(scale)) for k in (~signal, signal))
    table = Study("ratings", pl.DataFrame(), {"counts": ["noise", "signal"]})
    return table.having(rating=scale, noise=noise, signal=signal)


def ratings(rng, n):
    kind = rng.random()
    if kind < 0.2:
        return counted(rng, n).called(rating=pick(rng, ["rating", None]))
    return replace(confidence(rng, n), analysis="ratings") if kind < 0.35 else rated(rng, n)


def confidence(rng, n):
    study, signal, evidence = _observers(rng, "confidence", n, None)
    felt = abs(evidence + rng.normal(0, rng.uniform(0.2, 1), len(signal)))
    position = 2 * ndtr(felt / rng.uniform(0.7, 2.5)) - 1
    study = study.having(confidence=_on_scale(rng, position, pick(rng, CONFIDENCES)))
    return _answered(rng, study, signal, evidence).called(confidence="confidence")


def roc(rng, n):
    ill = rng.permutation(n) < max(2, n * pick(rng, [0.02, 0.1, 0.3, 0.5, 0.7]))
    z = rng.normal(ill * rng.uniform(0.3, 2.5))
    skewed = np.exp(z * rng.uniform(0.4, 1.3) + rng.uniform(0, 4))
    markers = [
        z.round(pick(rng, [1, 2])),
        (100 + 15 * z).astype(int),
        skewed.round(1),
        skewed.astype(int),
        np.where(z + rng.normal(0, 1, n) < 0, 0, skewed.round(1)),
        rng.poisson(np.exp(0.6 * z)),
        _on_scale(rng, ndtr(z - 0.5), pick(rng, SCALES)),
        expit(2 * z - 2).round(2),
    ]
    names = pick(rng, LABELS)
    study = Study("roc", pl.DataFrame(), {"score": "marker", "label": "diagnosis"}).having(
        id=np.arange(n) + 1001,
        age=np.where(rng.random(n) < 0.05, "", rng.integers(16, 90, n).astype(str)),
        sex=rng.choice(["f", "m"], n),
        marker=np.where(rng.random(n) < 0.02, "", pick(rng, markers).astype(str)),
        diagnosis=np.where(ill, *names),
    )
    return study.called(positive=names[0], where=pick(rng, [None, None, None, "age>17"]))


def forecasts(rng, n):
    logit = rng.normal(pick(rng, [0, 0, -1, -2, 1]), rng.uniform(0.7, 2), n)
    happened = rng.random(n) < expit(logit)
    happened[[logit.argmin(), logit.argmax()]] = False, True
    step = pick(rng, [1, 5, 10])
    said = (100 * expit(logit * rng.uniform(0.7, 2)) / step).round().astype(int) * step
    said = said.clip(1, 99) if rng.random() < 0.5 else said
    cells, percent = pick(rng, [(said / 100, None), (said, "p"), ([f"{p}%" for p in said], None)])
    names = pick(rng, [("1", "0"), ("yes", "no"), ("rain", "dry")])
    study = Study("forecasts", pl.DataFrame(), {"forecast": "p", "outcome": "outcome"})
    study = study.having(id=np.arange(n) + 1, p=cells, outcome=np.where(happened, *names))
    days = np.datetime64("2020-01-01") + np.arange(n) // pick(rng, [1, 1, 5])
    return study.having(date=days.astype(str)).called(event=names[0], percent=percent)


def choices(rng, n):
    people = pick(rng, [1, 1, 4, 10])
    top = pick(rng, [4, 10, 32, 100, -4, -32, rng.integers(5, 120)])
    chance = pick(rng, [0.1, 0.25, 0.5, 0.8])
    risky = rng.random(n * people) < np.repeat(rng.beta(3, 3, people), n)
    risky[:2] = rng.permutation([True, False])  # People try each option.
    paid = np.where(risky, top * (rng.random(len(risky)) < chance), round(top * chance) or 1)
    names = pick(rng, [("risky", "safe"), ("B", "A"), ("1", "0"), ("left", "right"), ("j", "f")])
    study = _log(rng, "choices", n, people).having(choice=np.where(risky, *names), payoff=paid)
    return study.called(
        choice="choice", risky=names[0], payoff="payoff", trial=pick(rng, ["trial", None])
    )


STUDIES = [trials, ratings, confidence, roc, forecasts, choices]
