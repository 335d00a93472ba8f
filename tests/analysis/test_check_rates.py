"""Seeded samples of the simulation behind docs/checks.md."""

import pytest

from benchmarks import checks_studies
from benchmarks.checks import PAGE, stops
from benchmarks.checks_faults import FAULTS
from xlbayes.analysis.checks import CHECKS

NAMES = [check.__name__ for check in CHECKS]


def test_every_check_has_a_planted_fault_and_a_row():
    assert {fault.check for fault in FAULTS} == set(NAMES)
    page = PAGE.read_text(encoding="utf-8")
    assert [name for name in NAMES if f"| `{name}`" not in page] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_check_catches_its_fault(name):
    fault = next(each for each in FAULTS if each.check == name)
    assert stops(fault.plant, "larger", 8)[name] >= 4


def test_a_stray_zero_is_mostly_caught_among_many_trials():
    fault = next(each for each in FAULTS if each.what.startswith("0 in 15%"))
    assert stops(fault.plant, "larger", 40)[fault.check] >= 24


@pytest.mark.parametrize("study", checks_studies.STUDIES)
def test_small_clean_files_are_seldom_stopped(study):
    assert stops(study, "small", 100).total() <= 1
