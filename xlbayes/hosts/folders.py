"""Installing files so that the folders made for them can be removed with them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from xlbayes import files

STORE = "Python from the Microsoft Store keeps the file in a private folder"
OTHER_PYTHON = "Install Python from python.org, and xlbayes in that"


def missing(paths: Iterable[Path]) -> list[str]:
    """The folders that would have to be made for these files."""
    return [str(folder) for path in paths for folder in path.parents if not folder.exists()]


def is_private(path: Path) -> bool:
    """Whether Windows has diverted a file to the folder that only one Store app can see."""
    return any(folder.match("Packages/*/LocalCache") for folder in path.resolve().parents)


def would_be_private(path: Path) -> bool:
    """The same for a file not yet written. Only a trial tells: not every folder is diverted."""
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
