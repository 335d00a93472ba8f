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
from xlbayes.app.pages.classes.common import opened, pages, redirect_to, said_in
from xlbayes.app.pages.classes.overview import with_overview
from xlbayes.app.pages.classes.sets import ClassSet
from xlbayes.app.pages.home import attachment
from xlbayes.app.uploads import sent
from xlbayes.errors import InputError
from xlbayes.files.zips import zipped_files
from xlbayes.numerals import number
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


def _up_to_date(class_set: ClassSet) -> dict[str, Made]:
    now = current.state(class_set) if class_set.is_made else None
    return {what: made for what, (state, made) in list(_made.items()) if state == now}


@pages.get("/<name>/results")
def results(name: str) -> ResponseReturnValue:
    """The page that offers the gradebook, the upload file and the feedback."""
    return _page(opened(name))


@pages.get("/<name>/results/<file>")
def result(name: str, file: str) -> ResponseReturnValue:
    """A file that was made. It is refused if a grade has changed since the link was shown."""
    class_set = opened(name)
    for made in _up_to_date(class_set).values():
        for path in made.downloads.values():
            if path.name == file:
                return send_file(path, as_attachment=True)
    return _page(class_set, problem="That file is out of date. Make it again.")


@pages.get("/<name>/gradebook")
def gradebook(name: str) -> ResponseReturnValue:
    """A fresh gradebook. Any earlier one stays, since the teacher may have typed in it."""
    class_set = opened(name)
    book = current.grades(class_set, unwatched).workbook()
    keep(class_set.results, "grades.xlsx", book)
    return attachment("grades.xlsx", book)


@pages.post("/<name>/feedback")
def feedback(name: str) -> ResponseReturnValue:
    """A zip of everyone's feedback, and the platform's own where it takes one."""
    class_set, force = opened(name), "force" in request.form

    def write(grades: "Grades", progress: Progress) -> Made:
        from xlbayes.classroom.marking.feedback import workbooks_in, zip_beside

        folder, everyone = class_set.results / "feedback", class_set.results / "all-feedback.zip"
        notes = grades.feedback(folder, force=force, progress=progress)
        files.write(everyone, zipped_files(workbooks_in(folder)), force=True)
        downloads = {
            "Download the zip for the platform": zip_beside(folder),
            "Download all the feedback": everyone,
        }
        return Made({words: path for words, path in downloads.items() if path.exists()}, notes)

    return _make(class_set, "feedback", "Writing the feedback", write)


@pages.post("/<name>/export")
def take_export(name: str) -> ResponseReturnValue:
    """Keep the platform's export, so that its columns can be offered."""
    class_set = opened(name)
    for each in sent("export"):
        class_set.change(export=class_set.relative(keep(class_set.given, *each)))
    return redirect_to("results", class_set)


@pages.post("/<name>/upload")
def upload(name: str) -> ResponseReturnValue:
    """The export, with the totals in the chosen column."""
    class_set, form = opened(name), request.form

    def write(grades: "Grades", _: Progress) -> Made:
        export, maximum = class_set.file(class_set.record.export), form.get("maximum", "").strip()
        filled = grades.with_export(export, form.get("encoding") or None).upload(
            form.get("column", ""),
            maximum=number(maximum, "“Out of”") if maximum else None,
            unscaled="unscaled" in form,
            replace_grades="replace_grades" in form,
        )
        suffix = ".xls" if export.suffix.lower() == ".xls" else ".csv"
        path = keep(class_set.results, f"upload{suffix}", filled.file(suffix))
        return Made({"Download the upload file": path}, filled.notes, form)

    if not form.get("column"):  # the encoding was chosen first
        return _page(class_set, form)
    return _make(class_set, "upload", "Filling in the grades", write)


def _make(
    class_set: ClassSet, what: str, title: str, write: Callable[["Grades", Progress], Made]
) -> ResponseReturnValue:
    form = request.form

    def work(progress: Progress) -> None:
        _made.pop(what, None)
        _made[what] = current.state(class_set), write(current.grades(class_set, progress), progress)

    def refused(error: InputError) -> ResponseReturnValue:
        message = said_in(error, class_set)
        return _page(class_set, form, {"maximum" if "“Out of”" in message else what: message})

    return tasks.run(title, work, lambda _: redirect_to("results", class_set), refused)


def _page(
    class_set: ClassSet,
    form: Mapping[str, str] = {},
    errors: Mapping[str, str] = {},
    problem: str = "",
) -> ResponseReturnValue:
    def show(found: "Overview") -> ResponseReturnValue:
        from xlbayes.classroom.lists import ClassList

        if not found.grades:
            return redirect_to("overview", class_set)
        made, columns, faults = _up_to_date(class_set), [], dict(errors)
        chosen = form or (made["upload"].choices if "upload" in made else {})
        if export := class_set.record.export:
            try:
                listed = ClassList.read(class_set.file(export), chosen.get("encoding") or None)
                columns = listed.table.header
            except InputError as unreadable:
                faults["export"] = said_in(unreadable, class_set)
        return render_template(
            "class_results.html", class_set=class_set, overview=found, columns=columns, form=chosen,
            made=made, errors=faults, problem=problem,
        )  # fmt: skip

    return with_overview(class_set, show, problem)
