"""The files that were dropped on a page."""

import io
import zipfile
from typing import NamedTuple

from flask import request

from xlbayes.app.folder import plain_name


class Upload(NamedTuple):
    """A file under a name that any system takes."""

    name: str
    content: bytes


def sent(control: str, *, zip_folders: bool = False) -> list[Upload]:
    """The files that were chosen there, or that lie in a folder that was dropped there.

    With `zip_folders`, such a folder comes as one archive, which keeps the names inside it.
    """
    uploads: list[Upload] = []
    folders: dict[str, dict[str, bytes]] = {}
    for each in request.files.getlist(control):
        top, _, within = (each.filename or "").partition("/")
        if within and zip_folders:
            folders.setdefault(top, {})[within] = each.read()
        elif top:
            uploads.append(Upload(plain_name(within or top), each.read()))
    return uploads + [Upload(plain_name(f"{top}.zip"), _zipped(f)) for top, f in folders.items()]


def _zipped(members: dict[str, bytes]) -> bytes:
    """With no dates, so that the same folder gives the same archive."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in sorted(members):
            archive.writestr(zipfile.ZipInfo(name), members[name])
    return data.getvalue()
