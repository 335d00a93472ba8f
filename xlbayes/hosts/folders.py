"""Installing files so that the folders made for them can be removed with them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from xlbayes import files


def missing(paths: Iterable[Path]) -> list[str]:
    """The folders that would have to be made for these files."""
    return [str(folder) for path in paths for folder in path.parents if not folder.exists()]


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
