import xlbayes
from tests.app.conftest import audit, downloaded
from tests.support import ROOT


def test_a_refusal_stands_beside_its_field_and_keeps_the_assignment(page, tmp_path):
    template = ROOT / "templates" / "assignment-sdt.toml"
    page.goto(".")
    page.get_by_role("link", name="Run a class").last.click()
    page.get_by_role("link", name="Make a Moodle quiz").click()
    page.get_by_label("The assignment").set_input_files(template)
    versions, make = page.get_by_label("Versions"), page.get_by_role("button", name="Make the quiz")
    versions.fill("501")
    make.click()
    assert "limit of 500" in page.locator("#error-versions").inner_text()
    assert (versions.input_value(), versions.get_attribute("aria-invalid")) == ("501", "true")
    audit(page)
    versions.fill("3")
    make.dblclick()
    expected = xlbayes.quiz(template, tmp_path / "x.xml", versions=3)
    assert downloaded(page, "Download the quiz") == expected.path.read_bytes()
    assert "set its mark to 7." in page.inner_text("main")
    assert page.locator(".shelf > li").count() == 1
    audit(page)
