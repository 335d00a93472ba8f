"""From an assignment and a class list to what the students get."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

import xlbayes
from xlbayes import files
from xlbayes.app import tasks
from xlbayes.app.folder import CLASSES, keep, new_folder
from xlbayes.app.pages.classes.common import opened, pages, redirect_to, said_in
from xlbayes.app.pages.classes.sets import ClassSet, Record, sets_in
from xlbayes.app.pages.home import attachment, folder
from xlbayes.app.uploads import Upload, sent
from xlbayes.errors import InputError
from xlbayes.files.zips import zipped_files
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes.classroom.handout.plan import Plan

_FILES = "assignment", "class_list"
_being_made: set[Path] = set()


@pages.get("/")
def index() -> ResponseReturnValue:
    """The sets so far, and how to begin another."""
    return _index()


def _index(**shown: object) -> str:
    from xlbayes.generator.scenarios import assignments
    from xlbayes.lessons import LESSONS

    sets = [
        (each.path, url_for("classes.overview", name=each.name), None)
        for each in sets_in(folder() / CLASSES)
    ]
    return render_template(
        "classes.html", sets=sets, lessons=LESSONS, shipped=assignments(), **shown
    )


@pages.get("/.starter/<source>")  # No set's name begins with a dot.
def starter(source: str) -> ResponseReturnValue:
    """An assignment to edit: a lesson's small one, or one that is shipped."""
    from xlbayes.generator.scenarios import assignments
    from xlbayes.lessons import LESSONS

    template = source if source in LESSONS else assignments().get(source) or abort(404)
    with TemporaryDirectory() as scratch:
        data = xlbayes.template(template, Path(scratch, "starter.xlsx")).read_bytes()
    return attachment(f"{source}.xlsx", data)


@pages.post("/")
def begin() -> ResponseReturnValue:
    """A new set. A class list from Moodle is handed out there, unless the teacher says not."""
    given = _sent_files()
    if errors := {control: "Choose this file." for control in _FILES if control not in given}:
        return _index(errors=errors)
    name = request.form.get("title", "").strip() or Path(given["assignment"].name).stem
    class_set = ClassSet(new_folder(folder() / CLASSES, name))
    class_set.store(Record(workbooks=f"{class_set.name} workbooks", **_kept(class_set, given)))

    def work(_: Progress) -> None:
        from xlbayes.classroom.handout.roster import read_roster

        if read_roster(class_set.file(class_set.record.class_list), ()).platform == "Moodle":
            class_set.change(kind="moodle")

    def show(_: object) -> ResponseReturnValue:
        return redirect_to("check", class_set)

    return tasks.run("Reading the class list", work, show, show)


@pages.get("/<name>/hand-out")
def check(name: str) -> ResponseReturnValue:
    """One student's questions or what is wrong, and what there is to hand out."""
    class_set, student = opened(name), request.args.get("student")
    return tasks.run(
        "Checking the assignment",
        lambda _: _plan(class_set),
        lambda plan: _page(class_set, plan, student),
        lambda error: _page(class_set, error=error),
    )


@pages.post("/<name>/hand-out")
def revise(name: str) -> ResponseReturnValue:
    """Take a corrected assignment, a newer class list, or other choices."""
    class_set = _idle(opened(name))
    choices: dict[str, Any] = _kept(class_set, _sent_files())
    if "class_list" in choices:
        choices["sheet"] = ""
    if not choices:
        choices = {key: request.form.get(key, "") for key in ("id", "sheet", "encoding", "kind")}
        choices["force"] = "force" in request.form
    class_set.revise(**choices)
    return redirect_to("check", class_set)


@pages.post("/<name>/go-back")
def go_back(name: str) -> ResponseReturnValue:
    """Keep the set as it was handed out."""
    class_set = _idle(opened(name))
    class_set.revise(**class_set.record.earlier)
    return redirect_to("overview", class_set)


@pages.post("/<name>/make")
def make(name: str) -> ResponseReturnValue:
    """Write the key and the workbooks, and pack what the platform needs."""
    class_set = _idle(opened(name))
    _being_made.add(class_set.path)

    def work(progress: Progress) -> None:
        try:
            _make(class_set, progress)
        finally:
            _being_made.discard(class_set.path)

    return tasks.run(
        "Making the set",
        work,
        lambda _: redirect_to("overview", class_set),
        lambda e: _page(class_set, error=e),
    )


def _make(class_set: ClassSet, progress: Progress) -> None:
    from xlbayes.classroom.handout.batch import make_set

    sources = class_set.sources

    def planned() -> "Plan":
        plan = _plan(class_set)
        class_set.change(is_current=False, earlier={})  # From here on, the key may be another.
        return plan

    made = make_set(planned, progress=progress)
    workbooks = list(made.workbooks.values())
    if class_set.record.kind == "one":
        handout = workbooks[0]
    elif made.moodle_zip:
        handout = made.moodle_zip
    else:
        handout = made.folder.with_name(f"{made.folder.name}.zip")
        files.write(handout, zipped_files(workbooks), force=True)
    notes = [said_in(note, class_set) for note in made.notes]
    class_set.change(
        handout=class_set.relative(handout), notes=notes, force=False,
        is_current=True, made_from=sources,
    )  # fmt: skip


def _idle(class_set: ClassSet) -> ClassSet:
    """The same set, unless it is being made."""
    if class_set.path in _being_made:
        raise InputError("This set is being made. Try again when that has finished.")
    return class_set


def _sent_files() -> dict[str, Upload]:
    return {control: each for control in _FILES for each in sent(control)}


def _kept(class_set: ClassSet, given: dict[str, Upload]) -> dict[str, Any]:
    return {
        control: class_set.relative(keep(class_set.given, *each)) for control, each in given.items()
    }


def _plan(class_set: ClassSet) -> "Plan":
    from xlbayes.classroom.handout.plan import plan

    record = class_set.record
    return plan(
        class_set.file(record.assignment),
        class_set.file(record.class_list),
        class_set.file(record.workbooks),
        id=record.id or None,
        sheet=record.sheet or None,
        encoding=record.encoding or None,
        moodle=record.kind == "moodle",
        one_file=record.kind == "one",
        force=record.force,
        new_seed=record.seed,
    )


def _page(
    class_set: ClassSet,
    plan: "Plan | None" = None,
    student: str | None = None,
    error: InputError | None = None,
) -> str:
    from xlbayes.classroom.platforms import HEADERS
    from xlbayes.tables.table import read_table, sheet_names

    record, sheets, columns = class_set.record, [], []
    with suppress(InputError):  # `error` says why
        sheets = sheet_names(path := class_set.file(record.class_list))
        columns = read_table(path, HEADERS, record.sheet or None, record.encoding or None).header
    message, errors = error and said_in(error, class_set), {}
    for control in _FILES:  # A message begins with the file that it is about.
        if message and message.startswith(class_set.file(getattr(record, control)).name):
            errors = {control: message}
    variants = plan.variants if plan else []
    variant = next((v for v in variants if v.student.id == student), next(iter(variants), None))
    return render_template(
        "class_set.html",
        class_set=class_set,
        record=record,
        plan=plan,
        variant=variant,
        sheets=sheets,
        columns=columns,
        errors=errors,
        problem=None if errors else message,
    )
