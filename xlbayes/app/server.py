"""The web application, and who may use it."""

import secrets
from collections.abc import Callable, Iterable
from contextvars import copy_context
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from threading import Event
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, current_app, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

import xlbayes
from xlbayes import __version__, files
from xlbayes.app import tasks, words
from xlbayes.app.folder import MAX_UPLOAD
from xlbayes.app.pages import analyse, classes, computer, earlier, home, lesson, pool, quiz
from xlbayes.errors import SPELLING, InputError, count

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# A browser takes no script of the wrong type, and Windows' registry often gives Python wrong ones.
_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_NEEDED_SOON = [
    "generator.build",
    "charts.drawing",
    "classroom.handout.batch",
    "classroom.marking.grades",
    "analysis.trials.compute",
]
_WITHOUT_THE_LIBRARY = {"static", "home.index", "home.quit", "tasks.progress"}


def create_app(
    folder: Path, token: str, host: str, quit: Callable[[], object], loaded: Event | None = None
) -> WSGIApplication:
    """Every page lies under /token/, so no cookie is shared with other programs on this machine.

    Pages that need the library wait until it is `loaded`.
    """
    app = Flask("xlbayes.app")
    app.config.update(
        FOLDER=folder,
        QUIT=quit,
        LOADED=loaded,
        MAX_CONTENT_LENGTH=MAX_UPLOAD,
        MAX_FORM_PARTS=20_000,
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(version=__version__, folder=folder)
    app.jinja_env.filters.update(
        counted=count, sentence=words.sentence, said=lambda text: words.said(text, folder)
    )
    for module in (home, lesson, classes, quiz, pool, analyse, earlier, computer, tasks):
        app.register_blueprint(module.pages)
    app.register_error_handler(Exception, _problem)
    app.before_request(_wait_for_the_library)
    app.after_request(_secured)
    refusal = Response(app.jinja_env.get_template("old_tab.html").render(), 403)

    def guarded(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        _, given, rest = [*environ["PATH_INFO"].split("/", 2), "", ""][:3]
        if not (
            secrets.compare_digest(given.encode(), token.encode())
            and environ.get("HTTP_HOST") == host
            and environ.get("HTTP_ORIGIN", f"http://{host}") == f"http://{host}"
        ):
            return refusal(environ, start)
        own = copy_context()  # so that the caller's messages keep their own spelling
        own.run(SPELLING.set, words.spelled)
        return own.run(app, environ | {"SCRIPT_NAME": f"/{token}", "PATH_INFO": f"/{rest}"}, start)

    return guarded


def warm_up() -> None:
    """Load the library while the user reads the first page.

    Two threads that import one package by different modules can each find it half made. So every
    package is loaded here, by one thread.
    """
    for _, name, is_package in walk_packages(xlbayes.__path__, "xlbayes."):
        if is_package:
            import_module(name)
    for module in _NEEDED_SOON:
        import_module(f"xlbayes.{module}")


def _wait_for_the_library() -> None:
    if (loaded := current_app.config["LOADED"]) and request.endpoint not in _WITHOUT_THE_LIBRARY:
        loaded.wait()


def _secured(response: Response) -> Response:
    if request.endpoint == "static" and response.status_code == 200:
        response.mimetype = _TYPES.get(request.path.rpartition(".")[2], "text/plain")
        # Each start has its own address, so no earlier version's files are reused.
        response.headers["Cache-Control"] = "private, max-age=86400"
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _problem(error: Exception) -> tuple[str, int]:
    problem: InputError | str
    if isinstance(error, RequestEntityTooLarge):
        problem = f"That is more than the limit of {MAX_UPLOAD // files.MB:,} MB at a time."
        status = 413
    elif isinstance(error, HTTPException):
        problem = "There is no such page or file. It may have been renamed or deleted."
        status = error.code or 404
    else:
        problem = words.problem(error)
        status = 400 if isinstance(error, InputError) else 500
    return render_template("problem.html", problem=problem), status
