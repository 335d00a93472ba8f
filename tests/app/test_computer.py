"""The page about this computer, in an app whose home folder is a temporary one."""

import json

import pytest
from playwright.sync_api import expect

from tests.app.conftest import audit, downloaded, running
from tests.headless import calc
from tests.support import load


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("computer") / "home"


@pytest.fixture(scope="module")
def app(home):
    windows = {"USERPROFILE": str(home), "APPDATA": str(home / "AppData")}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (calc.sandbox(home.parent) | windows).items():
            patch.setenv(name, value)
        with running(home) as started:
            yield started


def card(page, name):
    """Open the page from the first one, and give a part of it."""
    page.goto(".")
    page.get_by_role("link", name="Add-ins on this computer").click()
    return page.get_by_role("region", name=name)


def press(part, button, state):
    part.get_by_role("button", name=button).click()
    expect(part.locator(".badge")).to_have_text(state, timeout=90_000)


def test_the_excel_add_in_is_installed_mended_and_removed(page, home):
    addin = home / "AppData" / "Microsoft" / "Excel" / "XLSTART" / "xlbayes.xlam"
    press(card(page, "Excel add-in"), "Install", "Installed")
    assert "Restart Excel" in page.locator(".done").inner_text()
    audit(page)
    addin.unlink()
    excel = card(page, "Excel add-in")
    expect(excel).to_contain_text("xlbayes.xlam is missing")
    audit(page)
    press(excel, "Mend", "Installed")
    assert addin.exists()
    press(excel, "Remove", "Not installed")
    assert not addin.exists()


def test_a_file_of_the_users_is_replaced_only_when_they_say_so(page, home):
    addin = home / "AppData" / "Microsoft" / "Excel" / "XLSTART" / "xlbayes.xlam"
    addin.parent.mkdir(parents=True)
    addin.write_bytes(b"My own")
    excel = card(page, "Excel add-in")
    excel.get_by_role("button", name="Mend").click()
    expect(page.locator("main .problem")).to_contain_text("“Force”")
    assert addin.read_bytes() == b"My own"
    audit(page)
    page.get_by_role("button", name="Force").click()
    expect(excel.locator(".badge")).to_have_text("Installed", timeout=90_000)
    assert addin.read_bytes().startswith(b"PK")
    press(excel, "Remove", "Not installed")


def test_the_calc_extension_is_installed_mended_and_removed(page, home):
    calc.uno_python()
    press(card(page, "Calc extension"), "Install", "Installed")
    record = home / ".xlbayes" / "calc.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"extension": "older"}))
    extension = card(page, "Calc extension")
    expect(extension).to_contain_text("built by another version")
    press(extension, "Mend", "Installed")
    press(extension, "Remove", "Not installed")
    assert not record.exists()


def test_the_check_is_offered(page):
    card(page, "Excel add-in")
    assert load(downloaded(page, "Download the check"))["Check"]["B2"].value == "Not checked yet"
