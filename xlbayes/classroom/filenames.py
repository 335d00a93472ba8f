"""File and folder names for students."""

import hashlib
import re
import unicodedata

from xlbayes.classroom.paper import Student
from xlbayes.errors import fold

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^[.~ ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)", re.I)
MOODLE_FOLDER = re.compile(r"(?:^|[/\\])([^/\\]*?)_(\d+)_assignsubmission_file")


def workbook_name(student: Student) -> str:
    """An id that is unsafe as a name, on any system, is tidied and given a code of its own."""
    name = unicodedata.normalize("NFC", student.id)
    safe = _UNSAFE.sub("_", name[:60])
    if safe != name or _DEVICE.match(name):
        safe = f"{safe.replace('.', '_')}-{hashlib.sha256(fold(name).encode()).hexdigest()[:8]}"
    return f"{safe}.xlsx"


def moodle_path(student: Student) -> str:
    """Moodle splits the folder's name at underscores."""
    name = _UNSAFE.sub(" ", student.name).replace("_", " ").strip() or "Participant"
    return f"{name}_{student.moodle}_assignsubmission_file/{workbook_name(student)}"
