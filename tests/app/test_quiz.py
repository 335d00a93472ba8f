import xlbayes
from tests.app.conftest import downloaded
from tests.support import ROOT


def test_a_quiz_after_a_refusal(page, tmp_path):
    template = ROOT / "templates" / "assignment-sdt.toml"
    page.get_by_role("link", name="Run a class").last.click()
    page.get_by_role("link", name="Make a Moodle quiz").click()

    def make(versions):
        page.get_by_label("The assignment").set_input_files(template)
        page.get_by_label("Versions").fill(versions)
        page.get_by_role("button", name="Make the quiz").click()

    make("501")
    assert "“Versions” is 501" in page.get_by_role("alert").inner_text()
    make("3")
    expected = xlbayes.quiz(template, tmp_path / "x.xml", versions=3)
    assert downloaded(page, "Download the quiz") == expected.path.read_bytes()
    assert "set its mark to 7." in page.inner_text("main")
