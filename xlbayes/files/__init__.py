"""Reading and writing files without losing anything."""

import hashlib
import os
import re
import secrets
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TypeAlias

from xlbayes.errors import InputError, fold, option
from xlbayes.files import alike
from xlbayes.files.failures import DRAFTS as DRAFTS
from xlbayes.files.failures import reading as reading
from xlbayes.files.failures import writing as writing

#: A file's path, as a caller of the library may give it.
AnyPath: TypeAlias = str | os.PathLike[str]

MB = 1_000_000

UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^[.~ ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)", re.I)
_PAUSES = (0.01, 0.03, 0.1, 0.3)  # seconds
_LONGEST_WAIT = 60  # seconds, for a lock


def safe_name(text: str) -> str:
    """A name that every system allows. One that had to be changed ends in a code of the text."""
    name = unicodedata.normalize("NFC", text)
    safe = UNSAFE.sub("_", name[:60])
    if safe != name or _DEVICE.match(name):
        return f"{safe.replace('.', '_')}-{hashlib.sha256(fold(name).encode()).hexdigest()[:8]}"
    return safe


def numbered(folder: Path, stem: str, suffix: str = "") -> Iterator[Path]:
    """The names to try in turn: `grades.xlsx`, `grades (2).xlsx` and so on."""
    yield folder / f"{stem}{suffix}"
    yield from (folder / f"{stem} ({number}){suffix}" for number in count(2))


def paths(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    """One path or several, as a list."""
    return [Path(each) for each in ([given] if isinstance(given, str | os.PathLike) else given)]


def read(path: Path, limit: int) -> bytes:
    """The bytes of a file of at most `limit` bytes."""
    with reading(path), path.open("rb") as file:
        small = os.fstat(file.fileno()).st_size <= limit
        data = file.read(None if path.is_file() else limit + 1) if small else b""
    if not small or len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // MB:,} MB.")
    return data


def ending(path: Path, *suffixes: str) -> str:
    """Which of the `suffixes` an output has."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"The output {path} must end in {' or '.join(suffixes)}.")
    return path.suffix.lower()


def folder_for(what: str, path: Path) -> Path:
    """The whole path of a folder that is to hold `what`, and to have files named after it."""
    with writing(path):
        whole = path.resolve()
        if not whole.name or (path.exists() and not path.is_dir()):
            raise InputError(f"{path} cannot be the folder for {what}. Choose another.")
    return whole


def protect(inputs: Mapping[Path, str], outputs: Iterable[Path]) -> None:
    """Refuse to write over an input, by any name or link. Each input comes with what it is."""
    known = {_identity(path): what for path, what in inputs.items()}
    for output in outputs:
        if (identity := _identity(output)) and identity in known:
            raise InputError(f"{output} is {known[identity]}. Choose another name for the output.")


def _identity(path: Path) -> object:
    """The same for every name of a file, and None if there is no such file."""
    with suppress(OSError, ValueError):
        found = path.stat()
        return (found.st_dev, found.st_ino) if found.st_ino else path.resolve()
    return None


def is_written(path: Path, data: bytes, *, force: bool) -> bool:
    """Whether `path` already holds `data`. Anything else there is refused unless forced.

    Unless forced, the same file as another computer writes it will do.
    """
    with writing(path):
        if not path.exists():
            return False
        if not path.is_file():
            raise InputError(f"Cannot write {path}: it is not a file. Choose another name.")
        size = path.stat().st_size
        if force:
            return size == len(data) and path.read_bytes() == data
        if size <= alike.largest(len(data)) and alike.are_alike(path.name, path.read_bytes(), data):
            return True
    raise InputError(
        f"{path} exists and differs. Choose another name, or add {option('force', True)}."
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which becomes `path` only once it is whole."""
    draft = path.with_name(DRAFTS.replace("*", secrets.token_hex(6)))
    try:
        with writing(path):
            yield draft
            _rename(draft, path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other thread or program is changing `path`. The lock is a hidden file."""
    from filelock import FileLock, Timeout

    with writing(path):
        whole = path.resolve()
        whole.parent.stat()  # The lock would otherwise make a missing folder.
        lock = FileLock(whole.with_name(f".{whole.name}.lock"), _LONGEST_WAIT)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another run is changing {path}. Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()


def _rename(draft: Path, path: Path) -> None:
    """On Windows, a virus scanner or a syncing program may hold either file for a moment."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


def write(path: Path, data: bytes, *, force: bool = False) -> None:
    """Write the whole file or nothing."""
    if not is_written(path, data, force=force):
        with replacing(path) as draft:
            draft.write_bytes(data)
