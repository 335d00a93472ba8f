"""Why a file cannot be read or written, and what to do about it."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xlbayes.errors import InputError

#: The names of files that are still being written.
DRAFTS = ".xlbayes-*.part"

_WINDOWS = sys.platform == "win32"
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\x00-\x1f]')
_LONGEST_ON_WINDOWS = 259  # characters in a path


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Put any failure to read `path` into words."""
    try:
        yield
    except OSError as error:
        if os.path.isdir(path):  # noqa: PTH112 (Path's own tests can raise)
            raise InputError(f"Cannot read {path}: it is a folder. Name a file.") from None
        raise InputError(f"Cannot read {path}: {_why(error, path, to_write=False)}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Put any failure to write `path` into words."""
    if fault := _fault_in_name(path):  # Windows would take a colon to name a hidden stream.
        raise InputError(f"Cannot write {path}: {fault}")
    try:
        yield
    except UnicodeEncodeError:
        raise InputError(f"Cannot write {path}: this system allows plain letters only.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {_why(error, path, to_write=True)}") from None


def _why(error: OSError, path: Path, *, to_write: bool) -> str:
    """The cause of a failure, and what to do. Windows gives one code for several causes."""
    tried = Path(os.fsdecode(error.filename)) if isinstance(error.filename, str | bytes) else path
    culprit = path if tried.match(DRAFTS) else tried
    it = "it" if culprit == path else str(culprit)
    if fault := _fault_in_name(path):
        return fault
    longest = max(len(str(each.absolute())) for each in (path, tried)) if _WINDOWS else 0
    if error.errno == errno.ENAMETOOLONG or (
        error.errno in (errno.ENOENT, errno.EINVAL) and longest > _LONGEST_ON_WINDOWS
    ):
        return "its path is too long. Use a shorter name, or a folder nearer the top."
    is_denied = isinstance(error, PermissionError)
    # Windows refuses a draft for lack of permission, and its new name for a lock.
    is_draft = tried != culprit and error.filename2 is None
    if _WINDOWS and is_denied and not is_draft and os.path.isfile(culprit):  # noqa: PTH113
        if to_write and not os.access(culprit, os.W_OK):
            return f"{it} is read-only. Choose another name, or clear Read-only in its Properties."
        return (
            f"{it} is open in another program, or closed to you. "
            "Close it in Excel or wherever it is open, and try again."
        )
    if error.errno in (errno.EBUSY, errno.ETXTBSY):
        advice = "Close it wherever it is open, and try again."
    elif error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        advice = "Make room, or choose another disk."
    elif is_denied or error.errno == errno.EROFS:
        advice = "Choose a folder that you may write to." if to_write else "Ask for access to it."
    elif error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EEXIST):
        advice = "Choose a folder that exists." if to_write else "Check its name."
    elif error.errno in (errno.EINVAL, errno.EILSEQ, errno.EISDIR, errno.ELOOP):
        advice = "Check its name."
    else:
        advice = "Check that its disk is connected, and try again."
    return f"{str(error.strerror or error).rstrip('.')}. {advice}"


def _fault_in_name(path: Path) -> str:
    if _WINDOWS and (sign := _NOT_ON_WINDOWS.search(str(path).removeprefix(path.drive))):
        return f"Windows does not allow {sign[0]!r} in a name. Use a name without it."
    return ""
