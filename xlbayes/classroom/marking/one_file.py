"""Whether a copy of a class's one file shows the numbers that the key has for its id."""

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.generator.one_file.shown import expected
from xlbayes.generator.one_file.text import reads_as


class OneFileCheck:
    """What each student of a key should have been shown."""

    def __init__(self, key: Key) -> None:
        self._fingerprint = key.variants[0].fingerprint
        self._texts = {
            variant.student.id: texts
            for group, scope, worked in key.worked(key.variants)
            for variant, texts in zip(group, expected(key.assignment, scope, worked), strict=True)
        }

    def fault(self, entries: Entries, student: str | None) -> str:
        """Why it cannot be marked as the work of `student`, whose id it has; "" if it can."""
        if entries.fingerprint != self._fingerprint:
            return "it is from another set, or an earlier version of this one"
        if not entries.id:
            return "no student ID is typed in it"
        if student is None:
            return f"its student ID, {entries.id!r}, is not on the class list"
        for wanted in self._texts[student]:
            if wanted not in entries.texts and not any(reads_as(t, wanted) for t in entries.texts):
                return (
                    f"it does not show the numbers of {student}: a formula was typed over, "
                    "or it was saved without recalculating"
                )
        return ""
