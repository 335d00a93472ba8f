"""Each student's random draws. Handed-out work depends on these recipes, so they never change."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from xlbayes.errors import fold


@dataclass(frozen=True)
class Randomness:
    """Random draws that are fixed by a secret seed, the student, and the variable or column."""

    seed: str
    #: Whether formulas in the student's workbook make the draws.
    in_sheet: ClassVar[bool] = False

    def index(self, student: str, name: str, count: int) -> int:
        """Which of `count` values a variable takes."""
        digest = hashlib.sha256(json.dumps([self.seed, fold(student), fold(name)]).encode())
        return int.from_bytes(digest.digest(), "big") % count

    def uniform(
        self, students: Sequence[str], name: str, number: int, rows: int
    ) -> NDArray[np.float64]:
        """The `number`th RAND() of a formula, by student and row: above 0 and below 1."""
        keys = (json.dumps([self.seed, fold(each), fold(name), number]) for each in students)
        stream = b"".join(hashlib.shake_256(key.encode()).digest(8 * rows) for key in keys)
        bits = (np.frombuffer(stream, ">u8") >> 12).reshape(-1, rows)
        return np.asarray((bits + 0.5) / 2**52, np.float64)
