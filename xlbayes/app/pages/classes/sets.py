"""A set's folder: what was dropped in, what was chosen, and what was made of them."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xlbayes import files
from xlbayes.app.folder import inside, keep, latest_first
from xlbayes.errors import InputError, count
from xlbayes.files.zips import zipped

if TYPE_CHECKING:
    from xlbayes.generator.variants import Variant

RECORD = "set.json"
_CHOICES = "assignment", "class_list", "id", "sheet", "encoding", "kind", "force"


@dataclass(frozen=True)
class Record:
    """The teacher's choices. Files are named from the set's folder."""

    workbooks: str  # the folder that holds them
    seed: str = field(default_factory=lambda: secrets.token_hex(16))
    assignment: str = ""
    class_list: str = ""
    id: str = ""
    sheet: str = ""
    encoding: str = ""
    kind: str = "each"  # or "moodle" or "one"
    force: bool = False
    is_current: bool = False  # whether the set was made from these choices
    made_from: str = ""  # a digest of the assignment and the class list as they then were
    #: The choices that the set was made from, kept while newer ones wait to be applied.
    earlier: dict[str, Any] = field(default_factory=dict)
    handout: str = ""
    notes: list[str] = field(default_factory=list)  # from when the set was last made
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

    def revise(self, **choices: Any) -> None:
        """Change what the set is to be made from. Back at the earlier choices, it is current."""
        record = self.record
        now = {name: getattr(record, name) for name in _CHOICES}
        earlier = now if record.is_current else record.earlier
        self.change(**choices, earlier=earlier, is_current=now | choices == earlier)

    @property
    def sources(self) -> str:
        """A digest of the assignment and the class list, which may be edited where they lie."""
        paths = map(self.file, (self.record.assignment, self.record.class_list))
        return hashlib.sha256(b"".join(p.read_bytes() for p in paths if p.is_file())).hexdigest()

    @property
    def is_made(self) -> bool:
        """Whether the key is that of the assignment and the class list as they are now."""
        return self.record.is_current and self.record.made_from in ("", self.sources)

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
        """The folder of the teacher's own files."""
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

    def workbook(self, variant: "Variant") -> Path:
        """The file that a student was given."""
        from xlbayes.classroom.handout.folder import Folder, OneFileFolder

        kind = OneFileFolder if self.record.kind == "one" else Folder
        return kind(self.file(self.record.workbooks)).workbook(variant)

    def receive(self, sent: Iterable[tuple[str, bytes]]) -> None:
        """Keep files to mark. Loose ones are zipped, to keep the names that tell who sent them."""
        from xlbayes.classroom.platforms import senders

        loose = []
        for name, content in sorted(sent):
            if name.lower().endswith((".zip", ".csv")) and not any(senders(name)):
                keep(self.inbox, name, content)
            else:
                loose.append((name, content))
        if loose:
            keep(self.inbox, f"{count(len(loose), 'file')}.zip", zipped(loose, undated=True))


def sets_in(folder: Path) -> list[ClassSet]:
    """The most recently used first."""
    return [ClassSet(path) for path in latest_first(p.parent for p in folder.glob(f"*/{RECORD}"))]
