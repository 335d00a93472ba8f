"""Long work, done in the background while a page shows how far it has got."""

import contextvars
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from xlbayes.app import words
from xlbayes.errors import InputError
from xlbayes.progress import Progress

T = TypeVar("T")
pages = Blueprint("tasks", __name__)

_QUICK = 0.6  # seconds, within which work needs no page of its own
_KEPT = 8  # finished tasks, whose pages can be reloaded


@dataclass
class _Task:
    title: str
    then: Callable[[Any], ResponseReturnValue]
    failed: Callable[[InputError], ResponseReturnValue]
    job: str | None  # the blueprint of the page that started it
    path: str  # that page's path
    address: str  # its whole address, if it was a GET and so can be asked for again
    done: int = 0
    total: int = 0
    result: Any = None
    error: InputError | None = None
    finished: threading.Event = field(default_factory=threading.Event)

    def progress(self, done: int, total: int) -> None:
        self.done, self.total = done, total

    def page(self) -> ResponseReturnValue:
        return self.failed(self.error) if self.error else self.then(self.result)


_tasks: dict[str, _Task] = {}


def run(
    title: str,
    work: Callable[[Progress], T],
    then: Callable[[T], ResponseReturnValue],
    failed: Callable[[InputError], ResponseReturnValue],
) -> ResponseReturnValue:
    """Answer with `then` of the work's result, or `failed`; meanwhile, with a page of progress.

    None of the three may read the request, which is over by the time they run.
    """
    address = request.url if request.method == "GET" else ""
    task = _Task(title, then, failed, request.blueprint, request.path, address)
    name = secrets.token_hex(8)

    def perform() -> None:
        try:
            task.result = work(task.progress)
        except Exception as error:
            task.error = words.problem(error)
        task.finished.set()

    for old in [key for key, each in list(_tasks.items()) if each.finished.is_set()][:-_KEPT]:
        _tasks.pop(old, None)
    _tasks[name] = task
    threading.Thread(target=contextvars.copy_context().run, args=[perform], daemon=True).start()
    # A live form stays on its page, which shows the progress.
    if task.finished.wait(None if "HX-Request" in request.headers else _QUICK):
        return task.page()
    return show(name) if address else redirect(url_for("tasks.show", name=name), 303)


def unfinished() -> list[str]:
    """The titles of the work that is still going on."""
    return [task.title for task in _unfinished().values()]


def _unfinished() -> dict[str, _Task]:
    return {name: task for name, task in list(_tasks.items()) if not task.finished.is_set()}


@pages.get("/task/<name>")
def show(name: str) -> ResponseReturnValue:
    """The work's progress, or its outcome."""
    if not (task := _tasks.get(name)):
        return redirect(url_for("home.index"))
    g.job, g.page, g.address = task.job, task.path, task.address
    if task.finished.is_set():
        return task.page()
    return render_template("task.html", task=task, name=name)


@pages.get("/progress")
def progress() -> ResponseReturnValue:
    """How far a task has got, by default the latest that is unfinished."""
    name = request.args.get("name")
    going = [task for key, task in _unfinished().items() if name in (None, key)]
    if not going or (task := going[-1]).finished.wait(0.25):
        return {"finished": True}
    return {"title": task.title, "done": task.done, "total": task.total}
