import pytest

import xlbayes
from tests.app.conftest import downloaded
from tests.support import ROOT, contents, load


def test_a_lesson_by_keyboard(page, tmp_path):
    page.get_by_role("link", name="Make a lesson").last.press("Enter")
    page.get_by_role("link", name="Signal detection").press("Enter")
    page.get_by_label("A slider").press("Space")
    page.get_by_label("Sensitivity d′").fill("2,5")
    page.keyboard.press("Enter")
    expected = xlbayes.build("sdt", tmp_path / "x.xlsx", inputs={"dprime": 2.5}, sliders=True)
    assert downloaded(page, "Download the workbook") == expected.read_bytes()


@pytest.mark.parametrize("name", ["phantom-vibrations", "rare-disease-screening", "hot-stove"])
def test_a_scenario_is_its_template(app, page, tmp_path, name):
    page.goto(f"{app.address}lesson/{name}")
    page.get_by_role("button", name="Make the workbook").click()
    expected = xlbayes.build(ROOT / "templates" / f"{name}.toml", tmp_path / "x.xlsx")
    assert contents(load(downloaded(page, "Download the workbook"))) == contents(load(expected))


def test_a_bad_value_is_named_and_what_was_typed_stays(app, page):
    page.goto(f"{app.address}lesson/sdt")
    page.get_by_label("Title").fill('"><i>x</i>')
    page.get_by_label("Sensitivity d′").fill("<b>lots</b>")
    page.get_by_role("button", name="Make the workbook").click()
    assert "dprime is '<b>lots</b>', but must be a number" in page.get_by_role("alert").inner_text()
    assert page.get_by_label("Title").input_value() == '"><i>x</i>'
