"""The files that were handed in, from files, folders and zips."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZipFile, ZipInfo

from xlbayes import files
from xlbayes.classroom.handed_in import MAX_BYTES, Script, read_script
from xlbayes.errors import InputError
from xlbayes.tables import archive


@dataclass(frozen=True)
class Submission:
    where: str
    script: Script | None
    fault: str = ""  # why there is no script


def collect(sources: Iterable[Path], ignore: Iterable[Path]) -> Iterator[Submission]:
    sources, seen = list(sources), {path.resolve() for path in ignore}
    for source in sources:
        if not source.exists():
            raise InputError(f"There is no file or folder {source}. Check its name.")
    for source in sources:
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            if path.is_file() and path.resolve() not in seen and not _is_litter(path.name):
                seen.add(path.resolve())
                if path.suffix.lower() == ".zip":
                    yield from _unzipped(path)
                else:
                    yield _submission(str(path), partial(files.read, path, MAX_BYTES))


def _is_litter(name: str) -> bool:
    """What systems and office programs leave beside documents."""
    return name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini")


def _unzipped(path: Path) -> Iterator[Submission]:
    try:
        with ZipFile(path) as bundle:
            for entry in bundle.infolist():
                if not (entry.is_dir() or _is_litter(PurePosixPath(entry.filename).name)):
                    yield _submission(f"{path}/{entry.filename}", partial(_member, bundle, entry))
    except archive.DAMAGE:
        yield Submission(str(path), None, "It is not a readable zip file.")


def _member(bundle: ZipFile, entry: ZipInfo) -> bytes:
    if entry.file_size > MAX_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_BYTES // files.MB} MB.")
    try:
        return archive.part(bundle, entry)
    except archive.DAMAGE:
        raise InputError("It is damaged, or has a password.") from None


def _submission(where: str, load: Callable[[], bytes]) -> Submission:
    try:
        return Submission(where, read_script(load()))
    except InputError as error:
        return Submission(where, None, str(error))
