import pytest

from tests.support import ROOT


@pytest.mark.parametrize(
    ("page", "command"), [("functions", ["functions", "--markdown"]), ("papers", ["papers"])]
)
def test_a_generated_page_is_up_to_date(run, page, command):
    written = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    assert written == run(*command).ok(), "run: python docs/refresh.py"
