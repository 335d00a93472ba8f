"""Every interval and test has a row in the calibration table. A few are simulated here."""

import re

import pytest

from benchmarks import calibration
from tests.support import ROOT
from xlbayes.engine import CATALOGUE

FIGURES = calibration.figures()
INFERENCE = re.compile(r"(.*_)?low|p(_fit|_equal_variance)?")


def test_every_function_that_gives_an_interval_or_a_test_is_simulated():
    giving = {n for n, each in CATALOGUE.items() if any(map(INFERENCE.fullmatch, each.fields))}
    assert giving - {name for each in FIGURES for name in each.functions} == set()


def test_every_figure_is_in_the_manual():
    page = (ROOT / "docs/accuracy.md").read_text("utf-8")
    assert [each.name for each in FIGURES if f"| {each.name} |" not in page] == []


@pytest.mark.parametrize("figure", FIGURES, ids=lambda each: each.name)
def test_the_hardest_design(figure):
    """The bounds allow for the error of a tenth as many studies."""
    runs = max(figure.runs // 10, 40)
    found = figure.outcome(next(iter(figure.designs)), runs)
    slack = 2.5 * (0.07 * 0.93 / runs) ** 0.5
    assert found.withheld < 1
    assert found.rate <= 0.07 + slack if found.is_test else found.rate >= 0.92 - slack


def test_a_narrow_interval_a_wide_one_and_an_eager_test_fail():
    errors = [-2, -1, 0, 1, 2] * 20
    narrow, fair, wide = (
        calibration.coverage(0, errors, [e - reach for e in errors], [e + reach for e in errors])
        for reach in (1.5, 2, 3.5)
    )
    assert [each.holds for each in (narrow, fair, wide)] == [False, True, False]
    assert not calibration.false_alarms([0.04] * 8 + [0.5] * 92).holds
