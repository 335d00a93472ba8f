"""A set at a glance, and the files that come back."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from flask import render_template, request
from flask.typing import ResponseReturnValue

from xlbayes.app import tasks
from xlbayes.app.folder import keep, new_folder
from xlbayes.app.pages.classes import current
from xlbayes.app.pages.classes.common import opened, pages, redirect_to, said_in
from xlbayes.app.pages.classes.sets import ClassSet
from xlbayes.app.uploads import sent
from xlbayes.errors import InputError
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes.classroom.marking.overview import Overview


def with_overview(
    class_set: ClassSet, show: Callable[["Overview"], ResponseReturnValue], problem: str = ""
) -> ResponseReturnValue:
    """The page that `show` makes. If marking is refused, the overview says why in its place."""

    def refused(error: InputError) -> ResponseReturnValue:
        if not class_set.key:
            return redirect_to("check", class_set)
        message = said_in(error, class_set)
        if message.startswith(
            (class_set.key.name, class_set.decisions.name)
        ):  # The page has no field for these.
            return _page(class_set, problem=f"{message}\n{problem}")
        return _page(class_set, errors={"submissions": message}, problem=problem)

    return tasks.run(
        "Marking", lambda progress: current.overview(class_set, progress), show, refused
    )


def _page(class_set: ClassSet, **shown: object) -> str:
    return render_template("class_overview.html", class_set=class_set, **shown)


@pages.get("/<name>/")
def overview(name: str) -> ResponseReturnValue:
    """Where the set stands, what is next, and every student."""
    class_set = opened(name)
    return with_overview(class_set, lambda found: _page(class_set, overview=found))


@pages.post("/<name>/submissions")
def receive(name: str) -> ResponseReturnValue:
    """Keep the submissions under their whole names, folders included."""
    class_set, given = opened(name), request.files.getlist("submissions")
    class_set.receive((each.filename, each.read()) for each in given if each.filename)
    return redirect_to("overview", class_set)


@pages.post("/<name>/decisions")
def take_decisions(name: str) -> ResponseReturnValue:
    """Bring in a gradebook's decisions. It is dropped apart, so no student's file passes as one."""
    class_set = opened(name)
    books = [keep(class_set.given, *each) for each in sent("gradebook")]

    def work(progress: Progress) -> None:
        with current.lock:
            for book in books:
                current.grades(class_set, progress).bring_in(book, store=class_set.decisions)

    def refused(error: InputError) -> ResponseReturnValue:
        errors = {"gradebook": said_in(error, class_set)}
        return with_overview(
            class_set, lambda found: _page(class_set, overview=found, errors=errors)
        )

    return tasks.run(
        "Bringing in the decisions", work, lambda _: redirect_to("overview", class_set), refused
    )


@pages.post("/<name>/take-out")
def take_out(name: str) -> ResponseReturnValue:
    """Move what was dropped in by mistake to where it is not marked."""
    class_set = opened(name)
    for path in class_set.submissions:
        if path.name == request.form.get("file"):
            path.rename(new_folder(class_set.path / "Taken out", path.stem) / path.name)
    return redirect_to("overview", class_set)


@pages.post("/<name>/latest")
def choose_latest(name: str) -> ResponseReturnValue:
    """Whether the last of a student's files is the one to mark."""
    class_set = opened(name)
    class_set.change(latest="latest" in request.form)
    return redirect_to("overview", class_set)
