"""What a set keeps from one run to the next: its seed, its students, and what they were told."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from xlbayes.classroom.key import Key, read_key
from xlbayes.errors import InputError, count, fold, option
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator, Request, Student, Variant
from xlbayes.questions import NumberQuestion, Question

#: Those that the examples have printed, from which anyone could work out the answers.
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
        self._issued = {fold(v.student.id): v for v in self.key.variants} if self.key else {}

    def check_kind(self, one_file: bool) -> None:
        """The two kinds of set draw different numbers."""
        if self.key and self.key.one_file != one_file:
            made, mend = ("without", "leave that out") if one_file else ("with", "add that")
            raise InputError(
                f"{self._path} is the key of a set made {made} {option('one_file', True)}. "
                f"Choose another folder, or {mend}."
            )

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
        """Format 1 took no tolerance as ± 0.005 and "2%" as ± 0.02, and students were told so."""
        issued = self.key.questions if self.key and not self._force else []
        old = next((each for each in issued if each.id == question.id), None)
        if not (isinstance(old, NumberQuestion) and isinstance(question, NumberQuestion)):
            return question
        if old.within == question.within or old.within != replace(question.within, kind="absolute"):
            return question
        self.notes.append(
            f"{question.id} keeps the tolerance {old.hint} that was handed out. "
            f"To change it, add {option('force', True)}."
        )
        return structs.replace(question, tolerance=old.tolerance)

    def as_issued(self, student: Student) -> Student:
        """Format 1 kept the sign that Brightspace puts before an id."""
        signed = f"#{student.id}"
        return replace(student, id=signed) if fold(signed) in self._issued else student

    def no_longer_listed(self, generator: Generator, variants: Sequence[Variant]) -> list[Variant]:
        """Those who stay in the key. Anyone whose numbers would change needs `force`."""
        listed = {fold(variant.student.id): variant for variant in variants}
        dropped, changed = [], []
        for student, old in self._issued.items():
            new = listed.get(student) or _made_again(generator, old)
            if not new or new.fingerprint != old.fingerprint:
                changed.append(old.student.id)
            elif student not in listed:
                dropped.append(new)
        if changed and not self._force:
            raise InputError(
                f"{self._path} gives {count(len(changed), 'student')} ({changed[0]} first) other "
                f"questions or numbers. Choose another folder, or add {option('force', True)}."
            )
        self.is_superseded |= bool(changed)
        added = {student.lstrip("0") for student in listed.keys() - self._issued.keys()}
        for variant in dropped.copy():
            if fold(variant.student.id).lstrip("0") not in added:
                continue
            if self.key and self.key.one_file:  # where it is the same student
                dropped.remove(variant)
            elif not self._force:
                raise InputError(
                    f"The id {variant.student.id} now has other leading zeros, as happens when a "
                    f"spreadsheet saves a CSV file. Restore them, or add {option('force', True)}."
                )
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


def _made_again(generator: Generator, old: Variant) -> Variant | None:
    """With any corrected answers; None if the student's numbers no longer fit the template."""
    known = {name: value for name, value in old.values.items() if name in generator.checks}
    with suppress(InputError):
        return generator.variants([Request(old.student, known, "")])[0]
    return None
