"""Pool a game."""

from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import xlbayes
from xlbayes.app import memory, tasks, uploads, words
from xlbayes.app.folder import GAMES, inside, keep, latest_first, new_folder
from xlbayes.app.pages.home import attachment, folder
from xlbayes.errors import AmbiguityError, InputError
from xlbayes.progress import Progress, unwatched

if TYPE_CHECKING:
    from xlbayes.pooling.result import Pool

pages = Blueprint("pool", __name__, url_prefix="/pool")

_HANDED_IN = "handed in"
_MOST_ROWS, _MOST_FIGURES = 50, 4


@pages.get("/")
def index(errors: dict[str, str] | None = None) -> ResponseReturnValue:
    """A place to drop played workbooks, and the earlier classes."""
    found = latest_first(path.parent for path in (folder() / GAMES).glob(f"*/{_HANDED_IN}"))
    earlier = [(path, url_for("pool.results", name=path.name), None) for path in found]
    return render_template("pool_start.html", earlier=earlier, errors=errors)


@pages.post("/")
@pages.post("/<name>/")
def add(name: str = "") -> ResponseReturnValue:
    """Keep files with a class's others. A new class is named after its first file."""
    sent = uploads.sent("files", zip_folders=True)
    if not (sent or name):
        return index({"files": "No file was chosen. Drop one in, or choose it."})
    home = _class(name) if name else new_folder(folder() / GAMES, Path(sent[0].name).stem)
    for each in sent:
        keep(home / _HANDED_IN, *each)
    return redirect(url_for("pool.results", name=home.name, game=request.args.get("game")), 303)


@pages.get("/<name>/")
def results(name: str) -> ResponseReturnValue:
    """The class's answer and charts, and the workbook to project."""
    home, game, names = _class(name), request.args.get("game"), "names" in request.args

    def shown(result: "Pool") -> dict[str, Any]:
        figures = result.svgs(_MOST_FIGURES)
        return {
            "pooled": result,
            "command": result.command(Path(_file_name(result, names, "trials.csv"))),
            "table": result.excerpts(_MOST_ROWS)["results"],
            "figures": [(each, b64encode(each.svg.encode()).decode()) for each in figures],
        }

    def work(progress: Progress) -> dict[str, Any]:
        result = _pooled(home, game, names, progress)
        return memory.remembered("pool's page", result, lambda: shown(result))

    def page(parts: dict[str, Any]) -> str:
        return render_template(
            "pool_results.html", home=home, game=game, names=names, said=said, **parts
        )

    def said(message: object) -> str:
        return words.said(message, home / _HANDED_IN)

    def failed(error: InputError) -> str:
        asks = isinstance(error, AmbiguityError)
        return page({"question": error} if asks else {"errors": {"files": said(error)}})

    return tasks.run("Pooling the games", work, page, failed)


@pages.get("/<name>/<any(slides.xlsx, trials.csv):what>")
def download(name: str, what: str) -> ResponseReturnValue:
    """The workbook or the trials. Each is made only now, and a copy is kept."""
    home, names = _class(name), "names" in request.args
    result = _pooled(home, request.args.get("game"), names, unwatched)
    content = result.csv("trials") if what == "trials.csv" else result.xlsx()
    keep(home, file_name := _file_name(result, names, what), content)
    return attachment(file_name, content)


def _pooled(home: Path, game: str | None, names: bool, progress: Progress) -> "Pool":
    played = home / _HANDED_IN
    inputs = memory.state(sorted(played.rglob("*"))), game, names
    return memory.remembered(
        "pool", inputs, lambda: xlbayes.pool(played, game=game, names=names, progress=progress)
    )


def _file_name(result: "Pool", names: bool, what: str) -> str:
    return f"{result.game.name}{' with names' * names} {what}"


def _class(name: str) -> Path:
    path = inside(folder() / GAMES, name)
    return path if (path / _HANDED_IN).is_dir() else abort(404)
