"""When a file was handed in, as far as anything tells."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from xlbayes.tables import archive
from xlbayes.workbook.zipping import EPOCH

_SAVED = re.compile(rb"<(?:dcterms:modified|dc:date)\b[^>]*>([^<]+)<")
#: For each of the `Times`, the seconds within which two count as the same. Files that are
#: downloaded or unpacked together get times that differ a little, in any order.
_MARGINS = (0, 0, 60)
_ZONE_STEP, _SLACK = 15 * 60, 120  # seconds


class Times(NamedTuple):
    """The evidence, the best first. A later file has the higher number."""

    platform: float | None = None
    saved: float | None = None
    file: float | None = None


def saved_time(data: bytes) -> float | None:
    """When an xlsx or ods workbook says that it was saved; None if not since it was issued."""
    with suppress(*archive.DAMAGE), ZipFile(BytesIO(data)) as parts:
        name = "meta.xml" if "meta.xml" in parts.namelist() else "docProps/core.xml"
        if found := _SAVED.search(archive.part(parts, name)):
            time = datetime.fromisoformat(found[1].decode())
            if time.year > EPOCH.year:
                return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return None


def last(files: list[Times]) -> list[int]:
    """The positions of the files that nothing shows to be earlier than another."""
    left = list(range(len(files)))
    for clock, margin in enumerate(_MARGINS):
        times = {at: time for at in left if (time := files[at][clock]) is not None}
        if len(times) == len(left):
            left = [at for at in left if times[at] >= max(times.values()) - margin]
    return left


def after_their_list(gaps: Mapping[int, float]) -> set[int]:
    """Those whose file is later than a list knows, given the seconds from its time to the file's.

    A list and a download may have different time zones. The gap that most students share is that
    difference, and without such a gap the files' times are not those of handing in.
    """
    zones = ((round(gap / _ZONE_STEP) * _ZONE_STEP, gap) for gap in gaps.values())
    shared = Counter(zone for zone, gap in zones if abs(gap - zone) <= _SLACK)
    usual = next((zone for zone, n in shared.items() if 2 * n > len(gaps)), None)
    return {at for at, gap in gaps.items() if usual is not None and gap > usual + _SLACK}
