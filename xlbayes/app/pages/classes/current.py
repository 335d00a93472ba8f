"""A set's grades as its files now are. No page gets them in any other way."""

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


def state(group: ClassSet) -> State:
    """It differs after any change to the key, the files or the decisions."""
    record = group.record
    export = group.file(record.export) if record.export else None
    paths = [group.key, export, *group.inbox.rglob("*")]
    files = frozenset(memory.state(path for path in paths if path and path.exists()))
    decisions = group.decisions.read_bytes() if group.decisions.exists() else b""
    return State((record.latest, files), decisions)


def overview(group: ClassSet, progress: Progress) -> "Overview":
    """Refused while the key is behind the assignment or the class list."""
    from xlbayes.classroom.key import read_key
    from xlbayes.classroom.marking.overview import Overview

    global _last
    if not (group.key and group.is_made):
        raise InputError("The set must be made or updated before it is marked.")
    with lock:
        now = state(group)
        before, last = _last or (None, None)
        if last and before == now:
            return last
        if not group.submissions:
            found = Overview(read_key(group.key))
        elif last and last.grades and before and before.files == now.files and now.decisions:
            found = Overview(last.key, last.grades.with_decisions(group.decisions))
        else:
            marked = _marked(group, progress)
            found = Overview(marked.key, marked)
        _last = now, found
        return found


def grades(group: ClassSet, progress: Progress) -> "Grades":
    """Refused, too, while nothing has been handed in."""
    if not (found := overview(group, progress).grades):
        raise InputError("There is nothing to mark yet. Drop in the submissions.")
    return found


def _marked(group: ClassSet, progress: Progress) -> "Grades":
    assert group.key
    marked = xlbayes.grade(
        group.key,
        group.submissions,
        decisions=group.decisions if group.decisions.exists() else None,
        latest=group.record.latest,
        root=group.inbox,
        progress=progress,
    )
    if group.record.export:  # which may tell of groups and drafts
        with suppress(InputError):  # the page of results says why it cannot be read
            return marked.with_export(group.file(group.record.export))
    return marked
