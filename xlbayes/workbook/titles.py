"""The titles of saved workbooks, read without opening their sheets."""

from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from xlbayes import files
from xlbayes.errors import InputError
from xlbayes.tables import archive

_TITLE = "{http://purl.org/dc/elements/1.1/}title"
_LIMIT = 50 * files.MB


def titled(folder: Path) -> dict[Path, str]:
    """Each workbook in a folder, the latest first, with its title, or "" if none can be read."""
    paths = [path for path in folder.glob("[!~.]*.xlsx") if path.is_file()]
    return {p: _title(p) for p in sorted(paths, key=lambda p: p.stat().st_mtime, reverse=True)}


def _title(path: Path) -> str:
    with suppress(InputError), archive.workbook(files.read(path, _LIMIT), _LIMIT) as parts:
        return ElementTree.fromstring(archive.part(parts, "docProps/core.xml")).findtext(_TITLE, "")
    return ""
