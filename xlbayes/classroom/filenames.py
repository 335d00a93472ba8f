"""File and folder names for students."""

from xlbayes.classroom.platforms import MOODLE
from xlbayes.files import UNSAFE, safe_name
from xlbayes.generator.student import Student


def stem(student: Student) -> str:
    """What the names of a student's files begin with."""
    return safe_name(student.id)


def workbook_name(student: Student) -> str:
    return f"{stem(student)}.xlsx"


def moodle_path(student: Student) -> str:
    """Where a student's workbook goes in the zip for Moodle."""
    folder = MOODLE.folder(UNSAFE.sub(" ", student.name), student.newest(MOODLE.account))
    return f"{folder}/{workbook_name(student)}"
