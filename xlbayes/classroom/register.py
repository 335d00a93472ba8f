"""Which student of a class is meant by a list's row, a sender or a typed id."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

from xlbayes.errors import fold
from xlbayes.generator.student import Identifier, Student

#: The kind of identifier that Moodle numbers afresh in each assignment. Every other kind lasts.
PARTICIPANT = "participant"
#: The kind of identifier that is never given to a second person.
EMAIL = "email"
_SHORT_NUMBER = re.compile(r"\d{1,4}")  # which two unrelated numberings share by chance


class Evidence(IntEnum):
    """What shows who someone is, from the weakest to the strongest."""

    CONFLICTING = 0  # one thing fits a student, and another does not
    SIMILAR_NAME = 1
    NAME = 2
    EARLIER_NUMBER = 3
    NUMBER = 4
    IDENTIFIER = 5
    EMAIL = 6


class Match(NamedTuple):
    """The students whom someone may be, by their positions in the class. None fits a stranger."""

    students: frozenset[int] = frozenset()
    evidence: Evidence = Evidence.CONFLICTING
    is_contested: bool = False  # another row of the same list fits as well

    @property
    def student(self) -> int | None:
        """Who it is, if that is sure."""
        is_sure = len(self.students) == 1 and self.evidence >= Evidence.NAME
        return min(self.students) if is_sure and not self.is_contested else None


class Register:
    """The students of a class, found by any of their identifiers or by name."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self._by_identifier = defaultdict[Identifier, set[int]](set)
        self._by_value = defaultdict[str, set[int]](set)
        self._by_id = {fold(student.id): at for at, student in enumerate(students)}
        for at, student in enumerate(students):
            for each in student.identifiers:
                self._by_identifier[each].add(at)
            for value in (student.id, *(each.value for each in _lasting(student))):
                self._by_value[_bare(value)].add(at)

    def with_id(self, text: str) -> int | None:
        """The student who has this id, or else the only one with such an identifier."""
        found = self._by_value.get(_bare(text), ())
        return self._by_id.get(fold(text), min(found) if len(found) == 1 else None)

    def identify(self, people: Sequence[Student]) -> list[Match]:
        """Who each of the people in one list or one download is. No student is two of them."""
        # Moodle's numbers count alone only in the assignment that the class was first listed in.
        agreements = {
            _first_number(self.students[at]) == each.newest(PARTICIPANT)
            for each in people
            if each.newest(PARTICIPANT)
            and (at := self._match(each, numbers_hold=False).student) is not None
        }
        numbers_hold = agreements == {True}
        matches = [self._match(each, numbers_hold) for each in people]

        claims = defaultdict[int, list[Evidence]](list)
        for match in matches:
            if match.student is not None:
                claims[match.student].append(match.evidence)
        best = {student: max(evidence) for student, evidence in claims.items()}
        for at, (students, evidence, _) in enumerate(matches):
            left = frozenset(each for each in students if best.get(each, 0) <= evidence)
            is_contested = len(students) > 1 or any(claims[s].count(evidence) > 1 for s in left)
            matches[at] = Match(left, evidence, is_contested)
        return matches

    def _match(self, person: Student, numbers_hold: bool) -> Match:
        named = self._by_name.get(name_key(person.name), set()) if person.name else set()
        by_email = self._by_identifier.get(Identifier(EMAIL, person.newest(EMAIL)))
        if known := by_email or self._identified(person):
            if named and not known & named:
                return Match(frozenset(known | named))
            fitting = {
                at for at in known & named or known if by_email or not self._is_another(person, at)
            }
            evidence = Evidence.EMAIL if by_email else Evidence.IDENTIFIER
            return Match(frozenset(fitting), evidence) if fitting else Match(frozenset(known))
        numbered = self._numbered(person)
        if named:
            numbered = numbered & named
        elif not numbers_hold:
            numbered = {at for at in numbered if not (person.name and self.students[at].name)}
        if numbered:
            number = person.newest(PARTICIPANT)
            newest = {at for at in numbered if self.students[at].newest(PARTICIPANT) == number}
            evidence = Evidence.NUMBER if newest else Evidence.EARLIER_NUMBER
            return Match(frozenset(newest or numbered), evidence)
        similar = named or self._similar(person.name)
        if fitting := {at for at in similar if not self._differs(person, at)}:
            return Match(frozenset(fitting), Evidence.NAME if named else Evidence.SIMILAR_NAME)
        return Match(frozenset(named))

    def _identified(self, person: Student) -> set[int]:
        """By an identifier of the same kind, or failing that by one under another header."""
        own = _lasting(person)
        if same_kind := {at for each in own for at in self._by_identifier.get(each, ())}:
            return same_kind
        return {
            at
            for _, value in own
            for at in self._by_value.get(_bare(value), ())
            if not self._differs(person, at)
            and (not _SHORT_NUMBER.fullmatch(value) or self._names_fit(person, at))
        }

    def _numbered(self, person: Student) -> set[int]:
        return self._by_identifier.get(Identifier(PARTICIPANT, person.newest(PARTICIPANT)), set())

    def _differs(self, person: Student, student: int) -> bool:
        """Whether the student has another identifier of a kind that this person has."""
        theirs = {(kind, _bare(value)) for kind, value in _lasting(self.students[student])}
        kinds = {kind for kind, _ in theirs}
        return any(k in kinds and (k, _bare(value)) not in theirs for k, value in _lasting(person))

    def _is_another(self, person: Student, student: int) -> bool:
        """Whether both the name and an identifier differ. Either alone may have changed."""
        name = name_key(self.students[student].name)
        is_renamed = name and person.name and name != name_key(person.name)
        return bool(is_renamed) and self._differs(person, student)

    def _names_fit(self, person: Student, student: int) -> bool:
        """Whether their names share a word, or one of the names is unknown."""
        words, letters = _words(self.students[student].name), name_key(person.name)
        is_shared = (w in letters if len(w) > 1 else w in _words(person.name) for w in words)
        return not (words and letters) or any(is_shared)

    def _similar(self, name: str) -> set[int]:
        """Those with this name, but for a middle name more or less."""
        words = set(_words(name))
        return {
            at
            for pair in _pairs(name)
            for at in self._by_pair.get(pair, ())
            if words <= (theirs := set(_words(self.students[at].name))) or theirs <= words
        }

    @cached_property
    def _by_name(self) -> dict[str, set[int]]:
        found = defaultdict[str, set[int]](set)
        for at, student in enumerate(self.students):
            for spelling in name_spellings(student.name):
                found[spelling].add(at)
        return found

    @cached_property
    def _by_pair(self) -> dict[tuple[str, str], set[int]]:
        found = defaultdict[tuple[str, str], set[int]](set)
        for at, student in enumerate(self.students):
            for pair in _pairs(student.name):
                found[pair].add(at)
        return found


def as_listed(student: Student, row: Student, *, has_groups: bool) -> Student:
    """With what a later list says of them. In a list with groups, an empty cell means none."""
    return replace(student.updated(row), group=row.group if has_groups else student.group)


def name_key(name: str) -> str:
    """A name without the accents, spaces and signs that a platform may drop from a file's name."""
    return "".join(_words(name))


def name_spellings(name: str) -> set[str]:
    """The keys of a name, whose family name may come first or last."""
    words = _words(name)
    return {"".join(words[first:] + words[:first]) for first in range(len(words))}


def _first_number(student: Student) -> str:
    return next((value for kind, value in student.identifiers if kind == PARTICIPANT), "")


def _lasting(student: Student) -> list[Identifier]:
    return [each for each in student.identifiers if each.kind != PARTICIPANT]


def _bare(value: str) -> str:
    """Without what spreadsheets and platforms add or lose: #007, 7 and 7.0 are the same."""
    value = fold(value).removeprefix("#")
    number = value.removesuffix(".0")
    return (number.lstrip("0") or "0") if number.isdigit() else value


def _pairs(name: str) -> list[tuple[str, str]]:
    return list(combinations(sorted(_words(name)[:8]), 2))


@lru_cache(16_384)
def _words(name: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", fold(name))
    return tuple(
        re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    )
