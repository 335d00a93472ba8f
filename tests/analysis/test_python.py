"""The analyses as Python functions."""

import csv
import doctest
import inspect
import shlex
import subprocess
import sys
from pathlib import Path
from statistics import NormalDist

import numpy as np
import polars as pl
import pytest

import xlbayes
from tests.support import ROOT
from xlbayes.analyze import ANALYSES, preview, ratings, roc, trials, with_reading
from xlbayes.errors import AmbiguityError, InputError, Reading

MEMORY, MARKERS = (ROOT / f"docs/samples/simulated-{name}.csv" for name in ("memory", "markers"))
OLD = {"stimulus": "stimulus", "signal": "old"}
CALLS = [
    (trials, MEMORY, OLD | {"response": "response", "by": "participant", "where": "rating>1"}),
    (ratings, MEMORY, OLD | {"rating": "rating", "by": "participant"}),
    (roc, MARKERS, {"score": "marker_a", "label": "diagnosis", "positive": "ill"}),
]
YES = {"stimulus": "old", "signal": 1, "response": "said"}
COUNTS = ["hits", "misses", "false_alarms", "correct_rejections", "missing"]


@pytest.fixture
def frame():
    """8 hits, 2 misses, 3 false alarms, 7 correct rejections and a timeout."""
    said = [1.0] * 8 + [0.0] * 2 + [1.0] * 3 + [0.0] * 7 + [np.nan]
    return pl.DataFrame({"old": [True] * 10 + [False] * 11, "said": said})


def counts(result):
    return result.tables["results"].select(COUNTS).rows()


@pytest.mark.parametrize("library", ["polars", "pandas"])
@pytest.mark.parametrize(("function", "path", "keywords"), CALLS)
def test_a_frame_gives_what_the_command_does_for_its_file(run, library, function, path, keywords):
    module = pytest.importorskip(library)
    options = [word for name, value in keywords.items() for word in (f"--{name}", value)]
    printed = run("analyze", function.__name__, path, *options).ok()
    run("analyze", function.__name__, path, *options, "-o", "command.csv").ok()
    result = function(module.read_csv(path), **keywords)
    assert f"{result}\n" == printed.replace(path.name, "the data frame")
    result.save("python.csv")
    assert Path("python.csv").read_bytes() == Path("command.csv").read_bytes()
    table = result.tables["results"]
    assert isinstance(table, module.DataFrame)
    with Path("command.csv").open(encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    assert list(table.columns) == header
    assert list(table[header[2]]) == [float(row[2]) for row in rows]


@pytest.mark.parametrize("signal", [1, 1.0, True, "TRUE", [1], np.True_, np.array([1.0])])
def test_a_code_may_be_a_number_or_a_boolean(frame, signal):
    result = trials(frame.lazy(), **YES | {"signal": signal}, correction="None")
    z = NormalDist().inv_cdf
    assert counts(result) == [(8, 2, 3, 7, 1)]
    assert result.tables["results"]["dprime"][0] == pytest.approx(z(0.8) - z(0.3))


def test_zero_and_false_are_codes_too(frame):
    assert counts(trials(frame, **YES | {"signal": False})) == [(7, 3, 2, 8, 1)]
    assert counts(trials(frame, **YES, no=[0, None])) == [(8, 2, 3, 8, 0)]
    assert counts(trials(frame, **YES, where={"said": [0, 1]})) == [(8, 2, 3, 7, 0)]


def test_several_paths_are_pooled_with_progress(frame, tmp_path):
    for name in "ab":
        frame.write_csv(tmp_path / f"{name}.csv")
    steps = []
    result = trials(tmp_path.glob("*.csv"), **YES, progress=lambda *step: steps.append(step))
    assert counts(result) == [(16, 4, 6, 14, 2)]
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]
    with pytest.raises(InputError, match="one of the data files"):
        result.save(tmp_path / "a.csv", force=True)


def test_a_reading_is_passed_back_with_what_was_given(frame):
    frame = frame.with_columns(pl.col("said").replace({0.0: 99, np.nan: 7}))
    keywords = YES | {"missing": 7}
    with pytest.raises(AmbiguityError, match=r"add no=\['99'\]") as asked:
        trials(frame, **keywords)
    answers = [with_reading(keywords, each) for each in asked.value.readings]
    assert [counts(trials(frame, **each)) for each in answers] == [
        [(8, 2, 3, 7, 1)],
        [(8, 0, 3, 0, 10)],
    ]
    assert with_reading({"sheet": "a"}, Reading("", {"sheet": "b"})) == {"sheet": "b"}
    with pytest.raises(InputError, match="change the data"):
        with_reading(keywords, Reading("Mend the file"))


def test_a_name_takes_several_values_in_every_analysis_or_in_none():
    kinds = {(p.name, p.repeatable) for each in ANALYSES.values() for p in each.parameters()}
    assert len(kinds) == len(dict(kinds))


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"signal": []}, "the signal with `signal`"),
        ({"signal": "old"}, "`signal`: old has no value 'old'"),
        ({"stimulus": ["a", "b"]}, "`stimulus` takes a name or a value here, not a list"),
        ({"where": {"said": []}}, "`where` has no value for said"),
        ({"by": {"a": 1}}, "`by` takes a name"),
        ({"correction": "halve"}, "`correction`: There is no choice 'halve'"),
        ({"response": "sad"}, "the data frame: There is no column 'sad'"),
        ({"where": "old>0"}, "the data frame, row 0: old is 'True'"),
    ],
)
def test_errors_name_parameters(frame, keywords, words):
    with pytest.raises(InputError) as error:
        trials(frame, **YES | keywords)
    assert words in str(error.value)
    assert "--" not in str(error.value)


def test_what_cannot_be_meant_is_refused(frame):
    for data in ([], [frame, frame]):
        with pytest.raises(InputError, match="or one data frame"):
            trials(data, **YES)
    with pytest.raises(InputError, match="`counts` takes two columns"):
        ratings(frame, counts="ab")
    with pytest.raises(InputError, match="True or False"):
        roc(frame, score="said", label="old", positive=1, lower_is_positive="no")


def test_a_result_shows_itself_safely(frame):
    result = trials(frame.with_columns(note=pl.lit("<b>")), **YES, by="note")
    assert repr(result).startswith("<TrialsResult: 1 row of results;")
    assert "<tr><td>&lt;b&gt;</td>" in result._repr_html_()
    assert result.tables["results"].select("note_", "note").rows() == [("<b>", "")]
    named = trials(frame.rename({"said": "<b>"}), **YES | {"response": "<b>"})
    assert "<b>" not in named._repr_html_()


def test_other_tables_bring_their_methods_and_keep_their_numbers(run):
    rng = np.random.default_rng(1)
    y = np.arange(20_000) % 2
    frame = pl.DataFrame({"y": y, "a": rng.normal(3 * y), "b": rng.normal(0 * y)})
    result = roc(frame, score=["a", "b"], label="y", positive=1)
    assert result.tables["comparisons"]["p"].to_list() == [1e-300]
    assert b"< 1e-300" in result.csv("comparisons")
    assert "p < .001" in result.headline
    assert "Youden" in result.methods
    frame.write_csv("d.csv")
    command = shlex.split("analyze roc d.csv --score a --label y --positive 1 -o r.csv")
    assert "Youden" not in run(*command).ok()


def test_saving_replaces_nothing_unasked(frame, tmp_path):
    path = tmp_path / "report.xlsx"
    path.write_text("mine")
    with pytest.raises(InputError, match="force=True"):
        trials(frame, **YES).save(path)
    trials(frame, **YES).save(str(path), force=True)
    assert path.read_bytes().startswith(b"PK")


@pytest.mark.parametrize("name", ANALYSES)
def test_help_describes_each_keyword_and_its_example_runs(name, monkeypatch):
    function = getattr(xlbayes.analyze, name)
    for keyword in inspect.signature(function).parameters:
        assert f"\n{keyword} : " in function.__doc__
    monkeypatch.chdir(ROOT)
    test = doctest.DocTestParser().get_doctest(function.__doc__, {"xlbayes": xlbayes}, name, "", 0)
    failed, tried = doctest.DocTestRunner().run(test)
    assert (failed, tried > 0) == (0, True)


def test_the_signature_is_typed():
    shown = str(inspect.signature(trials))
    assert "*, stimulus: 'str | None' = None, signal: 'Code | list[Code] | None' = None, " in shown
    assert "Literal['loglinear', 'half', 'none']\" = 'loglinear'" in shown


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "xlbayes", "analyze", "trials", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "Default: as --signal." in " ".join(done.stdout.split())
    assert not {"numpy", "polars"} & set(done.stderr.split())


def test_a_preview_lists_the_codes(tmp_path):
    rows = "".join(f"{at};{['Yes', 'yes', ''][at % 3]}\n" for at in range(300))
    (tmp_path / "d.csv").write_text(f"My study\ntrial;key\n{rows}")
    found = preview(tmp_path / "d.csv")
    assert (found.rows, found.head.shape, found.head.row(1)) == (300, (20, 2), ("1", "yes"))
    assert found.codes == {"trial": {}, "key": {"": 100, "Yes": 200}}
