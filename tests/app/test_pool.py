import numpy as np

import xlbayes
from tests.app.conftest import audit, downloaded, drop
from tests.headless import books
from tests.pooling import players


def test_from_played_games_to_the_workbook(app, page, tmp_path):
    for game in ("observer", "gambler"):
        copies = players.simulated(game, 6, np.random.default_rng(1))[1]
        players.hand_in(tmp_path / game, game, copies)
    page.goto(".")
    page.get_by_role("link", name="Pool a game").last.click()
    audit(page)
    drop(page, "The played workbooks", tmp_path / "observer", tmp_path / "gambler")
    page.get_by_role("link", name="Be the Observer, with 6 files").click()
    page.get_by_role("link", name="Download the trials").wait_for()
    assert not list(app.folder.glob("Games/*/observer*.*"))
    book = downloaded(page, "Download the workbook to project")
    expected = xlbayes.pool(tmp_path, game="observer")
    assert book == expected.xlsx()
    assert downloaded(page, "Download the trials") == expected.csv("trials")
    kept = {path.name for path in app.folder.glob("Games/*/observer*.*")}
    assert kept == {"observer slides.xlsx", "observer trials.csv"}
    assert "observer trials.csv" in page.text_content("#command")
    assert page.inner_text(".answer") == expected.headline
    assert page.get_by_role("img", name="Each of us in ROC space").is_visible()
    page.get_by_role("link", name="Show names").click()
    page.get_by_role("link", name="Hide names").wait_for()
    page.get_by_text("Each player's results").click()
    assert page.get_by_role("cell", name="Sample 003").count() == 2
    assert "Sample 003" in books.stored(downloaded(page, "Download the workbook")).values()
    audit(page)
