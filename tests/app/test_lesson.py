import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import xlbayes
from tests.app.conftest import audit, downloaded
from tests.headless.cells import Sheet
from tests.support import ROOT, load, named


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the workbook").click()
    return Path(started.value.path()).read_bytes()


def cell(data, sheet, name):
    return named(Sheet(data, sheet), name).value


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def show(page, sheet):
    page.get_by_label(f"Show {sheet}").check()
    expect(page.get_by_role("region", name=f"Preview of {sheet}")).to_be_visible()


def figure(page, label):
    return page.get_by_role("row").filter(has_text=label).get_by_role("cell")


def kept(app):
    return sorted(path.name for path in (app.folder / "Lessons").glob("*"))


@pytest.fixture(autouse=True)
def no_lessons(app):
    shutil.rmtree(app.folder / "Lessons", ignore_errors=True)


def test_a_lesson_by_keyboard(page, tmp_path):
    page.goto(".")
    page.get_by_role("link", name="Make a lesson").last.press("Enter")
    expect(page.get_by_role("link", name="Phantom vibrations")).to_be_visible()
    page.get_by_role("link", name="Signal detection").press("Enter")
    page.get_by_label("A slider").press("Space")
    box(page, "Sensitivity d′").fill("2,5")
    page.keyboard.press("Enter")
    expect(figure(page, "Area under the ROC curve")).to_have_text("0.961")  # Φ(2.5 / √2)
    expect(box(page, "Sensitivity d′")).to_be_focused()
    page.get_by_label("Show ROC").press("ArrowRight")
    expect(box(page, "Correct rejections (no to Noise)")).to_be_visible()
    audit(page)
    expected = xlbayes.build("sdt", tmp_path / "x.xlsx", inputs={"dprime": 2.5}, sliders=True)
    assert download(page) == expected.read_bytes()


def test_charts_follow_the_inputs_and_back_and_reload_keep_them(page):
    page.goto("lesson/bayes")
    chart, posterior = page.get_by_alt_text("Posterior against prior"), "P(recession | forecast)"
    before = chart.get_attribute("src")
    box(page, "Prior P(recession)").fill("50%")
    expect(figure(page, posterior)).to_have_text("0.9333")  # 0.7 / 0.75
    assert chart.get_attribute("src") != before
    assert chart.evaluate("image => image.decode().then(() => image.naturalWidth)")
    show(page, "Evidence")
    page.reload()
    expect(box(page, "Prior P(recession)")).to_have_value("50%")
    expect(figure(page, "Prior odds")).to_have_text("1.000")
    page.go_back()
    expect(figure(page, posterior)).to_have_text("0.9333")


def test_only_what_was_typed_holds_on_other_sheets(page):
    page.goto("lesson/sdt?view=Ideal Observer")
    box(page, "Payoff of a miss").fill("-10")  # as it was here, but Be the Observer has −20
    show(page, "Be the Observer")
    expect(box(page, "Payoff of a miss")).to_have_value("-10")
    expect(box(page, "Payoff of a hit")).to_have_value("10")


def test_every_error_stands_beside_its_box_and_nothing_is_downloaded(app, page):
    page.goto("lesson/bayes")
    wrong = {
        "Prior P(recession)": ("5", "Type a number from 0 to 1. For 5 in 100, type 5%."),
        "P(forecast | recession)": ("<b>lots</b>", "Type a number from 0 to 1."),
        "P(forecast | no recession)": ("", "This is empty. Type a number from 0 to 1."),
        "Title": (" ", "Give the lesson a title."),
    }
    for label, (text, _) in wrong.items():
        box(page, label).fill(text)
    page.get_by_role("button", name="Download the workbook").click()
    for label, (text, message) in wrong.items():
        expect(box(page, label)).to_have_accessible_description(message)
        expect(box(page, label)).to_have_value(text)
    expect(page.locator("#preview img")).to_have_count(0)
    audit(page)
    show(page, "Study")
    expect(page.locator("#status")).to_contain_text("marked on Bayes, Shortcuts, Evidence")
    assert kept(app) == []


def test_a_point_before_three_digits_is_asked_about(page):
    page.goto("lesson/sdt?view=Ideal Observer")
    page.get_by_role("button", name="Only this sheet").click()
    box(page, "Payoff of a hit").fill("100.000")
    box(page, "Payoff of a miss").fill("-1.000")
    box(page, "Prior p = P(Signal)").fill("0.250")
    page.get_by_role("button", name="100 000", exact=True).click()
    page.get_by_role("button", name="−1", exact=True).click()
    data = download(page)
    assert load(data).sheetnames == ["Ideal Observer"]
    names = "payoff_hit", "payoff_miss", "prior"
    assert [cell(data, "Ideal Observer", name) for name in names] == [100_000, -1, 0.25]


def test_cleared_evidence_is_an_error_and_no_old_file_is_offered(app, page):
    page.goto("lesson/bayes?view=Evidence")
    page.get_by_role("button", name="Only this sheet").click()
    download(page)
    parts = "what was seen", "its likelihood if true", "its likelihood if false"
    for label in (f"Piece {number}: {part}" for number in (3, 2, 1) for part in parts):
        box(page, label).fill("")
    first = box(page, "Piece 1: what was seen")
    expect(first).to_have_accessible_description("Fill in at least one row, or untick this sheet.")
    page.get_by_role("button", name="Download the workbook").click()
    expect(page.locator("#status")).to_contain_text("mend what is marked on Evidence")
    expect(page.locator("a[download]")).to_have_count(0)
    assert len(kept(app)) == 1
    audit(page)

    for part, text in zip(parts, ["=A rash", "0,8", "10%"], strict=True):
        box(page, f"Piece 1: {part}").fill(text)
    data = download(page)
    names = "seen_1", "p_if_true_1", "p_if_false_1", "seen_2", "p_if_true_2"
    assert [cell(data, "Evidence", name) for name in names] == ["=A rash", 0.8, 0.1, None, None]


def test_evidence_is_typed_row_after_row_without_waiting(page):
    page.goto("lesson/bayes?view=Evidence")
    expect(box(page, "Piece 5: what was seen")).to_be_hidden()
    box(page, "Piece 4: what was seen").focus()
    for text in ["A rash", "0,5", "0,1", "A cough", "0,4", "0,2"]:
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    expect(figure(page, "every likelihood ratio")).to_have_text("28.000")  # 2.8 × 5 × 2
    expect(box(page, "Piece 6: what was seen")).to_be_focused()


def test_two_tabs_that_make_at_once_both_keep_their_file(app, page):
    tabs = {"0.1": page, "0.3": page.context.new_page()}
    for prior, tab in tabs.items():
        tab.goto("lesson/component-testing")
        box(tab, "Prior P(defect)").fill(prior)
    with page.expect_download() as first, tabs["0.3"].expect_download() as second:
        for tab in tabs.values():
            tab.get_by_role("button", name="Download the workbook").dispatch_event("click")
    files = [Path(each.value.path()).read_bytes() for each in (first, second)]
    assert [cell(data, "Bayes", "prior") for data in files] == [0.1, 0.3]
    assert {path.read_bytes() for path in (app.folder / "Lessons").iterdir()} == set(files)


def test_lessons_are_listed_by_title_and_can_be_renamed_and_deleted(app, page):
    page.goto("lesson/component-testing")
    box(page, "Title").fill("Week 3: <i>A/B</i>")
    made = download(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("Week 3: <i>A/B</i>")
    # The app of version 0.3.0 named a file after its scenario.
    old = ROOT / "workbooks" / "phantom-vibrations.xlsx"
    shutil.copy(old, app.folder / "Lessons" / "sdt (2).xlsx")
    (app.folder / "Lessons" / "Damaged.xlsx").write_text("No workbook")
    page.get_by_role("link", name="your lessons").click()
    expect(page.get_by_role("link", name="Download Damaged")).to_be_visible()
    audit(page)
    assert downloaded(page, "Download Phantom vibrations") == old.read_bytes()

    def menu(title):
        item = page.get_by_role("listitem").filter(has_text=title)
        item.locator("summary").click()
        return item

    menu("Week 3: <i>A/B</i>").get_by_label("New name").fill("Monday")
    page.keyboard.press("Enter")
    assert downloaded(page, "Download Monday") == made
    menu("Monday").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("was deleted")).to_be_visible()
    assert kept(app) == ["Damaged.xlsx", "sdt (2).xlsx"]
