"""Learning platforms, a module each."""

from collections.abc import Iterator

from xlbayes.classroom.platforms.blackboard import Blackboard
from xlbayes.classroom.platforms.brightspace import Brightspace
from xlbayes.classroom.platforms.canvas import Canvas
from xlbayes.classroom.platforms.moodle import Moodle, MoodleGradebook
from xlbayes.classroom.platforms.platform import Platform, Rows, Sender
from xlbayes.tables.table import Table

MOODLE, PLAIN = Moodle(), Platform()
#: The most particular first: a student's own file name may look like Canvas's.
PLATFORMS = [MOODLE, MoodleGradebook(), Brightspace(), Blackboard(), Canvas(), PLAIN]
#: Headers by which the header row of a list is found.
HEADERS = {"name", *(header for platform in PLATFORMS for header in platform.id_headers)}


def exporter(table: Table, rows: Rows) -> Platform:
    """The platform that a class list or gradebook came from."""
    return next(each for each in PLATFORMS if each.exported(table, rows))


def named(name: str) -> Platform:
    """The platform that a key names."""
    return next((each for each in PLATFORMS if each.name == name), PLAIN)


def senders(path: str) -> Iterator[Sender]:
    """Each way to read a path as a download's. A teacher's ps3_2026_10_05 looks like Canvas's."""
    parts = path.split("/")
    return (sender for platform in PLATFORMS for part in parts for sender in platform.senders(part))


def is_receipt(path: str) -> bool:
    """Whether a platform, and no student, made this file."""
    return any(each.is_receipt(path) for each in PLATFORMS)
