"""The app's own folder, which is all that it reads and writes."""

import threading
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from xlbayes import files
from xlbayes.errors import InputError

LESSONS, CLASSES, ANALYSES = "Lessons", "Classes", "Analyses"
GAMES, QUIZZES = "Games", "Quizzes"
MAX_UPLOAD = 1000 * files.MB

_naming = threading.Lock()  # so that two tabs never take the same free name


def usual_folder() -> Path:
    """Where the app keeps its work unless it is told otherwise."""
    return platformdirs.user_documents_path() / "xlbayes"


def plain_name(given: str) -> str:
    """A name that a user typed or a browser sent, as one that any system takes for a file."""
    name = unicodedata.normalize("NFC", given).replace("\\", "/").rpartition("/")[2].strip()
    stem, dot, ending = name.rpartition(".")
    if not (stem and ending.isalnum() and len(ending) < 9):
        stem, dot, ending = name, "", ""
    return files.safe_name(stem or "Untitled") + dot + ending


def inside(folder: Path, relative: str) -> Path:
    """A path under `folder`, whatever dots or links `relative` holds."""
    with files.writing(folder):
        path = (folder / relative.replace("\0", "")).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise InputError(f"{relative} is not in the folder {folder}.")
    return path


def latest_first(paths: Iterable[Path]) -> list[Path]:
    """The most recently changed first, as earlier work is listed."""
    return sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)


def tidy_name(typed: str) -> str:
    """A title, as near as a file's name can be to it."""
    words = files.UNSAFE.sub(" ", typed).split()
    return files.safe_name(" ".join(words)[:60].strip(". ") or "Untitled")


def free_path(parent: Path, stem: str, ending: str = "") -> Path:
    """A path in `parent`, numbered if its name is taken."""
    return next(each for each in files.numbered(parent, stem, ending) if not each.exists())


def new_folder(parent: Path, name: str) -> Path:
    """Make a folder, numbered if its name is taken."""
    with _naming, files.writing(parent):
        path = free_path(parent, tidy_name(name))
        path.mkdir(parents=True)
    return path


def keep(folder: Path, name: str, data: bytes) -> Path:
    """Store a file. It replaces nothing: where another has its name, it is numbered."""
    wanted = Path(plain_name(name))
    with _naming, files.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        names = files.numbered(folder, wanted.stem, wanted.suffix)
        path = next(p for p in names if not p.exists() or (p.is_file() and p.read_bytes() == data))
        files.write(path, data)
    return path
