"""What a set keeps from one run to the next: its seed, its students, and what they were told."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from xlbayes.classroom.key import Key, read_key
from xlbayes.classroom.register import PARTICIPANT, Evidence, Register, as_listed
from xlbayes.codes import unused
from xlbayes.errors import InputError, OtherSetError, count, fold, listing, option
from xlbayes.generator.student import Student
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator, Variant, VariantRequest
from xlbayes.questions import Question

#: Seeds that the manual's examples have printed, from which anyone could work out the answers.
PUBLISHED_SEEDS = [
    "replace this with any text that your students do not know",
    "any text the students don't know",
]


class EarlierSet:
    """What the key beside a folder says was handed out. There may be no key yet."""

    def __init__(self, path: Path, *, force: bool) -> None:
        self._path, self._force = path, force
        self.notes: list[str] = []
        #: Whether the key holds something that its successor will not.
        self.is_superseded = False
        self.key = self._read() if path.exists() else None
        self._issued = {v.student.id: v for v in self.key.variants} if self.key else {}
        self.register = self.key.register if self.key else Register([])

    def check_kind(self, one_file: bool) -> None:
        """The two kinds of set draw different numbers."""
        if self.key and self.key.one_file != one_file:
            made, mend = ("without", "leave that out") if one_file else ("with", "add that")
            raise OtherSetError(
                f"{self._path} is the key of a set made {made} {option('one_file', True)}.", mend
            )

    def continued(self, template: Template) -> Template:
        """A set of an earlier release keeps its rules, until `force` gives it other questions."""
        if not (self.key and self.key.template.is_of_older_set):
            return template
        old, new = ({each.text for each in t.questions} for t in (self.key.template, template))
        return template if self._force and old.isdisjoint(new) else template.of_older_set()

    def kept_seed(self, template: Template, new: str = "") -> str:
        """The secret seed that the key is to keep; "" where the template's own is used."""
        if fold(template.seed) not in ("", *PUBLISHED_SEEDS):
            return ""
        if not (self.key and (self.key.seed or template.seed)):
            return new or secrets.token_hex(16)
        if not self.key.seed:
            self.notes.append(
                "This set keeps its numbers, but they come from a published seed. "
                "For secret ones, make it again in another folder."
            )
        return self.key.seed

    def as_told(self, question: Question) -> Question:
        """The question with the tolerance that its students were told."""
        issued = self.key.questions if self.key and not self._force else []
        old = next((each for each in issued if each.id == question.id), None)
        if old is None or (kept := question.as_issued(old)) == question:
            return question
        self.notes.append(
            f"{question.id} keeps the tolerance {old.hint} that was handed out. "
            f"To change it, add {option('force', True)}."
        )
        return kept

    def as_issued(self, requests: Sequence[VariantRequest]) -> list[VariantRequest]:
        """The requests, where students already in the key keep the id that they have there."""
        students = self.register.students
        matches = self.register.identify([each.student for each in requests])
        listed = {match.student for match in matches}
        unlisted = {_known_by(each): each for at, each in enumerate(students) if at not in listed}
        # Without names, Moodle's numbers tell students apart if some of them are the key's.
        by_numbers = any(match.evidence is Evidence.NUMBER for match in matches)
        taken: dict[str, int | None] = {fold(each.id): at for at, each in enumerate(students)}
        has_groups = any(each.student.group for each in requests)
        found = []
        for request, match in zip(requests, matches, strict=True):
            row, at = request.student, match.student
            if at is None and not self._force:
                known = _known_by(row)
                alike = [
                    each for kinds, each in unlisted.items() if not (kinds & known or by_numbers)
                ]
                _check_is_new(request, [students[each] for each in match.students], alike)
            elif at is None and (same := taken.get(fold(row.id))) not in listed:
                at = same
            if at is None:
                student = replace(row, id=unused(row.id, taken))
                taken[fold(student.id)] = None
            else:
                student = as_listed(students[at], row, has_groups=has_groups)
                listed.add(at)
            found.append(request._replace(student=student))
        return found

    def no_longer_listed(self, generator: Generator, variants: Sequence[Variant]) -> list[Variant]:
        """The students who stay in the key though the list has dropped them.

        Without `force`, the set is refused if any student's numbers would change.
        """
        listed = {variant.student.id: variant for variant in variants}
        dropped, changed = [], []
        for student, old in self._issued.items():
            new = listed.get(student) or _made_again(generator, old)
            if not new or new.fingerprint != old.fingerprint:
                changed.append(old.student.id)
            elif student not in listed:
                dropped.append(new)
        if changed and not self._force:
            raise OtherSetError(
                f"{self._path} gives {count(len(changed), 'student')} ({changed[0]} first) other "
                "questions or numbers.",
                f"add {option('force', True)}",
            )
        self.is_superseded |= bool(changed)
        if dropped:
            self.notes.append(f"The key keeps {count(len(dropped), 'student')} no longer listed.")
        return dropped

    def _read(self) -> Key | None:
        try:
            key = read_key(self._path)
        except InputError as error:
            if not self._force:
                raise InputError(f"{error} Add {option('force', True)} to replace it.") from None
            self.is_superseded = True
            return None
        if key.edited and not self._force:
            raise InputError(
                f"{self._path} has been edited by hand. "
                f"Add {option('force', True)} to replace those edits."
            )
        self.is_superseded = key.edited
        return key


def _known_by(student: Student) -> frozenset[str]:
    """The kinds of identifier that the student has, of which a name is one."""
    kinds = {kind for kind, _ in student.identifiers} - {PARTICIPANT}
    return frozenset(kinds | {"name"} if student.name else kinds)


def _check_is_new(request: VariantRequest, fitting: list[Student], alike: list[Student]) -> None:
    """`fitting` are students whom the row partly fits; nothing tells it from those in `alike`."""
    if others := sorted(fitting or alike, key=lambda each: each.id):
        who = listing((f"{s.id} ({s.name})" if s.name else s.id for s in others), 3)
        why = "it fits them only in part" if fitting else "it has no column that the first list had"
        raise InputError(
            f"{request.where} may be a new student, or {who} of this set: {why}. Give a list that "
            "has their earlier id or email too. If it is a new student, add "
            f"{option('force', True)}."
        )


def _made_again(generator: Generator, old: Variant) -> Variant | None:
    """With any corrected answers; None if the student's numbers no longer fit the template."""
    known = {name: value for name, value in old.values.items() if name in generator.checks}
    with suppress(InputError):
        return generator.variants([VariantRequest(old.student, known, "")])[0]
    return None
