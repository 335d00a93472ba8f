"""How often two students' right answers agree by chance."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from xlbayes.chunks import chunks
from xlbayes.classroom.key import Key
from xlbayes.formula.evaluate import column_of
from xlbayes.generator.draws import draw, variable_check
from xlbayes.generator.randomness import Randomness
from xlbayes.questions.language import StudentError
from xlbayes.questions.number import NumberQuestion
from xlbayes.workbook.cell import Value

Table = NDArray[np.float64]  # with a row for each student, and a column for each number question
REACH = 1 + 1e-6  # An entry is right for an answer that is this near, in tolerances.
_SAMPLES = (2_000, 6_000, 18_000, 54_000)  # students whose pairs are counted, until that settles it
_MODELS = 200  # real students that made-up ones are modelled on
_UNSEEN = 3  # agreeing pairs that may be due where none was counted
_SURE = 20  # agreeing pairs, which give their rate to within a half


def in_tolerances(table: Table, questions: Sequence[NumberQuestion]) -> Table:
    """On a scale where each tolerance is 1. Wide gaps shrink, so that no value is vast."""
    scaled = np.empty_like(table)
    for at, question in enumerate(questions):
        values, places = np.unique(table[:, at], return_inverse=True)
        widths = list(map(question.within.around, (values[1:] / 2 + values[:-1] / 2).tolist()))
        with np.errstate(all="ignore"):
            gaps = np.diff(values) / np.maximum(widths, 1e-12 * abs(values[1:]))
        scaled[:, at] = np.append(0, np.fmin(gaps, 3).cumsum())[places]
    return scaled


@dataclass(frozen=True)
class _QuickRandomness(Randomness):
    """Quick draws for made-up students, which are the same at every marking."""

    stream: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def uniform(self, students: Sequence[str], name: str, number: int, rows: int) -> Table:
        return self.stream.random((len(students), rows))


class Chance:
    """Counts agreeing pairs among the class and made-up students with the same template.

    Counting whole sets of answers allows for questions that share variables or data, and for
    variables with few values. It assumes nothing about how students go wrong.
    """

    def __init__(self, key: Key, columns: Sequence[int], answers: Table) -> None:
        self._key, self._columns, self._answers = key, columns, answers
        self._questions = [q for q in key.questions if isinstance(q, NumberQuestion)]
        self._randomness = _QuickRandomness("")
        self._tried = len(answers)
        self._pairs: dict[tuple[int, tuple[int, ...]], int] = {}

    def is_below(self, limit: float, entries: Table, among: Sequence[int]) -> bool:
        """Whether a classmate's answers fit these entries with less than this chance."""
        if limit * math.comb(_SAMPLES[-1], 2) < _UNSEEN:
            return False
        questions = [self._questions[at] for at in among]
        for size in _SAMPLES:
            sample = self._sample(size)[:, among]
            if (asked := (size, tuple(among))) not in self._pairs:
                tree = KDTree(in_tolerances(sample, questions), balanced_tree=False)
                self._pairs[asked] = len(tree.query_pairs(REACH, np.inf, output_type="ndarray"))
            pairs, allowed = self._pairs[asked], limit * math.comb(len(sample), 2)
            if pairs + 2 * pairs**0.5 + _UNSEEN <= allowed or (pairs >= _SURE and pairs <= allowed):
                # Some answers are far commoner than most. The match itself is one of these.
                widths = [self._questions[at].within.around(entries[at]) for at in among]
                fitting = np.isclose(sample, entries[among], 1e-12, widths).all(axis=1).sum()
                return bool(fitting <= 2 + 3 * limit * len(sample))
            if pairs >= _SURE or pairs - 2 * pairs**0.5 > allowed:
                break
        return False

    def _sample(self, size: int) -> Table:
        """The class's answers, and as many more as are needed."""
        for group in chunks(range(self._tried, size), self._key.assignment.definitions.at_once):
            with suppress(StudentError):  # Such numbers could not have been handed out.
                more = self._made_up(group)
                self._answers = np.vstack([self._answers, more[np.isfinite(more).all(axis=1)]])
        self._tried = max(size, self._tried)
        return self._answers[:size]

    def _made_up(self, numbers: Sequence[int]) -> Table:
        assignment, values = self._key.assignment, [dict[str, Value]() for _ in numbers]
        for name, options in self._options.items():
            models, shares = cycle(options), self._randomness.stream.random(len(numbers)).tolist()
            for each, choices, share in zip(values, models, shares, strict=False):
                each[name] = choices[int(share * len(choices))]
        scope = assignment.definitions.scope(self._randomness, list(map(str, numbers)), values)
        answers = []
        for asked in assignment.asked:
            answers.append(scope.each(asked.answer, strict=False))
            scope.values[asked.name] = column_of(answers[-1])
        numeric = (
            [np.nan if isinstance(a, str) else a for a in answers[at]] for at in self._columns
        )
        return np.array(list(numeric), float).T

    @cached_property
    def _options(self) -> dict[str, list[list[Value]]]:
        """By variable and real student, the values possible: only theirs if the list set it."""
        key, options = self._key, {}
        variables, randomness = key.template.variables, key.randomness
        for name in key.assignment.definitions.given:
            drawn = draw(name, variables[name], variable_check(name, variables))
            possible = list(map(drawn.value, range(0, drawn.count, drawn.count // 4096 + 1)))
            options[name] = [
                possible
                if own == drawn.value(randomness.index(v.student.id, name, drawn.count))
                else [own]
                for v in key.variants[:: len(key.variants) // _MODELS + 1]
                for own in [v.values.get(name, "")]
            ]
        return options
