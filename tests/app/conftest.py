"""The app, and a real browser on it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from queue import Queue
from threading import Thread
from typing import NamedTuple

import pytest

from tests.support import need
from xlbayes.app import launch, server

#: The first is Chromium without its window, which needs a quarter less time.
BROWSERS = ["chromium-headless-shell", "chromium", "chrome"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
#: Parts of Chromium that no page needs. They take most of the time of opening a tab.
UNUSED = [
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI"),
    *("PreloadTopChromeWebUI", "SpareRendererForSitePerProcess", "RenderDocument", "Translate"),
    # This list replaces Playwright's, so it repeats those that keep Chromium steady and offline.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("AimEnabled", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "LensOverlay"),
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
]
LEAN = ["--disable-gpu", "--disable-software-rasterizer", f"--disable-features={','.join(UNUSED)}"]
#: Controls with no name that a screen reader could say.
UNLABELLED = """
[...document.querySelectorAll("input:not([type=hidden]), select, textarea, button, img, progress")]
    .filter(e => !(e.labels?.length || e.ariaLabel || e.hasAttribute("alt")))
    .filter(e => !(e.tagName == "BUTTON" && e.textContent.trim()))
    .map(e => e.outerHTML)"""


class App(NamedTuple):
    address: str
    folder: Path
    process: subprocess.Popen | None = None


def command(home, *args):
    """What starts the app, with its records inside `home`."""
    env = os.environ | {"XDG_STATE_HOME": str(home / "state")}
    words = [sys.executable, "-m", "xlbayes", "app", "--no-browser", "--folder", home / "My wörk"]
    return {"args": [*words, *args], "env": env, "stdout": subprocess.PIPE, "text": True}


@contextmanager
def running(home):
    """The app in a process of its own."""
    with subprocess.Popen(**command(home)) as process:
        try:
            yield App(process.stdout.readline().strip(), home / "My wörk", process)
        finally:
            process.kill()


def in_a_thread(home):
    """The app in this process, where the library is already loaded."""
    said = Queue()
    options = {"folder": home / "My wörk", "browser": False, "say": said.put}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_state_path", lambda *_, **__: home / "state")
        Thread(target=launch.run, kwargs=options, daemon=True).start()
        return App(said.get(timeout=60), options["folder"])


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    server.warm_up()  # first, so that the app's thread imports nothing while a test does
    return in_a_thread(tmp_path_factory.mktemp("app"))


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import expect, sync_playwright  # which Wine's tests do without

    program = need(next(filter(None, map(shutil.which, BROWSERS)), None), "Chromium on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=QUIET + LEAN)


@pytest.fixture
def page(app, browser):
    """A new tab. No page may fetch from elsewhere, raise an error or leave a control unnamed."""
    size = {"width": 1366, "height": 768}
    with browser.new_context(viewport=size, base_url=app.address) as context:
        tab, faults = context.new_page(), []
        tab.set_default_timeout(90_000)
        tab.expose_function("report", faults.extend)
        tab.add_init_script(f"addEventListener('DOMContentLoaded', () => report({UNLABELLED}))")
        tab.on("pageerror", faults.append)
        tab.on("request", lambda r: r.url.startswith(app.address) or faults.append(r.url))
        tab.on("response", lambda r: r.status < 500 or faults.append(r.url))
        yield tab
    assert not faults


def audit(page):
    """The page as it stands meets WCAG 2.2 AA, as far as axe-core can tell."""
    from axe_playwright_python.sync_playwright import Axe

    levels = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
    results = Axe().run(page, options={"runOnly": levels, "resultTypes": ["violations"]})
    assert results.violations_count == 0, results.generate_report()


def drop(page, label, *paths):
    """Drag files or folders from the desktop onto the place with this label."""
    place = page.get_by_label(label)
    place.scroll_into_view_if_needed()
    box, browser = place.bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        browser.send("Input.dispatchDragEvent", {"type": step, "data": data, **at})


def downloaded(page, name):
    """The bytes that a link gives."""
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return Path(download.value.path()).read_bytes()
