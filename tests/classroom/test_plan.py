import polars as pl
import pytest

from xlbayes import Template
from xlbayes.classroom.handout.batch import make_set
from xlbayes.classroom.handout.plan import plan
from xlbayes.classroom.key import read_key


@pytest.mark.parametrize("one_file", [False, True])
def test_a_plan_writes_nothing_and_shows_the_numbers_that_are_handed_out(tmp_path, one_file):
    template = Template(lesson="sdt", sheets=["ROC"])
    template.variables["n"] = {"from": 1000, "to": 9000, "step": 1}
    template.questions.append({"text": "Double {n}.", "answer": "2 * n"})
    given = template, pl.DataFrame({"id": ["s1", "s2"]}), tmp_path / "set"
    first = plan(*given, one_file=one_file, new_seed="kept")
    (shown,) = first.preview(first.variants[1])
    assert not list(tmp_path.iterdir())

    made = make_set(lambda: plan(*given, one_file=one_file, new_seed="kept"))
    n = read_key(made.key).variants[1].values["n"]
    assert (shown.text, shown.answer) == (f"Double {n:g}.", 2 * n)
    assert plan(*given, one_file=one_file, new_seed="other").variants == first.variants
