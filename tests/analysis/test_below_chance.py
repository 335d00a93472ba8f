import numpy as np
import pytest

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
