"""Zip files, and so workbooks, opened with a limit on what they unpack to."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile, ZipInfo

from xlbayes.errors import InputError
from xlbayes.files import MB
from xlbayes.files.alike import DAMAGE as DAMAGE


@contextmanager
def workbook(data: bytes, limit: int) -> Iterator[ZipFile]:
    """A workbook's parts, with any damage put into words."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > limit:
                raise InputError(f"It unpacks to more than the limit of {limit // MB:,} MB.")
            yield _with_slashes(archive) if "\\" in "".join(archive.namelist()) else archive
    except InputError:
        raise
    except (*DAMAGE, SyntaxError):  # lxml raises the last
        raise InputError(
            "It is not a readable workbook. Save it as .xlsx, with no password."
        ) from None


def _with_slashes(archive: ZipFile) -> ZipFile:
    """A copy of an archive that a Windows program wrote with backslashes in its names."""
    with ZipFile(data := BytesIO(), "w") as copy:
        for entry in archive.infolist():
            copy.writestr(entry.filename.replace("\\", "/"), part(archive, entry))
    return ZipFile(data)


def part(archive: ZipFile, name: str | ZipInfo) -> bytes:
    """No more than the entry claims to hold, whatever it really does."""
    entry = archive.getinfo(name) if isinstance(name, str) else name
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)
