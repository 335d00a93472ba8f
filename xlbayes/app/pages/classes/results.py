"""The gradebook, the feedback and the file for the platform."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from flask import render_template, request
from flask.typing import ResponseReturnValue

from xlbayes import files
from xlbayes.app import tasks
from xlbayes.app.folder import keep
from xlbayes.app.pages.classes.common import dropped, go, opened, pages, within
from xlbayes.app.pages.classes.marking import grades_of, with_grades
from xlbayes.app.pages.classes.sets import ClassSet
from xlbayes.errors import InputError
from xlbayes.files.zips import zipped
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes import Grades


class Made(NamedTuple):
    """Files to download, by the words of their links, and the library's notes on them."""

    downloads: dict[str, Path]
    notes: list[str]


@pages.get("/set/<name>/results")
def results(name: str) -> ResponseReturnValue:
    """The three things to get."""
    return _page(opened(name), {})


@pages.post("/set/<name>/gradebook")
def gradebook(name: str) -> ResponseReturnValue:
    """An earlier gradebook stays, since it may have been typed in."""
    group = opened(name)

    def write(grades: "Grades", _: Progress) -> Made:
        path = keep(group.results, "grades.xlsx", grades.workbook())
        return Made({"Download the gradebook": path}, [])

    return _made(group, "Writing the gradebook", write)


@pages.post("/set/<name>/feedback")
def feedback(name: str) -> ResponseReturnValue:
    """A zip of everyone's feedback, and the platform's own where it takes one."""
    group = opened(name)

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

    force = "force" in request.form
    return _made(group, "Writing the feedback", write)


@pages.post("/set/<name>/export")
def take_export(name: str) -> ResponseReturnValue:
    """Keep the platform's export, so that its columns can be offered."""
    group = opened(name)
    for each in dropped("export"):
        group.change(export=group.relative(keep(group.given, each.filename or "", each.stream)))
    return go("results", group)


@pages.post("/set/<name>/upload")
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
        return Made({"Download the upload file": path}, filled.notes)

    if not form.get("column"):  # the encoding was chosen first
        return _page(group, form)
    return _made(group, "Filling in the grades", write)


def _made(
    group: ClassSet, title: str, write: Callable[["Grades", Progress], Made]
) -> ResponseReturnValue:
    form = request.form
    return tasks.run(
        title,
        lambda progress: write(grades_of(group, progress), progress),
        lambda made: _page(group, form, made),
        lambda error: _page(group, form, error=error),
    )


def _page(
    group: ClassSet,
    form: Mapping[str, str],
    made: Made | None = None,
    error: InputError | None = None,
) -> ResponseReturnValue:
    def show(grades: "Grades") -> str:
        from xlbayes.classroom.lists import ClassList

        columns, problem = [], error
        if export := group.record.export:
            try:
                columns = ClassList.read(
                    group.file(export), form.get("encoding") or None
                ).table.header
            except InputError as unreadable:
                problem = problem or unreadable
        return render_template(
            "class_results.html",
            group=group,
            grades=grades,
            columns=columns,
            form=form,
            made=made,
            problem=problem and within(problem, group),
        )

    return with_grades(group, show)
