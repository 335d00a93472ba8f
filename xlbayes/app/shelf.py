"""Renaming and deleting work. What is deleted moves to a folder from which it can come back."""

import secrets
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from xlbayes import files
from xlbayes.app.folder import free_path, inside, tidy_name
from xlbayes.errors import InputError

DELETED = "Deleted"
_ORIGIN = ".deleted from"  # a file beside the deleted work, which names the folder that it was in


class Deleted(NamedTuple):
    """Work that was deleted."""

    path: Path
    origin: str

    @property
    def ticket(self) -> str:
        """What `restore` takes."""
        return self.path.parent.name


def rename(path: Path, name: str) -> Path:
    """Rename a file or folder. A file keeps its ending, and a name that is taken is numbered."""
    ending = path.suffix if path.is_file() else ""
    stem = tidy_name(name.removesuffix(ending))
    with files.writing(path):
        if (stem + ending).casefold() == path.name.casefold():
            wanted = path.with_name(stem + ending)
            if not wanted.exists() or wanted.samefile(path):
                return path.rename(wanted)
        return path.rename(free_path(path.parent, stem, ending))


def delete(folder: Path, path: Path) -> Deleted:
    """Move work out of sight, from anywhere in the app's `folder`."""
    place = folder / DELETED / f"{datetime.now():%Y-%m-%d %H.%M.%S} {secrets.token_hex(3)}"
    origin = path.parent.relative_to(folder).as_posix()
    with files.writing(path):
        place.mkdir(parents=True)
        files.write(place / _ORIGIN, origin.encode())
        return Deleted(path.rename(place / path.name), origin)


def deleted(folder: Path) -> list[Deleted]:
    """All that can be brought back, with the latest first."""
    return [
        Deleted(path, note.read_text(encoding="utf-8"))
        for note in sorted((folder / DELETED).glob(f"*/{_ORIGIN}"), reverse=True)
        for path in note.parent.iterdir()
        if not path.name.startswith(".")
    ]


def with_ticket(folder: Path, ticket: str) -> Deleted | None:
    """The deleted work that has this ticket, unless it has been brought back."""
    return next((each for each in deleted(folder) if each.ticket == ticket), None)


def restore(folder: Path, ticket: str) -> Path:
    """Bring work back to where it was, numbered if its name is now taken."""
    if not (found := with_ticket(folder, ticket)):
        raise InputError("That has already been brought back.")
    path, home = found.path, inside(folder, found.origin)
    if not (home.is_dir() or home.parent == folder):
        owner = found.origin.split("/")[1]
        raise InputError(f"{path.name} belongs to {owner}. Bring that back first, under that name.")
    stem, ending = (path.stem, path.suffix) if path.is_file() else (path.name, "")
    with files.writing(home):
        home.mkdir(exist_ok=True)
        restored = path.rename(free_path(home, stem, ending))
        (path.parent / _ORIGIN).unlink()
        if not any(path.parent.iterdir()):
            path.parent.rmdir()
    return restored
