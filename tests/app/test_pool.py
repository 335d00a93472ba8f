import numpy as np

import xlbayes
from tests.app.conftest import audit, downloaded, drop
from tests.pooling import players


def test_from_played_games_to_the_workbook(page, tmp_path):
    for game in ("observer", "gambler"):
        copies = players.simulated(game, 6, np.random.default_rng(1))[1]
        players.hand_in(tmp_path / game, game, copies)
    page.get_by_role("link", name="Pool a game").last.click()
    audit(page)
    drop(page, "The played workbooks", tmp_path / "observer", tmp_path / "gambler")
    page.get_by_role("link", name="Be the Observer, with 6 files").click()
    book = downloaded(page, "Download the workbook to project")
    expected = xlbayes.pool(tmp_path, game="observer")
    assert book == expected.xlsx()
    assert page.inner_text(".answer") == expected.headline
    assert page.get_by_role("img", name="Each of us in ROC space").is_visible()
    page.get_by_role("link", name="Show names").click()
    page.get_by_role("link", name="Hide names").wait_for()
    page.get_by_text("Each player's results").click()
    assert page.get_by_role("cell", name="Sample 003").count() == 2
    audit(page)
