"""Remake the manual's pictures and command outputs: python -m docs.illustrate

The pictures need Linux with LibreOffice, python3-uno, Xvfb, Chromium and the fonts Carlito and
Caladea. `--outputs` skips them.
"""

import json
import os
import re
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import openpyxl
from PIL import Image, ImageGrab
from playwright.sync_api import Page, sync_playwright

import xlbayes
from tests.app.conftest import QUIET, downloaded, running
from tests.app.test_classes import members, press
from tests.headless.calc import sandbox, uno_python
from xlbayes.classroom.key import read_key

DOCS = Path(__file__).parent
TEMPLATES = DOCS.parent / "templates"
#: Commands, perhaps a few lines of prose, and then what the commands print.
SHOWN = re.compile(
    r"(^```sh\n([^`]*)^```\n(?:(?!^```).)*)(?:(^```output( opening)?\n).*?^```)?", re.S | re.M
)
ESSAYS = ["Say yes more readily. Misses fall, but more harmless bags are opened.", "Look longer."]
COUNTS = [
    ["Person", "Hits", "Misses", "False alarms", "Correct rejections", "H", "F", "d′", "c"],
    ["p1", 42, 8, 11, 39],
    ["p2", 35, 15, 4, 46],
    ["p3", 50, 0, 21, 29],
]
SETTINGS = """<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop>
<prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product">
<prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
<item oor:path="/org.openoffice.Office.Linguistic/SpellChecking">
<prop oor:name="IsSpellAuto"><value>false</value></prop></item></oor:items>"""


def hand_in(issued: Path, returned: Path) -> None:
    """Three simulated students answer. The second gets a sign wrong; the third writes no essay."""
    key = read_key(issued.with_name(f"{issued.name}-KEY-private.xlsx"))
    returned.mkdir()
    for variant, essay in zip(key.variants, [*ESSAYS, None], strict=False):
        entries = {q.id: a for q, a in zip(key.questions, variant.answers, strict=True)}
        entries["why"] = essay
        if variant is key.variants[1]:
            entries["bias"] = -entries["bias"]
        name = f"{variant.student.id}.xlsx"
        book = openpyxl.load_workbook(issued / name)
        for label, _, cell in book["Questions"].iter_rows(min_col=2, max_col=4):
            if (entry := entries.get(label.value)) is not None:
                cell.value = round(entry, 3) if isinstance(entry, float) else entry
        book.save(returned / name)


def with_outputs(text: str, folder: Path, run: Callable[[list[str]], str]) -> str:
    """Run a page's commands in `folder`, and give the page with its `output` blocks made afresh.

    An `output opening` block shows only the first paragraph, wrapped to fit the page.
    """
    shutil.copytree(TEMPLATES, folder / "templates", dirs_exist_ok=True)
    shutil.copytree(DOCS / "samples", folder / "docs/samples", dirs_exist_ok=True)

    def printed(line: str) -> str:
        words = shlex.split(line)
        if "returned" in words and not (folder / "returned").exists():
            hand_in(folder / "week3", folder / "returned")
        return run(words).replace(f"{folder.resolve()}{os.sep}", "…/")

    def refreshed(found: re.Match[str]) -> str:
        output = "".join(map(printed, found[2].splitlines()))
        if found[4]:
            opening = output.partition("\n\n")[0]
            output = textwrap.fill(opening, 96, break_on_hyphens=False) + "\n"
        return f"{found[1]}{found[3]}{output}```" if found[3] else found[1]

    return SHOWN.sub(refreshed, text)


def write_outputs(page: Path) -> None:
    def run(words: list[str]) -> str:
        done = subprocess.run(
            [sys.executable, "-m", *words], cwd=folder, capture_output=True, text=True, check=True
        )
        return done.stdout + done.stderr

    text = page.read_text(encoding="utf-8")
    if "```output" in text:
        with TemporaryDirectory() as folder:
            page.write_text(with_outputs(text, Path(folder), run), encoding="utf-8")


def save(image: Image.Image, name: str) -> None:
    small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    small.save(DOCS / "pictures" / f"{name}.png", optimize=True)


def photograph(tab: Page, name: str, height: int) -> None:
    """The top of a page of the app, which names the usual folder in place of the temporary one."""
    tab.wait_for_load_state()
    tab.locator("code").evaluate_all(
        "all => all.forEach(e => e.textContent ="
        " e.textContent.replace(/.*My wörk/, 'Documents/xlbayes'))"
    )
    tab.mouse.move(0, 0)
    area = {"x": 0, "y": 0, "width": 1366, "height": height}
    save(Image.open(BytesIO(tab.screenshot(clip=area, full_page=True))), name)


def follow(tab: Page, *links: str) -> None:
    for link in links:
        tab.get_by_role("link", name=link).first.click()


def make_a_lesson(tab: Page, folder: Path) -> None:
    photograph(tab, "app", 500)
    follow(tab, "Make a lesson", "Signal detection")
    tab.get_by_label("A slider").check()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download the workbook").click()
    download.value.save_as(folder / "lecture.xlsx")


def run_a_class(tab: Page, folder: Path, sets: Path) -> None:
    assignment = folder / "x-rays.toml"
    source = (TEMPLATES / "assignment-sdt.toml").read_text(encoding="utf-8")
    assignment.write_text(f'seed = "the manual"\n{source}', encoding="utf-8")
    xlbayes.template(assignment, folder / "x-rays.xlsx")
    follow(tab, "Run a class")
    tab.get_by_label("The assignment").first.set_input_files(folder / "x-rays.xlsx")
    tab.get_by_label("The class list").set_input_files(TEMPLATES / "class-list.csv")
    tab.get_by_label("Name of the set").fill("Week 3")
    press(tab, "Check them")
    tab.get_by_role("button", name="Make the set").wait_for()
    photograph(tab, "app-hand-out", 640)
    press(tab, "Make the set")
    ZipFile(BytesIO(downloaded(tab, "Download the workbooks"))).extractall(folder)
    hand_in(sets / "Week 3" / "Week 3 workbooks", folder / "returned")
    tab.get_by_label("The submissions").set_input_files(sorted((folder / "returned").iterdir()))
    tab.get_by_role("link", name="Mark the answers").wait_for()
    photograph(tab, "app-overview", 610)
    follow(tab, "Mark the answers")
    for _ in ESSAYS:  # which come in no fixed order
        is_good = tab.locator("blockquote").inner_text() == ESSAYS[0]
        points, comment = ("3", "Just so.") if is_good else ("1", "What about the criterion?")
        tab.get_by_label("Points").fill(points)
        tab.get_by_label("Comment").fill(comment)
        if is_good:
            photograph(tab, "app-decide", 660)
        press(tab, "Save and go on")
    follow(tab, "Get grades and feedback")
    (folder / "grades.xlsx").write_bytes(downloaded(tab, "Download the gradebook"))
    press(tab, "Make the feedback")
    ZipFile(BytesIO(downloaded(tab, "Download all the feedback"))).extractall(folder)


def analyse_data(tab: Page, folder: Path) -> None:
    follow(tab, "Analyse data")
    tab.get_by_label("Your data").set_input_files(DOCS / "samples" / "simulated-memory.csv")
    tab.get_by_role("button", name="Analyse", exact=True).click()
    tab.locator("#result img").evaluate("image => image.decode()")
    photograph(tab, "app-analyse", 768)
    (folder / "report.xlsx").write_bytes(downloaded(tab, "Download the report"))
    figure = Image.open(BytesIO(members(downloaded(tab, "Download the figures"))["mean-d.png"]))
    figure.thumbnail((480, 480), Image.Resampling.LANCZOS)
    save(figure, "figure")


def picture_the_app(folder: Path) -> None:
    """Do each walk in the app, which leaves its workbooks in `folder`."""
    with running(folder) as app, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        tab = browser.new_page(viewport={"width": 1366, "height": 768})
        tab.goto(app.address)
        make_a_lesson(tab, folder)
        run_a_class(tab, folder, app.folder / "Classes")
        analyse_data(tab, folder)


@contextmanager
def started(*command: str | Path, **options: object) -> Iterator[subprocess.Popen[str]]:
    """A program that ends, with its children, when the block does."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def when_drawn(display: str, size: tuple[int, int]) -> Image.Image:
    before, now = None, ImageGrab.grab((0, 0, *size), xdisplay=display)
    while now != before:
        time.sleep(2)
        before, now = now, ImageGrab.grab((0, 0, *size), xdisplay=display)
    return now


def own_sheet(path: Path) -> dict[str, str]:
    """Write the counts of the third walk, and give the formulas that its page says to type."""
    book = openpyxl.Workbook()
    for row in COUNTS:
        book.active.append(row)
    for column in book.active.columns:
        book.active.column_dimensions[column[0].column_letter].width = max(
            9, len(column[0].value) + 2
        )
        column[0].font = openpyxl.styles.Font(name="Calibri", bold=True)
        column[0].alignment = openpyxl.styles.Alignment("right" if column[0].column > 1 else None)
        for cell in column:
            cell.number_format = "0.000" if cell.value is None else "General"
    book.save(path)
    page = (DOCS / "for-your-own-sheet.md").read_text(encoding="utf-8")
    return dict(re.findall(r"^\| ([A-Z]2) \| `(=.*?)`", page, re.M))


def picture_the_sheets(folder: Path) -> None:
    """Open each workbook in a real window of LibreOffice, with the extension installed."""
    formulas = own_sheet(folder / "counts.xlsx")
    pictures = [
        ("lecture", "lecture.xlsx", (1320, 660), {"sheet": "ROC"}),
        ("questions", "s002.xlsx", (1400, 690), {"sheet": "Questions"}),
        ("gradebook", "grades.xlsx", (1200, 270), {"sheet": "Grades"}),
        ("feedback", "s002-feedback.xlsx", (960, 680), {"sheet": "Feedback", "top": "bias"}),
        ("report", "report.xlsx", (1366, 700), {"sheet": "Answer"}),
        ("functions", "counts.xlsx", (820, 240), {"sheet": "Sheet", "formulas": formulas}),
    ]
    env, pipe = os.environ | sandbox(folder), f"xlbayes_{secrets.token_hex(4)}"
    (folder / "profile/user").mkdir(parents=True)
    (folder / "profile/user/registrymodifications.xcu").write_text(SETTINGS, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "xlbayes", "install", "calc"], env=env, check=True)
    office = ["soffice", f"-env:UserInstallation={env['UserInstallation']}", "--norestore"]
    office += ["--nologo", "--nodefault", f"--accept=pipe,name={pipe};urp;"]
    with started("Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-dpi", "96") as screen:
        display = f":{screen.stdout.readline().strip()}"
        env |= {"DISPLAY": display, "PATH": os.defpath, "SAL_USE_VCLPLUGIN": "gen"}
        with (
            started(*office, env=env),
            started(uno_python(), DOCS / "calc_window.py", pipe, env=env) as window,
        ):
            for name, file, size, view in pictures:
                request = {"address": (folder / file).as_uri(), "size": size, **view}
                print(json.dumps(request), file=window.stdin, flush=True)
                if not window.stdout.readline():
                    sys.exit(f"LibreOffice did not show {file}")
                save(when_drawn(display, size), name)


if __name__ == "__main__":
    for page in [DOCS.parent / "README.md", *DOCS.glob("*.md")]:
        write_outputs(page)
    if "--outputs" not in sys.argv:
        with TemporaryDirectory() as scratch:
            picture_the_app(Path(scratch))
            picture_the_sheets(Path(scratch))
