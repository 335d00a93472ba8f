"""Files as a class hands them in."""

import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

import xlbayes
from tests.headless import books
from tests.headless.cells import row_and_column
from tests.pooling import players
from tests.pooling.players import answers, compiled, hand_in
from tests.support import load, named, need

YES = answers("response", "y" * 40)


def observer(**typed):
    return compiled("observer").fill(YES | typed)


def zipped(path, members):
    with ZipFile(path, "w") as bundle:
        for name, data in members.items():
            bundle.writestr(name, data)
    return path


def resaved(data, change=lambda sheet: None):
    """As a program that stores no values saves it."""
    book = openpyxl.load_workbook(BytesIO(data))
    change(book.worksheets[0])
    book.save(saved := BytesIO())
    return saved.getvalue()


def test_bad_files_are_listed_and_cost_nobody_their_result(run):
    members = {
        "a.xlsx": observer(seed=1),
        "a again.xlsx": observer(seed=1),
        "agrees.xlsx": resaved(observer(seed=1)),
        "b.xlsx": observer(seed=2),
        "half.xlsx": observer(response_7="perhaps"),
        "cut.xlsx": observer()[:3000],
        "prior.xlsx": observer(prior=7),
        "words.xlsx": observer(seed="mine"),
        "deleted.xlsx": resaved(observer(), lambda sheet: sheet.defined_names.pop("response_3")),
        "blank.xlsx": compiled("observer").fill({}),
        "essay.docx": zipped(BytesIO(), {"word/document.xml": "<a/>"}).getvalue(),
        "photo.png": b"picture",
    }
    pooled = xlbayes.pool(zipped("class.zip", members), names=True)
    assert sorted(pooled.tables["results"]["seed"]) == [1, 1, 2]
    assert {Path(each.file).stem: each.kind for each in pooled.left_out} == {
        "a again": "identical copy",
        "half": "unfinished",
        **dict.fromkeys(["cut", "prior", "words", "deleted"], "unreadable"),
        **dict.fromkeys(["blank", "essay", "photo"], "not a played game"),
    }
    said = run("pool", "class.zip", "-o", "class.xlsx").ok()
    assert "half.xlsx: Its sheet counts 39 of 40 answers." in said
    assert "2 players have the same inputs and answers" in said


def test_cells_whose_addresses_are_not_written_are_read(tmp_path):
    """The format lets a cell that follows its neighbour leave its address out."""

    def without_addresses(sheet):
        for cell in list(sheet.iter("{*}c"))[::-1]:
            if (left := cell.getprevious()) is not None:
                (_, before), (_, own) = (row_and_column(c.get("r")) for c in (left, cell))
                if own == before + 1:
                    del cell.attrib["r"]

    game = observer(seed=7, dprime=1.25, response_3="no")
    (written := tmp_path / "written.xlsx").write_bytes(game)
    (bare := tmp_path / "bare.xlsx").write_bytes(books.edited(game, without_addresses))
    assert xlbayes.pool(bare).csv("trials") == xlbayes.pool(written).csv("trials")


def test_names_are_shown_only_if_asked_and_a_sender_counts_once(tmp_path):
    members = {
        "Sample A_8_assignsubmission_file/game.xlsx": observer(seed=1),
        "Sample A_8_assignsubmission_file/game 2.xlsx": observer(seed=2),
        "Sample B_9_assignsubmission_file/game.xlsx": observer(seed=3),
    }
    download = zipped(tmp_path / "moodle.zip", members)
    for names in (False, True):
        pooled = xlbayes.pool(download, names=names)
        with ZipFile(BytesIO(pooled.xlsx())) as book:
            assert any(b"Sample" in book.read(part) for part in book.namelist()) == names
        assert ("seed" in pooled.tables["results"].columns) == names
    assert sorted(pooled.tables["results"]["name"]) == ["Sample A", "Sample B"]


def test_sliders_and_a_renamed_sheet_without_stored_values(tmp_path):
    def drag(sheet):
        named = sheet.defined_names["dprime_slider"].attr_text.partition("!")[2].replace("$", "")
        sheet[named].offset(column=-2).value = 25  # steps of 0.1
        for each in sheet.defined_names.values():
            each.attr_text = each.attr_text.replace("Be the Observer", "It''s mine")
        sheet.title = "It's mine"

    data = compiled("observer", sliders=True).fill(YES | {"payoff_miss": -33.5})
    (tmp_path / "a.xlsx").write_bytes(resaved(data, drag))
    results = xlbayes.pool(tmp_path).tables["results"]
    assert results.select("game_dprime", "game_payoff_miss").row(0) == (2.5, -33.5)


def test_the_towns_of_a_seed_are_those_of_earlier_workbooks(tmp_path):
    hand_in(tmp_path, "forecaster", [answers("estimate", [50] * 10)])
    trials = xlbayes.pool(tmp_path).tables["trials"]
    assert trials["prior"].to_list() == [0.6, 0.6, 0.05, 0.1, 0.2, 0.6, 0.1, 0.05, 0.5, 0.1]


@pytest.mark.parametrize("payoffs", [[4], [4, 5, 6], [4, 4, 5], [4, 4, 5, 5, 6, 6, 7, 7, 8, 8]])
@pytest.mark.parametrize(
    ("game", "name"), [("gambler", "risky_payoff"), ("observer", "payoff_hit")]
)
def test_any_mix_of_inputs_gives_a_workbook(tmp_path, game, name, payoffs):
    copies = players.simulated(game, 2, np.random.default_rng(1))[1][:1] * len(payoffs)
    copies = [each | {name: payoffs[at], "seed": at} for at, each in enumerate(copies)]
    pooled = xlbayes.pool(hand_in(tmp_path, game, copies))
    others = pooled.tables["results"].filter(condition="other")
    assert len(others) == {(4,): 0, (4, 5, 6): 3, (4, 4, 5): 1}.get(tuple(payoffs), 2)
    assert "Results" in openpyxl.load_workbook(BytesIO(pooled.xlsx()), read_only=True).sheetnames


def test_a_few_who_share_inputs_by_chance_are_no_group(tmp_path):
    copies = [YES | {"seed": at, "payoff_hit": 10 + (at < 2)} for at in range(30)]
    results = xlbayes.pool(hand_in(tmp_path, "observer", copies), names=True).tables["results"]
    assert results.sort("seed")["condition"].to_list() == ["other"] * 2 + ["Class"] * 28


def test_what_is_asked_and_refused(run):
    hand_in(Path("in"), "gambler", [answers("choice", "A" * 59)])
    run("pool", "in", "-o", "class.xlsx").refused("no finished game", "59 of 60")
    hand_in(Path("in"), "gambler", [answers("choice", "A" * 60)])
    Path("in/o.xlsx").write_bytes(observer())
    run("pool", "in", "-o", "class.xlsx").asked("--game observer", "--game gambler")
    assert "Be the Gambler" in run("pool", "in", "-o", "class.xlsx", "--game", "Gambler").ok()
    run("pool", "in", "-o", "class.xlsx", "--game", "observer").refused("--force")
    run("pool", "in", "-o", "x.xlsx", "--game", "poker").refused("poker")
    run("pool", "in", "-o", "x.xlsx", "--game", "gambler", "--table", "trials").refused(".csv")
    shutil.copy("in/o.xlsx", "o.xlsx")
    run("pool", "o.xlsx", "in", "-o", "o.xlsx", "--game", "observer", "--force").refused("o.xlsx")


def test_what_libreoffice_saves_gives_the_results_that_it_showed(tmp_path):
    soffice = need(shutil.which("soffice"), "LibreOffice")
    typed = players.simulated("gambler", 3, np.random.default_rng(1))[1][2]
    (tmp_path / "game.xlsx").write_bytes(resaved(compiled("gambler", sliders=True).fill(typed)))
    for ending in ("xlsx", "ods"):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        words = [soffice, profile, "--headless", "--convert-to", ending, "--outdir", "saved"]
        subprocess.run([*words, "game.xlsx"], cwd=tmp_path, check=True, capture_output=True)
    sheet = load(tmp_path / "saved" / "game.xlsx").worksheets[0]
    shown = tuple(named(sheet, name).value for name in ("your_earned", "bayes_earned"))
    results = xlbayes.pool(tmp_path / "saved").tables["results"]
    assert results.select("payoff", "bayes_payoff").rows() == [shown] * 2
