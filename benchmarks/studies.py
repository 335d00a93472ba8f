"""Studies and simulations"""

import sys

import numpy as np

import xlbayes
from benchmarks.timing import Row, memory, race

UTILITIES = [0.1, 0.3, 0.5, 0.7, 0.9]


def meshgrid_study():
    grid = np.arange(1, 100) / 100
    p, a, b, u = np.meshgrid(grid, grid, grid, UTILITIES, indexing="ij")
    keep = np.abs(a + b - 1) > 1e-9
    posterior = p * a / (p * a + (1 - p) * b)
    shortcut = (p + a) / (1 + a + b)
    wrong = ((posterior > u + 1e-12) != (shortcut > u + 1e-12)) & keep
    return wrong.sum(), np.abs(u - posterior)[wrong].sum() / keep.sum()


def loop_over_trials(payoff, chance, agents=10_000):
    rng = np.random.default_rng(0)
    wins, tries = np.zeros((2, agents)), np.zeros((2, agents))
    shares = []
    for _ in range(400):
        value = np.array([[payoff], [3]]) * (wins + 1) / (tries + 2)
        risky = np.where(value[0] == value[1], rng.random(agents) < 0.5, value[0] > value[1])
        wins[0] += risky & (rng.random(agents) < chance)
        wins[1] += ~risky
        tries[0] += risky
        tries[1] += ~risky
        shares.append(risky.mean())
    return shares


def peak(call):
    return "at the limit " + memory(sys.executable, "-c", f"import xlbayes; xlbayes.{call}")


def rows(_):
    def study():
        return xlbayes.heuristic_study("pros-cons", "asymmetric", UTILITIES)

    assert study().disagreements == meshgrid_study()[0]
    note = peak("heuristic_study('pros-cons', 'any', [.1, .3, .7, .9], grid_step=.002)")
    yield Row(
        "HEURISTIC_STUDY, 4.8 million decisions",
        "a numpy meshgrid",
        *race(study, meshgrid_study),
        3,
        note,
    )
    note = peak("learn_simulate('bayes', 4, .8, 3, 100, 1_000_000)")
    for gamble in [(4, 0.8), (32, 0.1)]:
        times = race(
            lambda g=gamble: xlbayes.learn_simulate("bayes", *g, 3),
            lambda g=gamble: loop_over_trials(*g),
        )
        yield Row(
            f"LEARN_SIMULATE, 10,000 × 400, {gamble}", "a numpy loop over trials", *times, 2, note
        )
