"""A copy is the same file, whichever others are made with it."""

from functools import cache
from io import BytesIO
from zipfile import ZipFile

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import load, named
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.workbook.zipping import is_untouched

FIELDS = {
    "dprime": st.sampled_from([1.0, 2.5, ""]),
    "hits": st.sampled_from([0.0, 7.0]),
    "signal_name": st.sampled_from(["Signal", "100% <sure> %b"]),
    "question q1": st.sampled_from(["One?", "50%?"]),
}


@cache
def compiled():
    questions = [{"text": "x", "answer": "1"}]
    template = Template(lesson="sdt", title="5%", sheets=["ROC", "Counts"], questions=questions)
    return Generator(template).compiled


@settings(max_examples=15)
@given(st.lists(st.fixed_dictionaries({}, optional=FIELDS), min_size=2, max_size=4))
def test_together_as_alone(copies):
    together = list(compiled().fill_all(copies))
    assert together == [compiled().fill(copy) for copy in copies]
    assert ZipFile(BytesIO(together[-1])).testzip() is None
    assert is_untouched(together[-1])


def test_what_copies_share_is_not_carried_into_the_next_ones():
    for dprime, hit_rate in [(2.0, 0.8413447), (0.0, 0.5)]:
        copies = [{"dprime": dprime, "signal_name": name} for name in ("a", "%b")]
        sheet = load(list(compiled().fill_all(copies))[1])["ROC"]
        assert round(named(sheet, "hit_rate").value, 7) == hit_rate
        assert named(sheet, "signal_name").value == "%b"
