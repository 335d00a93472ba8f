"""Answers that belong to a classmate. A match is a note for the teacher, and changes no mark."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.matches.essays import essay_matches
from xlbayes.classroom.marking.matches.numbers import number_matches
from xlbayes.classroom.marking.results import StudentResult
from xlbayes.errors import fold, listing

_LISTED = 10  # in the summary


class Match(NamedTuple):
    """The ids of a student, of a classmate, and of the questions in which their answers match."""

    student: str
    classmate: str
    questions: list[str]

    @property
    def note(self) -> str:
        return f"matches {self.classmate}"


def note_matches(key: Key, results: Sequence[StudentResult]) -> list[Match]:
    """Find the matches in a class, and add each to its student's notes."""
    members = defaultdict[int, list[int]](list)  # of those who handed in each paper
    for at, result in enumerate(results):
        if result.marks:
            members[at if result.leader is None else result.leader].append(at)
    papers, teams = {at: results[each[0]] for at, each in members.items()}, _teams(results)
    found = defaultdict[tuple[int, int], list[int]](list)
    for search in (number_matches, essay_matches):
        for author, classmate, questions in search(key, papers, teams):
            for at in members[author]:
                found[at, classmate] += questions
    ids, matches = [result.student.id for result in results], []
    for (at, classmate), questions in sorted(found.items()):
        asked = [key.questions[each].id for each in sorted(questions)]
        matches.append(Match(ids[at], ids[classmate], asked))
        results[at].notes.append(matches[-1].note)
    return matches


def summarised(matches: Sequence[Match]) -> list[str]:
    """How many students have a match, and where the first few are."""
    if not (students := list(dict.fromkeys(match.student for match in matches))):
        return []
    return [
        f"{len(students):,} with answers that match a classmate's: {listing(students)}",
        *(f"  {m.student} {m.note} in {listing(m.questions)}" for m in matches[:_LISTED]),
    ]


def _teams(results: Sequence[StudentResult]) -> list[str | int]:
    """For each student, something that they share only with the members of their group."""
    leaders = (at if r.leader is None else r.leader for at, r in enumerate(results))
    return [fold(results[at].student.group) or at for at in leaders]
