"""A student: one person, who has several identifiers."""

from dataclasses import dataclass, replace
from typing import NamedTuple


class Identifier(NamedTuple):
    """What one column of a class list calls a student, such as their email address."""

    kind: str
    value: str


@dataclass(frozen=True, slots=True)
class Student:
    """A member of a class, or as much of one as a list's row or a file's name tells."""

    #: The id under which the workbook was issued. The numbers follow from it, so it never changes.
    id: str
    name: str = ""
    identifiers: tuple[Identifier, ...] = ()  # the newest last
    group: str = ""

    def newest(self, kind: str) -> str:
        """The latest identifier of a kind; "" if there is none."""
        return next((each.value for each in reversed(self.identifiers) if each.kind == kind), "")

    def updated(self, seen: "Student") -> "Student":
        """With all that a later list says of the same person."""
        earlier = [each for each in self.identifiers if each not in seen.identifiers]
        return replace(
            self,
            name=seen.name or self.name,
            identifiers=(*earlier, *seen.identifiers),
            group=seen.group or self.group,
        )
