"""A set at a glance, and the files that come back."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from flask import render_template, request
from flask.typing import ResponseReturnValue

from xlbayes.app import tasks
from xlbayes.app.folder import keep, new_folder
from xlbayes.app.pages.classes import current
from xlbayes.app.pages.classes.common import go, opened, pages, within
from xlbayes.app.pages.classes.sets import ClassSet
from xlbayes.app.uploads import sent
from xlbayes.errors import InputError
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes.classroom.marking.overview import Overview


def with_overview(
    group: ClassSet, show: Callable[["Overview"], ResponseReturnValue], problem: str = ""
) -> ResponseReturnValue:
    """A page of the set, or else its first page, with why there are no grades."""

    def refused(error: InputError) -> ResponseReturnValue:
        if not group.key:
            return go("check", group)
        message = within(error, group)
        if message.startswith((group.key.name, group.decisions.name)):  # which have no field
            return _page(group, problem=f"{message}\n{problem}")
        return _page(group, errors={"submissions": message}, problem=problem)

    return tasks.run("Marking", lambda progress: current.overview(group, progress), show, refused)


def _page(group: ClassSet, **shown: object) -> str:
    return render_template("class_overview.html", group=group, **shown)


@pages.get("/<name>/")
def overview(name: str) -> ResponseReturnValue:
    """Where the set stands, what is next, and every student."""
    group = opened(name)
    return with_overview(group, lambda found: _page(group, overview=found))


@pages.post("/<name>/submissions")
def receive(name: str) -> ResponseReturnValue:
    """The names are kept whole, with their folders."""
    group, given = opened(name), request.files.getlist("submissions")
    group.receive((each.filename, each.read()) for each in given if each.filename)
    return go("overview", group)


@pages.post("/<name>/decisions")
def take_decisions(name: str) -> ResponseReturnValue:
    """A gradebook has a place of its own, so that no student's file is ever read as one."""
    group = opened(name)
    books = [keep(group.given, *each) for each in sent("gradebook")]

    def work(progress: Progress) -> None:
        with current.lock:
            for book in books:
                current.grades(group, progress).bring_in(book, store=group.decisions)

    def refused(error: InputError) -> ResponseReturnValue:
        errors = {"gradebook": within(error, group)}
        return with_overview(group, lambda found: _page(group, overview=found, errors=errors))

    return tasks.run("Bringing in the decisions", work, lambda _: go("overview", group), refused)


@pages.post("/<name>/take-out")
def take_out(name: str) -> ResponseReturnValue:
    """Move what was dropped in by mistake to where it is not marked."""
    group = opened(name)
    for path in group.submissions:
        if path.name == request.form.get("file"):
            path.rename(new_folder(group.path / "Taken out", path.stem) / path.name)
    return go("overview", group)


@pages.post("/<name>/latest")
def choose_latest(name: str) -> ResponseReturnValue:
    """Whether the last of a student's files is the one to mark."""
    group = opened(name)
    group.change(latest="latest" in request.form)
    return go("overview", group)
