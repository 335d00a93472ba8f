"""Copies of a class's one file: the numbers that each was given, and whether it shows them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.errors import InputError
from xlbayes.generator.one_file.randomness import is_typable, plain_id
from xlbayes.generator.one_file.shown import expected
from xlbayes.generator.one_file.text import reads_as
from xlbayes.generator.student import Student
from xlbayes.generator.variants import Generator, Variant, VariantRequest


class OneFileCopies:
    """The numbers follow from what was typed, which may be any identifier of the student's."""

    def __init__(self, key: Key, typed: Iterable[str]) -> None:
        self._key, self._fingerprint = key, key.variants[0].fingerprint
        self._variants = {plain_id(each.student.id): each for each in key.variants}
        wanted = {plain_id(each) for each in typed if is_typable(each)}
        for each in wanted - self._variants.keys():
            with suppress(InputError):  # a question has no answer for it
                (variant,) = self._generator.variants([VariantRequest(Student(each), {}, "")])
                self._variants[each] = replace(variant, fingerprint=self._fingerprint)
        used = [variant for each, variant in self._variants.items() if each in wanted]
        self._texts: dict[str, list[str]] = {}
        for group, scope, worked in key.worked(used):
            ids = (plain_id(variant.student.id) for variant in group)
            self._texts.update(zip(ids, expected(key.assignment, scope, worked), strict=True))

    def variant(self, entries: Entries) -> Variant:
        """The numbers of a copy that has no fault."""
        return self._variants[plain_id(entries.id)]

    def fault(self, entries: Entries, *, is_listed: bool = True) -> str:
        """Why it cannot be marked as the work of the student whose id it has; "" if it can."""
        if entries.fingerprint != self._fingerprint:
            return "it is from another set, or an earlier version of this one"
        if not entries.id:
            return "no student ID is typed in it"
        if not is_listed:
            return f"its student ID, {entries.id!r}, is not on the class list"
        texts = self._texts.get(plain_id(entries.id))
        if texts is None or not all(
            each in entries.texts or any(reads_as(text, each) for text in entries.texts)
            for each in texts
        ):
            return (
                f"it does not show the numbers of {entries.id}: a formula was typed over, "
                "or it was saved without recalculating"
            )
        return ""

    @cached_property
    def _generator(self) -> Generator:
        generator = Generator(self._key.template, self._key.randomness)
        generator.go_on_from(self._key.template)
        return generator
