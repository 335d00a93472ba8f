"""Pool a game."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import xlbayes
from xlbayes.app import tasks, words
from xlbayes.app.folder import GAMES, inside, keep, new_folder, plain_name
from xlbayes.app.pages.analyse import MOST_ROWS
from xlbayes.app.pages.home import folder
from xlbayes.errors import AmbiguityError, InputError
from xlbayes.progress import Progress

pages = Blueprint("pool", __name__, url_prefix="/pool")

_HANDED_IN = "handed in"


@pages.get("/")
def index() -> ResponseReturnValue:
    """A place to drop played workbooks, and the earlier classes."""
    found = [path.parent for path in (folder() / GAMES).glob(f"*/{_HANDED_IN}")]
    found.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    return render_template("pool_start.html", classes=found)


@pages.post("/")
@pages.post("/<name>/")
def add(name: str = "") -> ResponseReturnValue:
    """Keep files with a class's others. A new class is named after its first file."""
    sent = [
        (each.filename, each.stream) for each in request.files.getlist("files") if each.filename
    ]
    if not sent:
        raise InputError("No file was chosen. Drop one in, or choose it.")
    home = _class(name) if name else new_folder(folder() / GAMES, Path(plain_name(sent[0][0])).stem)
    for filename, stream in sent:
        keep(home / _HANDED_IN, filename, stream)
    return redirect(url_for("pool.results", name=home.name, game=request.args.get("game")), 303)


@pages.get("/<name>/")
def results(name: str) -> ResponseReturnValue:
    """The class's charts, and the workbook to project."""
    home, game, names = _class(name), request.args.get("game"), "names" in request.args

    def work(progress: Progress) -> dict[str, Any]:
        pooled = xlbayes.pool(home / _HANDED_IN, game=game, names=names, progress=progress)
        stem = f"{pooled.game.name}{' with names' * names}"
        trials = keep(home, f"{stem} trials.csv", pooled.csv("trials"))
        return {
            "pooled": pooled,
            "workbook": keep(home, f"{stem}.xlsx", pooled.xlsx()),
            "trials": trials,
            "command": pooled.command(trials),
            "table": pooled.excerpts(MOST_ROWS)["results"],
            "figures": [(each, b64encode(each.svg.encode()).decode()) for each in pooled.svgs(3)],
        }

    def page(shown: dict[str, Any]) -> str:
        return render_template(
            "pool_results.html", name=name, game=game, names=names, said=said, **shown
        )

    def said(message: object) -> str:
        return words.said(message, home / _HANDED_IN)

    def failed(error: InputError) -> str:
        return page(
            {"question": error} if isinstance(error, AmbiguityError) else {"problem": said(error)}
        )

    return tasks.run("Pooling the games", work, page, failed)


def _class(name: str) -> Path:
    path = inside(folder() / GAMES, name)
    return path if (path / _HANDED_IN).is_dir() else abort(404)
