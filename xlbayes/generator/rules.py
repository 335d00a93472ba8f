"""The rules of a course, as a template says them. `classroom.marking.rules` applies them."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from xlbayes.catalog import Domain
from xlbayes.errors import InputError, brief, place
from xlbayes.settings import number, within

_Amount = Annotated[float | str, Meta(description='points, or a share such as "10%"')]


class Rules(Struct, kw_only=True):
    """An empty setting is no rule."""

    late: _Amount = ""  # for each day begun
    due: Any = ""
    missing: _Amount = ""
    bare_percent: bool = False

    def daily_penalty(self, worth: float) -> float | None:
        """The points that each late day costs, in an assignment that is worth so many."""
        return _points("late", self.late, worth) or None

    def missing_total(self, worth: float) -> float | None:
        """The total of a student who handed in nothing."""
        return _points("missing", self.missing, worth)

    @property
    def deadline(self) -> datetime | None:
        """By the clock of the platform's download, which names no time zone."""
        if self.due == "":
            return None
        with suppress(ValueError):
            due = datetime.fromisoformat(written := str(self.due).strip())
            if ":" in written and not due.tzinfo:
                return due
        raise InputError(
            f"due is {brief(str(self.due))}, but must be a date and a time with no time zone, "
            "such as 2027-03-01T17:00:00."
        )

    def check(self, worth: float) -> None:
        """Refuse settings that have the right types but no meaning."""
        with within("rules"), place("rules"):
            self.daily_penalty(worth)
            self.missing_total(worth)
            with within("due"):
                if due := self.deadline:
                    self.due = due.isoformat()
                if due and self.late == "":
                    raise InputError('due does nothing without late. Add one, as in late = "10%".')


def _points(name: str, amount: float | str, worth: float) -> float | None:
    if amount == "":
        return None
    with within(name):
        if str(amount).strip().endswith("%"):
            return round(number(name, amount, Domain(0, 1)) * worth, 10)
        return number(name, amount, Domain(0, worth))
