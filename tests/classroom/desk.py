"""A class that is marked from what its students typed, with no files to write and read."""

from pathlib import Path

from xlbayes import Template
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.deciding import Marking
from xlbayes.classroom.marking.entries import Entries
from xlbayes.classroom.marking.grades import Grades
from xlbayes.classroom.marking.store import DecisionRow
from xlbayes.classroom.marking.submissions import HandedIn, Submission
from xlbayes.generator.student import Student
from xlbayes.generator.variants import Generator, VariantRequest

#: Out of 10. The right answers are 0.48, 9.6 and yes.
QUESTIONS = [
    {
        "id": "rate", "text": "The rate?", "answer": "0.48", "points": 2, "solution": "12 of 25.",
        "mistakes": [
            {"answer": "0.12", "feedback": "Divide by 25."},
            {"answer": "0.52", "credit": 0.25, "feedback": "That is the rest."},
        ],
    },
    {"id": "pay", "text": "The pay?", "answer": "20 * rate", "points": 3, "follow_through": 0.5},
    {"id": "fair", "text": "Is it fair?", "choices": ["yes", "no"], "answer": "yes"},
    {
        "id": "why", "kind": "text", "text": "Why?", "solution": "It pays.",
        "rubric": [{"text": "Base rate", "points": 3}, {"text": "Example", "points": 1}],
    },
]  # fmt: skip
RIGHT = (0.48, 9.6, "yes", "")  # which earn 6
ESSAY = (0.48, 9.6, "yes", "Because.")
RULES = {"late": "10%", "missing": 1, "due": "2026-10-05T17:00:00"}


def key_for(ids, questions=QUESTIONS, groups=(), **settings):
    generator = Generator(Template(lesson="bayes", sheets=[], questions=questions, **settings))
    students = (Student(each, f"Sample {each}", group=dict(groups).get(each, "")) for each in ids)
    requests = [VariantRequest(each, {}, "") for each in students]
    return Key("Set", generator.template, generator.variants(requests), name="set")


def paper(key, student, typed, where=None):
    (variant,) = (each for each in key.variants if each.student.id == student)
    cells = {q.id: [entry] for q, entry in zip(key.questions, typed, strict=True)}
    return Submission(where or f"{student}.xlsx", Entries(student, variant.fingerprint, cells))


def sent(student, day, hour=9):
    """A name in Blackboard's download."""
    return f"Set_{student}_attempt_2026-10-{day:02}-{hour:02}-00-00_x.xlsx"


def graded(key, *files, decisions=(), latest=False):
    marking = Marking(key, HandedIn(list(files), [], []), latest=latest)
    return Grades(Path("key.xlsx"), marking, [DecisionRow(*row) for row in decisions], None, {})


def class_of(papers, *decisions, **settings):
    """`papers` has what each student typed: None for no file, or a list for several."""
    key = key_for(papers, **settings)
    files = [
        paper(key, student, typed, f"{student}{n or ''}.xlsx")
        for student, own in papers.items()
        for n, typed in enumerate(own if isinstance(own, list) else [own] * bool(own))
    ]
    return graded(key, *files, decisions=decisions)
