"""What students' entries earn, where later questions follow from earlier entries."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from xlbayes.errors import listing
from xlbayes.generator.as_shown import AsShown
from xlbayes.generator.assignment import Assignment, Worked
from xlbayes.questions.language import Scope
from xlbayes.questions.question import Alternative, Entry, Mark, Verdict
from xlbayes.workbook.cell import Value

_NO_SLIP = (Verdict.RIGHT, Verdict.BLANK)  # A right entry differs from the answer by rounding only.
_WORKED = (Verdict.RIGHT, Verdict.FOLLOWED, Verdict.MISTAKE)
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


class _Step(NamedTuple):
    """One entry, in one reading."""

    mark: Mark
    value: Value | None  # that it stands for
    verdict: Verdict  # on that value
    is_carried: bool  # Its points come from following a slip through.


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
            for reading, work in zip(readings, self._marked(readings), strict=True):
                if forks := self._forks(reading, [step.mark for step in work]):
                    further += forks
                else:
                    finished[reading.student].append((reading, self._unless_guessed(work)))
            readings = further
        return [self._agreed(*each) for each in zip(self._papers, finished, strict=True)]

    def _marked(self, readings: Sequence[_Reading]) -> Iterator[list[_Step]]:
        """For each reading, a step for each question."""
        assignment = self._assignment
        values = [
            [
                each.meant.get(at, question.understood(self._papers[each.student].entries[at]))
                for each in readings
            ]
            for at, question in enumerate(assignment.questions)
        ]
        scope = self._scope.some_of([each.student for each in readings])
        # Answers from the numbers as they are shown count as much as those from the exact ones.
        from_shown, followed = [], [assignment.followed(scope, values)]
        if (as_shown := AsShown(assignment, scope)).is_rounded:
            from_shown = [as_shown.followed()]
            followed.append(as_shown.followed(values))
        for row, reading in enumerate(readings):
            paper, work, slips = self._papers[reading.student], [], set[int]()
            for at, asked in enumerate(self._asked):
                question, entry, answer = asked.question, paper.entries[at], paper.answers[at]
                exact = [answer, *(each[reading.student] for each, _ in self._worked[at].mistakes)]
                fixed = [exact, *([v[row] for v in each[at]] for each in from_shown)]
                own = [[v[row] for v in each[at]] for each in followed] if asked.uses else []
                has_slipped = not slips.isdisjoint(asked.uses)
                known = self._alternatives(at, reading.student, fixed, has_slipped=False)
                others = known + self._alternatives(at, reading.student, own, has_slipped)
                mark = standing = question.mark(entry, answer, others)
                if at in reading.meant:
                    meant = reading.meant[at]
                    standing = question.mark(answer if meant is None else meant, answer, others)
                if standing.verdict not in _NO_SLIP:
                    slips.add(at)
                is_carried = has_slipped and bool(mark.points)
                if is_carried:
                    is_carried = question.mark(entry, answer, known).points != mark.points
                work.append(_Step(mark, values[at][row], standing.verdict, is_carried))
            yield work

    def _alternatives(
        self, at: int, student: int, ways: list[list[Value]], has_slipped: bool
    ) -> list[Alternative]:
        """`ways` has the answer and then each mistake, for each way to work the question out."""
        asked, found = self._asked[at], []
        share = asked.follow_through if has_slipped else 1
        verdict = Verdict.FOLLOWED if has_slipped else Verdict.RIGHT
        for answer, *mistakes in ways if share else []:
            found.append(Alternative(answer, share, verdict))
            for number, value in enumerate(mistakes):
                credit = asked.question.mistakes[number].credit * share
                feedback = self._worked[at].mistakes[number][1][student]
                found.append(Alternative(value, credit, Verdict.MISTAKE, feedback, number))
        return found

    def _unless_guessed(self, work: Sequence[_Step]) -> list[Mark]:
        """Follow-through rewards a method. Where a guess could earn it, the teacher decides."""
        marks = [step.mark for step in work]
        if not any(step.is_carried for step in work):
            return marks
        values = [step.value for step in work]
        numbers = {at for at, value in enumerate(values) if isinstance(value, float | int)}
        guesses = {at for at in numbers if self._needs_no_working(at, values)}
        # A choice is easy to guess, so it counts only with sound work on the numbers. Among more
        # than two numbers, one sound one may be luck.
        worked = sum(work[at].verdict in _WORKED for at in numbers - guesses)
        has_worked = worked >= (2 if len(numbers) > 2 else 1)
        wrong = {at for at in guesses if work[at].verdict not in (Verdict.RIGHT, Verdict.MISTAKE)}
        for at in (at for at, step in enumerate(work) if step.is_carried):
            if guessed := wrong & self._asked[at].uses:
                why = f"it follows from {self._ids(guessed)}, which may be guessed"
            elif at in guesses or not (at in numbers or has_worked):
                why = "it follows from earlier entries, but may be guessed"
            else:
                continue
            marks[at] = Mark(marks[at].typed, Verdict.CHECK, why=why)
        return marks

    def _needs_no_working(self, at: int, values: Sequence[Value | None]) -> bool:
        """Whether a number is a half, passes for 0 or 1, or repeats an earlier entry."""
        value, question = values[at], self._asked[at].question
        assert value is not None
        is_extreme = question.is_right(0, value) or question.is_right(1, value)
        return is_extreme or value == 0.5 or value in values[:at]

    def _ids(self, positions: set[int]) -> str:
        return listing([self._asked[at].question.id for at in sorted(positions)])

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
                ids = self._ids(unruled & self._asked[at].uses)
                why = f"it depends on the points that you give for {ids}"
                marks[at] = Mark(mark.typed, Verdict.CHECK, why=why)
        return marks
