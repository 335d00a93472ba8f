"""Dates as platforms write them."""

import re
from contextlib import suppress
from datetime import datetime

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = re.compile(
    rf"[-,] (?:(\d\d?) )?({'|'.join(_MONTHS)})[a-z]*\.?(?: (\d\d?))?,? (\d{{4}}),? "
    r"(\d\d?)[:_.]?(\d\d)\b ?([ap]m)?"
)


def in_english(text: str) -> datetime | None:
    """From "… - Oct 5, 2026 900 AM" or "Friday, 9 October 2026, 11:40 AM"."""
    if date := _DATE.search(" ".join(text.lower().split())):
        before, month, after, year, hour, minute, half = date.groups()
        hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
        day = int(before or after or 0)
        with suppress(ValueError):
            return datetime(int(year), _MONTHS.index(month) + 1, day, hours, int(minute))
    return None
