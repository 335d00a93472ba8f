"""Rename, Delete, and the page of deleted work."""

from datetime import date
from pathlib import Path
from urllib.parse import quote

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from xlbayes.app import shelf, tasks
from xlbayes.app.folder import inside
from xlbayes.app.pages.home import folder
from xlbayes.errors import InputError

pages = Blueprint("earlier", __name__, url_prefix="/earlier")


@pages.app_template_filter()
def changed(path: Path) -> str:
    """The day on which a file or folder was last changed."""
    day = date.fromtimestamp(path.stat().st_mtime)
    return "Today" if day == date.today() else f"{day.day} {day:%B %Y}"


@pages.app_template_global()
def just_deleted() -> shelf.Deleted | None:
    """What the page that follows Delete offers to bring back."""
    if not (ticket := request.args.get("deleted")):
        return None
    return shelf.with_ticket(folder(), ticket)


@pages.get("/")
def index() -> ResponseReturnValue:
    """What was deleted."""
    return render_template("deleted.html", deleted=shelf.deleted(folder()))


@pages.post("/rename")
def rename() -> ResponseReturnValue:
    """Rename work, and go back to the same page, whose address may hold the name."""
    path, (job, *rest) = _chosen(), _page()
    renamed = shelf.rename(path, request.form["name"])
    return _to([job, renamed.name, *rest[1:]] if rest[:1] == [path.name] else [job, *rest])


@pages.post("/delete")
def delete() -> ResponseReturnValue:
    """Delete work, and go back to the same page, or to the job's first if that one is gone."""
    path, (job, *rest) = _chosen(), _page()
    ticket = shelf.delete(folder(), path).ticket
    return _to([job, ""] if rest[:1] == [path.name] else [job, *rest], f"?deleted={quote(ticket)}")


@pages.post("/restore")
def restore() -> ResponseReturnValue:
    """Bring work back, and go back to the same page."""
    shelf.restore(folder(), request.form["ticket"])
    return _to(_page())


def _chosen() -> Path:
    if working := tasks.unfinished():
        raise InputError(f"xlbayes is busy ({working[0].lower()}). Try again when that is done.")
    path = inside(folder(), request.form["path"])
    return path if path.exists() and len(path.relative_to(folder()).parts) > 1 else abort(404)


def _page() -> list[str]:
    """The parts of the address of the page that sent the form."""
    return request.form["page"].lstrip("/").split("/")


def _to(parts: list[str], query: str = "") -> ResponseReturnValue:
    return redirect("/".join([request.script_root, *map(quote, parts)]) + query, 303)
