"""A set's folder: what was dropped in, what was chosen, and what was made of them."""

import json
import secrets
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from xlbayes import files
from xlbayes.app.folder import inside
from xlbayes.errors import InputError

RECORD = "set.json"


@dataclass(frozen=True)
class Record:
    """The teacher's choices. Files are named from the set's folder."""

    workbooks: str  # their folder
    seed: str = field(default_factory=lambda: secrets.token_hex(16))
    assignment: str = ""
    class_list: str = ""
    id: str = ""
    sheet: str = ""
    encoding: str = ""
    kind: str = "each"  # or "moodle" or "one"
    force: bool = False
    is_current: bool = False  # whether the set was made from these choices
    handout: str = ""
    notes: list[str] = field(default_factory=list)  # on the last making
    latest: bool = False
    export: str = ""


@dataclass(frozen=True)
class ClassSet:
    """One assignment for one class."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def record(self) -> Record:
        try:
            return Record(**json.loads(files.read(self.path / RECORD, files.MB)))
        except (json.JSONDecodeError, UnicodeDecodeError, TypeError):
            raise InputError(
                f"{self.path / RECORD} is damaged. Restore it from a backup."
            ) from None

    def store(self, record: Record) -> None:
        files.write(self.path / RECORD, json.dumps(asdict(record), indent=1).encode(), force=True)

    def change(self, **choices: Any) -> None:
        self.store(replace(self.record, **choices))

    def file(self, relative: str) -> Path:
        return inside(self.path, relative)

    def relative(self, path: Path) -> str:
        return path.resolve().relative_to(self.path.resolve()).as_posix()

    @property
    def key(self) -> Path | None:
        from xlbayes.classroom.handout.folder import Folder

        path = Folder(self.file(self.record.workbooks)).key
        return path if path.exists() else None

    @property
    def given(self) -> Path:
        return self.path / "Given"

    @property
    def inbox(self) -> Path:
        return self.path / "Submissions"

    @property
    def submissions(self) -> list[Path]:
        return sorted(self.inbox.glob("[!.]*"))

    @property
    def decisions(self) -> Path:
        return self.path / "decisions.csv"

    @property
    def results(self) -> Path:
        return self.path / "Results"

    @property
    def changed(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)


def sets_in(folder: Path) -> list[ClassSet]:
    """The most recently used first."""
    found = (ClassSet(path.parent) for path in folder.glob(f"*/{RECORD}"))
    return sorted(found, key=lambda each: each.changed, reverse=True)
