from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xlbayes as xb
from xlbayes.catalog import cells
from xlbayes.engine import CATALOGUE


def in_cell(*args):
    return cells.call(CATALOGUE["SDT_COUNTS"], args)


def test_groups_keep_their_spelling_and_codes_match_as_elsewhere():
    rows = [
        ("Old", 1.0, "P1"),
        ("old ", "0", "p1"),
        ("new", True, 7.0),
        ("NEW", 0.0, "007x"),
        ("new", "", "=silent"),
        ("", "break", "P1"),
        ("old", 1.0, None),
    ]
    stimuli, responses, groups = map(list, zip(*rows, strict=True))
    assert in_cell(stimuli, responses, "old", 1.0, groups)[1:] == [
        ["P1", 1, 1, 0, 0],
        [7, 0, 0, 1, 0],
        ["007x", 0, 0, 0, 1],
        ["=silent", 0, 0, 0, 0],
    ]
    assert in_cell(stimuli, responses, "old", 1.0)[1:] == [["all", 2, 1, 1, 1]]


@pytest.mark.parametrize(
    ("responses", "words"),
    [("yyy", "which response"), ("yny", "one label besides"), ("sn?", "one label besides")],
)
def test_answers_that_the_codes_do_not_settle_are_refused(responses, words):
    with pytest.raises(xb.InputError, match=words):
        xb.sdt_counts(list("snn"), list(responses), "s")
    assert in_cell(list("snn"), list(responses), "s") == "#VALUE!"


def test_an_observer_who_always_says_no():
    assert in_cell(list("snn"), list("nnn"), "s")[1] == ["all", 0, 1, 0, 2]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.integers(0, 4)), min_size=1))
def test_as_counted_one_by_one(trials):
    stimuli, responses, groups = zip(*trials, strict=True)
    counted, found = Counter(trials), xb.sdt_counts(stimuli, responses, True, groups=groups)
    assert list(zip(*found, strict=True)) == [
        (group, *(counted[s, r, group] for s in (1, 0) for r in (1, 0)))
        for group in dict.fromkeys(groups)
    ]
