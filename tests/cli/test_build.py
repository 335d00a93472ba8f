import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import load, named
from xlbayes.lessons import LESSONS

SMALL = (
    'lesson = "sdt"\ntitle = "José’s class"\nsheets = ["Start", "ROC"]\n\n[inputs]\ndprime = 1.5\n'
)


def test_set_reaches_every_sheet_that_has_the_input(run):
    run("build", "sdt", "--set", "DPrime=1,5", "--set", "prior=20%").ok()
    book = load("sdt.xlsx")
    assert [named(book[name], "dprime").value for name in ("ROC", "Ideal Observer")] == [1.5, 1.5]
    assert named(book["Risk Attitude"], "prior").value == 0.2


def test_the_same_inputs_give_the_same_bytes_and_others_need_force(run):
    Path("t.toml").write_text(SMALL, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "xlbayes", "build", "t.toml"], check=True)
    first = Path("t.xlsx").read_bytes()
    run("build", "t.toml").ok()
    run("build", "t.toml", "--set", "dprime=3").refused("t.xlsx exists", "--force")
    assert Path("t.xlsx").read_bytes() == first
    run("build", "t.toml", "--set", "dprime=3", "--force").ok()
    assert named(load("t.xlsx")["ROC"], "dprime").value == 3
    assert sorted(path.name for path in Path().iterdir()) == ["t.toml", "t.xlsx"]


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.encode("utf-8-sig"),
        SMALL.encode("utf-16"),
        SMALL.encode("cp1252"),
        SMALL.replace("\n", "\r\n").encode(),
        SMALL.replace("\n", "\r").encode(),
        SMALL.replace("lesson", "Lesson").replace("sdt", "SDT").replace("ROC", "roc").encode(),
        SMALL.replace("1.5", '"1,5"').encode(),
    ],
)
def test_a_template_as_people_save_it(run, saved):
    Path("t.toml").write_bytes(saved)
    run("build", "t.toml").ok()
    book = load("t.xlsx")
    assert book.sheetnames == ["Start", "ROC"]
    assert (book["Start"]["B1"].value, named(book["ROC"], "dprime").value) == ("José’s class", 1.5)


def test_a_title_stays_text(run):
    Path("t.toml").write_text('lesson = "sdt"\nsheets = ["Start"]\ntitle = "=1+<b>\\u0000"')
    run("build", "t.toml").ok()
    title = load("t.xlsx", values=False)["Start"]["B1"]
    assert (title.value, title.data_type) == ("=1+<b>", "s")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["build", "std"], "Did you mean 'sdt'"),
        (["build", "nowhere.toml"], "Cannot read nowhere.toml"),
        (["build", "sdt", "--set", "dprim=1"], "Did you mean 'dprime'"),
        (["build", "sdt", "--set", "prior=20"], "prior is 20, but must be a number from 0 to 1"),
        (["build", "sdt", "--set", "prior=nan"], "must be a number"),
        (["build", "sdt", "--set", "payoff_hit=1,000"], "could be 1000 or 1.000"),
        (["build", "sdt", "--set", "prior"], "NAME=VALUE"),
        (["build", "sdt", "-o", "no/folder.xlsx"], "Cannot write"),
        (["build", "sdt", "-o", "book.csv"], "must end in .xlsx"),
        (["build", "sdt", "--formulas", "x"], "native"),
        (["functions", "SDT_HTI"], "Did you mean 'SDT_HIT'"),
        (["build", "x" * 5000], "xlbayes: "),
        (["biuld"], "build"),
    ],
)
def test_bad_arguments(run, args, words):
    run(*args).refused(words)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('lesson = "sdt"\n[inputs]\nprior = 0,5', "line 3"),
        ("title = 'x'", "names no lesson"),
        ('lesson = "sdt"\ntitel = "x"', "Did you mean 'title'"),
        ('lesson = "sdt"\nsheets = ["Ideal Obsrver"]', "Did you mean 'Ideal Observer'"),
        ('lesson = "sdt"\nsheets = "ROC"', "must be a list"),
        ('lesson = "sdt"\nsheets = []', "sheets is empty"),
        ('lesson = "sdt"\n[inputs]\nprior = true', "prior is True"),
        ('lesson = "sdt"\n[inputs]\nprior = 0.1\nPrior = 0.2', "given twice"),
        ('lesson = "sdt"\nformat = 3', "Upgrade"),
    ],
)
def test_bad_templates(run, content, words):
    Path("t.toml").write_text(content)
    run("build", "t.toml").refused("t.toml", words)


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_starter_builds_with_every_setting_switched_on(run, lesson):
    starter = re.sub(r"(?m)^# (?=\w+ = |\[)", "", run("template", lesson).ok())
    Path("t.toml").write_text(starter, encoding="utf-8")
    run("build", "t.toml").ok()
    assert load("t.xlsx").sheetnames == [
        "Start",
        "Questions",
        *(s.name for s in LESSONS[lesson].sheets),
    ]
    assert 'seed = "' not in starter


def test_functions(run):
    assert "SUM_PROS_CONS" in run("functions").ok()
    assert "=SDT_HIT(1, 0) gives 0.691462" in run("functions", "sdt_hit").ok()


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "xlbayes", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imported
    assert not re.search("numpy|xlwings|openpyxl", imported)
