import numpy as np
import polars as pl
import pytest

import xlbayes
from xlbayes.analysis.trials.outcomes import far_below_chance


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((1, 39, 15, 25), True),  # a strict observer: d′ −1.48, with a standard error of 0.43
        ((150, 250, 250, 150), True),  # −0.64 and 0.09
        ((37, 63, 63, 37), True),  # −0.66 and 0.18
        ((19, 31, 31, 19), False),  # −0.60 and 0.25
        ((1, 3, 3, 1), False),  # −1.05, but from eight trials
        ((0, 0, 39, 1), False),
        ((1, 39, 0, 0), False),
    ],
)
def test_far_below_chance(counts, expected):
    with np.errstate(all="ignore"):
        assert far_below_chance(*map(np.float64, counts)) == expected


GOOD, GUESSED, LOW, REVERSED = (15, 1, 1, 15), (8, 8, 8, 8), (4, 12, 12, 4), (1, 15, 15, 1)


@pytest.mark.parametrize(
    ("others", "easy", "hard", "summarised"),
    [
        (GUESSED, GOOD, LOW, True),
        (GOOD, GOOD, LOW, False),  # the others can do it
        (GUESSED, GUESSED, LOW, False),  # nothing shows that the keys were right
        (GUESSED, GOOD, REVERSED, False),  # too low for luck
    ],
)
def test_one_unlucky_result_among_guesses_needs_no_decision(others, easy, hard, summarised):
    people = [[easy] * 3 + [hard], *[[GOOD] * 3 + [others]] * 19]
    rows = [
        {"person": person, "level": level, "shown": shown, "said": said, "n": n}
        for person, levels in enumerate(people)
        for level, counts in enumerate(levels)
        for (shown, said), n in zip([(1, 1), (1, 0), (0, 1), (0, 0)], counts, strict=True)
    ]
    found = xlbayes.analyze.trials(
        pl.DataFrame(rows), stimulus="shown", signal=1, response="said", count="n",
        participant="person", by="level",
    )  # fmt: skip
    assert ("summary" in found.tables) == summarised
