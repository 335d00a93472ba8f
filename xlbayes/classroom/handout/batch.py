"""A workbook for each row of a table, and the key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from xlbayes import files
from xlbayes.classroom.handout.plan import Plan, plan
from xlbayes.errors import InputError, count, option
from xlbayes.files import AnyPath
from xlbayes.generator.one_file.generator import OneFile
from xlbayes.generator.template import TemplateSource, template_from
from xlbayes.generator.workers import write_all
from xlbayes.progress import Progress, unwatched
from xlbayes.tables.table import TableSource
from xlbayes.workbook.page import Formulas

MAX_JOBS = 60  # Windows allows no more worker processes.


@dataclass(frozen=True, repr=False)
class Batch:
    """What `batch` made."""

    folder: Path
    workbooks: dict[str, Path]  # by id
    written: int  # the others were there already
    key: Path | None  # None where there are no questions
    moodle_zip: Path | None
    notes: list[str]

    def __repr__(self) -> str:
        summary = f"Wrote {count(self.written, 'workbook')} in {self.folder}"
        if kept := len(set(self.workbooks.values())) - self.written:
            summary += (
                f", and kept {kept:,} already there ({option('force', True)} makes them again)"
            )
        return "\n".join([summary, *self.notes])


def batch(
    template: TemplateSource,
    table: TableSource,
    output: AnyPath,
    *,
    id: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    moodle: bool = False,
    one_file: bool = False,
    jobs: int | None = None,
    formulas: Formulas | None = None,
    sliders: bool | None = None,
    force: bool = False,
    progress: Progress = unwatched,
) -> Batch:
    """Build a workbook for each row of a table. Everything is checked before anything is written.

    Parameters
    ----------
    template : a lesson's name, a template file's path, or a Template
    table : a class list or table of scenarios, as a path or a pandas or polars frame
    output : the folder to fill; the key goes beside it
    id : the column of ids, if it is not the usual one
    sheet, encoding : how to read the table's file
    moodle : also write the zip that Moodle hands out
    one_file : write one workbook for the class, in which each student types their id
    jobs : cores to use; by default all, up to 8
    formulas : "native", "lambda" or "addin", in place of the template's choice
    sliders : put a scroll bar beside each numeric input
    force : make the files again; any that may hold work are moved aside first
    progress : called with the workbooks written so far, and how many there will be
    """
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"{option('jobs')} is {jobs}, but must be from 1 to {MAX_JOBS}.")
    template = template_from(template).changed(formulas=formulas, sliders=sliders)
    planning = partial(
        plan, template, table, output,
        id=id, sheet=sheet, encoding=encoding, moodle=moodle, one_file=one_file, force=force,
    )  # fmt: skip
    return make_set(planning, jobs, progress)


def make_set(
    planning: Callable[[], Plan], jobs: int | None = None, progress: Progress = unwatched
) -> Batch:
    """Plan a set and write it. A second run on the same folder waits, and then plans afresh."""
    planned = planning()
    with planned.folder.locked():
        is_current = planned.folder.key_bytes() == planned.key_before
        return _write(planned if is_current else planning(), jobs, progress)


def _write(planned: Plan, jobs: int | None, progress: Progress) -> Batch:
    folder, generator, variants = planned.folder, planned.generator, planned.variants
    key, notes, moodle, force = planned.key, list(planned.notes), planned.moodle, planned.force
    if moodle and not force:
        folder.check_moodle_zip()
    issued = [generator.blank] if isinstance(generator, OneFile) else variants
    wanted = issued if force else folder.not_yet_issued(generator, issued)

    folder.prepare()
    if planned.supersedes_key:
        notes.append(f"The earlier key is now {folder.set_key_aside()}")
    if key:  # first, so that no workbook exists without its key
        files.write(folder.key, key.to_xlsx(), force=True)
        notes.append(f"The key, which students must not see, is {folder.key}")
    if force and (moved := folder.set_work_aside(issued)):
        notes.append(f"Moved {count(len(moved), 'file')} that may hold work to {folder.aside}")
    orders = [(folder.workbook(each), generator.fields(each)) for each in wanted]
    done = 0
    progress(done, len(orders))
    for step in write_all(generator, orders, jobs, force):
        done += step
        progress(done, len(orders))
    if moodle:
        folder.write_moodle_zip(variants)
        notes.append(f"Upload {folder.moodle_zip} to Moodle as feedback files.")
    if isinstance(generator, OneFile):
        first, *others = planned.roster.id_headers  # a platform's own id is seldom known to them
        known = f"{', '.join(others)} or {first}" if others else first
        notes.append(
            f"Give everyone {folder.workbook(issued[0])}, and tell them to type their "
            f"{known} in it. "
            "They can read how their numbers and data are made."
        )
    workbooks = {each.student.id: folder.workbook(each) for each in variants}
    key_path, zip_path = folder.key if key else None, folder.moodle_zip if moodle else None
    return Batch(folder.path, workbooks, len(orders), key_path, zip_path, notes)
