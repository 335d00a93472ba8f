"""The folder of a set, and what lies beside it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from xlbayes import files
from xlbayes.classroom import filenames
from xlbayes.classroom.marking import entries
from xlbayes.classroom.marking.cells import MAX_UNPACKED
from xlbayes.errors import InputError, OtherSetError, option
from xlbayes.generator.variants import Generator, Variant
from xlbayes.tables.archive import DAMAGE, workbook
from xlbayes.workbook.outline import outline
from xlbayes.workbook.zipping import is_untouched

_OURS = b"xlbayes"  # the comment of a Moodle zip that may be written again


class Folder:
    """The workbooks are inside, and the key is not, so that zipping it gives nothing away."""

    def __init__(self, path: Path) -> None:
        self.path = path
        whole = files.folder_for("the workbooks", path)
        self.key = whole.with_name(f"{whole.name}-KEY-private.xlsx")
        self.moodle_zip = whole.with_name(f"{whole.name}-moodle.zip")
        self.aside = whole.with_name(f"{whole.name}-answered")

    def workbook(self, variant: Variant) -> Path:
        return self.path / filenames.workbook_name(variant.student)

    def key_bytes(self) -> bytes:
        """The key as it is now; nothing if there is none."""
        with files.reading(self.key):
            return self.key.read_bytes() if self.key.is_file() else b""

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait until no other run is writing this set."""
        with files.writing(self.path):
            self.key.parent.mkdir(parents=True, exist_ok=True)
        with files.locked(self.path):
            yield

    def not_yet_issued(self, generator: Generator, variants: Sequence[Variant]) -> list[Variant]:
        """Those with no workbook yet. One with other questions or inputs is refused."""
        with files.writing(self.path):
            issued = {each.student.id: each for each in variants if self.workbook(each).exists()}
        if generator.template.questions:
            for variant in issued.values():
                if _fingerprint(path := self.workbook(variant)) != variant.fingerprint:
                    raise OtherSetError(
                        f"{path} exists with other questions or numbers.",
                        f"add {option('force', True)}",
                    )
        elif issued:
            made = generator.compiled.fill_all([generator.fields(v) for v in issued.values()])
            for variant, data in zip(issued.values(), made, strict=True):
                if not _sets_the_same(self.workbook(variant), data, generator.inputs):
                    files.is_written(self.workbook(variant), data, force=False)
        return [each for each in variants if each.student.id not in issued]

    def prepare(self) -> None:
        """Make the folder, and clear what an interrupted run left."""
        with files.writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            for leftover in self.path.glob(files.DRAFTS):
                leftover.unlink(missing_ok=True)

    def set_work_aside(self, variants: Sequence[Variant]) -> list[Path]:
        """Move away each workbook that has changed since it was issued, and say where to."""
        present = filter(Path.is_file, map(self.workbook, variants))
        return [_moved(path, self.aside) for path in present if not is_untouched(_bytes(path))]

    def set_key_aside(self) -> Path:
        return _moved(self.key, self.key.parent)

    def check_moodle_zip(self) -> None:
        if self.moodle_zip.exists():
            with (
                files.reading(self.moodle_zip),
                self.moodle_zip.open("rb") as file,
                suppress(*DAMAGE),
                ZipFile(file) as archive,
            ):
                if archive.comment == _OURS:
                    return
            raise InputError(
                f"{self.moodle_zip} exists and differs. Move it, or add {option('force', True)}."
            )

    def write_moodle_zip(self, variants: Sequence[Variant]) -> None:
        with files.replacing(self.moodle_zip) as draft, ZipFile(draft, "w") as archive:
            archive.comment = _OURS
            for variant in variants:
                entry = ZipInfo(filenames.moodle_path(variant.student))
                archive.writestr(entry, self.workbook(variant).read_bytes())


class OneFileFolder(Folder):
    """Everyone's workbook is the same one, which is named after the folder."""

    def workbook(self, variant: Variant) -> Path:
        return self.path / f"{self.path.resolve().name}.xlsx"


def _bytes(path: Path) -> bytes:
    """The file's content, or nothing if it is too large to be one of ours."""
    with files.reading(path):
        return path.read_bytes() if path.stat().st_size <= entries.MAX_BYTES else b""


def _sets_the_same(path: Path, ours: bytes, inputs: Collection[str]) -> bool:
    """Whether a lesson has our title, sheets and inputs, however its release laid them out."""
    if (found := _bytes(path) if path.is_file() else b"") == ours:
        return True
    with suppress(InputError, SyntaxError, *DAMAGE), workbook(found, MAX_UNPACKED):
        return outline(found, inputs) == outline(ours, inputs)
    return False


def _fingerprint(path: Path) -> str:
    data = _bytes(path)
    with suppress(InputError):
        return entries.read(data).fingerprint
    return ""


def _moved(path: Path, folder: Path) -> Path:
    """Move a file to a name in `folder` that is free."""
    names = files.numbered(folder, path.stem, path.suffix)
    with files.writing(folder):
        folder.mkdir(exist_ok=True)
        return path.rename(next(name for name in names if not name.exists()))
