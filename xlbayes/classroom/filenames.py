"""File and folder names for students."""

import hashlib
import re
import unicodedata

from xlbayes.classroom.platforms import MOODLE
from xlbayes.errors import fold
from xlbayes.generator.variants import Student

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^[.~ ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)", re.I)


def workbook_name(student: Student) -> str:
    """An id that is unsafe as a name, on any system, is tidied and given a code of its own."""
    name = unicodedata.normalize("NFC", student.id)
    safe = _UNSAFE.sub("_", name[:60])
    if safe != name or _DEVICE.match(name):
        safe = f"{safe.replace('.', '_')}-{hashlib.sha256(fold(name).encode()).hexdigest()[:8]}"
    return f"{safe}.xlsx"


def moodle_path(student: Student) -> str:
    """Where a student's workbook goes in the zip for Moodle."""
    folder = MOODLE.folder(_UNSAFE.sub(" ", student.name), student.account)
    return f"{folder}/{workbook_name(student)}"
