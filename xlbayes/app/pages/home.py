"""The first page, downloads, and Quit."""

from io import BytesIO
from pathlib import Path

from flask import Blueprint, abort, current_app, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from xlbayes.app import tasks
from xlbayes.app.folder import inside

pages = Blueprint("home", __name__)


def folder() -> Path:
    """The app's folder."""
    return Path(current_app.config["FOLDER"])


def attachment(name: str, content: bytes) -> ResponseReturnValue:
    """The download of a file that was made just now."""
    return send_file(BytesIO(content), as_attachment=True, download_name=name)


@pages.app_template_global()
def link(path: Path) -> str:
    """The address at which a file in the app's folder is downloaded."""
    return url_for("home.download", relative=path.resolve().relative_to(folder()).as_posix())


@pages.get("/")
def index() -> ResponseReturnValue:
    """The things to do."""
    return render_template("home.html")


@pages.get("/files/<path:relative>")
def download(relative: str) -> ResponseReturnValue:
    """A stored file. It is always a download, so that no user's file runs as a page."""
    path = inside(folder(), relative)
    return send_file(path, as_attachment=True) if path.is_file() else abort(404)


@pages.post("/quit")
def quit() -> ResponseReturnValue:
    """Stop the app, after asking if that would cut work short."""
    if (working := tasks.unfinished()) and "anyway" not in request.form:
        return render_template("quit.html", working=working)
    current_app.config["QUIT"]()
    return render_template("closed.html")
