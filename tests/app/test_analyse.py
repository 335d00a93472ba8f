import json
import os
import subprocess
import sys
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from playwright.sync_api import expect
from werkzeug.test import Client

from tests.app.conftest import audit, downloaded, running
from tests.support import ROOT, contents, load
from xlbayes import analyze
from xlbayes.analysis.options.parameters import Column, Flag
from xlbayes.analysis.options.request import Request
from xlbayes.analysis.reading import files as reading
from xlbayes.app.server import create_app

MEMORY = ROOT / "docs/samples/simulated-memory.csv"
MAIN = {"stimulus": "stimulus", "signal": "old", "participant": "participant"}
MAIN |= {"by": "condition", "where": "block=main"}
ANSWERED = MAIN | {"response": "response"}
SAMPLES = {
    "memory": ("trials", ANSWERED),
    "markers": (
        "roc",
        {"score": ["marker_a", "marker_b"], "label": "diagnosis", "positive": "ill"},
    ),
    "forecasts": (
        "forecasts",
        {"forecast": ["careful", "bold"], "outcome": "weather", "event": "rain", "cluster": "week"},
    ),
    "triangle": (
        "trials",
        {"task": "triangle", "correct": "correct", "participant": "assessor", "by": "product"},
    ),
}


def reversed_keys():
    """Three people who are right in 18 of 20 trials of each kind. The last had the keys swapped."""
    rows = ["participant,stimulus,response,scored as"]
    for who in ("p1", "p2", "p3"):
        for shown, other in [("old", "new"), ("new", "old")]:
            for right in [1] * 18 + [0] * 2:
                rows.append(f"{who},{shown},{shown if right == (who != 'p3') else other},{right}")
    return "\n".join(rows).encode()


def payload(files):
    pairs = files.items() if isinstance(files, dict) else files
    return [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in pairs]


def settled(page):
    page.wait_for_load_state()
    page.wait_for_function("() => !waiting.size && !document.querySelector('[data-task]')")


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()
    settled(page)


def drop(page, files):
    if page.url == "about:blank":
        page.goto("analyse/")
    with page.expect_navigation():
        page.get_by_label("Your data").set_input_files(payload(files))
    settled(page)


def add(page, files):
    page.get_by_role("link", name="Files (").click()
    with page.expect_navigation():
        page.get_by_label("Add files").set_input_files(payload(files))
    settled(page)


def box(page, label):
    return page.get_by_label(label, exact=True)


def choose(page, label, value):
    control = box(page, label)
    if control.evaluate("box => box.tagName") == "INPUT":
        control.fill(value)
        control.blur()
    else:
        control.select_option(value)
    settled(page)


def tick(page, group, code):
    page.locator(f"#control-{group}").get_by_label(code, exact=True).click()
    settled(page)


def table(page):
    with page.expect_download() as download:
        page.locator("#table-results").get_by_text("Download as CSV").click()
    return Path(download.value.path()).read_bytes()


def cells(page, *columns):
    header, *rows = (line.split(",") for line in table(page).decode("utf-8-sig").splitlines())
    return [[row[header.index(name)] for name in columns] for row in rows]


def assert_repeats(page, files, folder):
    """The command and the program, run as they are shown, write the page's report."""
    report = contents(load(downloaded(page, "Download the report")))
    command, program = (page.locator(name).text_content() for name in ("#command", "#python"))
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for name, data in files.items():
        (folder / name).write_bytes(data)
    for args in (command, [sys.executable, "-c", program]):
        subprocess.run(args, shell=args is command, cwd=folder, env=env, check=True)
        assert contents(load(folder / "report.xlsx")) == report
        (folder / "report.xlsx").unlink()


@pytest.fixture
def visit(tmp_path, monkeypatch):
    """Pages without a browser."""
    monkeypatch.setattr("xlbayes.app.tasks._QUICK", 60)
    client = Client(create_app(tmp_path, "t", "localhost", print))

    def opened(address, form=None):
        method = client.get if form is None else client.post
        return method(f"/t/analyse/{address}", data=form, follow_redirects=True)

    return opened


@pytest.mark.parametrize("sample", SAMPLES)
def test_one_click_gives_what_the_library_does(page, sample):
    path, (analysis, keywords) = MEMORY.with_stem(f"simulated-{sample}"), SAMPLES[sample]
    drop(page, {path.name: path.read_bytes()})
    assert page.get_by_role("list", name="Suggestions").is_visible()
    assert page.locator("#result").count() == 0
    click(page, "Analyse")
    expected = getattr(analyze, analysis)(path, **keywords)
    assert page.locator("#headline").text_content() == expected.headline
    assert table(page) == expected.csv()
    methods = expected.methods.replace("`response`", "“Response”")
    assert page.locator("#methods p").all_text_contents() == methods.splitlines()
    figure = page.request.get(page.locator("#result img").evaluate("image => image.src"))
    assert figure.text() == expected.svgs(1)[0].svg
    assert page.locator("#result img").get_attribute("alt") == expected.svgs(1)[0].alt


@pytest.mark.parametrize("analysis", ["confidence", "choices"])
def test_the_suggestions_for_the_other_analyses_give_an_answer(visit, analysis):
    data = MEMORY.with_stem(f"simulated-{analysis}").read_bytes()
    draft = visit("", {"files": (BytesIO(data), "d.csv")}).request.query_string.decode()
    assert draft.startswith(f"analysis={analysis}&")
    assert 'id="headline"' in visit(f"d/analysis?{draft}&go=").text


def test_each_state_is_accessible_and_can_be_copied(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    drop(page, {"keys.csv": reversed_keys()})
    audit(page)
    page.locator("#go").press("Enter")
    page.get_by_text("What the columns mean").first.press("Enter")
    assert page.get_by_role("term").filter(has_text="Hit rate").is_visible()
    click(page, "Copy the methods")
    assert page.evaluate("navigator.clipboard.readText()").startswith("The data were 120 rows")
    page.get_by_text("More choices").click()
    audit(page)
    click(page, "Leave them out of the summary", "link")
    tick(page, "signal", "old")
    audit(page)
    add(page, {"keys.csv": b"a,b\n1,2\n"})
    audit(page)
    click(page, "Analyse data", "link")
    audit(page)


def test_choices_outlast_back_reload_another_analysis_and_a_restart(page, tmp_path):
    pooled = {name: value for name, value in ANSWERED.items() if name != "by"}
    apart, together = (analyze.trials(MEMORY, **each).headline for each in (ANSWERED, pooled))
    with page.context.browser.new_page() as tab:
        headline = expect(tab.locator("#headline"))
        with running(tmp_path) as app:
            tab.goto(app.address)
            click(tab, "Analyse data", "link")
            drop(tab, {"m.csv": MEMORY.read_bytes()})
            click(tab, "Analyse")
            box(tab, "Conditions").focus()
            choose(tab, "Conditions", "")
            headline.to_have_text(together)
            expect(box(tab, "Conditions")).to_be_focused()
            for step, text in [(tab.go_back, apart), (tab.go_forward, together)]:
                with tab.expect_event("load"):
                    step()
                headline.to_have_text(text)
            tab.reload()
            headline.to_have_text(together)
            for task in ("triangle", "yes-no"):
                choose(tab, "Task", task)
                assert box(tab, "Stimulus").is_visible() == (task == "yes-no")
            choose(tab, "Analysis", "ratings")
            click(tab, "Analyse")
            assert table(tab) == analyze.ratings(MEMORY, **MAIN, rating="rating").csv()
            choose(tab, "Analysis", "trials")
            headline.to_have_text(together)
        with running(tmp_path) as app:
            tab.goto(f"{app.address}analyse/")
            click(tab, "m", "link")
            headline.to_have_text(together)


@pytest.mark.parametrize("participant", ["participant", ""])
def test_an_answer_lasts_only_while_its_question_would_be_asked(page, participant):
    drop(page, {"keys.csv": reversed_keys()})
    choose(page, "Correct", "")
    choose(page, "Participant", participant)
    click(page, "Analyse")
    right = [["18", "2"]] * 3 if participant else [["54", "6"]]
    if participant:
        assert "withheld" in page.locator("#headline").inner_text()
    swap, answers = (page.get_by_role("link", name="They were").first, box(page, "Your answers"))
    for _ in range(2):
        assert "p3 is far below chance" in page.get_by_role("alert").inner_text()
        swap.click()
        expect(answers).to_contain_text("the other way round? They were")
        assert cells(page, "hits", "false_alarms") == right
        page.get_by_role("link", name="Undo").click()
        expect(answers).to_have_count(0)
        settled(page)
    with page.expect_navigation():
        swap.click()
    settled(page)
    choose(page, "Correct", "scored as")
    assert answers.count() == 0
    assert cells(page, "hits", "false_alarms") == right
    choose(page, "Correct", "")
    assert "p3 is far below chance" in page.get_by_role("alert").inner_text()


def test_namesakes_in_other_groups_are_not_offered_a_swap(visit):
    header, *rows = reversed_keys().decode().splitlines()
    others = [row.replace("p1", "p3") for row in rows if not row.startswith("p3")]
    lines = [f"{header},group", *(f"{r},A" for r in rows), *(f"{r},B" for r in others)]
    visit("", {"files": (BytesIO("\n".join(lines).encode()), "d.csv")})
    query = "stimulus=stimulus&signal=old&response=response&participant=participant&between=group"
    text = visit(f"d/analysis?analysis=trials&{query}").text
    assert "p3 (A) is far below chance" in text
    assert "so swap them" not in text


def test_where_on_a_column_whose_name_holds_a_sign(page, tmp_path):
    rows = zip(range(1, 8), "0101100", "1111100", strict=True)
    text = "score,ill,WFNS>=4\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)
    drop(page, files := {"cases.csv": text.encode()})
    choose(page, "Analysis", "roc")
    choose(page, "Score", "score")
    choose(page, "True state", "ill")
    page.locator("#control-positive").get_by_label("1", exact=True).check()
    settled(page)
    choose(page, "Where: column", "WFNS>=4")
    choose(page, "Where: value", "1")
    click(page, "Analyse")
    assert float(cells(page, "auc")[0][0]) == pytest.approx(5 / 6)
    assert_repeats(page, files, tmp_path)
    choose(page, "Where: column", "ill")
    assert box(page, "Where: value").input_value() == ""
    assert float(cells(page, "auc")[0][0]) == pytest.approx(5 / 12)


def test_pooled_files_with_odd_codes_a_filter_and_a_question(page):
    rows = ["<b>$x</b>, ,300"] * 3 + ["<b>$x</b>,,300", "it's, ,300", "it's, ,90"]
    rows += ["it's,,300"] * 4
    files = {
        f"{at}.csv": "\n".join(["who,aa,bb,rt", *(f"{who},{row}" for row in rows)]).encode()
        for at, who in enumerate(["1.1", "1.10"])
    }
    drop(page, files)
    choose(page, "Analysis", "trials")
    page.get_by_text("More choices").click()
    for label, column in [("Stimulus", "aa"), ("Response", "bb"), ("Participant", "who")]:
        choose(page, label, column)
    for group, code in [("signal", "<b>$x</b>"), ("yes", "(space)"), ("no", "(empty)")]:
        page.locator(f"#control-{group}").get_by_label(code, exact=True).check()
        settled(page)
    for part, value in [("column", "rt"), ("comparison", "is above"), ("value", "150")]:
        choose(page, f"Where: {part}", value)
    click(page, "Analyse")
    click(page, "They are different", "link")
    counted = cells(page, "who", "hits", "misses", "false_alarms", "correct_rejections")
    assert counted == [[who, "3", "1", "1", "4"] for who in ("1.1", "1.10")]


def test_counts_on_a_second_sheet_with_their_figures(page, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    book.active.append(["Nothing here"])
    sheet = book.create_sheet("My counts")
    for row in [("new items", "old items"), (40, 5), (30, 15), (20, 30), (10, 50)]:
        sheet.append(row)
    book.save(path := tmp_path / "counts.xlsx")
    drop(page, {path.name: path.read_bytes()})
    choose(page, "Sheet", "My counts")
    choose(page, "Analysis", "ratings")
    page.get_by_text("More choices").click()
    choose(page, "Table of counts: noise", "new items")
    choose(page, "Table of counts: signal", "old items")
    click(page, "Analyse")
    archive = ZipFile(BytesIO(downloaded(page, "Download the figures")))
    drawn = analyze.ratings(path, counts=("new items", "old items")).figures(tmp_path / "figures")
    assert {name: archive.read(name) for name in archive.namelist()} == {
        each.name: each.read_bytes() for each in drawn
    }


def test_a_bad_file_an_encoding_and_a_bad_value(app, page):
    text = "forecast,outcome\n0.2,ne\n0.9,prší\n0.4,ne\n0.7,déšť\n"
    drop(page, {"a.pdf": b"%PDF-1.7\n\0\0", "b.csv": text.encode("cp1250")})
    assert page.get_by_role("alert").inner_text().startswith("a.pdf")
    click(page, "Remove a.pdf")
    assert list(app.folder.glob("Deleted/*/a.pdf"))
    click(page, "Back to the analysis", "link")
    choose(page, "Alphabet", "cp1250")
    click(page, "Read again")
    choose(page, "Outcome", "outcome")
    tick(page, "event", "déšť")
    tick(page, "event", "prší")
    click(page, "Analyse")
    page.get_by_text("More choices").click()
    choose(page, "Threshold", "<i>7")
    assert "“Threshold: <i>7” must be" in page.locator("#control-threshold .error").inner_text()
    assert box(page, "Threshold").input_value() == "<i>7"
    assert page.locator("#result, [download]").count() == 0
    choose(page, "Threshold", "30%")
    assert page.get_by_role("alert").count() == 0
    assert float(cells(page, "brier")[0][0]) == pytest.approx((0.04 + 0.01 + 0.16 + 0.09) / 4)


@pytest.mark.parametrize(
    ("answer", "counts"),
    [("A correction", ["18", "2"]), ("More data", ["20", "20"]), ("Neither", ["2", "18"])],
)
def test_a_file_with_an_earlier_ones_name_is_asked_about(page, answer, counts):
    header, *rows = reversed_keys().splitlines(keepends=True)
    wrong, right = (header + b"".join(part) for part in (rows[80:], rows[:40]))
    drop(page, {"same.csv": wrong})
    choose(page, "Correct", "")
    choose(page, "Participant", "")
    click(page, "Analyse")
    result = page.url
    add(page, {"Same.csv": right.replace(b"p1", b"p3")})
    page.goto(result)
    assert "already has Same.csv" in page.get_by_role("alert").inner_text()
    page.get_by_role("button", name=f"{answer}:").click()
    page.locator("#result, #question").first.wait_for()
    if answer == "More data":
        click(page, "They were not, so pool them", "link")
    assert cells(page, "hits", "false_alarms") == [counts]


def test_two_files_of_one_name_in_a_later_drop_are_both_offered(app, page):
    drop(page, {"twice.csv": b"a,b\n1,2\n"})
    add(page, [("twice.csv", b"a,b\n" + row) for row in (b"3,4\n", b"1,2\n", b"5,6\n", b"3,4\n")])
    assert "the first of 2 files" in page.get_by_role("alert").inner_text()
    click(page, "A correction: replace twice.csv")
    click(page, "More data: use both")
    add(page, {"twice.csv": b"a,b\n7,8\n"})
    click(page, "A correction: replace twice (2).csv")
    kept = {p.name: p.read_text()[4:7] for p in (app.folder / "Analyses/twice/data").iterdir()}
    assert kept == {"twice.csv": "3,4", "twice (2).csv": "7,8"}
    assert {p.read_text()[4:7] for p in app.folder.glob("Deleted/*/twice*")} == {"1,2", "5,6"}


def test_a_study_is_renamed_deleted_and_brought_back(page):
    drop(page, {"first name.csv": MEMORY.read_bytes()})
    click(page, "Analyse")
    answer = page.locator("#headline").inner_text()
    box(page, "Rename or delete first name").click()
    page.get_by_label("New name").fill("Pilot #2")
    click(page, "Rename")
    box(page, "Rename or delete Pilot #2").click()
    click(page, "Delete")
    assert page.get_by_role("link", name="Pilot #2").count() == 0
    click(page, "Bring back Pilot #2")
    click(page, "Pilot #2", "link")
    assert page.locator("#headline").inner_text() == answer


def test_a_study_of_the_last_release_opens_whole(visit, tmp_path):
    keywords = ANSWERED | {"signal": ["old"], "by": ["condition"], "where": ["block=main"]}
    keywords |= {"swap_keys": ["participant=p2"], "below_chance": "keep"}
    stored = {"analysis": "trials", "reading": {}, "keywords": {"trials": keywords}}
    (tmp_path / "Analyses/m/data").mkdir(parents=True)
    (tmp_path / "Analyses/m/data/m.csv").write_bytes(MEMORY.read_bytes())
    (tmp_path / "Analyses/m/choices.json").write_text(json.dumps(stored))
    for _ in range(2):  # and as it is then stored
        query = visit("m/").request.query_string.decode()
        whole = visit(f"m/download/results.csv?{query}").data
        assert whole == analyze.trials(MEMORY, **keywords).csv()


def test_a_changed_choice_reads_no_file_again_unless_it_needs_another_column(visit, monkeypatch):
    visit("", {"files": (BytesIO(reversed_keys()), "d.csv")})
    query = "analysis=trials&stimulus=stimulus&signal=old&response=response&participant=participant"
    visit(f"d/analysis?{query}")
    with monkeypatch.context() as patch:
        patch.setattr(reading, "read_table", None)
        patch.setattr("xlbayes.analysis.reading.preview.read_table", None)
        assert 'id="headline"' in visit(f"d/analysis?{query}&correction=half").text
    assert "scored as" in visit(f"d/download/results.csv?{query}&by=scored+as").text


def test_a_new_analysis_needs_no_page(visit, monkeypatch):
    @dataclass(kw_only=True, eq=False)
    class Latencies(Request):
        """How long the answers took."""

        onset: Column = Column("When it came.", required=True)  # noqa: RUF009
        logged: Flag = Flag("Take the logarithm of `onset`.")  # noqa: RUF009

    visit("", {"files": (BytesIO(b",rt,key\n0,1,a\n1,2,b\n2,4,a\n"), "d.csv")})
    monkeypatch.setitem(analyze.ANALYSES, "latencies", Latencies)
    form = visit("d/analysis?analysis=latencies").text
    assert "How long the answers took." in form
    assert 'name="onset" aria-label="Onset" aria-invalid="true"' in form
    assert "Take the logarithm of “Onset”." in form
    assert "</small>rt</th>" in form


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("score=marker_a&score=diagnosis&label=diagnosis&positive=ill", "score"),
        ("score=marker_a&label=gone&positive=ill", "label"),
        ("score=marker_a&label=diagnosis&positive=sick", "positive"),
        ("score=marker_a&label=diagnosis", "positive"),
        ("score=marker_a&label=diagnosis&positive=ill&specificity=200", "specificity"),
    ],
)
def test_an_error_stands_beside_the_field_that_it_is_about(visit, query, field):
    data = MEMORY.with_stem("simulated-markers").read_bytes()
    visit("", {"files": (BytesIO(data), "d.csv")})
    assert f'id="error-{field}"' in visit(f"d/analysis?analysis=roc&{query}").text
    assert visit(f"d/download/results.csv?analysis=roc&{query}").status_code == 400


def test_files_of_one_stem_are_named_without_their_folder(visit, tmp_path):
    data = tmp_path / "Analyses" / "s" / "data"
    data.mkdir(parents=True)
    for name, rows in [("one.csv", "old,new\nnew,old\n"), ("one.txt", "old,old\nnew,new\n")]:
        (data / name).write_text("stimulus,said\n" + rows * 20)
    query = "analysis=trials&stimulus=stimulus&signal=old&response=said&by=file"
    headline = visit(f"s/analysis?{query}").text.split('id="headline"')[1].split("</p>")[0]
    assert "because one.csv scored" in headline


def test_no_figure_is_shown_where_nothing_could_be_estimated(visit, tmp_path):
    data = tmp_path / "Analyses" / "s" / "data"
    data.mkdir(parents=True)
    (data / "a.csv").write_text("site,state,score\na,ill,1\na,ill,2\nb,well,3\nb,well,5\n")
    text = visit("s/analysis?analysis=roc&label=state&positive=ill&score=score&by=site").text
    assert 'id="headline"' in text
    assert '<img id="figure' not in text


def test_each_persons_figures_are_a_download_of_their_own(page):
    rows = [f"{who},{ill},{ill + at}" for who in "AB" for ill in (0, 1) for at in range(6)]
    drop(page, {"scores.csv": "\n".join(["participant,label,score", *rows]).encode()})
    click(page, "Analyse")
    group, every = (
        set(ZipFile(BytesIO(downloaded(page, link))).namelist())
        for link in ("Download the figures", "Download each person’s figures too")
    )
    own = {f"roc-curves-participant-{who}.{end}" for who in "ab" for end in ("svg", "png")}
    assert every - group == own
