"""What all pages share: progress, earlier work, and tabs that outlive the app."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.app.conftest import audit, running
from xlbayes.app import shelf
from xlbayes.app.folder import keep
from xlbayes.errors import InputError


def test_the_first_page_is_worked_from_the_keyboard(page):
    page.goto(".")
    audit(page)
    for key in ("Tab", "Enter", "Tab", "Enter"):  # Skip to the page, and then its first job
        page.keyboard.press(key)
    page.wait_for_url("**/lesson/")


def test_work_is_renamed_deleted_and_brought_back(app, page):
    games = app.folder / "Games"
    keep(games / "Monday" / "handed in", "notes.txt", b"no game")
    page.goto("pool/Monday/")
    expect(page.locator("#error-files")).to_be_visible()
    page.get_by_label("Rename or delete Monday").click()
    audit(page)
    page.get_by_label("New name").fill("Week 3: d′ & 100% #1?")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name := "Week 3 d′ & 100% #1")
    page.get_by_label("Rename or delete").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text(f"{name} was deleted.")).to_be_visible()
    assert not any(games.iterdir())
    audit(page)
    page.get_by_role("link", name="xlbayes", exact=True).click()
    page.get_by_role("link", name="deleted work").click()
    audit(page)
    page.get_by_role("button", name=f"Bring back {name}").click()
    expect(page.get_by_text("Nothing has been deleted.")).to_be_visible()
    assert (games / name / "handed in" / "notes.txt").read_bytes() == b"no game"


def test_neither_renaming_nor_bringing_back_replaces_anything(tmp_path):
    home = tmp_path / "Lessons"
    first = shelf.delete(tmp_path, keep(home, "a.xlsx", b"1"))
    keep(home, "a.xlsx", b"2")
    assert shelf.restore(tmp_path, first.ticket).name == "a (2).xlsx"
    assert shelf.rename(keep(home, "b.xlsx", b"3"), "a.xlsx").name == "a (3).xlsx"
    assert shelf.rename(home / "a.xlsx", "A").name == "A.xlsx"
    assert sorted(path.read_bytes() for path in home.iterdir()) == [b"1", b"2", b"3"]
    with pytest.raises(InputError, match="already been brought back"):
        shelf.restore(tmp_path, first.ticket)


def test_a_file_comes_back_only_to_its_own_study(tmp_path):
    study = tmp_path / "Analyses" / "Pilot"
    file = shelf.delete(tmp_path, keep(study / "data", "a.csv", b"1"))
    whole = shelf.delete(tmp_path, study)
    with pytest.raises(InputError, match="belongs to Pilot"):
        shelf.restore(tmp_path, file.ticket)
    shelf.restore(tmp_path, whole.ticket)
    assert shelf.restore(tmp_path, file.ticket) == study / "data" / "a.csv"


def test_files_that_are_kept_at_once_are_all_kept(tmp_path):
    contents = [bytes([n]) for n in range(40)]
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda content: keep(tmp_path, "a.xlsx", content), contents))
    assert [path.read_bytes() for path in paths] == contents


def test_an_old_tab_says_how_to_go_on(browser, tmp_path):
    with browser.new_page() as tab:
        with running(tmp_path) as first:
            tab.goto(first.address)
        tab.evaluate("dispatchEvent(new Event('focus'))")
        expect(tab.get_by_role("alert")).to_contain_text("Start xlbayes again")
        with running(tmp_path) as second:
            tab.get_by_role("link", name="Analyse data").first.click()
            expect(tab.get_by_role("heading")).to_have_text("This tab is out of date")
            assert urlsplit(second.address).path not in tab.content()
            audit(tab)


def test_a_page_that_is_gone_says_so(page):
    assert page.goto("pool/Never/").status == 404
    expect(page.get_by_role("alert")).to_contain_text("renamed or deleted")
    audit(page)
