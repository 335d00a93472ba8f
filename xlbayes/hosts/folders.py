"""Installing files, knowing them again, and removing them with the folders made for them."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from xlbayes import files
from xlbayes.errors import InputError, option

STORE = "Python from the Microsoft Store keeps the file in a private folder"
OTHER_PYTHON = "Install Python from python.org, and xlbayes in that"


def digest(content: bytes) -> str:
    """The code by which a record knows the file that was installed."""
    return hashlib.sha256(content).hexdigest()


def holds(path: Path, recorded: str | None) -> bool:
    """Whether a file has the digest that was recorded for it."""
    return digest(files.read(path, 100 * files.MB)) == recorded


def not_ours(path: Path, action: str) -> InputError:
    """The refusal to replace or remove a file that someone has changed."""
    return InputError(
        f"{path} is not the file that was installed. Add {option('force', True)} to {action} it."
    )


def missing(paths: Iterable[Path]) -> list[str]:
    """The folders that would have to be made for these files."""
    return [str(folder) for path in paths for folder in path.parents if not folder.exists()]


def is_private(path: Path) -> bool:
    """Whether Windows has diverted a file to the folder that only one Store app can see."""
    return any(folder.match("Packages/*/LocalCache") for folder in path.resolve().parents)


def would_be_private(path: Path) -> bool:
    """Whether a file would be diverted. Not every folder is, so a trial file is written."""
    nearest = next(folder for folder in path.parents if folder.exists())
    with files.writing(path), NamedTemporaryFile(dir=nearest) as trial:
        return is_private(Path(trial.name))


def put(path: Path, content: bytes) -> None:
    """Write a file over whatever is there, making its folder."""
    with files.writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    files.write(path, content, force=True)


def remove(paths: Iterable[Path], made: Iterable[str]) -> None:
    """Remove files, and then the folders that were made for them."""
    for path in paths:
        with files.writing(path):
            path.unlink(missing_ok=True)
    for folder in sorted(filter(None, made), reverse=True):
        with suppress(OSError):  # it stays if anything else has been put in it
            Path(folder).rmdir()
