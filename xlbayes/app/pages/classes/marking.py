"""From what comes back to the teacher's decisions."""

import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING

from flask import render_template, request
from flask.typing import ResponseReturnValue

import xlbayes
from xlbayes.app import tasks
from xlbayes.app.folder import keep, new_folder
from xlbayes.app.pages.classes.common import dropped, go, opened, pages, within
from xlbayes.app.pages.classes.sets import ClassSet
from xlbayes.errors import InputError, count
from xlbayes.files.zips import zipped
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes import Grades
    from xlbayes.classroom.marking.outcome import Item

_About = tuple[str | None, str | None]  # a question and a student

#: The grades last shown, under the state of the files that they came from.
_remembered: dict[object, "Grades"] = {}
_lock = threading.RLock()


def grades_of(group: ClassSet, progress: Progress) -> "Grades":
    """The class is marked again only when one of its files has changed."""
    if not group.key:
        raise InputError("There is no key to mark with. Make the set first.")
    if not group.submissions:
        raise InputError("There is nothing to mark yet. Drop in the submissions.")
    with _lock:
        state = _state(group)
        grades = _remembered.get(state) or xlbayes.grade(
            group.key,
            group.submissions,
            decisions=group.decisions if group.decisions.exists() else None,
            latest=group.record.latest,
            progress=progress,
        )
        if group.record.export:  # which may tell of groups and drafts
            with suppress(InputError):  # the page of results says why it cannot be read
                grades = grades.with_export(group.file(group.record.export))
        return _remember(state, grades)


def _state(group: ClassSet) -> object:
    paths = [group.key, group.decisions, *group.inbox.rglob("*")]
    stats = ((path, path.stat()) for path in paths if path and path.exists())
    chosen = group.record.latest, group.record.export
    return chosen, frozenset((p, s.st_mtime_ns, s.st_size) for p, s in stats)


def _remember(state: object, grades: "Grades") -> "Grades":
    _remembered.clear()
    _remembered[state] = grades
    return grades


def with_grades(
    group: ClassSet, show: Callable[["Grades"], ResponseReturnValue]
) -> ResponseReturnValue:
    """A page of the grades, or that of the submissions with why there are none."""
    return tasks.run(
        "Marking",
        lambda progress: grades_of(group, progress),
        show,
        lambda error: _overview(group, problem=within(error, group)),
    )


def _overview(group: ClassSet, **shown: object) -> str:
    return render_template("class_mark.html", group=group, **shown)


@pages.get("/set/<name>/mark")
def mark(name: str) -> ResponseReturnValue:
    """What was handed in, and how everyone stands."""
    group = opened(name)
    if not group.submissions:
        return _overview(group)
    return with_grades(group, lambda grades: _overview(group, grades=grades))


@pages.post("/set/<name>/submissions")
def receive(name: str) -> ResponseReturnValue:
    """Loose files are kept in a zip, where any name is safe: a name tells who sent the file."""
    group, loose = opened(name), []
    for each in dropped("submissions"):
        if (given := each.filename or "").lower().endswith((".zip", ".csv")):
            keep(group.inbox, given, each.stream)
        else:
            loose.append((given.replace("\\", "/").rpartition("/")[2], each.read()))
    if loose:
        keep(group.inbox, f"{count(len(loose), 'file')}.zip", zipped(loose, undated=True))
    return go("mark", group)


@pages.post("/set/<name>/decisions")
def take_decisions(name: str) -> ResponseReturnValue:
    """A gradebook has a place of its own, so that no student's file is ever read as one."""
    group = opened(name)
    books = [keep(group.given, each.filename or "", each.stream) for each in dropped("gradebook")]

    def work(progress: Progress) -> None:
        with _lock:
            grades = grades_of(group, progress)
            for book in books:
                grades.bring_in(book, store=group.decisions)

    def refused(error: InputError) -> ResponseReturnValue:
        problem = within(error, group)
        return with_grades(group, lambda grades: _overview(group, grades=grades, problem=problem))

    return tasks.run("Bringing in the decisions", work, lambda _: go("mark", group), refused)


@pages.post("/set/<name>/take-out")
def take_out(name: str) -> ResponseReturnValue:
    """Move what was dropped in by mistake to where it is not marked."""
    group = opened(name)
    for path in group.submissions:
        if path.name == request.form.get("file"):
            path.rename(new_folder(group.path / "Taken out", path.stem) / path.name)
    return go("mark", group)


@pages.post("/set/<name>/latest")
def choose_latest(name: str) -> ResponseReturnValue:
    """Whether the last of a student's files is the one to mark."""
    group = opened(name)
    group.change(latest="latest" in request.form)
    return go("mark", group)


@pages.get("/set/<name>/decide")
def decide(name: str) -> ResponseReturnValue:
    """The item that was asked for, or else the first that waits."""
    group, wanted = opened(name), (request.args.get("question"), request.args.get("student"))
    token = request.args.get("code")
    return with_grades(group, lambda grades: _item_page(group, grades, wanted, token))


@pages.post("/set/<name>/decide")
def store(name: str) -> ResponseReturnValue:
    """Store one decision, and go on to the next item that waits."""
    group, form = opened(name), request.form
    about = question, student = form.get("question", ""), form["student"]

    def work(progress: Progress) -> "Grades":
        with _lock:
            grades = grades_of(group, progress)
            item = _find(grades.open_items, about, form["code"]) if "code" in form else None
            if "code" in form and not (item and item.token == form["code"]):
                raise InputError("This entry has changed since it was shown. Look at it again.")
            comment = form.get("comment", "").replace("\r\n", "\n")
            points = form.get("points", "").strip()
            if ticks := "".join(form.getlist("tick")):
                if points:
                    raise InputError("Tick lines or type points, but not both.")
                points = ticks
            if not (item or points or comment.strip()):
                raise InputError("Type points, a comment or both.")
            if not item and question == "total" and points[:1] not in "+-":
                points = f"+{points}"  # It is added, even for a student who has no marks yet.
            grades.decide(
                student, question, points, comment, store=group.decisions, instead_of=item
            )
            return _remember(_state(group), grades.with_decisions(group.decisions))

    def onward(grades: "Grades") -> ResponseReturnValue:
        items = grades.open_items
        after = max(
            (at + 1 for at, i in enumerate(items) if (i.question, i.id) == about), default=0
        )
        following = next((each for each in items[after:] if each.is_open), None)
        if following and "code" in form:
            return go(
                "decide",
                group,
                question=following.question,
                student=following.id,
                code=following.token,
            )
        return go("mark", group)

    def refused(error: InputError) -> ResponseReturnValue:
        shown = {"form": form, "problem": within(error, group)}
        if "code" in form:
            return with_grades(
                group, lambda grades: _item_page(group, grades, about, form["code"], **shown)
            )
        return with_grades(group, lambda grades: _overview(group, grades=grades, **shown))

    return tasks.run("Storing the decision", work, onward, refused)


def _find(items: list["Item"], about: _About, token: str | None) -> "Item | None":
    """A student may have several items on one question. Failing this token, the first will do."""
    found = (each for each in items if (each.question, each.id) == about)
    return min(found, key=lambda each: each.token != token, default=None)


def _item_page(
    group: ClassSet, grades: "Grades", wanted: _About, token: str | None, **shown: object
) -> str:
    items = grades.open_items
    questions = {name: list(each) for name, each in groupby(items, lambda item: item.question)}
    among = questions.get(wanted[0] or "", items)
    item = _find(items, wanted, token) or min(
        among, key=lambda each: not each.is_open, default=None
    )
    return render_template(
        "class_decide.html", group=group, questions=questions, item=item, **shown
    )
