import doctest
import pickle
import pydoc
import re

import pytest

import xlbayes as xb
from xlbayes.engine import CATALOGUE


@pytest.mark.parametrize("name", CATALOGUE)
def test_help_lists_each_parameter_and_its_example_runs(name):
    text = getattr(xb, name.lower()).__doc__
    assert re.findall(r"(?m)^(\w+)\n-+$", text) == ["Parameters", "Returns", "Raises", "Examples"]
    assert re.findall(r"(?m)^(\w+) : ", text) == [p.name for p in CATALOGUE[name].parameters]
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 2)


def test_help_opens_with_a_short_signature_and_the_equation():
    lines = [line.strip() for line in pydoc.plain(pydoc.render_doc(xb.sdt_hit)).splitlines()]
    assert lines[2] == "sdt_hit(dprime, criterion, sigma=1)"
    assert lines[5] == "Φ((d′/2 − c) / σ)."
    assert "sigma : float or array_like, default 1" in lines
    assert lines[-2] == ">>> xlbayes.sdt_hit(dprime=1, criterion=0)"
    assert lines[-1].startswith("0.691462461")  # Φ(0.5), from tables


def test_a_function_and_its_record_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(xb.sdt_hit)) is xb.sdt_hit
    assert pickle.loads(pickle.dumps(xb.bayes_freq(8, 0.5, 0.75))) == (3, 1, 1, 3)


def test_a_record_displays_briefly():
    assert repr(xb.bayes_freq(1, 1 / 3, 1)) == (
        "Frequencies(true_positives=0.333333, false_negatives=0, false_positives=0, "
        "true_negatives=0.666667)"
    )
    lines = repr(xb.roc_points(range(1000), [0, 1] * 500)).splitlines()
    assert len(lines) == 13
    assert lines[0] == "Points, each field of shape (1000,)"
    assert [lines[at].split() for at in (1, 2, 7, 12)] == [
        ["cutoff", "sensitivity", "specificity"],
        ["0", "1", "0"],
        ["..."],
        ["999", "0.002", "1"],
    ]
