"""Random draws that plain formulas make from a typed id. The recipe can never change."""

import hashlib
import json
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xlbayes.errors import fold
from xlbayes.formula.expr import Num
from xlbayes.formula.pseudorandom import scrambled
from xlbayes.generator.randomness import Randomness

#: A character counts as its position here, so leading zeros count for nothing.
CHARACTERS = f"0{string.ascii_lowercase}123456789 {string.punctuation}"
MAX_ID = 64  # characters
MAX_COUNT = 1_000_000  # values of one variable
PRIME = 1_999_993


def plain_id(student: str) -> str:
    """The id without letter case or leading zeros, which do not change a student's numbers."""
    return fold(student).lstrip("0") or fold(student)[:1]


def is_typable(student: str) -> bool:
    """Whether every spreadsheet turns this id into the same numbers."""
    return student.isascii() and student.isprintable() and 0 < len(student) <= MAX_ID


@dataclass(frozen=True)
class SheetRandomness(Randomness):
    """An id gives two codes, which are scrambled with salts that do not reveal the seed."""

    in_sheet = True

    def salts(self, count: int, *purpose: str | int) -> list[int]:
        key = json.dumps(["one file", self.seed, *purpose]).encode()
        salts = np.frombuffer(hashlib.shake_256(key).digest(8 * count), ">u8") % PRIME
        return list(map(int, salts))

    @cached_property
    def weights(self) -> list[list[int]]:
        """For each of the two codes, the weights of an id's characters from last to first."""
        return [self.salts(MAX_ID, "code", number) for number in (1, 2)]

    def draw(self, codes: Sequence[Num], name: str, number: int, row: Num = 1) -> Num:
        """A uniform draw, from numbers or cells. `number` counts RAND()s; -1 picks a value."""
        a, b, c, d = self.salts(4, fold(name), number)
        first = scrambled(codes[0] + a + row * 611_953, b)
        second = scrambled(codes[1] + c + row * 350_377, d)
        return ((first + second) % PRIME + 0.5) / PRIME

    def index(self, student: str, name: str, count: int) -> int:
        return int(self.draw(self._codes(student), name, -1) * count)

    def uniform(
        self, students: Sequence[str], name: str, number: int, rows: int
    ) -> NDArray[np.float64]:
        codes = np.array([self._codes(each) for each in students], np.int64).T[:, :, None]
        return np.asarray(self.draw(list(codes), name, number, np.arange(1, rows + 1)), np.float64)

    def _codes(self, student: str) -> list[int]:
        places = [CHARACTERS.index(each) for each in reversed(fold(student))]
        return [sum(map(int.__mul__, places, each)) % PRIME for each in self.weights]
