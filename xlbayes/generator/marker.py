"""What students' entries earn, where later questions follow from earlier entries."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from xlbayes.errors import listing
from xlbayes.generator.assignment import Assignment, Worked
from xlbayes.questions.language import Scope
from xlbayes.questions.question import Alternative, Entry, Mark, Verdict
from xlbayes.workbook.cell import Value

_NO_SLIP = (Verdict.RIGHT, Verdict.BLANK)  # A right entry differs from the answer by rounding only.
_MAX_FORKS = 3  # Any further entries in doubt are read in the same way as the last of these.


class Paper(NamedTuple):
    """One student's entries and right answers, by question."""

    entries: Sequence[Entry]
    answers: Sequence[Value]
    #: The points that the teacher gave, by the question's position.
    rulings: Mapping[int, float]


class _Reading(NamedTuple):
    """One way to read a student's doubtful entries, by their positions."""

    student: int
    #: What an entry is taken to mean. With None, it means whatever follows from earlier entries.
    meant: dict[int, Value | None]
    #: Whether each doubtful entry so far is read as it was meant, or else as it was typed.
    is_meant: dict[int, bool]


class Marker:
    """Marks the papers of the students in a scope, whose questions have been worked out."""

    def __init__(
        self, assignment: Assignment, scope: Scope, worked: list[Worked], papers: Sequence[Paper]
    ) -> None:
        self._assignment, self._scope, self._worked = assignment, scope, worked
        self._asked, self._papers = assignment.asked, papers
        self._used = sorted({at for asked in self._asked for at in asked.uses})

    def marks(self) -> list[list[Mark]]:
        """For each student, a mark for each question."""
        finished: list[list[tuple[_Reading, list[Mark]]]] = [[] for _ in self._papers]
        readings = [_Reading(student, {}, {}) for student in range(len(self._papers))]
        while readings:
            further = []
            for reading, marks in zip(readings, self._marked(readings), strict=True):
                if forks := self._forks(reading, marks):
                    further += forks
                else:
                    finished[reading.student].append((reading, marks))
            readings = further
        return [self._agreed(*each) for each in zip(self._papers, finished, strict=True)]

    def _marked(self, readings: Sequence[_Reading]) -> Iterator[list[Mark]]:
        values = [
            [
                each.meant.get(at, question.understood(self._papers[each.student].entries[at]))
                for each in readings
            ]
            for at, question in enumerate(self._assignment.questions)
        ]
        scope = _some_of(self._scope, [each.student for each in readings])
        followed = self._assignment.followed(scope, values)
        for row, reading in enumerate(readings):
            paper, marks, slips = self._papers[reading.student], [], set[int]()
            for at, asked in enumerate(self._asked):
                own = [each[row] for each in followed[at]]
                others = list(self._alternatives(at, reading.student, own, slips))
                marks.append(asked.question.mark(paper.entries[at], paper.answers[at], others))
                verdict = marks[-1].verdict
                if at in reading.meant:
                    meant = paper.answers[at] if (m := reading.meant[at]) is None else m
                    verdict = asked.question.mark(meant, paper.answers[at], others).verdict
                if verdict not in _NO_SLIP:
                    slips.add(at)
            yield marks

    def _alternatives(
        self, at: int, student: int, own: Sequence[Value], slips: set[int]
    ) -> Iterator[Alternative]:
        """`own` has the answer and each mistake, as they follow from this student's entries."""
        asked = self._asked[at]
        has_slipped = bool(asked.uses & slips)
        share = asked.follow_through if has_slipped else 1
        if asked.uses and share:
            yield Alternative(own[0], share, Verdict.FOLLOWED if has_slipped else Verdict.RIGHT)
        for number, (values, feedback) in enumerate(self._worked[at].mistakes):
            credit = asked.question.mistakes[number].credit
            known = Alternative(values[student], credit, Verdict.MISTAKE, feedback[student], number)
            yield known
            if asked.uses and share:
                yield known._replace(value=own[number + 1], credit=credit * share)

    def _forks(self, reading: _Reading, marks: Sequence[Mark]) -> list[_Reading]:
        """The ways to read the next doubtful entry that later questions use, if there is one."""
        doubts = (at for at in self._used if marks[at].verdict is Verdict.CHECK)
        if (at := next((at for at in doubts if at not in reading.is_meant), None)) is None:
            return []
        rulings = self._papers[reading.student].rulings
        unruled = [way for earlier, way in reading.is_meant.items() if earlier not in rulings]
        if at in rulings:
            ways = [rulings[at] > 0]
        else:
            ways = [True, False] if len(unruled) < _MAX_FORKS else unruled[-1:]
        return [
            _Reading(
                reading.student,
                reading.meant | ({at: marks[at].meant} if way else {}),
                reading.is_meant | {at: way},
            )
            for way in ways
        ]

    def _agreed(self, paper: Paper, readings: list[tuple[_Reading, list[Mark]]]) -> list[Mark]:
        """A mark waits if its points depend on how an entry is read."""
        (_, marks), *others = readings
        unruled = {at for each, _ in readings for at in each.is_meant} - paper.rulings.keys()
        for at, mark in enumerate(marks):
            if any(other[at].points != mark.points for _, other in others):
                ids = [self._asked[n].question.id for n in sorted(unruled & self._asked[at].uses)]
                why = f"it depends on the points that you give for {listing(ids)}"
                marks[at] = Mark(mark.typed, Verdict.CHECK, why=why)
        return marks


def _some_of(scope: Scope, students: list[int]) -> Scope:
    """The values of these students, any of whom may come several times."""
    if students == list(range(scope.students)):
        return scope
    some = Scope(len(students))
    some.values = {n: each[students] if len(each) > 1 else each for n, each in scope.values.items()}
    return some
