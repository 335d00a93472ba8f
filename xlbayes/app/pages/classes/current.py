"""A set's grades, worked out from its files as they are now. Every page gets them from here."""

import threading
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import xlbayes
from xlbayes.app import memory
from xlbayes.app.pages.classes.sets import ClassSet
from xlbayes.errors import InputError
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes import Grades
    from xlbayes.classroom.marking.overview import Overview


class State(NamedTuple):
    """All that the grades depend on."""

    files: object  # A change to these means reading the workbooks again.
    decisions: bytes


#: Held while the grades are worked out, and from reading them to storing a decision on them.
lock = threading.RLock()
_last: tuple[State, "Overview"] | None = None


def state(class_set: ClassSet) -> State:
    """A value that differs after any change to the key, the files or the decisions."""
    record = class_set.record
    export = class_set.file(record.export) if record.export else None
    paths = [class_set.key, export, *class_set.inbox.rglob("*")]
    files = frozenset(memory.state(path for path in paths if path and path.exists()))
    decisions = class_set.decisions.read_bytes() if class_set.decisions.exists() else b""
    return State((record.latest, files), decisions)


def overview(class_set: ClassSet, progress: Progress) -> "Overview":
    """The set at a glance. It is refused if the assignment or class list is newer than the key."""
    from xlbayes.classroom.key import read_key
    from xlbayes.classroom.marking.overview import Overview

    global _last
    if not (class_set.key and class_set.is_made):
        raise InputError("The set must be made or updated before it is marked.")
    with lock:
        now = state(class_set)
        before, last = _last or (None, None)
        if last and before == now:
            return last
        if not class_set.submissions:
            found = Overview(read_key(class_set.key))
        elif last and last.grades and before and before.files == now.files and now.decisions:
            # Only the decisions have changed, so no workbook needs reading again.
            found = Overview(last.key, last.grades.with_decisions(class_set.decisions))
        else:
            marked = _marked(class_set, progress)
            found = Overview(marked.key, marked)
        _last = now, found
        return found


def grades(class_set: ClassSet, progress: Progress) -> "Grades":
    """The overview's grades. They are also refused while nothing has been handed in."""
    if not (found := overview(class_set, progress).grades):
        raise InputError("There is nothing to mark yet. Drop in the submissions.")
    return found


def _marked(class_set: ClassSet, progress: Progress) -> "Grades":
    assert class_set.key
    marked = xlbayes.grade(
        class_set.key,
        class_set.submissions,
        decisions=class_set.decisions if class_set.decisions.exists() else None,
        latest=class_set.record.latest,
        root=class_set.inbox,
        progress=progress,
    )
    if class_set.record.export:  # which may tell of groups and drafts
        with suppress(InputError):  # the page of results says why it cannot be read
            return marked.with_export(class_set.file(class_set.record.export))
    return marked
