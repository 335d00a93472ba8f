"""A workbook's parts as one file, whose properties carry a seal of all the others."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from typing import TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from xlbayes.tables.archive import DAMAGE, part

Parts: TypeAlias = Iterable[tuple[str, bytes]]

EPOCH = datetime(2000, 1, 1)  # every date in the file, so that its bytes can be repeated
PROPERTIES, UNSEALED = "docProps/core.xml", "xlbayes:unsealed"
_DATE = EPOCH.timetuple()[:6]


def zipped(parts: Parts) -> bytes:
    """The whole file."""
    named = dict(parts)
    properties = named.pop(PROPERTIES)
    return zip_rest(b"", named.items(), properties)


def zip_start(parts: Parts) -> bytes:
    """The start that many files share."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        _add(archive, parts)
    return buffer.getvalue()


def zip_rest(start: bytes, parts: Parts, properties: bytes) -> bytes:
    """A file from its `start` and its remaining parts."""
    with ZipFile(buffer := BytesIO(start), "a") as archive:
        _add(archive, parts)
        _add(archive, [(PROPERTIES, properties.replace(UNSEALED.encode(), _seal(archive)))])
    return buffer.getvalue()


def _add(archive: ZipFile, parts: Parts) -> None:
    for name, xml in parts:
        archive.writestr(ZipInfo(name, _DATE), xml, ZIP_DEFLATED, compresslevel=1)


def is_untouched(data: bytes) -> bool:
    """Whether a workbook is provably as xlbayes wrote it."""
    with suppress(*DAMAGE), ZipFile(BytesIO(data)) as archive:
        small = archive.getinfo(PROPERTIES).file_size < 100_000
        return small and _seal(archive) in part(archive, PROPERTIES)
    return False


def _seal(archive: ZipFile) -> bytes:
    parts = [(e.filename, e.CRC, e.file_size) for e in archive.filelist if e.filename != PROPERTIES]
    return b"xlbayes:" + hashlib.sha256(repr(parts).encode()).hexdigest()[:32].encode()
