"""From an assignment and a class list to what the students get."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from flask import abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

import xlbayes
from xlbayes import files
from xlbayes.app import tasks
from xlbayes.app.folder import CLASSES, keep, new_folder
from xlbayes.app.pages.classes.common import dropped, go, opened, pages, within
from xlbayes.app.pages.classes.sets import ClassSet, Record, sets_in
from xlbayes.app.pages.home import folder
from xlbayes.errors import InputError
from xlbayes.files.zips import zipped
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes.classroom.handout.plan import Plan

_FILES = "assignment", "class_list"
_being_made: set[Path] = set()


@pages.get("/")
def index() -> ResponseReturnValue:
    """The sets so far, and how to begin another."""
    from xlbayes.generator.scenarios import assignments
    from xlbayes.lessons import LESSONS

    sets = sets_in(folder() / CLASSES)
    return render_template("classes.html", sets=sets, lessons=LESSONS, shipped=assignments())


@pages.get("/starter/<source>")
def starter(source: str) -> ResponseReturnValue:
    """An assignment to edit: a lesson's small one, or one that is shipped."""
    from xlbayes.generator.scenarios import assignments
    from xlbayes.lessons import LESSONS

    template = source if source in LESSONS else assignments().get(source) or abort(404)
    with TemporaryDirectory() as scratch:
        data = xlbayes.template(template, Path(scratch, "starter.xlsx")).read_bytes()
    return send_file(BytesIO(data), as_attachment=True, download_name=f"{source}.xlsx")


@pages.post("/")
def begin() -> ResponseReturnValue:
    """A new set. A class list from Moodle is handed out there, unless the teacher says not."""
    if not all(map(dropped, _FILES)):
        raise InputError("Choose both the assignment and the class list.")
    name = request.form.get("title", "").strip() or Path(dropped(_FILES[0])[0].filename or "").stem
    group = ClassSet(new_folder(folder() / CLASSES, name))
    group.store(Record(workbooks=f"{group.name} workbooks", **_kept(group)))

    def work(_: Progress) -> None:
        from xlbayes.classroom.handout.roster import read_roster

        if read_roster(group.file(group.record.class_list), ()).platform == "Moodle":
            group.change(kind="moodle")

    def show(_: object) -> ResponseReturnValue:
        return go("check", group)

    return tasks.run("Reading the class list", work, show, show)


@pages.get("/set/<name>")
def check(name: str) -> ResponseReturnValue:
    """One student's questions or what is wrong, and what there is to hand out."""
    group, student = opened(name), request.args.get("student")
    return tasks.run(
        "Checking the assignment",
        lambda _: _plan(group),
        lambda plan: _page(group, plan, student),
        lambda error: _page(group, error=error),
    )


@pages.post("/set/<name>")
def revise(name: str) -> ResponseReturnValue:
    """Take a corrected assignment, a newer class list, or other choices."""
    group = _idle(opened(name))
    choices: dict[str, Any] = _kept(group)
    if "class_list" in choices:
        choices["sheet"] = ""
    if not choices:
        choices = {key: request.form.get(key, "") for key in ("id", "sheet", "encoding", "kind")}
        choices["force"] = "force" in request.form
    group.change(**choices, is_current=False)
    return go("check", group)


@pages.post("/set/<name>/make")
def make(name: str) -> ResponseReturnValue:
    """Write the key and the workbooks, and pack what the platform needs."""
    group = _idle(opened(name))
    _being_made.add(group.path)

    def work(progress: Progress) -> None:
        try:
            _make(group, progress)
        finally:
            _being_made.discard(group.path)

    return tasks.run(
        "Making the set", work, lambda _: go("check", group), lambda e: _page(group, error=e)
    )


def _make(group: ClassSet, progress: Progress) -> None:
    from xlbayes.classroom.handout.batch import make_set

    made = make_set(lambda: _plan(group), progress=progress)
    workbooks = list(made.workbooks.values())
    if group.record.kind == "one":
        handout = workbooks[0]
    elif made.moodle_zip:
        handout = made.moodle_zip
    else:
        handout = made.folder.with_name(f"{made.folder.name}.zip")
        files.write(handout, zipped((p.name, p.read_bytes()) for p in workbooks), force=True)
    notes = [within(note, group) for note in made.notes]
    group.change(handout=group.relative(handout), notes=notes, is_current=True, force=False)


def _idle(group: ClassSet) -> ClassSet:
    if group.path in _being_made:
        raise InputError("This set is being made. Try again when that has finished.")
    return group


def _kept(group: ClassSet) -> dict[str, Any]:
    return {
        control: group.relative(keep(group.given, each.filename or "", each.stream))
        for control in _FILES
        for each in dropped(control)
    }


def _plan(group: ClassSet) -> "Plan":
    from xlbayes.classroom.handout.plan import plan

    record = group.record
    return plan(
        group.file(record.assignment),
        group.file(record.class_list),
        group.file(record.workbooks),
        id=record.id or None,
        sheet=record.sheet or None,
        encoding=record.encoding or None,
        moodle=record.kind == "moodle",
        one_file=record.kind == "one",
        force=record.force,
        new_seed=record.seed,
    )


def _page(
    group: ClassSet,
    plan: "Plan | None" = None,
    student: str | None = None,
    error: InputError | None = None,
) -> str:
    from xlbayes.classroom.platforms import HEADERS
    from xlbayes.tables.table import read_table, sheet_names

    record, sheets, columns = group.record, [], []
    with suppress(InputError):  # `error` says why
        sheets = sheet_names(path := group.file(record.class_list))
        columns = read_table(path, HEADERS, record.sheet or None, record.encoding or None).header
    variants = plan.variants if plan else []
    variant = next((v for v in variants if v.student.id == student), next(iter(variants), None))
    return render_template(
        "class_set.html",
        group=group,
        record=record,
        plan=plan,
        variant=variant,
        sheets=sheets,
        columns=columns,
        problem=error and within(error, group),
    )
