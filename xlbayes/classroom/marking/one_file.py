"""Whether a copy of a class's one file shows the numbers that the key has for its id."""

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.generator.one_file.shown import expected, outdated
from xlbayes.generator.one_file.text import reads_as


class OneFileCheck:
    """What each student of a key should have been shown."""

    def __init__(self, key: Key) -> None:
        self._fingerprint = key.variants[0].fingerprint
        self._texts: dict[str, list[str]] = {}
        self._outdated: set[str] = set()
        for group, scope, worked in key.worked(key.variants):
            ids = (variant.student.id for variant in group)
            self._texts.update(zip(ids, expected(key.assignment, scope, worked), strict=True))
            if key.template.is_of_older_set and not key.edited:
                self._outdated.update(outdated(key.assignment, group, worked))

    def fault(self, entries: Entries, student: str | None) -> str:
        """Why it cannot be marked as the work of `student`, whose id it has; "" if it can."""
        if entries.fingerprint != self._fingerprint:
            return "it is from another set, or an earlier version of this one"
        if not entries.id:
            return "no student ID is typed in it"
        if student is None:
            return f"its student ID, {entries.id!r}, is not on the class list"
        if student in self._outdated:
            return "an earlier release worked its answers out wrongly: make the set again"
        for wanted in self._texts[student]:
            if wanted not in entries.texts and not any(reads_as(t, wanted) for t in entries.texts):
                return (
                    f"it does not show the numbers of {student}: a formula was typed over, "
                    "or it was saved without recalculating"
                )
        return ""
