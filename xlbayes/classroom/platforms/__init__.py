"""Learning platforms, a module each."""

from collections.abc import Iterator

from xlbayes.classroom.platforms.blackboard import Blackboard
from xlbayes.classroom.platforms.brightspace import Brightspace
from xlbayes.classroom.platforms.canvas import Canvas
from xlbayes.classroom.platforms.moodle import Moodle
from xlbayes.classroom.platforms.platform import Platform, Rows, Sender
from xlbayes.tables.table import Table

MOODLE, PLAIN = Moodle(), Platform()
#: The most particular first: a student's own file name may look like Canvas's.
PLATFORMS = [MOODLE, Brightspace(), Blackboard(), Canvas(), PLAIN]
ID_HEADERS = {header for platform in PLATFORMS for header in platform.id_headers}


def exporter(table: Table, rows: Rows) -> Platform:
    """The platform that a class list or gradebook came from."""
    return next(each for each in PLATFORMS if each.exported(table, rows))


def origins(path: str) -> Iterator[tuple[Platform, Sender]]:
    """Each way to read a path as a download's. A teacher's ps3_2026_10_05 looks like Canvas's."""
    parts = path.split("/")
    for platform in PLATFORMS:
        yield from ((platform, sender) for sender in map(platform.sender, parts) if sender)


def way_back(path: str, sender: Sender, name: str) -> tuple[Platform, str]:
    """The platform that a sender's file came from, and where in its zip their feedback goes."""
    for platform in PLATFORMS:
        for part in path.split("/"):
            if (found := platform.sender(part)) and found.accounts == sender.accounts:
                return platform, platform.feedback_path(part, found, name)
    return PLAIN, ""


def is_receipt(path: str) -> bool:
    """Whether a platform, and no student, made this file."""
    return any(each.is_receipt(path) for each in PLATFORMS)
