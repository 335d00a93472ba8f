"""Reading and writing files without losing anything."""

import hashlib
import os
import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from xlbayes.errors import InputError, fold, option

#: A file's path, as a caller of the library may give it.
AnyPath: TypeAlias = str | os.PathLike[str]

MB = 1_000_000
DRAFTS = ".xlbayes-*.part"

UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]|^[.~ ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)", re.I)


def safe_name(text: str) -> str:
    """Text that is unsafe as a file's name on any system is tidied, and given a code of its own."""
    name = unicodedata.normalize("NFC", text)
    safe = UNSAFE.sub("_", name[:60])
    if safe != name or _DEVICE.match(name):
        return f"{safe.replace('.', '_')}-{hashlib.sha256(fold(name).encode()).hexdigest()[:8]}"
    return safe


def read(path: Path, limit: int) -> bytes:
    """The bytes of a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            small = os.fstat(file.fileno()).st_size <= limit
            data = file.read(None if path.is_file() else limit + 1) if small else b""
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its name.") from None
    if not small or len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // MB:,} MB.")
    return data


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Put any failure to write `path` into words."""
    try:
        yield
    except UnicodeEncodeError:
        raise InputError(f"Cannot write {path}: this system allows plain letters only.") from None
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open, "
            "or choose a folder that exists, has room and may be written to."
        ) from None


def ending(path: Path, *suffixes: str) -> str:
    """Which of the `suffixes` an output has."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"The output {path} must end in {' or '.join(suffixes)}.")
    return path.suffix.lower()


def is_written(path: Path, data: bytes, *, force: bool) -> bool:
    """Whether `path` already holds `data`. Anything else there is refused unless forced."""
    with writing(path):
        if not path.exists():
            return False
        if not path.is_file():
            raise InputError(f"Cannot write {path}: it is not a file. Choose another name.")
        same = path.stat().st_size == len(data) and path.read_bytes() == data
    if not (same or force):
        raise InputError(
            f"{path} exists and differs. Choose another name, or add {option('force', True)}."
        )
    return same


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which becomes `path` only once it is whole."""
    draft = path.with_name(DRAFTS.replace("*", secrets.token_hex(6)))
    try:
        with writing(path):
            yield draft
            draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def write(path: Path, data: bytes, *, force: bool = False) -> None:
    """Write the whole file or nothing."""
    if not is_written(path, data, force=force):
        with replacing(path) as draft:
            draft.write_bytes(data)
