import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from docs.illustrate import with_outputs
from tests.support import ROOT
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import inputs_of

pytestmark = pytest.mark.usefixtures("steady_seed")


@pytest.mark.parametrize(
    ("page", "command"), [("functions", ["functions", "--markdown"]), ("papers", ["papers"])]
)
def test_a_generated_page_is_up_to_date(run, page, command):
    written = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    assert written == run(*command).ok(), "run: python docs/refresh.py"


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_OUTPUTS = [page for page in PAGES if "```output" in page.read_text(encoding="utf-8")]


@pytest.mark.parametrize("page", WITH_OUTPUTS, ids=lambda page: page.stem)
def test_a_page_shows_what_its_commands_print(run, tmp_path, page):
    def printed(words):
        assert words[0] == "xlbayes"
        outcome = run(*words[1:])
        return outcome.ok() + outcome.stderr

    text = page.read_text(encoding="utf-8")
    emptied = re.sub(r"^(```output.*?\n).*?^```", r"\1```", text, flags=re.S | re.M)
    assert with_outputs(emptied, tmp_path, printed) == text, "run: python -m docs.illustrate"


def test_the_pictures_are_those_that_the_pages_show():
    shown = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"!\[[^]]+\]\((.*?)\)", page.read_text(encoding="utf-8"))
    }
    assert shown == {path.resolve() for path in (ROOT / "docs" / "pictures").iterdir()}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_and_examples_that_a_page_shows(run, page):
    text = page.read_text(encoding="utf-8")
    shutil.copytree(ROOT / "templates", "templates")
    shutil.copytree(ROOT / "docs" / "samples", "docs/samples")
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.S | re.M):
        if language == "toml":
            Path("shown.toml").write_text(block, encoding="utf-8")
            run("build", "shown.toml", "--force").ok()
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(block, {}, page.name, None, 0)
            assert doctest.DocTestRunner().run(example).failed == 0
        elif language == "sh" and page not in WITH_OUTPUTS:
            for line in block.splitlines():
                command, _, target = line.partition(" > ")
                program, *args = shlex.split(command)
                assert program == "xlbayes"
                outcome = run(*args)
                assert (
                    outcome.stdout if args == ["doctor"] else outcome.ok()
                )  # this machine may be unwell
                if target:
                    Path(target).write_text(outcome.stdout, encoding="utf-8")
    for target, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert heading in [
                re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles
            ]


def test_the_manual_lists_the_inputs_of_every_sheet():
    manual = (ROOT / "docs" / "sheets.md").read_text(encoding="utf-8")
    for lesson in LESSONS.values():
        for name in inputs_of(lesson.book("", lesson.sheet_names, "native")):
            assert f"`{re.sub(r'[0-9]+$', '1', name)}`" in manual
