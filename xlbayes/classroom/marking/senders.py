"""Who handed in each file, going by the names in a platform's download."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from xlbayes.classroom import platforms
from xlbayes.classroom.platforms.platform import Platform, Sender
from xlbayes.classroom.register import Evidence, Register, name_key, name_spellings
from xlbayes.generator.student import Student


class Origin(NamedTuple):
    """A file's sender, and the students who that is or may be."""

    sender: Sender | None = None
    students: frozenset[int] = frozenset()
    is_group: bool = False
    #: Whether the sender is none of the class, in a download whose other senders mostly are.
    is_stranger: bool = False


def origins(paths: Sequence[str], register: Register, set_name: str) -> list[Origin]:
    """The origin of each file. A set's own name, such as PS_3_2026_autumn, names no sender."""
    named_like_set = [sender.person for sender in platforms.senders(f"{set_name}_")]
    readings = [[s for s in platforms.senders(p) if s.person not in named_like_set] for p in paths]
    downloads = defaultdict[tuple[Platform, str], dict[Student, None]](dict)
    for path, senders in zip(paths, readings, strict=True):
        for sender in senders:
            downloads[_download(path, sender)][sender.person] = None
    fitting = {
        (download, person): match.students
        for download, people in downloads.items()
        for person, match in zip(people, register.identify(list(people)), strict=True)
        if match.evidence > Evidence.CONFLICTING
    }
    groups = defaultdict[str, set[int]](set)
    for at, student in enumerate(register.students):
        for spelling in name_spellings(student.group):
            groups[spelling].add(at)

    def origin(path: str, sender: Sender) -> Origin:
        person = sender.person
        students = fitting.get((_download(path, sender), person), frozenset())
        members = groups.get(name_key(person.name or person.newest(sender.platform.account)))
        if members and (person.name or not students):
            return Origin(sender, frozenset(members), is_group=True)
        return Origin(sender, students)

    found = [
        max((origin(path, s) for s in senders), key=lambda o: bool(o.students), default=Origin())
        for path, senders in zip(paths, readings, strict=True)
    ]
    known = Counter[Platform]()
    for each in found:
        if each.sender:
            known[each.sender.platform] += 1 if each.students else -1
    return [
        each._replace(is_stranger=known[each.sender.platform] > 0)
        if each.sender and not each.students
        else each
        for each in found
    ]


def _download(path: str, sender: Sender) -> tuple[Platform, str]:
    """The zip or folder that the platform made. Moodle numbers the students afresh in each."""
    return sender.platform, path.partition(sender.place)[0]
