"""The gradebook, the feedback and the file for the platform."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from flask import render_template, request, send_file
from flask.typing import ResponseReturnValue

from xlbayes import files
from xlbayes.app import tasks
from xlbayes.app.folder import keep
from xlbayes.app.pages.classes import current
from xlbayes.app.pages.classes.common import download, go, opened, pages, within
from xlbayes.app.pages.classes.marking import with_overview
from xlbayes.app.pages.classes.sets import ClassSet
from xlbayes.app.uploads import sent
from xlbayes.errors import InputError
from xlbayes.files.zips import zipped
from xlbayes.progress import Progress, unwatched

if TYPE_CHECKING:
    from xlbayes import Grades
    from xlbayes.classroom.marking.overview import Overview


class Made(NamedTuple):
    """Files to download, by the words of their links, and the library's notes on them."""

    downloads: dict[str, Path]
    notes: list[str]
    choices: Mapping[str, str] = {}


#: The feedback and the upload file, under the state of the set that they were made from.
_made: dict[str, tuple[current.State, Made]] = {}


def _up_to_date(group: ClassSet) -> dict[str, Made]:
    now = current.state(group) if group.is_made else None
    return {what: made for what, (state, made) in list(_made.items()) if state == now}


@pages.get("/<name>/results")
def results(name: str) -> ResponseReturnValue:
    """The three things to get."""
    return _page(opened(name))


@pages.get("/<name>/results/<file>")
def result(name: str, file: str) -> ResponseReturnValue:
    """A link in a tab that was left open gives no grade that has changed since."""
    group = opened(name)
    for made in _up_to_date(group).values():
        for path in made.downloads.values():
            if path.name == file:
                return send_file(path, as_attachment=True)
    return _page(group, problem="That file is out of date. Make it again.")


@pages.get("/<name>/gradebook")
def gradebook(name: str) -> ResponseReturnValue:
    """Made as it is asked for. An earlier one stays, since it may have been typed in."""
    group = opened(name)
    book = current.grades(group, unwatched).workbook()
    keep(group.results, "grades.xlsx", book)
    return download("grades.xlsx", book)


@pages.post("/<name>/feedback")
def feedback(name: str) -> ResponseReturnValue:
    """A zip of everyone's feedback, and the platform's own where it takes one."""
    group, force = opened(name), "force" in request.form

    def write(grades: "Grades", progress: Progress) -> Made:
        folder, everyone = group.results / "feedback", group.results / "all-feedback.zip"
        notes = grades.feedback(folder, force=force, progress=progress)
        paths = sorted(folder.glob("*-feedback.xlsx"))
        files.write(everyone, zipped((p.name, p.read_bytes()) for p in paths), force=True)
        downloads = {
            "Download the zip for the platform": folder.with_suffix(".zip"),
            "Download all the feedback": everyone,
        }
        return Made({words: path for words, path in downloads.items() if path.exists()}, notes)

    return _make(group, "feedback", "Writing the feedback", write)


@pages.post("/<name>/export")
def take_export(name: str) -> ResponseReturnValue:
    """Keep the platform's export, so that its columns can be offered."""
    group = opened(name)
    for each in sent("export"):
        group.change(export=group.relative(keep(group.given, *each)))
    return go("results", group)


@pages.post("/<name>/upload")
def upload(name: str) -> ResponseReturnValue:
    """The export, with the totals in the chosen column."""
    group, form = opened(name), request.form

    def write(grades: "Grades", _: Progress) -> Made:
        from xlbayes.numerals import number

        export, maximum = group.file(group.record.export), form.get("maximum", "").strip()
        filled = grades.with_export(export, form.get("encoding") or None).upload(
            form.get("column", ""),
            maximum=number(maximum, "“Out of”") if maximum else None,
            unscaled="unscaled" in form,
            replace_grades="replace_grades" in form,
        )
        suffix = ".xls" if export.suffix.lower() == ".xls" else ".csv"
        path = keep(group.results, f"upload{suffix}", filled.file(suffix))
        return Made({"Download the upload file": path}, filled.notes, form)

    if not form.get("column"):  # the encoding was chosen first
        return _page(group, form)
    return _make(group, "upload", "Filling in the grades", write)


def _make(
    group: ClassSet, what: str, title: str, write: Callable[["Grades", Progress], Made]
) -> ResponseReturnValue:
    form = request.form

    def work(progress: Progress) -> None:
        _made.pop(what, None)
        _made[what] = current.state(group), write(current.grades(group, progress), progress)

    def refused(error: InputError) -> ResponseReturnValue:
        message = within(error, group)
        return _page(group, form, {"maximum" if "“Out of”" in message else what: message})

    return tasks.run(title, work, lambda _: go("results", group), refused)


def _page(
    group: ClassSet, form: Mapping[str, str] = {}, errors: Mapping[str, str] = {}, problem: str = ""
) -> ResponseReturnValue:
    def show(found: "Overview") -> ResponseReturnValue:
        from xlbayes.classroom.lists import ClassList

        if not found.grades:
            return go("overview", group)
        made, columns, faults = _up_to_date(group), [], dict(errors)
        chosen = form or (made["upload"].choices if "upload" in made else {})
        if export := group.record.export:
            try:
                listed = ClassList.read(group.file(export), chosen.get("encoding") or None)
                columns = listed.table.header
            except InputError as unreadable:
                faults["export"] = within(unreadable, group)
        return render_template(
            "class_results.html", group=group, overview=found, columns=columns, form=chosen,
            made=made, errors=faults, problem=problem,
        )  # fmt: skip

    return with_overview(group, show, problem)
