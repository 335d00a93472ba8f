"""The web application, and who may use it."""

import secrets
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, render_template
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from xlbayes import __version__, files
from xlbayes.app import tasks, words
from xlbayes.app.folder import MAX_UPLOAD
from xlbayes.app.pages import analyse, classes, home, lesson, pool, quiz
from xlbayes.errors import SPELLING, InputError

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_REFUSAL = b"This is not the address that xlbayes gave. Start xlbayes again to open its window."


def create_app(folder: Path, token: str, host: str, quit: Callable[[], object]) -> WSGIApplication:
    """Every page lies under /token/, so no cookie is shared with other programs on this machine."""
    app = Flask("xlbayes.app")
    app.config.update(
        FOLDER=folder, QUIT=quit, MAX_CONTENT_LENGTH=MAX_UPLOAD, MAX_FORM_PARTS=20_000
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(version=__version__, folder=folder)
    app.jinja_env.filters.update(label=words.label, said=lambda text: words.said(text, folder))
    for module in (home, lesson, classes, quiz, pool, analyse, tasks):
        app.register_blueprint(module.pages)
    app.register_error_handler(Exception, _problem)
    app.after_request(_secured)

    def guarded(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        _, given, rest = [*environ["PATH_INFO"].split("/", 2), "", ""][:3]
        if not (
            secrets.compare_digest(given.encode(), token.encode())
            and environ.get("HTTP_HOST") == host
            and environ.get("HTTP_ORIGIN", f"http://{host}") == f"http://{host}"
        ):
            start("403 Forbidden", [("Content-Type", "text/plain")])
            return [_REFUSAL]
        SPELLING.set(words.spelled)
        return app(environ | {"SCRIPT_NAME": f"/{token}", "PATH_INFO": f"/{rest}"}, start)

    return guarded


def warm_up() -> None:
    """Load the library while the user reads the first page."""
    for module in ("generator.build", "classroom.handout.batch", "classroom.marking.grades"):
        import_module(f"xlbayes.{module}")


def _secured(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _problem(error: Exception) -> tuple[Any, int]:
    if isinstance(error, RequestEntityTooLarge):
        error = InputError(
            f"That is more than the limit of {MAX_UPLOAD // files.MB:,} MB at a time."
        )
        return render_template("problem.html", problem=error), 413
    if isinstance(error, HTTPException):
        missing = "There is no such page or file."
        return render_template("problem.html", problem=missing), error.code or 404
    status = 400 if isinstance(error, InputError) else 500
    return render_template("problem.html", problem=words.problem(error)), status
