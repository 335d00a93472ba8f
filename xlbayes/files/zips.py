"""Zip files whose bytes do not depend on when they were made."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

_PLAIN_TIME = (1980, 1, 1, 0, 0, 0)
_NO_TIME = (1980, 0, 0, 0, 0, 0)  # not a date, so no file counts as later than another


def zipped(
    members: Iterable[tuple[str, bytes | str]], *, deflate: bool = False, undated: bool = False
) -> bytes:
    """A zip of exactly these files. Workbooks are zips already, and gain nothing by `deflate`."""
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, data in members:
            entry = ZipInfo(name, _NO_TIME if undated else _PLAIN_TIME)
            archive.writestr(entry, data, ZIP_DEFLATED if deflate else ZIP_STORED)
    return buffer.getvalue()


def zipped_files(paths: Iterable[Path]) -> bytes:
    """A zip of these files, under their names alone."""
    return zipped((path.name, path.read_bytes()) for path in paths)
