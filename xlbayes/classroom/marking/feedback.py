"""A feedback workbook for each student, and the zip in which their platform takes them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from xlbayes import files
from xlbayes.classroom import filenames, platforms
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking import feedback_sheet, replacing
from xlbayes.classroom.marking.entries import MAX_BYTES
from xlbayes.classroom.marking.latest import last
from xlbayes.classroom.marking.results import StudentResult, some_ids
from xlbayes.classroom.platforms.platform import Platform, Sender
from xlbayes.errors import InputError, count, fold
from xlbayes.files import zips
from xlbayes.generator.student import Student
from xlbayes.generator.variants import Variant
from xlbayes.progress import Progress, unwatched
from xlbayes.tables.archive import DAMAGE
from xlbayes.workbook.zipping import is_untouched

_ENDING = "-feedback.xlsx"


def write_feedback(
    key: Key,
    results: Sequence[StudentResult],
    folder: Path,
    inputs: Mapping[Path, str] = {},
    *,
    force: bool = False,
    progress: Progress = unwatched,
) -> list[str]:
    """Write `<id>-feedback.xlsx` for each student who has a total. Returns notes for the teacher.

    Earlier feedback that nobody has changed is brought up to date. Any other file in the way is
    refused before anything is written, unless `force` is given.
    """
    whole = files.folder_for("the feedback", folder)
    bundle = zip_beside(whole)
    marked = [result for result in results if result.total is not None]
    paths = [folder / _name(result) for result in marked]
    replacing.protect(inputs, paths)
    platform, places = _places(marked, results)
    # A group's folder gets one file, under the group's name.
    readers = {at: _as_addressed(marked[at]) for at in places if _is_of_group(marked[at])}
    # Those files are made after the students' own, so each member's position leads to a later one.
    shared = dict(zip(readers, range(len(marked), len(marked) + len(readers)), strict=True))
    made: dict[int, bytes] = {}
    workbooks = _workbooks(key, results)
    for at, data in feedback_sheet.workbooks(key, [*marked, *readers.values()]):
        if at < len(marked):
            path = paths[at]
            files.is_written(path, data, force=force or _is_ours(path, workbooks[path.name]))
        made[at] = data
        progress(len(made), len(marked) + len(readers))
    zipped = _zipped(
        {p: _packed(p, paths[at].name, made[shared.get(at, at)]) for at, p in places.items()}
    )
    if places:
        files.protect({} if _is_our_zip(bundle) else inputs, [bundle])
        files.is_written(bundle, zipped, force=force or _is_our_zip(bundle))

    with files.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    for at, path in enumerate(paths):
        files.write(path, made[at], force=True)
    notes = [f"Wrote feedback for {count(len(marked), 'student')} in {folder}"]
    notes += _withdraw([result for result in results if result.total is None], folder, workbooks)
    if places:
        files.write(bundle, zipped, force=True)
        notes.append(f"Upload {bundle} to {platform.name}: {platform.feedback_upload}.")
        if others := [result for at, result in enumerate(marked) if at not in places]:
            notes.append(
                f"Return {count(len(others), 'file')} by hand, for which the download gives no "
                f"place in that zip: {some_ids(others, 10)}"
            )
        return notes
    if _is_our_zip(bundle):
        with files.writing(bundle):
            bundle.unlink()
    if platform.name and not platform.feedback_upload:
        notes.append(f"{platform.name} takes no zip of feedback. Attach each student's file there.")
    elif marked and (platform.name or key.platform):
        notes.append(
            "There is no zip to upload: that needs workbooks under the names that "
            f"{platform.name or key.platform} gave them in its download."
        )
    return notes


def workbooks_in(folder: Path) -> list[Path]:
    """The feedback that a folder holds."""
    return sorted(folder.glob(f"*{_ENDING}"))


def zip_beside(folder: Path) -> Path:
    """Where the platform's zip of that feedback goes."""
    return Path(f"{folder}.zip")


def _name(result: StudentResult) -> str:
    return filenames.stem(result.student) + _ENDING


def _is_ours(path: Path, workbooks: Sequence[Variant]) -> bool:
    """Whether it is feedback on one of these workbooks, just as it was written."""
    with suppress(InputError, KeyError, *DAMAGE):
        if is_untouched(data := files.read(path, MAX_BYTES)):
            with ZipFile(BytesIO(data)) as parts, parts.open("xl/worksheets/sheet1.xml") as sheet:
                xml = sheet.read(MAX_BYTES)
            return any(feedback_sheet.reference(each).encode() in xml for each in workbooks)
    return False


def _workbooks(key: Key, results: Sequence[StudentResult]) -> dict[str, list[Variant]]:
    """For each feedback file, the workbooks that it may be about. A group may use any member's."""
    issued = {each.student.id: each for each in key.variants}
    teams, found = defaultdict[str | Student, list[Variant]](list), {}
    for result in results:
        student = result.student
        found[_name(result)] = team = teams[fold(student.group) or student]
        team.append(issued[student.id])
    return found


def _withdraw(
    unmarked: Sequence[StudentResult], folder: Path, workbooks: Mapping[str, Sequence[Variant]]
) -> list[str]:
    """Remove the feedback of students who no longer have a total. Returns notes."""
    notes = []
    if unmarked:
        ids = some_ids(unmarked, 10)
        notes.append(f"No feedback for {count(len(unmarked), 'student')} without a total: {ids}")
    for result in unmarked:
        path = folder / _name(result)
        with files.writing(path):
            if _is_ours(path, workbooks[path.name]):
                path.unlink()
            elif path.exists():
                notes.append(f"Kept {path}, which was changed and may be out of date.")
    return notes


def _places(
    marked: Sequence[StudentResult], everyone: Sequence[StudentResult]
) -> tuple[Platform, dict[int, str]]:
    """The platform that most work came from, and where each result's file goes in its zip.

    A file goes where the marked work came from, unless another student would read it there.
    """
    senders = {at: sender for at, result in enumerate(marked) if (sender := _sender(result))}
    usual = Counter(sender.platform for sender in senders.values()).most_common(1)
    platform = usual[0][0] if usual else platforms.PLAIN
    contents = defaultdict[Student, set[object]](set)
    for result in everyone:
        if sender := _sender(result):
            own = (
                result.total,
                result.comment,
                result.days_late,
                result.is_excused,
                repr(result.marks),
            )
            contents[sender.person].add(own if _is_of_group(result) else result.student)
    places = {
        at: platform.feedback_path(sender, _name(_as_addressed(marked[at])))
        for at, sender in senders.items()
        if sender.platform is platform and len(contents[sender.person]) == 1
    }
    return platform, {at: place for at, place in places.items() if place}


def _sender(result: StudentResult) -> Sender | None:
    """The sender of the marked work, the last time that it was sent."""
    marked = result.marked.entries.typed if result.marked else None
    sent = [each for each in result.work if each.sender and marked in (None, each.entries.typed)]
    if len({each.sender.person for each in sent if each.sender}) != 1:
        return None
    return sent[last([each.times for each in sent])[-1]].sender


def _is_of_group(result: StudentResult) -> bool:
    return any(each.is_of_group for each in result.work)


def _as_addressed(result: StudentResult) -> StudentResult:
    """The result under the name of whoever opens its folder: the student, or their group."""
    group = replace(result.variant, student=Student(result.student.group))
    return replace(result, variant=group) if _is_of_group(result) else result


def _packed(place: str, name: str, workbook: bytes) -> bytes:
    """Where the platform keeps the name of a student's zip, the feedback must be a zip too."""
    return _zipped({name: workbook}) if place.lower().endswith(".zip") else workbook


def _zipped(members: dict[str, bytes]) -> bytes:
    with ZipFile(buffer := BytesIO(zips.zipped(members.items())), "a") as archive:
        archive.comment = _seal(archive)
    return buffer.getvalue()


def _seal(archive: ZipFile) -> bytes:
    members = repr([(each.filename, each.CRC) for each in archive.filelist])
    return b"xlbayes feedback " + hashlib.sha256(members.encode()).hexdigest()[:16].encode()


def _is_our_zip(path: Path) -> bool:
    with suppress(OSError, *DAMAGE), ZipFile(path) as archive:
        return archive.comment == _seal(archive)
    return False
