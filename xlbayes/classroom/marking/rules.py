"""The rules for late and missing work. Where the evidence is unclear, the teacher is asked."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.results import StudentResult, Work
from xlbayes.classroom.platforms.platform import ListedStatus, Span
from xlbayes.errors import count
from xlbayes.formula.sheet import shown

_DAY = timedelta(days=1)


class Lateness(NamedTuple):
    """The days begun, where the evidence settles them."""

    days: int | None
    said: str  # the evidence, for the teacher
    at_least: int = 0


def lateness(result: StudentResult, due: datetime | None) -> Lateness:
    """How late the marked file is. Of several copies of it, the earliest counts."""
    assert result.marked
    marked = result.marked.entries
    sent = [each.work for each in result.options] or result.work
    copies = [
        each for each in sent if each.entries.includes(marked) and marked.includes(each.entries)
    ]
    if any(each.sender for each in sent) and not any(each.sender for each in copies):
        return Lateness(None, "the file that is marked is not from the platform's download")
    if by_lists := {_of_list(each, due) for each in result.listed}:
        if len({each.days for each in by_lists}) > 1:
            said = " and ".join(sorted(repr(each.said) for each in by_lists))
            return Lateness(None, f"the platform's lists differ, with {said}")
        return min(by_lists)
    found = [_of_file(each, due) for each in copies]
    # A copy of unknown lateness may be the earliest, unless another was on time.
    return min(found, key=lambda each: (each.days != 0, each.days is not None, each.days or 0))


def _of_list(listed: ListedStatus, due: datetime | None) -> Lateness:
    said = " - ".join(listed.notes) or "on time"
    if listed.late is None:
        return Lateness(None, f"the list's status cannot be read: {listed.status}")
    lateness = _of_span(listed.late, said)
    is_after_due = due and listed.time and listed.time > due and not listed.has_extension
    if lateness.days == 0 and is_after_due:
        return Lateness(None, f"the list has it on time at {listed.time}, which is after due")
    return lateness


def _of_file(work: Work, due: datetime | None) -> Lateness:
    sender = work.sender
    if sender and work.has_known_sender and sender.is_late is not None:
        said = f"{sender.platform.name} says that it was late, but not by how much"
        return Lateness(None, said, 1) if sender.is_late else Lateness(0, "on time")
    if not (sender and sender.time):
        advice = sender.platform.lateness_advice if sender else ""
        return Lateness(None, f"nothing says when it was handed in{advice}")
    said = f"handed in {sender.time:%Y-%m-%d %H:%M}"
    if due is None:
        return Lateness(None, f"{said}, but the rules give no due")
    late = sender.time - due
    return _of_span(Span(late, late + sender.platform.cut_from_times), said)


def _of_span(late: Span, said: str) -> Lateness:
    least, most = (max(0, math.ceil(each / _DAY)) for each in late)
    if least == most:
        return Lateness(least, said, least)
    return Lateness(
        None, f"{said}, which is cut short, so {least} or {most} days were begun", least
    )


def penalty(key: Key, days: float) -> float:
    """The points that so many late days cost."""
    return min(key.worth, round(days * (key.daily_penalty or 0), 10))


def told(key: Key, result: StudentResult) -> list[tuple[str, str]]:
    """A label and a line of feedback for each rule that touched the student's total."""
    if result.is_by_missing_rule:
        total = shown(result.whole_total)
        return [("Missing work", f"Nothing was handed in, for which the total is {total}.")]
    if result.days_late:
        cost = f"Each day begun costs {shown(key.daily_penalty or 0)}"
        days = count(result.days_late, "day")
        others = " Your teacher has excused the other days." if result.is_excused else ""
        return [("Late penalty", f"{shown(-result.penalty)} for {days}. {cost}.{others}")]
    return [("Late penalty", "None: your teacher has waived it.")] if result.is_excused else []
