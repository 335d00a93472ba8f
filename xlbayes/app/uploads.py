"""The files that were dropped on a page."""

from typing import NamedTuple

from flask import request

from xlbayes.app.folder import plain_name
from xlbayes.files.zips import zipped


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
    for top, members in folders.items():
        uploads.append(Upload(plain_name(f"{top}.zip"), zipped(sorted(members.items()))))
    return uploads
