import shlex
from pathlib import Path

import polars as pl
import pytest

from xlbayes import analyze
from xlbayes.analysis.options import calls
from xlbayes.analysis.options.parameters import Condition
from xlbayes.analysis.roc import RocRequest

CASES = {"score": [1, 2, 3, 4, 5, 6, 7], "ill": [0, 1, 0, 1, 1, 0, 0]}
CASES["WFNS>=4"] = [1, 1, 1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    "where",
    [
        {"WFNS>=4": 1},
        ("WFNS>=4", "=", True),
        [("WFNS>=4", ">", 0.5), "score<9"],
        "[WFNS>=4]=1",
        ("[WFNS>=4] != 0", "score>0", "score<9"),
    ],
)
def test_a_column_whose_name_holds_a_sign(where):
    result = analyze.roc(pl.DataFrame(CASES), score="score", label="ill", positive=1, where=where)
    assert result.tables["results"]["auc"].to_list() == pytest.approx([5 / 6])


@pytest.mark.parametrize("column", ["rt", "a=b", "<5", "wow!", "[x]", "Q [a>b]", "[a] > [b]"])
@pytest.mark.parametrize(("sign", "value"), [("=", "<5"), ("=", "=1"), ("!=", ""), ("<", "2")])
def test_the_command_says_the_same_condition(column, sign, value):
    command = calls.command("roc", RocRequest, [Path("-a.csv")], {"where": (column, sign, value)})
    *_, path, _, text, _, _ = shlex.split(command)
    assert (path, Condition.of(text)) == ("./-a.csv", (column, sign, value))
