"""Simulated students, who see only what a game's sheet shows them while they play."""

import re
from functools import cache
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from xlbayes.lessons import LESSONS
from xlbayes.pooling.pool import GAMES
from xlbayes.pooling.replay import Replay
from xlbayes.workbook.compiled import CompiledWorkbook

LESSON = {"observer": "sdt", "forecaster": "bayes", "gambler": "experience"}
DEAR_MISS, DEAR_ALARM = {"payoff_miss": -20}, {"payoff_miss": -5, "payoff_false_alarm": -40}
#: Each kind's cut on the reading, and the noise that it adds to the reading.
OBSERVERS = {"eager": (0.1, 0), "wary": (1.4, 0), "careless": (0.75, 2)}
FORECASTERS = {
    "bayes": lambda p, wet, dry: p * wet / (p * wet + (1 - p) * dry),
    "average": lambda p, wet, dry: (p + wet) / 2,
    "pros_cons": lambda p, wet, dry: (p + wet) / (p + wet + 1 - p + dry),
    "likelihood": lambda p, wet, dry: wet,
    "prior_alone": lambda p, wet, dry: p,
    "equal_priors": lambda p, wet, dry: wet / (wet + dry),
}
GAMBLERS = ["burnt", "bold", "coin"]


@cache
def compiled(game, sliders=False):
    sheets = [GAMES[game].sheet.name]
    return CompiledWorkbook(LESSONS[LESSON[game]].book("Game", sheets, "native", sliders=sliders))


def hand_in(folder, game, copies):
    folder.mkdir(exist_ok=True)
    for at, data in enumerate(compiled(game).fill_all(copies)):
        (folder / f"Sample {at:03}.xlsx").write_bytes(data)
    return folder


def type_in(path, typed):
    """Put values in a workbook's named cells, and leave every stored result as it was."""
    with ZipFile(path) as book:
        parts = {name: book.read(name).decode("latin-1") for name in book.namelist()}
    book = parts["xl/workbook.xml"]
    sheets = re.findall(r'<sheet [^>]*?name="([^"]*)"', book)
    targets = re.findall(r'name="(\w+)"[^>]*>\'(Be the \w+)\'!\$(\w+)\$(\d+)', book)
    values = {column + row: typed[name] for name, _, column, row in targets if name in typed}

    def cell(found):
        if (value := values.get(found[1])) is None:
            return found[0]
        if isinstance(value, str):
            return f'<c r="{found[1]}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{found[1]}"><v>{value}</v></c>'

    part = f"xl/worksheets/sheet{sheets.index(targets[0][1]) + 1}.xml"
    parts[part] = re.sub(r'<c r="(\w+)"[^>]*?(?:/>|>.*?</c>)', cell, parts[part])
    with ZipFile(path, "w", ZIP_DEFLATED) as book:
        for name, text in parts.items():
            book.writestr(name, text.encode("latin-1"))


def answers(name, values):
    return {f"{name}_{at}": value for at, value in enumerate(values, 1)}


def observers(kinds, inputs, rng):
    readings = Replay(GAMES["observer"].page, inputs).workings("The trials", "Reading")
    cuts, noise = np.array([OBSERVERS[kind] for kind in kinds]).T[..., None]
    said = np.where(readings + noise * rng.normal(size=readings.shape) > cuts, "y", "No").tolist()
    return [each | answers("response", row) for each, row in zip(inputs, said, strict=True)]


def forecasters(kinds, inputs, rng):
    sheet = Replay(GAMES["forecaster"].page, inputs)
    towns = np.stack([sheet.each(n, range(1, 11)) for n in ("prior", "if_wet", "if_dry")], axis=1)
    exact = np.array([FORECASTERS[kind](*own) for kind, own in zip(kinds, towns, strict=True)])
    typed = np.clip(100 * exact + rng.normal(0, 2, exact.shape), 2, 100).round().tolist()
    return [each | answers("estimate", row) for each, row in zip(inputs, typed, strict=True)]


def gamblers(kinds, inputs, rng):
    """The burnt choose A until it first pays nothing."""
    always = [each | answers("choice", "A" * 60) for each in inputs]
    pays = Replay(GAMES["gambler"].page, always).workings("Your choices", "Paid")
    copies = []
    for kind, each, paid in zip(kinds, inputs, pays, strict=True):
        takes = {
            "burnt": np.cumsum(paid == 0) - (paid == 0) == 0,
            "bold": np.ones(60, bool),
            "coin": rng.random(60) < 0.5,
        }[kind]
        copies.append(each | answers("choice", np.where(takes, "a", "B").tolist()))
    return copies


def simulated(game, size, rng):
    """Each player's kind, and what they typed. Their seeds count from 1."""
    play, kinds, halves = {
        "observer": (observers, ["eager", "wary"] * 2 + ["careless"] * 2, [DEAR_MISS, DEAR_ALARM]),
        "forecaster": (forecasters, list(FORECASTERS), [{}, {}]),
        "gambler": (gamblers, GAMBLERS, [{"risky_payoff": 4}, {"risky_payoff": 32}]),
    }[game]
    kinds = [kinds[at % len(kinds)] for at in range(size)]
    return kinds, play(kinds, [halves[at % 2] | {"seed": at + 1} for at in range(size)], rng)
