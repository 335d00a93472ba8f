"""The titles of saved workbooks, read without opening their sheets."""

from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from xlbayes import files
from xlbayes.errors import InputError
from xlbayes.tables import archive

_TITLE = "{http://purl.org/dc/elements/1.1/}title"
_LIMIT = 50 * files.MB


def title_of(path: Path) -> str:
    """A workbook's title, or "" if none can be read."""
    with suppress(InputError), archive.workbook(files.read(path, _LIMIT), _LIMIT) as parts:
        return ElementTree.fromstring(archive.part(parts, "docProps/core.xml")).findtext(_TITLE, "")
    return ""
